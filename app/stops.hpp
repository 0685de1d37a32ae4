// Where `run` stops on its way: to explain a tick, or to save a snapshot.
#pragma once

#include "command_line.hpp"
#include "verify/case.hpp"
#include "verify/why.hpp"

namespace cbp::app {

struct StopArguments {
    std::string why, save, at;

    void declare(Command& command);
};

class Stops {
public:
    // Throws UsageError.
    Stops(const StopArguments& arguments, double rate);

    // It must then outlive the run.
    void attach(verify::CaseOptions& options);

    // After the run: the explanation if there is one, and what was asked for in vain.
    const verify::Why* answer() const { return why_ && why_->objection().empty() ? &*why_ : nullptr; }
    const std::string& objection() const { return why_ && objection_.empty() ? why_->objection() : objection_; }

private:
    void visit(engine::Run& run);
    void save(const engine::Run& run);

    std::string entity_, save_path_;
    std::optional<std::uint64_t> why_tick_, save_tick_;
    std::optional<verify::Why> why_;
    std::string objection_;
};

}  // namespace cbp::app
