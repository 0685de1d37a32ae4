#include <cfenv>
#include <filesystem>
#include <fstream>

#include "api/support.hpp"

namespace cbp::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::chrono_literals;

class Arena : public ::testing::Test {
protected:
    Lines step() {
        const std::uint64_t before = simulation.last_event();
        simulation.step();
        return trace_of(simulation, before);
    }

    Simulation simulation{scenario_of(arena), {.record = true}};
    Entity hero = simulation.entity("hero");
};

TEST_F(Arena, FieldsAreReadAndSetByName) {
    simulation.set(hero, {{"hp", 5}, {"position.y", 2}, {"bag[fuse]", 7}, {"friend", "guard#2"}});
    simulation.set_world({{"motto", "stop"}});
    EXPECT_EQ(simulation.get(hero, "Transform.position"), Value(Vec{0, 2, 0}));
    EXPECT_EQ(simulation.evaluate("hero.bag[Item.fuse] + hero.hp + hero.friend.position.x"), Value(14));
    EXPECT_THAT(step(), ElementsAre("1 world watch hero.hp = 5", "1 world watch world.motto = \"stop\""));
}

TEST_F(Arena, ABadWriteChangesNothing) {
    const std::uint64_t hash = simulation.hash();
    EXPECT_ERROR(simulation.set(hero, {{"hp", 1}, {"frend", Entity{}}}), "did you mean 'friend'?");
    EXPECT_ERROR(simulation.set(hero, "hp", "full"), "has the type number, not text");
    EXPECT_ERROR(simulation.set(hero, "hp", std::nan("")), "finite");
    EXPECT_ERROR(simulation.set(hero, "Shield.charge", 1), "hero has no 'Shield.charge'");
    EXPECT_ERROR(simulation.set_world({{"motto", "\xff"}}), "UTF-8");
    EXPECT_ERROR(simulation.set(Entity{~std::uint64_t{0}}, "hp", 1), "long gone");
    EXPECT_EQ(simulation.hash(), hash);
}

TEST_F(Arena, ExpressionsNameAnyEntityAndText) {
    simulation.perform("spawn arrow(speed = 9, position = vec(1, 2, 3))");
    EXPECT_THAT(step(), ElementsAre("1 arrow#1 spawn arrow", "1 arrow#1 log \"speed 9\""));
    EXPECT_EQ(simulation.evaluate("arrow#1.position.z + guard#3.hp"), Value(13));
    EXPECT_GT(simulation.evaluate("luck", simulation.entity("arrow#1")).as<double>(), 0);
    EXPECT_EQ(simulation.evaluate("exists(arrow#2)"), Value(false));
    EXPECT_EQ(simulation.evaluate("nearest(guard)", hero), Value(simulation.entity("guard#1")));
    simulation.set_world({{"motto", "new words"}});
    EXPECT_EQ(simulation.evaluate("world.motto == 'new words' and world.motto != 'other words'"), Value(true));
}

TEST_F(Arena, WrongCodeIsLocatedAndLeavesNoMark) {
    const std::uint64_t hash = simulation.hash();
    EXPECT_ERROR(simulation.evaluate("1 + hero.hpp"), "<expression>:1:10: error: 'hero' has no 'hpp'");
    EXPECT_ERROR(simulation.evaluate("hero.friend.hp"), "through none");
    EXPECT_ERROR(simulation.evaluate("random(0, 1)"), "may not");
    EXPECT_ERROR(simulation.evaluate("held(q)"), "does not use the key 'q'");
    EXPECT_ERROR(simulation.perform("hero.hp ="), "<statement>:1:");
    EXPECT_ERROR(simulation.step({.condition = "hero.hp"}), "true or false");
    EXPECT_EQ(simulation.hash(), hash);

    Simulation untouched = simulation.fork();
    simulation.perform("hero.hp = random(0, 1) + hero.friend.hp");
    simulation.step();
    untouched.step();
    ASSERT_EQ(simulation.refusals().size(), 1);
    EXPECT_THAT(simulation.refusals()[0].message, HasSubstr("through none"));
    EXPECT_EQ(simulation.hash(), untouched.hash());
}

