// workloads/predators.yaml by hand: an EnTT pool, a switch and a uniform grid for each species.
#include <algorithm>
#include <entt/entity/registry.hpp>
#include <limits>
#include <vector>

#include "common.hpp"
#include "grid.hpp"

namespace {

constexpr int rabbit_sight = 5;
constexpr int fox_sight = 10;

// EnTT reuses entities, so creation order needs the number in the animal's name.
struct Id {
    std::uint32_t index = std::numeric_limits<std::uint32_t>::max();
    entt::entity entity = entt::null;

    bool operator<(const Id& other) const { return index < other.index; }
};

using MeadowGrid = Grid<Id, 2 * rabbit_sight>;

struct Animal {
    Rng rng;
    Id id;
    Vec position, velocity{};
    double energy = rng.random(40, 90);
    double years = rng.random(20, 60);
    int deadline = 0;  // the tick from which the state's `after` holds
    bool dead = false;
};

struct Rabbit : Animal {
    static constexpr std::string_view name = "rabbit";
    static constexpr double hunger = 1;
    enum class State : std::uint8_t { hop, graze, flee } state = State::hop;
    double grass = 0;
};

struct Fox : Animal {
    static constexpr std::string_view name = "fox";
    static constexpr double hunger = 2.5;
    enum class State : std::uint8_t { prowl, chase, rest } state = State::prowl;
    entt::entity prey = entt::null;
};

struct Catch {
    Id fox;
    entt::entity rabbit;
};

struct Meal {
    entt::entity fox;
    double amount;
};

struct Birth {
    Id parent;
    Vec position;
};

template <class Kind>
struct Species {
    entt::storage_for_t<Kind>& pool;
    MeadowGrid grid;
    std::uint32_t made = 0;
    std::vector<Birth> births{};
};

class Meadow {
public:
    Meadow(std::uint64_t seed, std::uint32_t size) : seed_{seed}, field_{std::sqrt(static_cast<double>(size)) * 6} {
        while (rabbits_.made < size) create(rabbits_, nullptr);
        while (foxes_.made < size / 16) create(foxes_, nullptr);
    }

    // Inlined into main(), parts of this would be compiled as cold code.
    [[gnu::flatten, gnu::noinline]] void play_tick() {
        ++tick_;
        deliver();
        index(rabbits_);
        index(foxes_);
        for (Rabbit& rabbit : rabbits_.pool) {
            if (!rabbit.dead) update(rabbit);
        }
        for (Fox& fox : foxes_.pool) update(fox);
        live(rabbits_);
        live(foxes_);
        registry_.destroy(dead_.begin(), dead_.end());
        dead_.clear();
        give_birth(rabbits_);
        give_birth(foxes_);
    }

    void report(const Run& run) {
        registry_.sort<Rabbit>([](const Rabbit& a, const Rabbit& b) { return a.id < b.id; });
        registry_.sort<Fox>([](const Fox& a, const Fox& b) { return a.id < b.id; });
        double rabbit_x_sum = 0, fox_energy = 0;
        for (const Rabbit& rabbit : rabbits_.pool) rabbit_x_sum += rabbit.position.x;
        for (const Fox& fox : foxes_.pool) fox_energy += fox.energy;
        run.report({{"rabbits", rabbits_.pool.size()},
                    {"foxes", foxes_.pool.size()},
                    {"births", births_},
                    {"eaten", eaten_},
                    {"deaths", deaths_},
                    {"rabbit_x_sum", rabbit_x_sum},
                    {"fox_energy", fox_energy}});
    }

private:
    template <class Kind>
    void create(Species<Kind>& species, const Vec* birthplace) {
        const Id id{++species.made, registry_.create()};
        Rng rng{seed_, Kind::name, id.index};
        const Vec position = birthplace ? *birthplace : random_on_ground(rng, 0, field_);
        roam(species.pool.emplace(id.entity, Kind{{rng, id, position}}));
    }

    void roam(Rabbit& rabbit) const {
        rabbit.state = Rabbit::State::hop;
        rabbit.velocity = normalize(random_on_ground(rabbit.rng, -1, 1)) * 2;
        rabbit.deadline = tick_ + ticks(rabbit.rng.random(0.5, 2));
    }

    void roam(Fox& fox) const {
        fox.state = Fox::State::prowl;
        fox.velocity = normalize(random_on_ground(fox.rng, -1, 1)) * 3;
        fox.deadline = tick_ + ticks(fox.rng.random(1, 3));
    }

    void rest(Fox& fox) const {
        fox.state = Fox::State::rest;
        fox.velocity = {};
        fox.deadline = tick_ + ticks(fox.rng.random(2, 5));
    }

    void graze(Rabbit& rabbit) const {
        int sharing = 0;  // itself included
        rabbits_.grid.each_around(rabbit.position, rabbit_sight, [&](Id, const Vec& position) {
            sharing += length_squared(position - rabbit.position) <= rabbit_sight * rabbit_sight;
        });
        rabbit.state = Rabbit::State::graze;
        rabbit.velocity = {};
        rabbit.grass = 16.0 / sharing;
        rabbit.deadline = tick_ + ticks(rabbit.rng.random(1, 3));
    }

