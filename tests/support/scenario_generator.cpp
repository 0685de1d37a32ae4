#include "support/scenario_generator.hpp"

#include <cmath>
#include <cstdlib>
#include <vector>

#include "support/generator/code_writer.hpp"
#include "support/generator/direction.hpp"
#include "support/generator/fixtures.hpp"
#include "support/generator/statechart.hpp"

namespace cbp::testing {
namespace {

// Every entity extends the prefab `actor`, so code may read its vars through any entity that exists.
class ScenarioWriter {
public:
    explicit ScenarioWriter(std::uint64_t seed) : seed_{seed}, dice_{seed} {}

    std::string write() {
        plan_kinds();
        Yaml scenario = write_settings();
        write_cast();
        scenario.set("machines", machines_).set("prefabs", prefabs_).set("entities", entities_);
        if (interacting_) {
            const bool has_scenes = dice_.percent(40);
            if (has_scenes) scenario.set("scenes", write_scenes(dice_, code_, kinds_.front().name));
            if (dice_.percent(80)) scenario.set("input", write_input(dice_, code_, ticks_, has_scenes));
            if (dice_.percent(60)) scenario.set("watch", write_watches());
        }
        scenario.set("metrics", write_metrics());
        return scenario.text().append(fixtures::declarations).append(interacting_ ? fixtures::interaction : "");
    }

private:
    // What a generated prefab is made of, beside its Kind.
    struct Plan {
        int count = 0;
        std::vector<Statechart> charts;
    };

    void plan_kinds() {
        for (int left = dice_.between(2, 4); left > 0; --left) {
            Kind& kind = kinds_.emplace_back(Kind{"kind" + std::to_string(kinds_.size())});
            Plan& plan = plans_.emplace_back();
            // Counts lie on both sides of the sizes of vectors and of mask words.
            plan.count = left == 1 ? dice_.between(1, 8) : dice_.one_of({1, 7, 20, 63, 64, 65, 110, 129, 200, 300});
            plan.charts.emplace_back(kind.name + "_main", dice_);
            if (dice_.percent(25)) plan.charts.emplace_back(kind.name + "_side", dice_);
            for (const Statechart& chart : plan.charts) {
                for (const std::string& state : chart.state_names()) kind.states.push_back(state);
            }
        }
    }

    Yaml write_settings() {
        int population = 0;
        for (const Plan& plan : plans_) population += plan.count;
        // At the wider spacings most queries find nothing, which is when the engine skips them.
        const int field = static_cast<int>(std::sqrt(population)) * dice_.one_of({3, 10, 30, 60});
        return Yaml::map({
            {"name", "generated " + std::to_string(seed_)},
            {"description",
             std::string{interacting_ ? "interacting" : "independent"} + (hazardous_ ? ", hazardous" : "")},
            {"seed", std::to_string(dice_.between(0, 9999))},
            {"rate", dice_.one_of({"10", "12.5", "30", "60"})},
            {"duration", std::to_string(ticks_) + " ticks"},
            {"params", Yaml::map({{"field", std::to_string(field)},
                                  {"gain", code_.expand("$digit.$digit", {})},
                                  {"sight", code_.expand("$digit", {})}})},
        });
    }

    void write_cast() {
        prefabs_.set("actor", write_actor());
        if (interacting_) add_extras();
        for (std::size_t i = 0; i < kinds_.size(); ++i) {
            const std::string& name = kinds_[i].name;
            prefabs_.set(name, write_prefab(kinds_[i], plans_[i]));
            entities_.set(name, Yaml::map({{"prefab", name}, {"count", std::to_string(plans_[i].count)}}));
            if (dice_.percent(25)) {
                const Yaml overrides = Yaml::map({{"team", "2"}, {"heat", "gain"}});
                entities_.set(name + "_chief", Yaml::map({{"prefab", name}, {"vars", overrides}}));
            }
        }
    }

    Scope actor_scope() const {
        const Scope alone{can::draw | can::use_self | can::repeat};
        return interacting_ ? alone.with(can::read_others | can::select | can::affect_others) : alone;
    }