TEST_F(Arena, ComponentsAreAddedWhereTheirCodeFits) {
    const Entity rock = simulation.entity("rock");
    simulation.add(hero, "Regeneration");
    simulation.add(rock, "Movement", {{"velocity", Vec{60, 0, 0}}});
    EXPECT_ERROR(simulation.add(rock, "Regeneration"), "cannot be given");
    EXPECT_ERROR(simulation.add(rock, "Shield", {{"chrage", 1}}), "did you mean 'charge'?");
    EXPECT_ERROR(simulation.remove(hero, "Transform"), "can be removed only if");
    EXPECT_THAT(step(), ElementsAre("1 hero add Regeneration", "1 rock add Transform", "1 rock add Movement"));
    simulation.remove(hero, "Regeneration");
    simulation.step(2);
    EXPECT_EQ(simulation.get(hero, "hp"), Value(101));
    EXPECT_EQ(simulation.get(rock, "position.x"), Value(2));
    EXPECT_THAT(simulation.components(rock), ::testing::UnorderedElementsAre("Transform", "Movement"));
}

TEST_F(Arena, InputActsInTheNextTickAndReplays) {
    simulation.hold("z", 2);
    simulation.hold("x", 2);
    simulation.send(hero, "Give", {"fuse", "it's {odd},\n\"very\" \\ odd"});
    EXPECT_ERROR(simulation.send(hero, "Hit"), "takes 1 argument, not 0");
    EXPECT_ERROR(simulation.press("y"), "does not use the key");
    EXPECT_THAT(step(), Contains("1 hero command Jump"));
    simulation.perform("spawn arrow");
    simulation.set(hero, {{"bag[potion]", 2}, {"hp", 1e21}, {"friend", "guard#1"}});
    simulation.add(hero, "Shield", {{"charge", 0}});
    simulation.perform("destroy guard#2");
    simulation.step(3);
    simulation.set(simulation.entity("arrow#1"), "speed", -1);
    simulation.perform("log 'speed is {speed}'", simulation.entity("arrow#1"));
    simulation.step(2);
    simulation.set(hero, "hp", 3);
    const Sealed replay(simulation.replay_scenario());
    EXPECT_EQ(replay.lines, trace_of(simulation));
    EXPECT_EQ(replay.failures, 0);
}

TEST_F(Arena, SpawnedEntitiesReplayAsValuesAndByName) {
    simulation.perform("spawn arrow");
    simulation.perform("spawn guard");
    step();
    simulation.set(hero, "friend", "arrow#1");
    simulation.perform("log friend", hero);
    simulation.perform("send Hit(arrow#1.speed) to guard#4");
    simulation.perform("log count(guard where it != guard#4 and it != guard#9)");
    EXPECT_THAT(step(), ::testing::IsSupersetOf({"2 hero log \"arrow#1\"", "2 world log \"3\""}));
    simulation.perform("destroy arrow#1");
    step();
    EXPECT_EQ(Sealed(simulation.replay_scenario()).lines, trace_of(simulation));

    simulation.perform("log arrow#1.speed");
    step();
    EXPECT_ERROR(simulation.replay_scenario(), "names a spawned entity");
}

