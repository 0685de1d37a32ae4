#include "verify/case.hpp"

#include <fmt/format.h>

#include "verify/goldens.hpp"
#include "verify/quoting.hpp"
#include "verify/tracing.hpp"

namespace cbp::verify {
namespace {

// After a space, a value with a leading dash would be taken for an option.
std::string option(std::string_view name, const std::string& value) {
    return fmt::format(" {}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

}  // namespace

Result run_case(const Scenario& scenario, const CaseOptions& options) {
    SimulationOptions chosen = options.sink != nullptr ? tracing_to(*options.sink, options.run) : options.run;
    chosen.retained_events = 0;
    chosen.finishes = false;
    std::optional<trace::Spool> spool;
    if (!scenario.goldens().empty()) {
        chosen.listener = [&kept = spool.emplace(), sink = options.sink](const EventView& seen) {
            const trace::Event event = trace_event(seen);
            kept.take(event);
            if (sink != nullptr) sink->take(event);
        };
    }

    Simulation simulation =
        options.snapshot ? Simulation::resume(scenario, *options.snapshot, chosen) : Simulation(scenario, chosen);
    const std::uint64_t first_tick = options.snapshot ? simulation.tick() + 1 : 0;
    if (options.visit) options.visit(simulation);
    Result result = result_of(simulation, options.with_hash);
    if (!result.failures.empty() && simulation.failures().back().left_plan) {
        result.failures.erase(result.failures.begin(), result.failures.end() - 1);
        result.fault.reset();
    } else if (spool && !result.fault) {
        check_goldens(*spool, first_tick, options.colour, result);
    }
    return result;
}

std::string run_command(const std::string& path, const std::string& test, std::optional<std::uint64_t> seed,
                        const std::vector<std::string>& settings) {
    std::string command = "cbp-sim run " + shell_word(path.starts_with('-') ? "./" + path : path);
    if (!test.empty()) command += option("--test", test);
    if (seed) command += option("--seed", std::to_string(*seed));
    for (const std::string& setting : settings) command += option("--set", setting);
    return command;
}

}  // namespace cbp::verify
