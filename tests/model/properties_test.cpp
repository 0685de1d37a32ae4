// What holds of every scenario: its identity ignores layout, and no damage to it breaks the model's promises.
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "model/keys.hpp"
#include "model/loaded.hpp"

namespace cbp::model {
namespace {

const std::string sample = R"(name: café
params: {pace: {default: 2, min: 1, max: 3}}
tables: {Item: {rope: {price: 1}, lamp: {price: 2}}}
commands: {Hit: {amount: number}}
define: {far(e entity): "distance(self, e) > 3"}
grids: {floor: {place: {o: żółw}, rows: ["#o", ".."]}}
machines:
  m:
    initial: b
    states:
      a: {parallel: true, states: {x: {states: {h: {history: deep}, y: }}, z: }}
      b: {transitions: [{on: Hit, to: [h, z]}, {after: 1s, to: previous}]}
dialogues:
  d:
    nodes:
      n: {say: "Hi {self}", replies: [{each: Item, to: [{when: pace > 1, to: n}, {to: end}]}]}
prefabs:
  żółw: &base
    vars: {bag: {per: Item, value: 0}}
    components: {Collider: [{id: ears, with: żółw}], Speaker: {dialogue: d}}
    machines: m
entities:
  e: {<<: *base, prefab: żółw, at: [0, 0, 1], init: {match: 1, cases: {1: {repeat: 2, do: log 'é'}}}}
scenes: {s: {keys: {space: quit}}}
input: {choose: [1, 2]}
expect: [{event: "e *", count: 1}, {at: 1s, check: true, in: s}]
metrics: {t: {first: time > 1}}
goals: {mean: t, is: 1}
tests: {t: {seeds: 1..2, params: {Item.rope.price: 3}}}
)";

std::uint64_t identity_of(const std::string& text) {
    const Loaded loaded(text);
    EXPECT_EQ(loaded.messages(), "");
    return identity(loaded.scenario);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

TEST(Identity, IgnoresLayoutAndCaptions) {
    const std::uint64_t original = identity_of(sample);
    EXPECT_EQ(identity_of("\xef\xbb\xbf" + replaced(sample, "\n", "\r\n")), original);
    EXPECT_EQ(identity_of("# A Camera\n---\n" + sample + "description: Movement\nseed: 4\nduration: 1s\n"), original);
    EXPECT_EQ(identity_of(replaced(sample, "{choose: [1, 2]}", "\n- choose:\n  - '1'\n  - 2")), original);
    EXPECT_EQ(identity_of(replaced(sample, "log 'é'", R"x("log  (\"\u00e9\")")x")), original);
    EXPECT_EQ(identity_of(replaced(sample, "1s", "1000ms")), original);
}

TEST(Identity, FollowsBehaviour) {
    const std::uint64_t original = identity_of(sample);
    const std::vector<std::pair<std::string, std::string>> changes{{"default: 2", "default: 3"},
                                                                   {"> 3", ">= 3"},
                                                                   {"#o", "o#"},
                                                                   {"deep", "shallow"},
                                                                   {"Hi ", "Ho "},
                                                                   {"ears", "eyes"},
                                                                   {"quit", "pause"},
                                                                   {"repeat: 2", "repeat: 3"}};
    for (const auto& [from, to] : changes) EXPECT_NE(identity_of(replaced(sample, from, to)), original) << from;
}

void expect_index(int index, std::size_t size) { EXPECT_LT(static_cast<std::size_t>(index), size); }

void expect_sound(const Machine& machine) {
    EXPECT_GE(machine.states.size(), 2U);
    for (const State& state : machine.states) {
        EXPECT_TRUE(state.kind != State::Kind::compound || !state.initial.empty());
        for (const int target : state.initial) expect_index(target, machine.states.size());
        for (const Transition& transition : state.transitions) {
            for (const int target : transition.to) expect_index(target, machine.states.size());
        }
    }
}

void expect_sound(const Scenario& scenario) {
    for (const Machine& machine : scenario.machines) expect_sound(machine);
    for (const Param& param : scenario.params) EXPECT_TRUE(param.value && param.declared);
    for (const Table& table : scenario.tables) EXPECT_EQ(table.rows.at(0).cells.size(), table.columns.size());
    for (const Grid& grid : scenario.grids) EXPECT_FALSE(grid.rows.empty());
    for (const Dialogue& dialogue : scenario.dialogues) EXPECT_FALSE(dialogue.start.empty());
    for (const Entity& entity : scenario.entities) {
        for (const Variable& var : entity.blueprint.vars) EXPECT_TRUE(var.value);
        for (const int machine : entity.blueprint.machines) expect_index(machine, scenario.machines.size());
        for (const Attachment& part : entity.blueprint.components) expect_index(part.type, scenario.components.size());
    }
}

std::string damaged(std::uint64_t state) {
    const auto pick = [&](std::size_t count) { return static_cast<std::size_t>(random::draw(state) * count); };
    const std::vector<std::string> junk{"",   "",   "x",     "[]",  "{}",   "null", "[a, b]", "{a: b}",
                                        "''", "!t", "*base", "&n ", "'",    "\"",   ",",      ":",
                                        "#",  "\n", "|",     "é",   "\xff", "{",    "]"};
    std::string text = sample;
    for (std::size_t edits = 1 + pick(3); edits > 0; --edits) {
        // Most edits replace one key or value, so that the result is often still YAML.
        std::size_t at = pick(text.size());
        if (pick(4) > 0) at = text.find_last_of(" {[\n", at) + 1;
        text.replace(at, text.find_first_of(",:]}\n", at) - at, junk[pick(junk.size())]);
    }
    return text;
}

TEST(Damage, GivesLocatedErrorsAndASoundModel) {
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Loaded loaded(damaged(seed));
        EXPECT_TRUE(loaded.document || loaded.diagnostics.has_errors());
        if (loaded.document && !loaded.document->tests().empty()) expect_sound(loaded.test(0));
        expect_sound(loaded.scenario);
        lint(loaded.scenario, loaded.diagnostics);
        identity(loaded.scenario);
        for (const Diagnostic& one : loaded.diagnostics.sorted()) {
            EXPECT_TRUE(render(one, loaded.sources).starts_with("game.yaml:")) << one.message;
        }
    }
}

TEST(Schema, DescribesEveryKeyAndDefinesEveryShape) {
    const std::string schema = json_schema();
    for (const keys::Section* section : keys::all()) {
        for (const keys::Key& key : section->keys)
            EXPECT_NE(schema.find(key.description), std::string::npos) << key.name;
    }
    const std::string prefix = "#/definitions/";
    for (auto at = schema.find(prefix); at != std::string::npos; at = schema.find(prefix, at)) {
        at += prefix.size();
        const std::string id = schema.substr(at, schema.find('"', at) - at);
        EXPECT_NE(schema.find("\n    \"" + id + "\": {", schema.find("\"definitions\"")), std::string::npos) << id;
    }
}

}  // namespace
}  // namespace cbp::model
