// Loads and plays what a fuzzer made, with no disk and within bounds.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/run.hpp"

namespace cbp::fuzz {

// By path.
using Files = std::map<std::string, std::string_view>;

// Checks the file, and then plays it or one of its tests: once optimised, and once with the passes off and a snapshot
// taken and resumed on the way. The two must agree.
void load_and_play(const std::string& path, const Files& files);

// Keeps a run small, and takes down what it does.
class Watcher final : public vm::Host, public trace::Sink {
public:
    Watcher();

    engine::RunOptions options() { return {.tuning = {.host = this}, .sink = this}; }
    // False if the run grew too large first.
    bool advance(engine::Run& run, std::uint64_t ticks);
    // Its trace, and then its fault or its hash and failures.
    std::string account_of(engine::Run& run);

    void take(const trace::Event& event) override;
    bool is_out_of_time() override;
    void take_input() override {}
    void react(const program::Site&, store::Handle, const program::Word*) override {}
    bool calculate(const program::Site&, const program::Word*, program::Word*) override { return true; }

private:
    bool is_spent() const;

    std::string trace_;
    std::size_t long_spells_ = 0;
};

}  // namespace cbp::fuzz
