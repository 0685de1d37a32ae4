// The scenario that replays a run is the original, written out again with other settings. It cannot include the
// original, which may have come as text, or have been changed by a test.
#include <fmt/format.h>

#include "api/recording.hpp"
#include "compile/compilation.hpp"
#include "syntax/to_yaml.hpp"
#include "syntax/yaml.hpp"

namespace cbp::api {
namespace {

using syntax::to_yaml;
using syntax::YamlEntry;
using syntax::YamlNode;

Error cannot_replay(std::string_view reason) {
    return conflict(fmt::format("no scenario can replay this run: {}", reason));
}

void append_entry(std::string& out, const YamlEntry& entry, std::size_t indent);

// What follows a `:` or a `-`.
void append_block(std::string& out, const YamlNode& node, std::size_t indent) {
    if (node.flow || (node.items.empty() && node.entries.empty())) {
        out += ' ' + to_yaml(node) + '\n';
        return;
    }
    out += '\n';
    for (const YamlNode* item : node.items) append_block(out.append(indent, ' ') += '-', *item, indent + 2);
    for (const YamlEntry& entry : node.entries) append_entry(out, entry, indent);
}

void append_entry(std::string& out, const YamlEntry& entry, std::size_t indent) {
    out.append(indent, ' ') += to_yaml(*entry.key);
    append_block(out += ':', *entry.value, indent + 2);
}

void overlay(std::vector<YamlEntry>& entries, const YamlNode* map) {
    if (map == nullptr) return;
    for (const YamlEntry& entry : map->entries) {
        std::erase_if(entries, [&](const YamlEntry& one) { return one.key->text() == entry.key->text(); });
        entries.push_back(entry);
    }
}

const syntax::Expr& overridden_value(const model::Scenario& scenario, const std::string& name) {
    for (const model::Table& table : scenario.tables) {
        for (const model::Table::Row& row : table.rows) {
            for (std::size_t at = 0; at < table.columns.size(); ++at) {
                if (name == fmt::format("{}.{}.{}", table.name.text, row.name.text, table.columns[at].text))
                    return *row.cells[at];
            }
        }
    }
    return *std::ranges::find_if(scenario.params, [&](const auto& param) { return param.name.text == name; })->value;
}

void append_params(std::string& out, const Loaded& loaded, const YamlNode& root, const YamlNode* test) {
    std::vector<YamlEntry> params;
    overlay(params, root.find("params"));
    if (test != nullptr) overlay(params, test->find("params"));
    if (params.empty() && loaded.overridden.empty()) return;
    out += "params:\n";
    for (const YamlEntry& param : params) {
        if (!std::ranges::binary_search(loaded.overridden, param.key->text())) append_entry(out, param, 2);
    }
    for (const std::string& name : loaded.overridden) {
        out +=
            fmt::format("  {}: {}\n", name, to_yaml(syntax::to_text(overridden_value(loaded.compiled->model, name))));
    }
}

// The YAML of a scenario's files, parsed as it is asked for.
class Trees {
public:
    explicit Trees(const Sources& sources) : sources_(sources) {}

    const syntax::YamlTree* of(std::uint32_t file) {
        const auto [found, is_new] = trees_.try_emplace(file);
        if (!is_new) return found->second.get();
        Diagnostics reported_on_loading;
        found->second = syntax::parse_yaml(sources_, file, reported_on_loading);
        if (!found->second) return nullptr;
        for (const YamlNode& node : found->second->nodes) {
            if (node.is_map() && node.find("do") != nullptr) with_code_.emplace(node.span, &node);
        }
        return found->second.get();
    }

    // The `as` and `do` of an input step, in flow style.
    std::string code_of(const model::InputStep& step) {
        const auto found = of(step.span.file) != nullptr ? with_code_.find(step.span) : with_code_.end();
        if (found == with_code_.end()) throw cannot_replay("input came among the steps of a test plan");
        return (step.actor ? "as: " + to_yaml(step.actor.text) + ", " : "") +
               "do: " + to_yaml(*found->second->find("do"));
    }

private:
    const Sources& sources_;
    std::map<std::uint32_t, std::unique_ptr<const syntax::YamlTree>> trees_;
    std::map<Span, const YamlNode*> with_code_;
};

}  // namespace

std::string replay_scenario(const Loaded& loaded, const Recording& recording, std::uint64_t seed, std::uint64_t ticks) {
    if (!recording.is_on()) throw cannot_replay(recording.obstacle());
    const model::Scenario& model = loaded.compiled->model;
    if (seed >= std::uint64_t{1} << 53) throw cannot_replay("a scenario's `seed` must be below 2^53");
    Trees trees(loaded.compiled->sources);
    const YamlNode& root = *trees.of(model.span.file)->root;
    const YamlNode* tests = root.find("tests");
    const YamlNode* test = tests != nullptr && !loaded.test.empty() ? tests->find(loaded.test) : nullptr;
    if (!loaded.test.empty() && test == nullptr) throw cannot_replay("its test is in an included file");

    std::vector<YamlEntry> entries;
    overlay(entries, &root);
    overlay(entries, test);
    std::string out = fmt::format("seed: {}\nduration: {} ticks\n", seed, ticks);
    const bool script = recording.keeps_script();
    // Only what was played of the included files' input may be played again.
    const auto is_included = [&](const model::InputStep& step) { return step.span.file != model.span.file; };
    const bool plays_included = script && std::ranges::any_of(model.input, is_included);
    if (root.find("include") != nullptr && !plays_included) out += "replay: true\n";
    append_params(out, loaded, root, test);
    const compile::Names replaced{"seed", "seeds", "duration", "params", "expect", "tests", "input", "replay"};
    std::string input;
    for (const YamlEntry& entry : entries) {
        if (!replaced.contains(entry.key->text())) append_entry(out, entry, 0);
        if (entry.key->text() != "input" || !script) continue;
        for (const YamlNode* step : entry.value->is_map() ? std::vector{entry.value} : entry.value->items)
            append_block(input += "  -", *step, 4);
    }
    for (const Recording::Step& step : recording.steps_until(ticks)) {
        input +=
            fmt::format("  - {{at: {} ticks, {}}}\n", step.tick,
                        step.code_of == no_id ? std::string(step.fields) : trees.code_of(model.input[step.code_of]));
    }
    return input.empty() ? out : out + "input:\n" + input;
}

}  // namespace cbp::api