    void kill(Animal& animal) {
        animal.dead = true;
        dead_.push_back(animal.id.entity);
    }

    void deliver() {
        for (const Meal& meal : meals_) {
            if (foxes_.pool.contains(meal.fox)) foxes_.pool.get(meal.fox).energy += meal.amount;
        }
        meals_.clear();
        std::ranges::sort(catches_, std::less{}, &Catch::fox);
        for (const Catch& caught : catches_) {
            if (!rabbits_.pool.contains(caught.rabbit)) continue;
            Rabbit& rabbit = rabbits_.pool.get(caught.rabbit);
            if (rabbit.dead) continue;
            meals_.push_back({caught.fox.entity, rabbit.energy / 2});
            eaten_ += 1;
            kill(rabbit);
        }
        catches_.clear();
    }

    template <class Kind>
    static void index(Species<Kind>& species) {
        for (const Kind& animal : species.pool) species.grid.add(animal.id, animal.position);
        species.grid.rebuild();
    }

    void update(Rabbit& rabbit) {
        if (rabbit.state == Rabbit::State::flee) {
            if (tick_ >= rabbit.deadline) roam(rabbit);
            return;
        }
        const bool grazing = rabbit.state == Rabbit::State::graze;
        if (grazing) rabbit.energy += rabbit.grass * dt;
        // The transitions of the inner states outrank that of `calm`.
        if (grazing && rabbit.energy >= 100) {
            rabbit.energy -= 40;
            rabbits_.births.push_back({rabbit.id, rabbit.position});
            roam(rabbit);
        } else if (tick_ >= rabbit.deadline) {
            grazing ? roam(rabbit) : graze(rabbit);
        } else if (const Id threat = foxes_.grid.nearest(rabbit.position, rabbit_sight, {}); threat < Id{}) {
            rabbit.state = Rabbit::State::flee;
            rabbit.velocity = normalize(rabbit.position - foxes_.pool.get(threat.entity).position) * 5;
            rabbit.deadline = tick_ + ticks(1);
        }
    }

    void update(Fox& fox) {
        switch (fox.state) {
        case Fox::State::prowl:
            fox.prey = rabbits_.grid.nearest(fox.position, fox_sight, {}).entity;
            if (fox.prey != entt::null) {
                fox.state = Fox::State::chase;
                fox.deadline = tick_ + ticks(3);
            } else if (tick_ >= fox.deadline) {
                roam(fox);
            }
            break;
        case Fox::State::chase: {
            if (!rabbits_.pool.contains(fox.prey)) return roam(fox);
            const Vec offset = rabbits_.pool.get(fox.prey).position - fox.position;
            fox.velocity = normalize(offset) * 7;
            const bool caught = length(offset) < 0.5;
            if (caught) catches_.push_back({fox.id, fox.prey});
            if (caught || tick_ >= fox.deadline) rest(fox);
            break;
        }
        case Fox::State::rest:
            if (fox.energy >= 150) {
                fox.energy -= 80;
                foxes_.births.push_back({fox.id, fox.position});
            }
            if (tick_ >= fox.deadline) roam(fox);
            break;
        }
    }

    // The components Life, Fence and Movement.
    template <class Kind>
    void live(Species<Kind>& species) {
        for (Kind& animal : species.pool) {
            if (animal.dead) continue;
            animal.energy -= Kind::hunger * dt;
            animal.years -= dt;
            if (animal.energy <= 0 || animal.years <= 0) {
                deaths_ += 1;
                kill(animal);
            }
            const Vec fenced{std::clamp(animal.position.x, 0.0, field_), 0, std::clamp(animal.position.z, 0.0, field_)};
            animal.position = fenced + animal.velocity * dt;
        }
    }

    template <class Kind>
    void give_birth(Species<Kind>& species) {
        std::ranges::sort(species.births, std::less{}, &Birth::parent);
        for (const Birth& birth : species.births) create(species, &birth.position);
        births_ += static_cast<double>(species.births.size());
        species.births.clear();
    }

    std::uint64_t seed_;
    double field_;
    entt::registry registry_;
    Species<Rabbit> rabbits_{registry_.storage<Rabbit>(), MeadowGrid{field_}};
    Species<Fox> foxes_{registry_.storage<Fox>(), MeadowGrid{field_}};
    std::vector<Catch> catches_;
    std::vector<Meal> meals_;
    std::vector<entt::entity> dead_;
    int tick_ = 0;
    double births_ = 0, eaten_ = 0, deaths_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    const Run run{argc, argv, {{"size", 5000}, {"span", 3600}, {"seed", 1}}};
    Meadow meadow{run.get<std::uint64_t>("seed"), run.get<std::uint32_t>("size")};
    for (int left = run.get<int>("span"); left > 0; --left) meadow.play_tick();
    meadow.report(run);
}
