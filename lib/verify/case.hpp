// A case is one compiled scenario under one seed.
#pragma once

#include <functional>

#include "verify/result.hpp"

namespace cbp::verify {

struct CaseOptions {
    engine::RunOptions run;  // its sink gets every event too
    bool with_hash = false;
    bool colour = false;  // in the differences from a golden
    // Goes on from here, and compares goldens from the next tick. Throws store::SnapshotError.
    std::optional<std::string_view> snapshot;
    // May advance the run and look at it before it is finished.
    std::function<void(engine::Run&)> visit;
};

// Plays it to the end and checks everything, goldens included. It writes no file.
Result run_case(std::shared_ptr<const engine::Compiled> compiled, const CaseOptions& options = {});

// The `cbp-sim run` that plays a case again, quoted for a shell. An empty test is the file as written.
std::string run_command(const std::string& path, const std::string& test, std::optional<std::uint64_t> seed,
                        const std::vector<model::Override>& overrides);

}  // namespace cbp::verify
