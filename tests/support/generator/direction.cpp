#include "support/generator/direction.hpp"

namespace cbp::testing {
namespace {

Yaml write_direction(CodeWriter& code) {
    return code.expand("$direction", {can::draw | can::read_others | can::select});
}

Yaml write_scene(Dice& dice, CodeWriter& code, const std::string& name, const std::string& guest) {
    const std::string successor = dice.one_of({"day", "night"});
    const Yaml guests = Yaml::map({{"prefab", guest}, {"count", std::to_string(dice.between(1, 20))}});
    return Yaml::map({
        {"vars", Yaml::map({{"frames", "0"}})},
        {"entities", Yaml::map({{name + "_guest", guests}})},
        {"init", write_direction(code)},
        {"update",
         Yaml::list({
             "frames += 1",
             Yaml::map({{"if", code.expand("frames % 1$digit == 0", {})}, {"then", write_direction(code)}}),
             Yaml::map({{"if", "frames >= " + std::to_string(dice.between(15, 70))}, {"then", "scene " + successor}}),
         })},
        {"render", Yaml::map({{"if", "frames % 20 == 1"}, {"then", "log 'frame {frames} at {scene_time}'"}})},
        {"exit", "log 'leaving with {count(mob)}'"},
        {"keys", Yaml::map({{"m", "open menu"}})},
    });
}

}  // namespace

Yaml write_scenes(Dice& dice, CodeWriter& code, const std::string& guest) {
    return Yaml::map({
        {"day", write_scene(dice, code, "day", guest)},
        {"night", write_scene(dice, code, "night", guest)},
        {"menu", Yaml::map({{"update", "world.wind += 0.125"}, {"keys", Yaml::map({{"m", "close"}})}})},
    });
}

Yaml write_input(Dice& dice, CodeWriter& code, int ticks, bool has_scenes) {
    constexpr int longest_round = 16;
    Yaml steps;
    int tick = 0;
    // Two ticks apart at least, so that a pressed key is up again before the next step.
    const auto next_step = [&] { return Yaml::map({{"at", std::to_string(tick += dice.between(2, 6)) + " ticks"}}); };
    while (tick + longest_round < ticks) {
        const int roll = dice.between(1, 100);
        if (roll <= 50) {
            steps.add(next_step().set("press", dice.one_of({"space", "space", "space", "down", "up", "a", "t"})));
        } else if (roll <= 60) {
            steps.add(next_step().set("hold", "d"));
            steps.add(next_step().set("release", "d"));
        } else if (roll <= 67) {
            steps.add(next_step().set("do", "pause"));
            steps.add(next_step().set("do", "resume"));
        } else if (roll <= 74 && has_scenes) {
            steps.add(next_step().set("press", "m"));
            steps.add(next_step().set("press", "m"));
        } else {
            steps.add(next_step().set("do", write_direction(code)));
        }
    }
    return steps;
}

}  // namespace cbp::testing
