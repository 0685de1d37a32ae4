#include "support/bout_generator.hpp"

#include "support/generator/dice.hpp"
#include "support/generator/yaml.hpp"

namespace cbp::testing {
namespace {

class BoutWriter {
public:
    explicit BoutWriter(std::uint64_t seed) : dice_{seed} {}

    std::string write() {
        Yaml states;
        for (int state = 0; state < states_; ++state) states.set(state_name(state), write_state());
        Yaml entities = Yaml::map({{"red", fighter("blue")}});
        if (dice_.percent(40)) entities.set("mob", fighter("red").set("count", dice_.one_of({"1", "3", "70"})));
        entities.set("blue", fighter("red"));

        Yaml scenario = Yaml::map({
            {"duration", std::to_string(dice_.between(40, 160)) + " ticks"},
            {"until", dice_.one_of({"red.hp <= 0 or blue.hp <= 0", "red.hp < 20", "tick > 30 and red.energy > 8"})},
            {"world", Yaml::map({{"blows", "0"}, {"luck", "random(0, 1)"}})},
            {"commands", Yaml::map({{"Hit", Yaml::map({{"power", "number"}})}})},
            {"machines", Yaml::map({{"fight", Yaml::map({{"states", states}})}})},
            {"prefabs", Yaml::map({{"fighter", write_prefab()}})},
            {"entities", entities},
            {"metrics", Yaml::map({{"ticks", "tick"},
                                   {"hp", "sum(it.hp for fighter)"},
                                   {"energy", "sum(it.energy for fighter)"},
                                   {"story", "sum(it.story for fighter) + world.blows + world.luck"},
                                   {"hurt_at", Yaml::map({{"first", "blue.hp < 40"}})}})},
        });
        if (dice_.percent(25)) scenario.set("input", write_input());
        return scenario.text();
    }

private:
    static std::string state_name(int state) { return "s" + std::to_string(state); }
    std::string some_state() { return state_name(dice_.between(0, states_ - 1)); }

    static Yaml fighter(const char* foe) {
        return Yaml::map({{"prefab", "fighter"}, {"vars", Yaml::map({{"foe", foe}})}});
    }

    Yaml write_prefab() {
        return Yaml::map({
            {"vars", Yaml::map({{"hp", "random(30, 60)"},
                                {"energy", dice_.one_of({"5", "random(0, 10)"})},
                                {"story", "0"},
                                {"ready", "timer(0)"},
                                {"foe", "none"}})},
            {"machines", "fight"},
            {"reactions",
             Yaml::list({
                 Yaml::map({{"on", "Hit"}, {"do", Yaml::list({"hp -= power", "story = story * 0.5 + power"})}}),
                 Yaml::map({{"on", "Hit"}, {"when", "chance(0.2)"}, {"do", "send Hit(1) to sender"}}),
             })},
        });
    }

    Yaml write_input() {
        if (dice_.percent(50)) return Yaml::list({Yaml::map({{"at", "9 ticks"}, {"do", "red.energy = 3"}})});
        return Yaml::list(
            {Yaml::map({{"at", "5 ticks"}, {"do", "pause"}}), Yaml::map({{"at", "12 ticks"}, {"do", "resume"}})});
    }

    Yaml write_state() {
        Yaml state;
        if (dice_.percent(75)) {
            Yaml update;
            if (dice_.percent(20)) update.add(dice_.one_of({"story += energy", "hp -= 0.125", "story += 1"}));
            state.set("update",
                      update.add(dice_.one_of({"energy += 0.25", "energy -= 7 * dt", "energy = min(energy + 0.5, 9)",
                                               "energy = max(energy - 0.5, 1)", "energy = min(energy - 0.25, 6)"})));
        }
        if (dice_.percent(40)) state.set("enter", write_deed());
        Yaml transitions;
        for (int left = dice_.between(0, 2); left > 0; --left) transitions.add(write_transition());
        return state.set("transitions", transitions.add(Yaml::map({{"after", write_wait()}, {"to", some_state()}})));
    }

    Yaml write_transition() {
        Yaml transition;
        const int trigger = dice_.between(0, 5);
        if (trigger == 0) transition.set("on", "Hit");
        if (trigger == 1 || trigger == 2) transition.set("after", write_wait());
        if (trigger > 1) transition.set("when", write_condition());
        transition.set("do", write_deed());
        return dice_.percent(80) ? transition.set("to", some_state()) : transition;
    }

    std::string write_wait() {
        return dice_.one_of(
            {"0", "1 ticks", "0.1", "random(0, 0.3)", "random(0, 0.3)", "energy * dt", "random(0, 2) * 600"});
    }

    std::string write_condition() {
        if (dice_.percent(25)) return "in_state(foe, " + some_state() + ") and chance(0.3)";
        if (dice_.percent(35)) return dice_.one_of({"chance(0.1)", "done(ready)", "state_time > 0.1", "time > 0.5"});
        const std::string comparison = dice_.one_of({" < ", " <= ", " > ", " >= "});
        return "energy" + comparison + dice_.one_of({"1", "6", "9"});
    }

    std::string write_deed() {
        if (dice_.percent(4))
            return dice_.one_of({"story += 1 / floor(random(0, 40))", "send Hit(2) to foe after 0.1"});
        return dice_.one_of({"send Hit(random(1, 9)) to foe", "send Hit(3) to foe", "energy -= 2", "story += tick",
                             "ready = timer(0.1)", "world.blows += 1"});
    }

    Dice dice_;
    int states_ = dice_.one_of({2, 3, 4, 5, 14});
};

}  // namespace

std::string generate_bout(std::uint64_t seed) { return BoutWriter{seed}.write(); }

}  // namespace cbp::testing
