#include "api/support.hpp"

namespace cbp::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string hosted = R"(
host:
  ground(at vec): 0
  ring: log 'ding'
machines:
  walk: {states: {on: {update: [position.y = ground(position), call ring]}}}
prefabs:
  walker: {machines: walk, vars: {hp: 5}, reactions: {on: Ouch, do: hp -= 1}}
entities:
  ann: {prefab: walker, at: [2, 0, 0]}
  bob: {prefab: walker, at: [4, 0, 0], vars: {hat: true}}
  cat: {prefab: walker, at: [6, 0, 0]}
)";

std::string fault_of(const Host& host) {
    Simulation simulation(scenario_of(hosted, {.host = host}));
    simulation.step();
    return simulation.fault().value_or(Problem{}).text;
}

TEST(Host, ReplacesStandInsAndIsCalledInCreationOrder) {
    Lines calls;
    Host host;
    host.function("ground", [](const Vec& at) { return at[0] / 2; });
    host.reactions.push_back({"ring", [&](const Call& call) {
                                  calls.push_back(call.simulation.name(call.entity) +
                                                  std::to_string(static_cast<int>(
                                                      call.simulation.get(call.entity, "position.y").as<double>())));
                                  call.simulation.send(call.entity, "Ouch");
                                  EXPECT_ERROR(call.simulation.step(), "in the middle of a tick");
                              }});
    Simulation simulation(scenario_of(hosted, {.optimise = false, .host = host}));
    simulation.step();
    EXPECT_THAT(calls, ElementsAre("ann1", "bob2", "cat3"));
    simulation.step();
    EXPECT_EQ(simulation.evaluate("cat.hp + ground(vec(20, 0, 0))"), Value(14));
    EXPECT_THAT(trace_of(simulation), ::testing::Not(::testing::Contains(HasSubstr("ding"))));
    EXPECT_THAT(Sealed(hosted).lines, ::testing::Contains("1 ann log \"ding\""));
}

TEST(Host, FunctionsAreCalledEntityByEntityInEveryStep) {
    const std::string noting = R"yaml(
host: {"note(what text, who entity)": 0}
components:
  Lamp:
    fields: {glow: "note('value', self)"}
    commands: {flash: {do: "glow = note('pushed', self)"}}
    update: glow = note('lamp', self)
machines:
  busy: {states: {on: {update: ["x = note('one', self)", "x += note('two', self)", push Lamp.flash]}}}
prefabs:
  ant:
    vars: {x: 0}
    init: ["x = note('init', self)", send Ping to self, send Ping to self]
    machines: busy
    components: {Lamp: {}}
    reactions: [{on: Ping, do: ["x = note('ping', self)", send Pong]}, {on: Pong, do: "x = note('pong', self)"}]
  bee: {extends: ant, vars: {wings: 2}}
entities: {a: {prefab: ant}, b: {prefab: bee}, c: {prefab: ant}}
watch: [a.x, c.Lamp.glow]
)yaml";
    Lines expected;
    for (const Lines& step : std::vector<Lines>{
             {"value"}, {"init"}, {"ping", "ping", "pong", "pong"}, {"one", "two"}, {"pushed", "lamp"}}) {
        for (const char* who : {"a ", "b ", "c "}) {
            for (const std::string& what : step) expected.push_back(who + what);
        }
    }
    for (const bool optimise : {true, false}) {
        std::vector<std::pair<Entity, std::string>> calls;
        Host host;
        host.function("note", [&](const std::string& what, Entity who) { return calls.emplace_back(who, what), 0; });
        Simulation simulation(scenario_of(noting, {.ticks = 1, .optimise = optimise, .host = host}));
        simulation.step();
        Lines seen;
        for (const auto& [who, what] : calls) seen.push_back(simulation.name(who) + " " + what);
        EXPECT_EQ(seen, expected);
        EXPECT_EQ(trace_of(simulation), Sealed(noting + "duration: 1 tick").lines);
    }
}

TEST(Host, ItsMistakesAreLocated) {
    Host wrong_arguments, wrong_result, throws;
    wrong_arguments.function("ground", [](double) { return 0; });
    EXPECT_ERROR(fault_of(wrong_arguments), "test.yaml:3:3: error: 'ground' takes other arguments");
    wrong_result.function("ground", [](Vec) { return true; });
    EXPECT_THAT(fault_of(wrong_result), HasSubstr("has the type number, not bool (tick 1, ann)"));
    throws.reactions.push_back({"ring", [](const Call&) { throw std::runtime_error("no bell"); }});
    EXPECT_THAT(fault_of(throws), ::testing::AllOf(HasSubstr("test.yaml:6:"), HasSubstr("'ring' failed: no bell")));
}

struct Battery {
    double charge = 10;
    std::string label = "it's {new}";
};

Host with_battery() {
    return {.components = {
                Native<Battery>("Battery")
                    .field("charge", &Battery::charge)
                    .field("label", &Battery::label)
                    .command("fill", {Type::number},
                             [](Battery& own, const Call& call) { own.charge += call.arguments[0].as<double>(); })
                    .update([](Battery& own, const Call&) { own.charge -= 1; })}};
}

TEST(Host, NativeComponentsAreMadeByNameAndLiveInTheState) {
    Simulation simulation(
        scenario_of("entities: {torch: {components: {Battery: {charge: 3}}}, toy: {}}", {.host = with_battery()}));
    const Entity torch = simulation.entity("torch");
    simulation.perform("push Battery.fill(5)", torch);
    simulation.add(simulation.entity("toy"), "Battery");
    const Simulation before = simulation.fork();
    simulation.step(2);
    EXPECT_EQ(simulation.scenario().name(), "test");
    EXPECT_EQ(simulation.evaluate("'{torch.Battery.charge} {toy.Battery.charge} {toy.Battery.label}'"),
              Value("6 9 it's {new}"));
    EXPECT_EQ(before.get(torch, "Battery.charge"), Value(3));
}

TEST(Host, ANativeComponentMustFitItsStandIn) {
    const std::string users = "\nentities: {torch: {components: {Battery: {}}}}";
    Simulation simulation(
        scenario_of("components: {Battery: {fields: {charge: 7, label: {text: a}}, update: charge = 0}}" + users,
                    {.host = with_battery()}));
    simulation.step();
    EXPECT_EQ(simulation.evaluate("torch.Battery.charge"), Value(6));
    EXPECT_ERROR(
        scenario_of("components: {Battery: {fields: {charge: 7, label: 1}}}" + users, {.host = with_battery()}),
        "'label' has the type text in the host");
}

}  // namespace
}  // namespace cbp::testing
