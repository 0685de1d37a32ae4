#include "verify/case.hpp"

#include <fmt/format.h>

#include "verify/goldens.hpp"
#include "verify/quoting.hpp"
#include "yarn/plan_judge.hpp"

namespace cbp::verify {
namespace {

class Recorder final : public trace::Sink {
public:
    explicit Recorder(trace::Sink* next) : next_(next) {}

    void take(const trace::Event& event) override {
        spool.take(event);
        if (next_ != nullptr) next_->take(event);
    }

    trace::Spool spool;

private:
    trace::Sink* next_;
};

// Once a run has left its plan, whatever else goes wrong only follows from that.
void check_plan(const yarn::PlanJudge& judge, Result& result) {
    if (const auto& departure = judge.departure()) {
        result.failures = {{departure->diagnostic, departure->tick}};
        result.fault.reset();
    } else if (result.status() == Status::passed && judge.pending() != nullptr) {
        result.failures = {
            {{Severity::error, judge.pending()->span, "the script never came to this step"}, result.ticks}};
    }
}

// After a space, a value with a leading dash would be taken for an option.
std::string option(std::string_view name, const std::string& value) {
    return fmt::format(" {}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

}  // namespace

Result run_case(std::shared_ptr<const engine::Compiled> compiled, const CaseOptions& options) {
    engine::RunOptions run_options = options.run;
    std::optional<Recorder> recorder;
    if (has_goldens(compiled->program)) run_options.sink = &recorder.emplace(options.run.sink);
    std::optional<yarn::PlanJudge> judge =
        options.snapshot ? std::nullopt : yarn::PlanJudge::of(compiled->sources, run_options.sink);
    if (judge) run_options.sink = &*judge;

    engine::Run run =
        options.snapshot ? engine::Run(compiled, run_options, *options.snapshot) : engine::Run(compiled, run_options);
    const std::uint64_t first_tick = options.snapshot ? run.tick() + 1 : 0;
    if (options.visit) options.visit(run);
    Result result = result_of(run, std::move(compiled), options.with_hash);
    if (recorder && !result.fault) check_goldens(recorder->spool, first_tick, options.colour, result);
    if (judge) check_plan(*judge, result);
    return result;
}

std::string run_command(const std::string& path, const std::string& test, std::optional<std::uint64_t> seed,
                        const std::vector<model::Override>& overrides) {
    std::string command = "cbp-sim run " + shell_word(path.starts_with('-') ? "./" + path : path);
    if (!test.empty()) command += option("--test", test);
    if (seed) command += option("--seed", std::to_string(*seed));
    for (const model::Override& setting : overrides) command += option("--set", setting.name + "=" + setting.value);
    return command;
}

}  // namespace cbp::verify
