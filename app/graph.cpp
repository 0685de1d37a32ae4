#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/whole_file.hpp"
#include "commands.hpp"
#include "engine_options.hpp"
#include "view/diagram/svg.hpp"

namespace cbp::app {
namespace {

struct GraphArguments {
    std::string path, start, format, test;
    std::string out = "-";
    std::vector<std::string> only;
    bool coverage = false;
    EngineOptions scenario;
};

std::string format_of(const GraphArguments& arguments) {
    if (!arguments.format.empty()) return arguments.format;
    const std::filesystem::path extension = std::filesystem::path(arguments.out).extension();
    return extension == ".svg" ? "svg" : extension == ".dot" || extension == ".gv" ? "dot" : "mermaid";
}

// Over the runs that `cbp-sim test` makes of the file, or those of one test.
view::Counts count_coverage(const engine::ScenarioFile& file, const GraphArguments& arguments) {
    std::vector<const model::Test*> tests{test_named(file, arguments.test)};
    if (arguments.test.empty() && !file.tests().empty()) {
        tests.clear();
        for (const model::Test& test : file.tests()) tests.push_back(&test);
    }
    view::Counts counts;
    for (const model::Test* test : tests) {
        const auto compiled =
            or_throw(file.compile(test, arguments.scenario.overrides(),
                                  {.traces = false, .coverage = true, .passes = arguments.scenario.passes()}));
        const bool has_seeds = test != nullptr && !test->seeds.empty();
        for (const std::uint64_t seed : has_seeds ? test->seeds : std::vector{compiled->program.seed}) {
            engine::Run run(compiled, {seed, arguments.scenario.tuning()});
            run.finish();
            counts.add(compiled->program, run.coverage());
        }
    }
    return counts;
}

void keep_only(std::vector<view::Diagram>& diagrams, const GraphArguments& arguments) {
    if (diagrams.empty()) throw UsageError(arguments.path + " has no machine, scene or dialogue to draw");
    std::vector<std::string> names(diagrams.size());
    std::ranges::transform(diagrams, names.begin(), &view::Diagram::name);
    for (const std::string& name : arguments.only) {
        if (std::ranges::find(names, name) == names.end()) {
            throw UsageError(fmt::format("{} has no machine or dialogue '{}'\nit has {}", arguments.path, name,
                                         fmt::join(names, ", ")));
        }
    }
    std::erase_if(diagrams, [&](const view::Diagram& diagram) {
        return !arguments.only.empty() && std::ranges::find(arguments.only, diagram.name) == arguments.only.end();
    });
}

std::string draw(const std::vector<view::Diagram>& diagrams, const std::string& format) {
    if (format == "mermaid") return view::to_mermaid(diagrams);
    if (format == "dot") return view::to_dot(diagrams);
    if (const auto large = std::ranges::find_if_not(diagrams, view::can_draw); large != diagrams.end()) {
        throw UsageError(fmt::format("{} has more than {} boxes or {} arrows\nuse --format dot, and Graphviz",
                                     large->title(), view::most_drawn_nodes, view::most_drawn_edges));
    }
    return view::to_svg(diagrams);
}

Status graph(const GraphArguments& arguments) {
    const auto file = or_throw(engine::ScenarioFile::open(starting_at(arguments.path, arguments.start)));
    const auto compiled = or_throw(file->compile(test_named(*file, arguments.test), arguments.scenario.overrides()));
    std::vector<view::Diagram> diagrams = view::diagrams_of(
        compiled->model, compiled->sources, arguments.coverage ? count_coverage(*file, arguments) : view::Counts{});
    keep_only(diagrams, arguments);
    write_whole_file(arguments.out, draw(diagrams, format_of(arguments)));
    return Status::passed;
}

}  // namespace

void add_graph(CommandLine& line) {
    const auto arguments = std::make_shared<GraphArguments>();
    Command command = line.add("graph", "Draw a scenario's machines, scenes and dialogues",
                               [arguments] { return graph(*arguments); });
    command.text("file", "FILE", arguments->path, "The scenario, or a Yarn file").required();
    command.text("--start", "NODE", arguments->start, "Of a Yarn file: the node to start at");
    command.text("--format", "FORMAT", arguments->format, "Default: by the extension of --out, or else mermaid")
        .one_of({"mermaid", "dot", "svg"});
    command.output("--out", arguments->out, "Write it here, not to standard output");
    command.texts("--only", "NAME", arguments->only, "Draw just this machine or dialogue, or `scenes` (repeatable)");
    command.flag("--coverage", arguments->coverage, "Run its tests, and show how often each part was reached");
    command.text("--test", "NAME", arguments->test, "Count only this one of its `tests`");
    arguments->scenario.declare(command);
}

}  // namespace cbp::app
