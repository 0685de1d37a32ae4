// workloads/flock.yaml by hand: plain arrays, a uniform grid, and one pass over the neighbours for all three rules.
#include <vector>

#include "common.hpp"
#include "grid.hpp"

namespace {

constexpr double ceiling = 20;
constexpr int sight = 7;
constexpr double elbow_room = 2.5;
constexpr double cruise = 6;
constexpr double max_speed = 9;

struct Bird {
    Vec position, velocity;
};

// What a bird sees of the others.
struct Surroundings {
    Vec positions, velocities, separation;
    int count = 0;
};

double inward(double x, double limit) { return x < 0 ? 1 : x > limit ? -1 : 0; }

class Flock {
public:
    Flock(std::uint64_t seed, std::uint64_t size) : field_{std::sqrt(static_cast<double>(size)) * 5} {
        for (std::uint64_t index = 1; index <= size; ++index) {
            Rng rng{seed, "bird", index};
            birds_.push_back({{rng.random(0, field_), rng.random(0, ceiling), rng.random(0, field_)},
                              {rng.random(-4, 4), rng.random(-1, 1), rng.random(-4, 4)}});
        }
        seen_.resize(size);
    }

    // Inlined into main(), parts of this would be compiled as cold code.
    [[gnu::flatten, gnu::noinline]] void play_tick() {
        for (unsigned id = 0; id < birds_.size(); ++id) grid_.add(id, birds_[id].position);
        grid_.rebuild();
        std::ranges::fill(seen_, Surroundings{});
        // Seeing is mutual, so each bird adds itself to the others' sums, which keeps them in creation order unsorted.
        for (unsigned id = 0; id < birds_.size(); ++id) show_to_neighbours(id);
        for (unsigned id = 0; id < birds_.size(); ++id) fly(birds_[id], seen_[id]);
    }

    void report(const Run& run) const {
        double neighbours = 0, speed = 0, x_sum = 0;
        for (const Surroundings& seen : seen_) neighbours += seen.count;
        for (const Bird& bird : birds_) {
            speed += length(bird.velocity);
            x_sum += bird.position.x;
        }
        const auto size = static_cast<double>(birds_.size());
        run.report({{"neighbours", neighbours / size}, {"speed", speed / size}, {"x_sum", x_sum}});
    }

private:
    void show_to_neighbours(unsigned self) {
        const Bird bird = birds_[self];
        grid_.each_around(bird.position, sight, [&](unsigned other, const Vec& position) {
            const Vec away = position - bird.position;
            const double distance = length_squared(away);
            if (distance > sight * sight || other == self) return;
            Surroundings& seen = seen_[other];
            ++seen.count;
            seen.positions += bird.position;
            seen.velocities += bird.velocity;
            if (distance <= elbow_room * elbow_room) seen.separation += normalize(away);
        });
    }

    void fly(Bird& bird, const Surroundings& seen) const {
        auto& [position, velocity] = bird;
        const Vec homeward{inward(position.x, field_), inward(position.y, ceiling), inward(position.z, field_)};
        Vec acceleration = homeward * 10 + (normalize(velocity) * cruise - velocity);
        if (seen.count > 0) {
            const Vec cohesion = seen.positions / seen.count - position;
            const Vec alignment = seen.velocities / seen.count - velocity;
            acceleration += cohesion * 0.5 + alignment * 1.5 + seen.separation * 8;
        }
        velocity += acceleration * dt;
        if (length(velocity) > max_speed) velocity = normalize(velocity) * max_speed;
        position += velocity * dt;
    }

    double field_;
    Grid<unsigned, sight> grid_{field_};
    std::vector<Bird> birds_;
    std::vector<Surroundings> seen_;  // by bird
};

}  // namespace

int main(int argc, char** argv) {
    const Run run{argc, argv, {{"size", 3000}, {"span", 600}, {"seed", 1}}};
    Flock flock{run.get<std::uint64_t>("seed"), run.get<std::uint64_t>("size")};
    for (int left = run.get<int>("span"); left > 0; --left) flock.play_tick();
    flock.report(run);
}
