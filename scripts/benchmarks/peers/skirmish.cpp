// workloads/skirmish.yaml by hand: an EnTT owning group, a switch, and a uniform grid for each team.
#include <algorithm>
#include <array>
#include <entt/entity/registry.hpp>
#include <vector>

#include "common.hpp"
#include "grid.hpp"

namespace {

constexpr int sight = 12;
using TeamGrid = Grid<entt::entity, 2 * sight>;

enum class State : std::uint8_t { wander, chase, attack, flee };

struct Transform {
    Vec position;
};

struct Movement {
    Vec velocity;
};

struct Soldier {
    Rng rng;
    std::uint8_t team;
    State state = State::wander;
    int deadline = 0;  // the tick from which the state's `after` holds
    entt::entity target = entt::null;
    double hp = 100;
};

// Nothing is destroyed here, so entity ids compare in creation order.
struct Hit {
    entt::entity sender, receiver;
    double amount;
};

class Battle {
public:
    Battle(std::uint64_t seed, std::uint64_t size, double field)
        : field_{field}, grids_{TeamGrid{field}, TeamGrid{field}} {
        for (std::uint8_t team : {0, 1})
            for (std::uint64_t index = 1; index <= size; ++index) create(Rng{seed, team ? "blue" : "red", index}, team);
    }

    // Inlined into main(), parts of this would be compiled as cold code.
    [[gnu::flatten, gnu::noinline]] void play_tick() {
        ++tick_;
        deliver_hits();
        soldiers_.each([&](entt::entity self, const Soldier& soldier, const Transform& transform, const Movement&) {
            grids_[soldier.team].add(self, transform.position);
        });
        for (TeamGrid& grid : grids_) grid.rebuild();
        // No machine writes a position, so each sees the others' as the step began.
        soldiers_.each([&](entt::entity self, Soldier& soldier, const Transform& transform, Movement& movement) {
            update(self, soldier, transform.position, movement.velocity);
        });
        soldiers_.each([](const Soldier&, Transform& transform, const Movement& movement) {
            transform.position = transform.position + movement.velocity * dt;
        });
    }

    void report(const Run& run) const {
        double hp_sum = 0, x_sum = 0;
        for (const auto entity : creation_order_) {
            hp_sum += soldiers_.get<Soldier>(entity).hp;
            x_sum += soldiers_.get<Transform>(entity).position.x;
        }
        run.report({{"kills", kills_}, {"hp_sum", hp_sum}, {"x_sum", x_sum}});
    }

private:
    void create(Rng rng, std::uint8_t team) {
        Soldier soldier{rng, team};
        const Vec position = random_on_ground(soldier.rng, 0, field_);
        Vec velocity;
        enter_wander(soldier, velocity);
        const auto entity = creation_order_.emplace_back(registry_.create());
        registry_.emplace<Soldier>(entity, soldier);
        registry_.emplace<Transform>(entity, position);
        registry_.emplace<Movement>(entity, velocity);
    }

    void deliver_hits() {
        std::ranges::sort(hits_, {}, &Hit::sender);
        for (const Hit& hit : hits_) {
            auto [soldier, transform] = soldiers_.get<Soldier, Transform>(hit.receiver);
            soldier.hp -= hit.amount;
            if (soldier.hp > 0) continue;
            kills_ += 1;
            soldier.hp = 100;
            transform.position = random_on_ground(soldier.rng, 0, field_);
        }
        hits_.clear();
    }

    void enter_wander(Soldier& soldier, Vec& velocity) const {
        soldier.state = State::wander;
        velocity = random_on_ground(soldier.rng, -3, 3);
        soldier.deadline = tick_ + ticks(soldier.rng.random(1, 3));
    }

    void update(entt::entity self, Soldier& soldier, const Vec& position, Vec& velocity) {
        const auto target_position = [&] { return soldiers_.get<Transform>(soldier.target).position; };
        switch (soldier.state) {
        case State::wander:
            soldier.target = grids_[1 - soldier.team].nearest(position, sight, entt::null);
            if (soldier.target != entt::null)
                soldier.state = State::chase;
            else if (tick_ >= soldier.deadline)
                enter_wander(soldier, velocity);
            break;
        case State::chase: {
            const Vec offset = target_position() - position;
            const double distance = length(offset);
            velocity = normalize(offset) * 6;
            if (distance > 20) {
                enter_wander(soldier, velocity);
            } else if (distance < 2) {
                soldier.state = State::attack;
                velocity = {};
                soldier.deadline = tick_ + ticks(0.5);
            }
            break;
        }
        case State::attack:
            if (soldier.hp < 25) {
                soldier.state = State::flee;
                velocity = normalize(position - target_position()) * 5;
                soldier.deadline = tick_ + ticks(2);
            } else if (length(target_position() - position) > 3) {
                soldier.state = State::chase;
            } else if (tick_ >= soldier.deadline) {
                hits_.push_back({self, soldier.target, soldier.rng.random(5, 30)});
                soldier.deadline = tick_ + ticks(0.5);
            }
            break;
        case State::flee:
            soldier.hp += 10 * dt;
            if (tick_ >= soldier.deadline) enter_wander(soldier, velocity);
            break;
        }
    }

    entt::registry registry_;
    decltype(registry_.group<Soldier, Transform, Movement>()) soldiers_ =
        registry_.group<Soldier, Transform, Movement>();
    std::vector<entt::entity> creation_order_;
    double field_;
    std::array<TeamGrid, 2> grids_;  // by team
    std::vector<Hit> hits_;
    int tick_ = 0;
    double kills_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    const Run run{argc, argv, {{"size", 5000}, {"field", 2000}, {"span", 1200}, {"seed", 1}}};
    Battle battle{run.get<std::uint64_t>("seed"), run.get<std::uint64_t>("size"), run.get("field")};
    for (int left = run.get<int>("span"); left > 0; --left) battle.play_tick();
    battle.report(run);
}
