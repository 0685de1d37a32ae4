#include "stops.hpp"

#include <fmt/format.h>

#include "base/whole_file.hpp"

namespace cbp::app {
namespace {

constexpr std::uint64_t the_end = LoadOptions::most_ticks + 1;

}  // namespace

void StopArguments::declare(Command& command) {
    command.text("--why", "ENTITY@TICK", why, "Explain what an entity did on a tick, in place of the trace");
    command.output("--save", save, "Save a snapshot on the way");
    command.text("--at", "TIME", at, "When to save it, such as 2s or 90ticks (default: after the last tick)");
}

Stops::Stops(const StopArguments& arguments, const Scenario& scenario) : save_path_(arguments.save) {
    if (!arguments.at.empty() && save_path_.empty()) throw UsageError("--at says when to save, so it needs --save");
    if (save_path_ == "-") throw UsageError("give --save a file, not standard output");
    if (!save_path_.empty()) save_tick_ = arguments.at.empty() ? the_end : scenario.ticks_in(arguments.at);
    if (arguments.why.empty()) return;

    const std::size_t sign = arguments.why.rfind('@');
    if (sign == std::string::npos || sign == 0 || sign + 1 == arguments.why.size())
        throw UsageError(fmt::format("--why takes ENTITY@TICK, such as guard@120, not '{}'", arguments.why));
    const std::string when = arguments.why.substr(sign + 1);
    const bool is_bare = when.find_first_not_of("0123456789") == std::string::npos;
    question_ = {arguments.why.substr(0, sign), scenario.ticks_in(is_bare ? when + " ticks" : when)};
}

void Stops::attach(verify::CaseOptions& options) {
    options.run.question = question_;
    options.visit = [this, resumes = options.snapshot.has_value()](Simulation& simulation) {
        const std::uint64_t now = simulation.tick();
        if (resumes && ((question_ && question_->tick <= now) || save_tick_.value_or(the_end) < now))
            throw UsageError(fmt::format("the snapshot has already played tick {}\nask for a later one", now));
        if (save_tick_) save(simulation, *save_tick_);
        if (question_) explain(simulation);
    };
}

void Stops::save(Simulation& simulation, std::uint64_t tick) {
    simulation.step(tick - simulation.tick());
    if (simulation.fault() || (tick != the_end && tick != simulation.tick()))
        objection_ = fmt::format("{} was not saved: the run ended on tick {}", save_path_, simulation.tick());
    else
        write_whole_file(save_path_, simulation.save());
}

void Stops::explain(Simulation& simulation) {
    simulation.finish();
    try {
        answer_ = simulation.explanation();
    } catch (const Error& unanswered) {
        if (objection_.empty()) objection_ = unanswered.what();
    }
}

}  // namespace cbp::app