TEST(Outside, ReplaysInputThatCameAmongTheScriptsOwn) {
    const std::string scripted = arena + R"yaml(
input:
  - {at: 2 ticks, hold: x, for: 3 ticks, do: [send Hit(1) to hero, {if: hero.hp < 200, then: log 'low'}]}
  - {when: hero.hp < 50, press: z}
  - {wait: 2 ticks, as: rock, do: mass += 1}
  - {by: 12 ticks, when: hero.hp > 500, do: log 'never'}
)yaml";
    for (std::uint64_t first = 0; first < 14; ++first) {
        SCOPED_TRACE(first);
        Simulation game(scenario_of(scripted), {.record = true});
        game.step(first);
        game.set(game.entity("hero"), "hp", 40);
        game.press("z");
        game.step(2);
        game.hold("x", 2);
        game.perform("log rock.mass");
        game.step(6);
        EXPECT_EQ(Sealed(game.replay_scenario()).lines, trace_of(game));
    }
    Simulation gambling(scenario_of(arena + "input: {wait: 'random(1, 2)', press: x}"), {.record = true});
    gambling.set_world({{"score", 1}});
    EXPECT_ERROR(gambling.replay_scenario(), "draws random numbers");
}

TEST(Outside, ReplaysInputAmongTheGallerysScripts) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"conversation", ""}, {"flow", ""}, {"quest", "walkthrough"}, {"stealth", "loud"}};
    for (const auto& [name, test] : cases) {
        SCOPED_TRACE(name);
        Simulation game(Scenario(gallery(name), {.test = test, .ticks = 400}), {.record = true});
        while (game.status() == Status::running) {
            game.perform("log tick");
            game.step();
        }
        EXPECT_EQ(Sealed(game.replay_scenario(), gallery("replay")).lines, trace_of(game));
    }
}

TEST(Outside, FindsAndChangesOneOfManyEntities) {
    Simulation game(scenario_of("prefabs: {ant: {vars: {hp: index}}}\nentities: {ant: {prefab: ant, count: 300}}"));
    const Simulation start = game.fork();
    for (int round = 0; round < 2; ++round) {
        for (int number = 1; number <= 300; ++number)
            ASSERT_EQ(game.get(game.entity("ant#" + std::to_string(number)), "hp"), Value(number));
        EXPECT_ERROR(game.entity("ant#301"), "there is no entity");
        game.perform("destroy ant#7");
        game.perform("spawn ant");
        game.perform("hp = 1 / (hp - 9)", game.entity("ant#9"));
        game.perform("hp = 1 / (hp - 9)", game.entity("ant#10"));
        game.step(9);
        EXPECT_EQ(game.evaluate("vec(ant#8.hp, ant#9.hp, ant#10.hp)"), Value(Vec{8, 9, 1}));
        EXPECT_TRUE(game.exists(game.entity("ant#301")));
        EXPECT_ERROR(game.entity("ant#7"), "there is no entity");
        EXPECT_ERROR(game.add(game.entity("ant#1"), "Collider"), "only in a scenario that mentions one");
        game.restore(start);
    }
}

TEST(Outside, GivesAControllerASpeakerAndAMeshToAnEntityThatNeverHadOne) {
    const std::string yard = R"yaml(
dialogues:
  chat: {nodes: {hello: {say: "I am {self}"}}}
  trade: {nodes: {offer: {say: "I have {gold}"}}}
entities:
  hero: {components: {DialogueController: {}, Controller: {}, MeshFilter: {mesh: flat.obj}}}
  keeper: {at: [9, 0, 0], vars: {gold: 3}, components: {Speaker: {dialogue: trade}}}
  rock: {at: [1, 0, 0]}
  ghost: {}
watch: hero.DialogueController.focus
)yaml";
    const LoadOptions files{.read_file = [&](const std::string& path) -> std::optional<std::string> {
        if (path == "art/flat.obj") return "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
        return path == "art/yard.yaml" ? std::optional(yard) : std::nullopt;
    }};
    Simulation game(Scenario("art/yard.yaml", files), {.record = true});
    const Entity rock = game.entity("rock");
    EXPECT_ERROR(game.add(rock, "Speaker", {{"dialogue", "trade"}}), "does not fit the entity's vars");
    EXPECT_ERROR(game.add(rock, "Speaker", {{"dialogue", "gossip"}}), "there is no dialogue 'gossip'");
    EXPECT_ERROR(game.add(game.entity("ghost"), "Speaker"), "always has a position");
    EXPECT_ERROR(game.add(rock, "MeshFilter", {{"mesh", "other.obj"}}), "does not use this file");
    game.add(rock, "Controller");
    game.add(rock, "MeshFilter", {{"mesh", "flat.obj"}});
    game.add(rock, "Speaker", {{"dialogue", "chat"}});
    game.set(game.entity("keeper"), "Speaker.dialogue", "chat");
    game.step(2);
    EXPECT_ERROR(game.set(rock, "Speaker.dialogue", "trade"), "does not fit");
    EXPECT_EQ(game.get(rock, "MeshFilter.triangles"), Value(1));
    game.press("space");
    game.step(2);
    EXPECT_THAT(trace_of(game), Contains(::testing::EndsWith("\"I am rock\"")));

    LoadOptions again = files;
    again.text = game.replay_scenario();
    again.sealed = true;
    Simulation replay(Scenario("art/replay.yaml", again));
    replay.finish();
    EXPECT_EQ(trace_of(replay), trace_of(game));
}

