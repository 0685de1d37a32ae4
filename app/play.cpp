#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/file_key.hpp"
#include "base/whole_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "scenario_options.hpp"
#include "terminal.hpp"
#include "verify/case.hpp"
#include "verify/goldens.hpp"
#include "verify/quoting.hpp"
#include "verify/tracing.hpp"
#include "view/play/keys.hpp"
#include "view/play/screen.hpp"

namespace cbp::app {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds frame_time{1.0 / 30};

struct PlayArguments {
    std::string path, start, test, record;
    std::optional<std::uint64_t> seed;
    std::optional<double> speed;
    bool script = false;
    ScenarioOptions scenario;
};

Simulation begin(const PlayArguments& arguments) {
    LoadOptions load = arguments.scenario.load_options(arguments.test);
    load.sealed = false;
    // A `duration` is made to measure for the script.
    if (!arguments.script) load.ticks = LoadOptions::most_ticks;
    SimulationOptions options = arguments.scenario.simulation_options();
    options.seed = arguments.seed;
    options.script = arguments.script;
    options.record = !arguments.record.empty();
    return Simulation(Scenario(starting_at(arguments.path, arguments.start), load), options);
}

void play_in_terminal(Simulation& simulation, double speed) {
    view::Controls controls(simulation);
    view::Screen screen(simulation, controls, output_takes_colour());
    Terminal terminal;
    const auto goes_on = [&] {
        return simulation.status() == cbp::Status::running && !controls.wants_to_quit() && !terminal.is_closed();
    };
    const Seconds tick_time{1 / (simulation.scenario().rate() * speed)};
    std::chrono::time_point<Clock, Seconds> due = Clock::now() + tick_time;
    std::string typed;
    while (goes_on()) {
        const auto [columns, rows] = terminal.size();
        terminal.show(screen.draw(columns, rows));
        const Seconds wait = std::clamp<Seconds>(due - Clock::now(), Seconds{0.001}, frame_time);
        typed += terminal.read(std::chrono::ceil<std::chrono::milliseconds>(wait));
        for (const std::string& key : view::take_keys(typed)) controls.take(key);
        // A machine that cannot keep up plays slower, and does not rush afterwards.
        const auto now = Clock::now();
        due = std::max<decltype(due)>(due, now - 4 * frame_time);
        for (; due <= now && goes_on() && Clock::now() - now < 4 * frame_time; due += tick_time) controls.play_tick();
    }
}

std::string golden_of(const std::string& record) { return fs::path(record).replace_extension(".trace").string(); }

std::string recorded_scenario(const Simulation& simulation, const std::string& record) {
    return fmt::format("{}expect:\n  - trace: {}\n", simulation.replay_scenario(),
                       verify::json_text(fs::path(golden_of(record)).filename().string()));
}

// Before the play, so that none is lost to a path that will not do.
void check_record_path(const Simulation& simulation, const PlayArguments& arguments) {
    const std::string& record = arguments.record;
    if (!record.ends_with(".yaml") && !record.ends_with(".yml"))
        throw UsageError("--record takes a path that ends in .yaml");
    const Scenario scenario = simulation.scenario();
    refuse_to_overwrite("--record", record, verify::sources_of(scenario));
    for (const Golden& golden : scenario.goldens()) {
        if (file_key(golden.path) == file_key(golden_of(record)))
            throw UsageError(fmt::format("--record would replace {}, a golden of the scenario", golden.path));
    }
    const WholeFile can_be_written(record);
    const ScenarioFile recording(record, {.text = recorded_scenario(simulation, record)});
    if (!std::ranges::all_of(recording.check(), &Problem::warning))
        throw UsageError(
            fmt::format("{} names other files, so its recording must be in the same folder", arguments.path));
}

void save_recording(const Simulation& simulation, const PlayArguments& arguments) {
    write_whole_file(arguments.record, recorded_scenario(simulation, arguments.record));
    verify::Result result = verify::run_case(Scenario(arguments.record, {.sealed = true}));
    verify::update_goldens(std::array{&result}, {});
    result.command = verify::run_command(arguments.record, "", {}, {});
    // After a fault there is no golden, and the recording is its reproduction.
    print_error(fmt::format("wrote {}{}\nreplay it with: {}\n", arguments.record,
                            result.status() == Status::passed ? " and " + golden_of(arguments.record) : "",
                            result.command));
    if (!simulation.fault()) print_error(verify::render_problems(result, errors_take_colour()));
}

Status play(const PlayArguments& arguments) {
    Simulation simulation = begin(arguments);
    if (!arguments.record.empty()) check_record_path(simulation, arguments);
    play_in_terminal(simulation, arguments.speed.value_or(1));

    print_error(fmt::format("played {} ticks\n", simulation.tick()));
    Status status = Status::passed;
    for (const Failure& failure : simulation.failures()) {
        if (!failure.invariant) continue;
        print_error(verify::render(failure.problem, errors_take_colour()));
        status = Status::failed;
    }
    if (const std::optional<Problem> fault = simulation.fault()) {
        print_error(verify::render(*fault, errors_take_colour()));
        status = Status::stopped;
    }
    if (!arguments.record.empty()) save_recording(simulation, arguments);
    return status;
}

}  // namespace

void add_play(CommandLine& line) {
    const auto arguments = std::make_shared<PlayArguments>();
    Command command =
        line.add("play", "Play a scenario in the terminal, in real time", [arguments] { return play(*arguments); });
    command.text("file", "FILE", arguments->path, "The scenario, or a Yarn file").required();
    command.text("--record", "PATH", arguments->record, "Save the keys and choices as a scenario, with its golden");
    command.text("--start", "NODE", arguments->start, "Of a Yarn file: the node to start at");
    command.count("--seed", arguments->seed, 0, ~std::uint64_t{0}, "Use this seed");
    command.text("--test", "NAME", arguments->test, "Take the settings of one of its `tests`");
    command.flag("--script", arguments->script, "Play its own `input` too, and keep its `duration`");
    command.number("--speed", "FACTOR", arguments->speed, 0.01, 1000, "How much faster than real time (default 1)");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
