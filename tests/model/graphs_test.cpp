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