TEST_F(Arena, ForksAndSnapshotsGoTheirOwnWay) {
    simulation.perform("spawn arrow(speed = 1)");
    EXPECT_ERROR(simulation.save(), "input is waiting");
    Simulation fork = simulation.fork();
    simulation.step();
    fork.step();
    const std::string saved = simulation.save();
    simulation.send(hero, "Hit", {30});
    EXPECT_EQ(simulation.step({100, "hero.hp < 100"}), Stop::condition);
    EXPECT_EQ(fork.get(hero, "hp"), Value(100));

    EXPECT_ERROR(simulation.restore(saved.substr(0, saved.size() - 1)), "damaged");
    EXPECT_EQ(simulation.get(hero, "hp"), Value(70));
    Simulation other = simulation.fork();
    other.restore(saved);
    simulation.restore(fork);
    EXPECT_EQ(simulation.hash(), fork.hash());
    EXPECT_EQ(other.hash(), fork.hash());
}

TEST_F(Arena, ColumnsShowTheLivingInPlace) {
    simulation.perform("destroy guard#2");
    simulation.step();
    std::map<std::string, double> seen;
    for (const Column& column : simulation.columns("guard", "position.x")) {
        for (std::size_t row = 0; row < column.values.size(); ++row) {
            if (const Entity entity = simulation.entity_at(column, row))
                seen[simulation.name(entity)] = column.values[row];
        }
    }
    EXPECT_EQ(seen, (std::map<std::string, double>{{"guard#1", 1}, {"guard#3", 3}}));
    EXPECT_ERROR(simulation.columns("guard", "target"), "is not a number");
}

TEST(Simulation, OffersRepliesWithTheirFirstLines) {
    Simulation simulation(scenario_of(R"(
dialogues:
  chat:
    nodes:
      hello:
        say: Hello.
        replies:
          - {id: dice, say: ["I roll {random_int(4, 4)} for {self}.", Twice.]}
          - {id: rich, say: Gold!, enabled: false}
entities:
  hero: {components: {DialogueController: {}}}
  keeper: {components: {Speaker: {dialogue: chat}}}
)"),
                          {.record = true});
    EXPECT_FALSE(simulation.dialogue());
    EXPECT_ERROR(simulation.choose("dice"), "no reply is on offer");
    simulation.talk(simulation.entity("keeper"));
    simulation.step({500, "hero.DialogueController.state == 'CHOOSING_REPLY'"});
    const std::uint64_t hash = simulation.hash();
    const Dialogue dialogue = simulation.dialogue().value_or(Dialogue{});
    ASSERT_EQ(dialogue.replies.size(), 2);
    EXPECT_EQ(dialogue.replies[0].text, "I roll 4 for keeper.");
    EXPECT_FALSE(dialogue.replies[1].enabled);
    EXPECT_EQ(simulation.hash(), hash);
    EXPECT_ERROR(simulation.choose("rich"), "is not enabled");
    simulation.choose("dice");
    simulation.step();
    EXPECT_THAT(trace_of(simulation), Contains(HasSubstr("hero choose dice")));
    EXPECT_EQ(Sealed(simulation.replay_scenario()).lines, trace_of(simulation));
}

