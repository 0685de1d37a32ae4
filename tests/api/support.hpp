#pragma once

#include <gmock/gmock.h>

#include <cbp/cbp.hpp>

#include "engine/run.hpp"

namespace cbp::testing {

using Lines = std::vector<std::string>;

inline Scenario scenario_of(const std::string& text, LoadOptions options = {}) {
    options.text = text;
    return Scenario("test.yaml", options);
}

inline std::string gallery(const std::string& name) { return CBP_SOURCE_DIR "/scenarios/" + name + ".yaml"; }

inline Lines trace_of(const Simulation& simulation, std::uint64_t after = 0) {
    Lines lines;
    for (const Event& event : simulation.events(after)) lines.push_back(event.line());
    return lines;
}

// What `cbp-sim run` makes of a scenario.
struct Sealed final : trace::Sink {
    explicit Sealed(const std::optional<std::string>& text, const std::string& path = "test.yaml",
                    const std::string& test = "") {
        const auto file = engine::ScenarioFile::open(path, text).value;
        const auto compiled = file->compile(file->find_test(test), {});
        if (!compiled.value) throw std::runtime_error(compiled.render() + text.value_or(""));
        engine::Run run(compiled.value, {.sink = this});
        if (!run.finish().fault) hash = run.hash();
        failures = run.outcome().failures.size();
    }
    void take(const trace::Event& event) override {
        lines.push_back(std::to_string(event.tick) + " " + std::string(event.line));
    }

    Lines lines;
    std::optional<std::uint64_t> hash;
    std::size_t failures = 0;
};

#define EXPECT_ERROR(code, words) \
    EXPECT_THAT([&] { code; }, ::testing::ThrowsMessage<::cbp::Error>(::testing::HasSubstr(words)))

inline const std::string arena = R"yaml(
duration: 1min
tables: {Item: [potion, fuse]}
world: {score: 0, motto: {text: go}}
commands: {Hit: {amount: number}, Give: {item: Item, note: text}}
components:
  Shield:
    fields: {charge: 3}
    commands: {drain: {args: {by: number}, do: charge -= by}}
    update: {if: charge <= 0, then: remove Shield}
  Regeneration:
    update: hp += 1
prefabs:
  arrow: {at: [0, 0, 0], vars: {speed: 2, luck: "random(0, 1)"}, init: "log 'speed {speed}'"}
  guard:
    at: [index, 0, 0]
    vars: {hp: 10, target: none}
    reactions: {on: Hit, do: hp -= amount}
entities:
  hero:
    at: [0, 0, 0]
    vars: {hp: 100, friend: none, bag: {per: Item, value: 0}}
    components: {Controller: {press: {x: Jump}, release: {x: Land, z: Land}}}
    reactions:
      - {on: Hit, do: hp -= amount}
      - {on: Give, do: ["bag[item] += 1", log note]}
      - {on: [Jump, Land], do: log 'moves'}
  guard: {prefab: guard, count: 3}
  rock: {vars: {mass: 1}}
  cart: {components: {Movement: {}}}
watch: [hero.hp, world.motto, count(guard)]
)yaml";

}  // namespace cbp::testing