    Yaml write_actor() {
        const Scope constant{can::draw};
        Yaml actor = Yaml::map({
            {"at", Yaml::list({"random(0, field)", dice_.one_of({"0", "0", "random(0, 4)"}), "random(0, field)"})},
            {"vars", Yaml::map({
                         {"heat", code_.expand("$bounded", constant, 1)},
                         {"charge", "random(-5, 10)"},
                         {"team", "index % 2"},
                         {"eggs", "2"},
                         {"cooldown", "timer(0)"},
                         {"armed", "chance(0.5)"},
                         {"label", Yaml::map({{"text", "calm"}})},
                         {"aim", code_.expand("$vec_leaf", constant)},
                         {"foe", "none"},
                         {"mood", code_.expand("$mood", constant)},
                         {"stock", Yaml::map({{"per", "Mood"}, {"value", "1"}, {"wary", "0"}})},
                     })},
            {"components", Yaml::map({{"Movement", Yaml::map({{"max_speed", dice_.one_of({"0", "6"})}})}})},
        });
        if (!interacting_) return actor;

        // A Hit may cause a Ping, a Ping an Echo, and an Echo nothing, so every exchange ends.
        const Scope scope = actor_scope().with(can::use_sender);
        return actor.set(
            "reactions",
            Yaml::list({
                Yaml::map({{"on", "Hit"}, {"do", code_.block(scope.with(can::use_hit), 1)}}),
                Yaml::map({{"on", "Hit"}, {"when", "chance(0.3)"}, {"do", "send Ping to sender"}}),
                Yaml::map({{"on", "Ping"}, {"when", "chance(0.2)"}, {"do", "send Echo"}}),
                Yaml::map({{"on", "Echo"}, {"do", code_.block(scope, 0)}}),
                Yaml::map(
                    {{"on", "Shove"}, {"when", code_.expand("$bool", scope)}, {"push", "Movement.move(impulse)"}}),
            }));
    }

    // The hero, the keeper whom the hero talks to, and short-lived sparks.
    void add_extras() {
        const Yaml burn_out = Yaml::map({{"after", code_.expand("$delay", {can::draw})},
                                         {"do", Yaml::list({"send Hit(charge) to foe", "destroy"})}});
        machines_.set("fuse",
                      Yaml::map({{"states", Yaml::map({{"burning", Yaml::map({{"transitions", burn_out}})}})}}));
        prefabs_.set("spark", Yaml::map({{"extends", "actor"}, {"machines", "fuse"}}));

        const Yaml controller = Yaml::map({{"press", Yaml::map({{"a", "Hit(3)"}, {"t", "Greet"}})},
                                           {"hold", Yaml::map({{"d", "Shove(vec(1, 0, 0))"}})},
                                           {"release", Yaml::map({{"d", "Ping"}})}});
        const Yaml talker = Yaml::map({{"reach", "10"}, {"pause", "2 ticks"}});
        const Yaml reactions = Yaml::list({
            Yaml::map({{"on", "Greet"}, {"push", "DialogueController.talk(keeper)"}}),
            Yaml::map({{"on", "TalkEnd"}, {"do", code_.block(actor_scope().with(can::use_sender), 0)}}),
        });
        const Yaml components = Yaml::map({{"Shield", {}}, {"Controller", controller}, {"DialogueController", talker}});
        entities_.set("hero", Yaml::map({{"prefab", "actor"},
                                         {"at", Yaml::list({"0", "0", "0"})},
                                         {"components", components},
                                         {"reactions", reactions}}));
        entities_.set("keeper",
                      Yaml::map({{"prefab", "actor"},
                                 {"at", Yaml::list({"1", "0", "0"})},
                                 {"components", Yaml::map({{"Speaker", Yaml::map({{"dialogue", "gossip"}})}})}}));
    }

    Yaml write_prefab(const Kind& kind, const Plan& plan) {
        Scope scope = actor_scope();
        scope.own_kind = &kind;
        const Yaml components = choose_components(scope);
        Yaml prefab = Yaml::map({{"extends", "actor"}, {"tags", "mob"}});
        if (!components.empty()) prefab.set("components", components);
        if (dice_.percent(70)) prefab.set("init", code_.block(scope, 1));

        if (interacting_) {
            if (dice_.percent(60)) scope = scope.with(can::spawn_and_die);
            prefab.set("reactions", write_reactions(scope.with(can::read_own_states)));
            scope = scope.with(can::send);
        }
        Yaml machine_names;
        for (const Statechart& chart : plan.charts) {
            machines_.set(chart.name(), chart.write(code_, scope));
            machine_names.add(chart.name());
        }
        if (hazardous_ && &kind == &kinds_.front()) {
            machines_.set("hazard", write_hazard(scope));
            machine_names.add("hazard");
        }
        return prefab.set("machines", machine_names);
    }

