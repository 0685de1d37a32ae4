#include <gtest/gtest.h>

#include "base/limits.hpp"
#include "model/loaded.hpp"

namespace cbp::model {
namespace {

std::string entity_errors(const std::string& body) { return errors("entities: {e: " + body + "}"); }

TEST(Prefabs, MergeIntoTheirUsers) {
    const Loaded loaded(R"(
machines: {m: {states: {a: }}, n: {states: {a: }}}
prefabs:
  guard: {extends: actor, tags: [enemy, alive], vars: {hp: 2, post: none}, machines: [n, m], init: log 'guard'}
  actor: {tags: alive, vars: {hp: 1, speed: 3}, machines: m, init: log 'actor', reactions: {on: Die, push: Movement.stop}}
entities:
  boss: {prefab: guard, vars: {speed: 4}}
)");
    ASSERT_EQ(loaded.messages(), "");
    const Blueprint& boss = loaded.scenario.entities[0].blueprint;
    const Blueprint& actor = loaded.scenario.prefabs[1].blueprint;
    EXPECT_EQ(values(boss.vars), "hp=2 speed=4 post=none");
    EXPECT_EQ(boss.prefab.text, "guard");
    EXPECT_EQ(boss.kinds.size(), 4U);
    EXPECT_EQ(boss.machines, (std::vector{0, 1}));
    ASSERT_EQ(boss.init.size(), 2U);
    EXPECT_EQ(boss.init[0], actor.init[0]);
    EXPECT_EQ(boss.reactions, actor.reactions);
}

TEST(Prefabs, CannotExtendInACircleOrTooDeep) {
    EXPECT_EQ(errors("prefabs:\n  a: {extends: b}\n  b: {extends: a}"), "3: the prefab 'a' extends itself");
    std::string chain = "prefabs:\n  p1: {}\n";
    for (std::size_t i = 2; i <= limits::prefab_depth; ++i) {
        chain += "  p" + std::to_string(i) + ": {extends: p" + std::to_string(i - 1) + "}\n";
    }
    EXPECT_EQ(errors(chain), "");
    EXPECT_EQ(errors(chain + "  last: {extends: p100}"), "102: prefabs extend each other more than 100 deep");
}

TEST(Components, MergeByIdAndImplyATransform) {
    const Loaded loaded(R"(
prefabs:
  guard:
    components:
      Collider: [{id: body, box: [1, 1, 1]}, {id: ears, radius: 6, touch: Heard}]
      Controller: {press: {a: Left, d: Right}}
entities:
  boss:
    prefab: guard
    at: [1, 2, 3]
    components:
      Collider: [{radius: 2}, {id: ears, sensor: true}]
      Controller: {press: {a: Walk(-1)}}
      Speaker: {name: "Old {self}"}
      Movement:
)");
    ASSERT_EQ(loaded.messages(), "");
    const std::vector<Attachment>& parts = loaded.scenario.entities[0].blueprint.components;
    ASSERT_EQ(parts.size(), 6U);
    EXPECT_EQ(values(parts[0].values), "position=vec(1, 2, 3)");
    EXPECT_EQ(values(parts[1].values), "radius=2");
    EXPECT_EQ(values(parts[2].values), "radius=6 sensor=true");
    EXPECT_EQ(parts[2].touch.text, "Heard");
    ASSERT_EQ(parts[3].press.size(), 2U);
    EXPECT_EQ(parts[3].press[0].send.name.text, "Walk");
    EXPECT_EQ(values(parts[4].values), "name='Old {self}'");
}

TEST(Components, ListOnlyTheBuiltInsThatAreNamed) {
    const Loaded loaded("components: {Own: }\nentities: {e: {init: add DialogueController}}  # Camera");
    std::string names;
    for (const Component& component : loaded.scenario.components) names += component.name.text + ' ';
    EXPECT_EQ(names, "Own Transform Speaker DialogueController ");
    EXPECT_EQ(
        entity_errors("{components: {Controller, Movement, Collider, Animation, MeshFilter, Camera, MeshRenderer}}"),
        "");
}

TEST(Components, CheckTheirKeys) {
    EXPECT_EQ(Loaded("entities: {e: {components: {Collider: {radus: 1}}}}").rendered(),
              "game.yaml:1:40: error: unknown key 'radus' in Collider\n"
              "    1 | entities: {e: {components: {Collider: {radus: 1}}}}\n"
              "      |                                        ^~~~~\n"
              "  hint: did you mean 'radius'?\n");
    EXPECT_EQ(entity_errors("{components: {Collider: {_with: 1}}}"), "1: unknown key '_with' in Collider");
    EXPECT_EQ(entity_errors("{components: {Collider: [{}, {}]}}"), "1: a second Collider needs an 'id'");
    EXPECT_EQ(entity_errors("{components: {Collider: {with: ghost}}}"), "1: unknown prefab or tag 'ghost'");
    EXPECT_EQ(entity_errors("{components: {MeshFilter: {vertices: 1}}}"),
              "1: MeshFilter.vertices can be read but not set");
    EXPECT_EQ(entity_errors("{components: {Speaker: {dialogue: chat}}}"), "1: unknown dialogue 'chat'");
    EXPECT_EQ(errors("components: {Camera: {}}"), "1: 'Camera' is a built-in component");
}

TEST(Variables, HoldAValueForEachRow) {
    const Loaded loaded(R"(
tables: {Item: [rope, lamp, fuse]}
prefabs: {trader: {vars: {bag: {per: Item, value: 1, lamp: 2}}}}
entities: {al: {prefab: trader, vars: {bag: {fuse: 3}}}}
)");
    ASSERT_EQ(loaded.messages(), "");
    std::string rows;
    for (const ExprPtr& value : loaded.scenario.entities[0].blueprint.vars[0].row_values) rows += to_text(*value);
    EXPECT_EQ(rows, "123");
    EXPECT_EQ(errors("tables: {T: [a, b]}\nworld: {x: {per: T, a: 1}}"), "2: there is no value for the row 'b'");
}

TEST(Names, MustNotCollide) {
    EXPECT_EQ(errors("tables: {a: [x]}\nprefabs: {a: }"), "2: the name 'a' is taken");
    EXPECT_EQ(errors("entities: {self: }"), "1: 'self' is a reserved word, and cannot be the name of an entity");
    EXPECT_EQ(errors("entities: {a: }\nscenes: {s: {entities: {a: }}}"), "2: the name 'a' is taken");
    EXPECT_EQ(errors("scenes: {s: {entities: {a: }}, t: {entities: {a: }}}\nworld: {time: 0}"), "");
    EXPECT_EQ(entity_errors("{vars: {_x: 1}}"), "1: the name '_x' starts with '_'");
}

TEST(Blocks, ReportEveryMistakeAtOnce) {
    EXPECT_EQ(errors(R"(entities:
  e:
    init:
      - log 'a: b'
      - log 'item #3'
      - {if: a}
      - {match: a, cases: {1: quit, 1.0: quit}}
      - x = 1 +
)"),
              "4: YAML reads this as a map, because of its colon\n"
              "5: YAML cuts this at '#', which starts a comment\n"
              "6: an 'if' needs 'then'\n"
              "7: the case 1 is repeated\n"
              "8: expected a value, but nothing follows");
}

TEST(Host, TellsActionsFromExpressions) {
    const Loaded loaded("host:\n  a(x number): log(x)\n  b: hp -= 1\n  c: [0, 1, 0]\n  d: [quit]");
    ASSERT_EQ(loaded.messages(), "");
    std::string kinds;
    for (const Function& function : loaded.scenario.functions) kinds += function.value ? 'e' : 'a';
    EXPECT_EQ(kinds, "eaea");
    EXPECT_EQ(errors("define: {f(x numbr): x}"), "1: unknown type 'numbr'");
}

TEST(Grids, PlacePrefabsRowByRow) {
    const Loaded loaded(
        "prefabs: {coin: }\ngrids:\n  g:\n    wrap: both\n    place: {ö: coin}\n    rows: |\n      #.ö\n      ö.#\n");
    ASSERT_EQ(loaded.messages(), "");
    const Grid& grid = loaded.scenario.grids[0];
    EXPECT_TRUE(grid.wrap_x && grid.wrap_z);
    ASSERT_EQ(grid.placements.size(), 2U);
    EXPECT_EQ(grid.placements[0].x, 2);
    EXPECT_EQ(loaded.sources.locate(grid.placements[1].span).line, 8U);
    EXPECT_EQ(errors("grids: {g: {rows: [ab, abc]}}"), "1: this row has 3 cells, but the first has 2");
}

}  // namespace
}  // namespace cbp::model