TEST(Simulation, ReplaysATestWithItsScriptAndParams) {
    Simulation simulation(Scenario(gallery("quest"), {.test = "walkthrough", .params = {{"Item.fuse.price", "20"}}}),
                          {.seed = 3, .record = true});
    simulation.step(LoadOptions::most_ticks);
    EXPECT_EQ(Sealed(simulation.replay_scenario(), gallery("replay")).lines, trace_of(simulation));
}

TEST(Simulation, KeepsWithinItsLimits) {
    const Scenario slow = scenario_of(R"yaml(
actions: {grind: {repeat: 1000, do: {repeat: 1000, do: "world.n += count(ant where it.x > i)"}}}
world: {n: 0}
prefabs: {ant: {vars: {x: index}}}
entities: {ant: {prefab: ant, count: 2000}}
input: {at: 3 ticks, do: run grind}
)yaml");
    Simulation simulation(slow, {.retained_events = 5, .longest_tick = 20ms});
    EXPECT_EQ(simulation.events().front().id, 1996);
    simulation.perform("run grind");
    simulation.step();
    ASSERT_EQ(simulation.refusals().size(), 1);
    EXPECT_EQ(simulation.get_world("n"), Value(0));
    EXPECT_EQ(simulation.step({.ticks = 10, .budget = 0ms}), Stop::budget);
    EXPECT_EQ(simulation.step(), Stop::over);
    EXPECT_THAT(simulation.fault().value_or(Problem{}).message, HasSubstr("took longer than the host allows (tick 3"));
    EXPECT_THAT(Simulation(slow, {.most_entities = 1999}).fault().value_or(Problem{}).message,
                HasSubstr("limit of 1999"));
}

TEST(Scenario, ReadsNothingOutsideItsRoot) {
    namespace fs = std::filesystem;
    const fs::path top = fs::temp_directory_path() / ("cbp-root-" + std::to_string(getpid()));
    fs::create_directories(top / "root");
    std::ofstream(top / "rootless.yaml") << "name: secret";
    std::ofstream(top / "root/fine.yaml") << "name: fine";
    fs::create_symlink(top / "rootless.yaml", top / "root/link.yaml");
    const LoadOptions options{.root = top / "root"};
    EXPECT_EQ(scenario_of("include: fine.yaml", options).name(), "fine");
    for (const std::string& path : Lines{"link.yaml", "../rootless.yaml", top / "rootless.yaml"}) {
        EXPECT_ERROR(Scenario(path, options), "no such file inside the root");
        EXPECT_ERROR(scenario_of("include: " + path, options), "no such file inside the root");
    }
    EXPECT_ERROR(scenario_of("entities: {a: {components: {MeshFilter: {mesh: ../a.obj}}}}", options),
                 "inside the root");
    fs::remove_all(top);
}

TEST(FloatMode, TheHostsRoundingChangesNothingAndIsKept) {
    const auto play = [] {
        Simulation simulation(scenario_of("world: {x: 1 / 3}\nscenes: {only: {update: world.x += tick / 7}}"));
        for (int tick = 0; tick < 20; ++tick) simulation.step();
        return std::pair(simulation.hash(), simulation.evaluate("world.x / 3 + 1 / 3"));
    };
    const auto expected = play();
    std::fesetround(FE_UPWARD);
    const auto got = play();
    const int mode_afterwards = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(got, expected);
    EXPECT_EQ(mode_afterwards, FE_UPWARD);
}

}  // namespace
}  // namespace cbp::testing
