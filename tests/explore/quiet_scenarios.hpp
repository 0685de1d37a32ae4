// Random scenarios that are mostly idle and often come back to the same state: timers, counts, talks and pauses.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/random.hpp"

namespace cbp::explore {

class QuietScenario {
public:
    explicit QuietScenario(std::uint64_t seed) : dice_(seed << 32) {}

    // `%N` is a small number, `%T` a time, `%E` an entity, `%S` a state, `%C` a condition and `%X` a transition. The
    // statements are `%D` for an entity, `%U` for its every tick, `%W` for the world and `%K` for a key.
    std::string text() {
        return expand(R"(
world: {n: 0, flag: false, seen: 0}
scenes:
  main: {keys: {p: "%K"}, machines: clock}
  menu: {keys: {p: close}, machines: clock}
prefabs: {imp: {machines: life}}
machines:
  life: {states: {young: {transitions: [{after: %T, do: [world.n += 1, destroy]}]}}}
  clock: {states: {early: {transitions: [{after: %T, to: late}]}, late: {enter: "%W"}}}
  one:
    states:
      a: {enter: "%D", transitions: [%X, %X]}
      b: {enter: "%D", update: "%U", transitions: [%X]}
      c: {transitions: [%X, {on: Ping, to: %S}]}
dialogues:
  d:
    start: [{when: "visits(hub) < %N", to: hub}, {when: "%C", to: end}, {to: tail}]
    nodes:
      hub:
        say: {text: Well, for: %T}
        replies: [{id: x, when: "%C", do: "%W", to: tail}, {id: y, once: true, do: "%W", to: hub}, {id: z}]
      tail: {do: "%D", say: {text: Bye, for: %T}}
entities:
  hero: {components: {DialogueController: {pause: %T}}}
  ann: {vars: {due: 0, k: 0}, machines: one, components: {Speaker: {dialogue: d}, DialogueController: {keys: false}}}
  bob: {vars: {due: 0, k: 0}, machines: one, components: {Speaker: {dialogue: d}, DialogueController: {keys: false}}}
expect: [{never: "in_state(bob, c) and world.flag and world.n == 3"}]
explore: {moves: [talk, choose, {wait: 40 ticks}, {wait: %T}, {do: "%W"}, {press: p}]}
)");
    }

private:
    std::string one_of(std::initializer_list<std::string_view> patterns) {
        return expand(patterns.begin()[random::mix(++dice_) % patterns.size()]);
    }

    std::string hole(char kind) {
        switch (kind) {
        case 'N': return one_of({"1", "2", "3"});
        case 'T': return one_of({"0", "1 tick", "7 ticks", "25 ticks", "1s"});
        case 'E': return one_of({"ann", "bob"});
        case 'S': return one_of({"a", "b", "c"});
        case 'C':
            return one_of({"done(due)", "not done(due)", "world.n >= %N", "world.n == %N", "k > %N", "k + 1 < %N",
                           "world.flag", "not world.flag", "time > %T", "tick == 30", "hero.DialogueController.talking",
                           "in_state(ann, %S)", "tick - due > 20"});
        case 'K': return one_of({"pause", "open menu", "scene main"});
        case 'U': return one_of({"log 'idle'", "log 'idle'", "k = 1", "%D"});
        case 'W':
            return one_of({"world.n += 1", "world.n = 0", "world.flag = not world.flag", "world.seen += 1",
                           "send Ping to bob", "send Ping to ann after %T", "bob.due = timer(%T)"});
        case 'D':
            return one_of({"k += 1", "k = 0", "due = timer(%T)", "due = 0", "world.n += 1", "world.seen += 1",
                           "send Ping to self after %T", "spawn imp", "push DialogueController.talk(%E)"});
        default:
            return one_of({"{after: %T, to: %S}", "{after: 1s, when: \"%C\", to: %S}", "{when: \"%C\", to: %S}",
                           "{when: state_time > %T, to: %S}", "{after: 1s, do: \"%D\"}", "{on: Ping, do: \"%D\"}",
                           "{on: TalkEnd, to: %S}", "{after: 2s, to: %S}"});
        }
    }

    std::string expand(std::string_view pattern) {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at)
            text += pattern[at] == '%' ? hole(pattern[++at]) : std::string(1, pattern[at]);
        return text;
    }

    std::uint64_t dice_;
};

}  // namespace cbp::explore
