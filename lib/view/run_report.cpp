#include "view/run_report.hpp"

#include <fmt/format.h>

#include <map>

#include "api/session.hpp"
#include "trace/spool.hpp"
#include "verify/goldens.hpp"
#include "verify/tracing.hpp"
#include "view/assets.hpp"
#include "view/diagram/svg.hpp"
#include "view/json.hpp"
#include "view/record/recording.hpp"
#include "view/scenario_json.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

namespace diff = trace::diff;

constexpr std::size_t events_around_divergence = 150;
constexpr std::size_t longest_compared_line = 1'000;

const engine::Compiled& compiled_of(const verify::Result& result) { return *api::loaded_of(*result.scenario).compiled; }

// The earliest first.
std::vector<const Problem*> problems_of(const verify::Result& result) {
    std::multimap<std::uint64_t, const Problem*> by_tick;
    for (const Problem& failure : result.failures) by_tick.emplace(failure.tick, &failure);
    if (result.fault) by_tick.emplace(result.fault->tick, &*result.fault);
    std::vector<const Problem*> problems;
    problems.reserve(by_tick.size());
    for (const auto& [tick, problem] : by_tick) problems.push_back(problem);
    return problems;
}

std::string verdict_json(const Replay& replay) {
    const verify::Result& result = *replay.result;
    const auto problem_json = [&](const Problem* problem) {
        const auto [file, begin, end] = problem->place;
        return json::object({{"tick", std::to_string(problem->tick)},
                             {"message", json::text(problem->message)},
                             {"place", json::text(place_of({file, begin, end}, compiled_of(result).sources))}});
    };
    return json::object({{"status", json::text(result.fault              ? "stopped"
                                               : result.failures.empty() ? "passed"
                                                                         : "failed")},
                         {"seed", json::text(std::to_string(result.seed))},
                         {"test", json::text(replay.test)},
                         {"command", json::text(result.command)},
                         {"metrics", json::text(verify::render_metrics(result))},
                         {"problems", json::list(problems_of(result), problem_json)}});
}

Simulation restart(const Replay& replay, trace::Sink& sink) {
    const Scenario& scenario = *replay.result->scenario;
    SimulationOptions options = verify::tracing_to(sink, replay.tuning);
    options.seed = replay.result->seed;
    options.finishes = false;
    return replay.snapshot ? Simulation::resume(scenario, *replay.snapshot, options) : Simulation(scenario, options);
}

std::string run_json(const std::string& label, const Replay& replay, std::uint64_t focus) {
    const engine::Compiled& compiled = compiled_of(*replay.result);
    Recording recording({replay.result->ticks, focus});
    Simulation simulation = restart(replay, recording);
    const engine::Run& run = *api::session_of(simulation).run;
    // A fault may leave entities half made, so its tick shows only its events.
    while (!run.outcome().fault) {
        recording.sample(run.state(), run.tick());
        if (run.is_over()) break;
        simulation.step();
    }
    simulation.finish();
    recording.extend_to(run.tick());
    Counts counts;
    counts.add(compiled.program, run.coverage());
    return json::object({{"label", json::text(label)},
                         {"scenario", scenario_json(compiled, counts)},
                         {"verdict", verdict_json(replay)},
                         {"recording", recording.json(&compiled.sources)}});
}

std::string side_json(const Compared& side, const std::string& label, std::uint64_t focus) {
    if (side.replay) return run_json(label, *side.replay, focus);
    trace::Reader measured = side.read();
    while (measured.next() != nullptr) continue;
    Recording recording({measured.tick(), focus});
    trace::Reader reader = side.read();
    while (const trace::Entry* entry = reader.next()) recording.take_and_infer(*entry);
    return json::object({{"label", json::text(label)}, {"recording", recording.json(nullptr)}});
}

std::string comparison_json(const diff::Result& result) {
    const diff::Divergence divergence = result.divergence.value_or(diff::Divergence{});
    const auto lines_json = [&](diff::Side side) {
        std::vector<diff::Line> lines = divergence.before[side];
        if (divergence.events[side]) lines.push_back(*divergence.events[side]);
        lines.insert(lines.end(), divergence.after[side].begin(), divergence.after[side].end());
        return json::object({{"agreed", std::to_string(divergence.before[side].size())},
                             {"isCut", json::boolean(divergence.after[side].size() >= events_around_divergence)},
                             {"lines", json::list(lines, [](const diff::Line& line) {
                                  return fmt::format("[{},{}]", line.tick,
                                                     json::text(clipped(line.text, longest_compared_line)));
                              })}});
    };
    return json::object({{"tick", result.divergence ? std::to_string(divergence.tick()) : "null"},
                         {"sides", json::list(diff::both_sides, lines_json)}});
}

diff::Result compare(const diff::Sides<Compared>& sides, diff::Options options) {
    options.context = events_around_divergence;
    trace::Reader left = sides.left.read();
    trace::Reader right = sides.right.read();
    return diff::compare(left, right, options);
}

std::string page(const std::string& title, std::uint64_t focus, const std::string& runs,
                 const std::string& comparison) {
    return make_page("run", title,
                     json::object({{"title", json::text(title)},
                                   {"focus", std::to_string(focus)},
                                   {"runs", "[" + runs + "]"},
                                   {"comparison", comparison}}));
}

std::string compared_page(const std::string& title, const diff::Sides<Compared>& sides, const diff::Result& difference,
                          std::uint64_t focus) {
    return page(title, focus,
                side_json(sides.left, difference.names.left, focus) + "," +
                    side_json(sides.right, difference.names.right, focus),
                comparison_json(difference));
}

std::optional<std::string> golden_report(const Replay& replay, const Golden& golden, const std::string& title,
                                         std::uint64_t focus) {
    trace::Spool spool;
    Simulation simulation = restart(replay, spool);
    const std::uint64_t first_tick = replay.snapshot ? simulation.tick() + 1 : 0;
    simulation.finish();
    const diff::Sides<Compared> sides{{[&] { return verify::read_golden(golden); }},
                                      {[&] { return spool.read("this run"); }, replay}};
    try {
        return compared_page(title, sides, compare(sides, verify::comparing_with(golden, first_tick)), focus);
    } catch (const FileError&) {
        return std::nullopt;  // among the result's failures is why it cannot be read
    }
}

}  // namespace

std::string run_report(const Replay& replay) {
    const verify::Result& result = *replay.result;
    const std::string title = title_of(compiled_of(result));
    const std::vector<const Problem*> problems = problems_of(result);
    const std::uint64_t focus = problems.empty() ? 0 : problems.front()->tick;
    for (const auto& [golden, matches, digest] : result.goldens) {
        if (matches) continue;
        if (std::optional<std::string> report = golden_report(replay, golden, title, focus)) return std::move(*report);
    }
    return page(title, focus, run_json("this run", replay, focus), "null");
}

std::string diff_report(const diff::Sides<Compared>& sides, diff::Options options) {
    const diff::Result difference = compare(sides, std::move(options));
    return compared_page(difference.names.left + " against " + difference.names.right, sides, difference,
                         difference.divergence ? difference.divergence->tick() : 0);
}

}  // namespace cbp::view
