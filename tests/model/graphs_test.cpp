// Machines and dialogues, and what `lint` makes of them.
#include <gtest/gtest.h>

#include "model/loaded.hpp"

namespace cbp::model {
namespace {

std::string machine_errors(const std::string& body) { return errors("machines: {m: " + body + "}"); }
std::string node_errors(const std::string& body) { return errors("dialogues:\n d:\n  nodes:\n   n:\n    " + body); }

std::string warnings(const std::string& text) {
    Loaded loaded(text);
    lint(loaded.scenario, loaded.diagnostics);
    return loaded.messages();
}

TEST(Machines, NumberTheirStatesInWrittenOrder) {
    const Loaded loaded(R"(
machines:
  m:
    initial: [d, b]
    states:
      p:
        parallel: true
        states:
          left: {initial: h, states: {h: {history: deep}, a: , b: {transitions: {on: Go, after: 1s, to: previous}}}}
          right: {states: {c: , d: }}
)");
    ASSERT_EQ(loaded.messages(), "");
    const std::vector<State>& states = loaded.scenario.machines[0].states;
    EXPECT_EQ(states[0].initial, (std::vector{5, 8}));
    EXPECT_EQ(states[1].kind, State::Kind::parallel);
    EXPECT_EQ(states[2].end, 6);
    EXPECT_EQ(states[3].initial, std::vector{4});
    EXPECT_TRUE(states[5].transitions[0].to_previous);
    EXPECT_EQ(states[6].initial, std::vector{7});
}

TEST(Machines, MustBeWellFormed) {
    EXPECT_EQ(machine_errors("{states: {}}"), "1: the machine 'm' has no states");
    EXPECT_EQ(machine_errors("{states: {a: }, enter: quit}"), "1: unknown key 'enter' in a machine");
    EXPECT_EQ(machine_errors("{states: {a: {states: {a: }}}}"), "1: the state 'a' is defined twice");
    EXPECT_EQ(machine_errors("{states: {previous: }}"), "1: a state cannot be called 'previous'");
    EXPECT_EQ(machine_errors("{states: {a: {parallel: true}}}"), "1: the parallel state 'a' has no states");
    EXPECT_EQ(machine_errors("{initial: [a, b], states: {a: , b: }}"), "1: 'a' and 'b' cannot both be entered");
    EXPECT_EQ(machine_errors("{states: {a: {initial: c, states: {b: }}, c: }}"), "1: 'c' is not inside 'a'");
    EXPECT_EQ(machine_errors("{states: {a: , h: {history: deep, enter: quit}}}"),
              "1: a history state cannot have 'enter'");
    EXPECT_EQ(machine_errors("{states: {a: , h: {history: deep, initial: h}}}"),
              "1: a history state cannot default to one of the same parent");
    EXPECT_EQ(machine_errors("{states: {a: {transitions: {to: previous}}}}"), "1: no state can be previous to 'a'");
    EXPECT_EQ(machine_errors("{states: {a: {transitions: [{}]}}}"), "1: this transition has nothing in it");
    EXPECT_EQ(errors("machines: {m: {states: {a: {transitions: {on: X}}}}}\nscenes: {s: {machines: m}}"),
              "2: a scene cannot run 'm', which has an 'on'");
}

TEST(Dialogues, FillInTheirDefaults) {
    const Loaded loaded(R"(
dialogues:
  d:
    nodes:
      hello:
        say: [Hi., {by: listener, text: Hi., for: 1s}]
        replies: [{say: Bye.}, {id: more, once: world, say: {by: speaker, text: So.}, to: hello}]
)");
    ASSERT_EQ(loaded.messages(), "");
    const Dialogue& dialogue = loaded.scenario.dialogues[0];
    const Node& hello = dialogue.nodes[0];
    EXPECT_EQ(dialogue.start[0].to, 0);
    EXPECT_FALSE(hello.lines[0].by_listener);
    EXPECT_TRUE(hello.lines[1].by_listener);
    EXPECT_EQ(hello.replies[0].id.text, "1");
    EXPECT_TRUE(hello.replies[0].lines[0].by_listener);
    EXPECT_FALSE(hello.replies[1].lines[0].by_listener);
    EXPECT_EQ(hello.replies[1].once, Reply::Once::per_world);
}

TEST(Dialogues, MustBeWellFormed) {
    EXPECT_EQ(node_errors("say: Platform #3"), "5: YAML drops '#3' from this text as a comment");
    EXPECT_EQ(node_errors("say: Platform # a remark"), "");
    EXPECT_EQ(node_errors("say: [Well, hello.]"), "5: YAML splits [Well, hello.] into 2 lines at its commas");
    EXPECT_EQ(node_errors("say: {name}"), "5: YAML reads these braces as a map");
    EXPECT_EQ(node_errors("replies: [{id: a}, {id: a}]"), "5: the reply 'a' is defined twice");
    EXPECT_EQ(node_errors("next: away"), "5: unknown node 'away'");
    EXPECT_EQ(errors("dialogues: {d: {nodes: {end: }}}"), "1: a node cannot be called 'end'");
}

TEST(Lint, WarnsOfWhatCanNeverHappen) {
    EXPECT_EQ(warnings(R"(machines:
  m:
    states:
      a:
        transitions:
          - {do: log 'goes on'}
          - {to: b}
          - {after: 1s, to: b}
          - {on: Ping, to: b}
          - {on: Pong, to: b}
      b:
      lost: {states: {inner: }}
dialogues:
  d:
    start:
      - to: one
      - to: two
    nodes:
      one:
      two:
tests: {t: {input: {do: send Ping to e}}}
)"),
              "8: this transition is never taken\n"
              "10: nothing sends the command 'Pong'\n"
              "12: the state 'lost' is never entered\n"
              "17: this edge is never taken\n"
              "20: the node 'two' is never reached");
}

TEST(Lint, WarnsOfTimersThatNeverFire) {
    EXPECT_EQ(warnings(R"yaml(rate: 10
machines:
  m:
    states:
      a:
        transitions:
          - {after: 3s, do: log 1}
          - {after: 0.99s, to: b, when: true}
          - {after: 10 ticks, to: c}
          - {after: 2s, on: Go, to: c}
      b:
        enter: send Go
        transitions:
          - {after: 1s, do: log 'comes first on that tick'}
          - {after: 0.95s, to: c}
          - {after: 0.5s, to: a, when: tick > 99}
          - {after: 0.2s, do: log 'stays'}
          - {after: "random(0, 9)", to: a}
      c:
        states: {busy: {transitions: {to: busy, when: tick < 50}}}
        transitions:
          - {after: 2s, to: a}
          - {after: 1s, to: b}
)yaml"),
              "7: this timer never fires\n"
              "9: this timer never fires\n"
              "10: this timer never fires");
}

TEST(Lint, WarnsOfPatternsAndChoicesThatMatchNothing) {
    EXPECT_EQ(warnings(R"yaml(tables: {Item: [rope]}
dialogues: {d: {nodes: {a: {replies: [{id: bye}, {id: buy, each: Item}]}}}}
input:
  - choose: [bye, 2, buy.rope]
  - choose: by
  - choose: buy.lamp
expect:
  - sequence: [hero spawn -, "* -> walk", "hero st*", "h* walk -> run"]
  - {event: hero comand Hit, count: 0}
  - event: "guard#* Hit"
metrics: {hits: {events: hero logs *}}
)yaml"),
              "5: no reply has the id 'by'\n"
              "6: no reply has the id 'buy.lamp'\n"
              "9: this pattern never matches: no event is of the kind 'comand'\n"
              "10: this pattern never matches: no event is of the kind 'Hit'\n"
              "11: this pattern never matches: no event is of the kind 'logs'");
}

TEST(Lint, KnowsThatPreviousStartsAStateAfresh) {
    EXPECT_EQ(warnings(R"(machines:
  m:
    initial: late
    states:
      work: {states: {early: , late: {transitions: {after: 1s, to: rest}}}}
      rest: {transitions: {after: 1s, to: previous}}
)"),
              "");
}

}  // namespace
}  // namespace cbp::model