    // Adds to `scope` what the chosen components allow.
    Yaml choose_components(Scope& scope) {
        Yaml components;
        if (dice_.percent(40)) {
            components.set("Battery", Yaml::map({{"drain", "random(0.5, 3)"}}));
            scope = scope.with(can::use_battery);
        }
        if (dice_.percent(40)) {
            components.set("Shield", {});
            scope = scope.with(can::use_shield);
        }
        if (dice_.percent(30)) {
            const Yaml clips = Yaml::map({{"idle", "0.5s"}, {"run", "3 ticks"}});
            components.set("Animation", Yaml::map({{"clip", "idle"}, {"clips", clips}}));
            scope = scope.with(can::animate);
        }
        if (interacting_ && dice_.percent(45)) components.set("Collider", write_colliders());
        return components;
    }

    Yaml write_colliders() {
        Yaml body = Yaml::map({{"id", "body"}});
        if (dice_.percent(30)) {
            body.set("box", Yaml::list({"1", "2", "random(1, 3)"}));
        } else {
            body.set("radius", dice_.one_of({"0.5", "1.5", "random(0.2, 2)"}));
        }
        Yaml colliders = Yaml::list({body});
        if (dice_.percent(35)) {
            colliders.add(Yaml::map({{"id", "ears"},
                                     {"radius", "4"},
                                     {"sensor", "true"},
                                     {"with", code_.expand("$kind", {})},
                                     {"touch", "Ping"}}));
        }
        return colliders;
    }

    Yaml write_reactions(const Scope& scope) {
        Yaml reactions;
        for (int left = dice_.between(1, 3); left > 0; --left) {
            const std::string command = dice_.one_of({"Hit", "Ping", "Touch", "Touch", "Leave", "AnimationEnd"});
            const Scope handler = scope.with(command == "Hit" ? can::use_sender | can::use_hit : can::use_sender);
            Yaml reaction = Yaml::map({{"on", command}});
            if (dice_.percent(40)) reaction.set("when", code_.expand("$bool", handler));
            reactions.add(reaction.set("do", code_.block(handler, 1)));
        }
        return reactions;
    }

    // Entities meet the fault at scattered ticks, so the engine has to find which comes first.
    Yaml write_hazard(const Scope& scope) {
        const Yaml transition =
            Yaml::map({{"after", "random_int(10, 60) * dt"}, {"do", code_.expand("$fault", scope)}});
        return Yaml::map({{"states", Yaml::map({{"ticking", Yaml::map({{"transitions", transition}})}})}});
    }

    Yaml write_watches() {
        return Yaml::list({dice_.one_of({"world.total", "world.last", "world.alarm"}),
                           dice_.one_of({"hero.position", "hero.mood", "hero.DialogueController.state"}),
                           code_.expand("count($kind where it.armed)", {})});
    }

    Yaml write_metrics() const {
        Yaml metrics = Yaml::map({
            {"heat_sum", "sum(it.heat + it.charge for actor)"},
            {"x_sum", "sum(it.position.x for actor)"},
            {"armed_count", "count(mob where it.armed)"},
        });
        if (!interacting_) return metrics;
        return metrics.set("alarm_at", Yaml::map({{"first", "world.alarm"}}))
            .set("peak_total", Yaml::map({{"highest", "world.total"}}))
            .set("hero_armed", Yaml::map({{"time", "hero.armed"}}));
    }

    std::uint64_t seed_;
    Dice dice_;
    bool interacting_ = dice_.percent(80);
    bool hazardous_ = dice_.percent(10);
    int ticks_ = dice_.between(30, 150);
    std::vector<Kind> kinds_;
    std::vector<Plan> plans_;  // one for each kind
    CodeWriter code_{dice_, kinds_};
    Yaml machines_, prefabs_, entities_;
};

}  // namespace

std::string generate_scenario(std::uint64_t seed) { return ScenarioWriter{seed}.write(); }

std::uint64_t scenarios_wanted(std::uint64_t usually) {
    const char* wanted = std::getenv("CBP_SCENARIOS");
    return wanted != nullptr ? std::stoull(wanted) : usually;
}

}  // namespace cbp::testing
