// An input is one line of code. Every parser reads it, and then a running world does.
#include <cbp/simulation.hpp>
#include <set>

#include "fuzz/support/inputs.hpp"
#include "fuzz/support/target.hpp"
#include "syntax/encoding.hpp"
#include "syntax/parse.hpp"
#include "syntax/yaml.hpp"

namespace cbp::fuzz {
namespace {

constexpr std::string_view world_path = "tests/fuzz/expression.yaml";

std::optional<std::string> spelling_of(std::string_view text) {
    Sources sources;
    Diagnostics diagnostics;
    const auto expression =
        syntax::parse_expression(syntax::whole_source(sources, sources.add("code", std::string(text))), diagnostics);
    return diagnostics.has_errors() ? std::nullopt : std::optional(syntax::to_text(*expression));
}

void parse_every_way(std::string_view text) {
    Sources sources;
    Diagnostics diagnostics;
    const syntax::Snippet snippet = syntax::whole_source(sources, sources.add("code", std::string(text)));
    syntax::parse_expression(snippet, diagnostics);
    syntax::parse_text(snippet, diagnostics);
    syntax::parse_statement(snippet, diagnostics);
    syntax::parse_push(snippet, diagnostics);
    syntax::parse_command(snippet, diagnostics);
    syntax::parse_selector(snippet, diagnostics);
    syntax::parse_signature(snippet, diagnostics);
    syntax::looks_like_statement(snippet);
    for (const Diagnostic& diagnostic : diagnostics.sorted()) render(diagnostic, sources);
    if (const auto spelling = spelling_of(text))
        require_same(*spelling, spelling_of(*spelling).value_or("an error"), "an expression's spelling reads back");
}

const Simulation& world() {
    static const Simulation simulation = [] {
        Simulation started(Scenario(in_project(world_path)), {.record = true, .most_entities = 300});
        started.step(3);
        return started;
    }();
    return simulation;
}

}  // namespace

const bool takes_text = true;

std::vector<std::string> seeds() {
    std::set<std::string> lines;
    for (const std::string& path : project_files({"tests/fuzz", "tests/language/rules"}, ".yaml")) {
        Sources sources;
        Diagnostics ignored;
        const auto tree = syntax::parse_yaml(sources, sources.add(path, contents_of(path)), ignored);
        for (const syntax::YamlNode& node : tree->nodes) {
            if (node.text().find_first_of(" (") != std::string::npos) lines.insert(node.text());
        }
    }
    return {lines.begin(), lines.end()};
}

void try_input(std::string_view input) try {
    if (syntax::is_utf8(input)) parse_every_way(input);
    const Entity hero = world().entity("hero");
    if (syntax::is_utf8(input) && syntax::looks_like_statement({std::string(input)})) {
        Simulation fork = world().fork();
        fork.perform(input, hero);
        fork.step(2);
        fork.replay_scenario();
    } else {
        world().evaluate(input, hero);
    }
} catch (const Error& error) {
    require(*error.what() != '\0', "an error says what is wrong");
}

}  // namespace cbp::fuzz
