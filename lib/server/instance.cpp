#include "server/instance.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "server/limits.hpp"
#include "server/socket.hpp"

namespace cbp::server {

Permit::Permit(std::atomic<std::size_t>& taken, std::size_t most, std::string_view what) : taken_(&taken) {
    if (taken++ < most) return;
    --taken;
    throw Refusal(429, fmt::format("the server is at its limit of {} {}", most, what));
}

Permit::~Permit() {
    if (taken_ != nullptr) --*taken_;
}

Instance::Instance(std::uint64_t number, Simulation start, Permit permit)
    : id(number), scenario(start.scenario()), simulation(std::move(start)), permit_(std::move(permit)) {}

Instance::~Instance() {
    {
        const std::scoped_lock lock(mutex);
        close();
    }
    if (timekeeper_.joinable()) timekeeper_.join();
}

void Instance::announce() {
    const bool is_over = simulation.status() != Status::running;
    if (is_over) pause();
    if (std::exchange(announced_, simulation.last_event()) != simulation.last_event() || is_over) changed.notify_all();
}

void Instance::close() {
    closed_ = true;
    pause();
    changed.notify_all();
}

void Instance::pause() {
    speed_ = 0;
    speed_changed_.notify_all();
}

void Instance::run(double speed, std::atomic<std::size_t>& threads) {
    if (simulation.status() != Status::running) throw Refusal(409, "the run is over");
    if (!keeps_time_) {
        Permit permit(threads, limits::real_time, "simulations in real time");
        if (timekeeper_.joinable()) timekeeper_.join();
        timekeeper_ = std::thread([this, held = std::move(permit)] { keep_time(); });
        keeps_time_ = true;
    }
    speed_ = speed;
    speed_changed_.notify_all();
}

void Instance::keep_time() {
    using Seconds = std::chrono::duration<double>;
    // One that cannot keep up runs slow, and still lets requests in.
    constexpr std::chrono::milliseconds longest_turn{10}, shortest_rest{1};
    constexpr Seconds most_behind{0.25}, longest_rest{60};

    std::unique_lock lock(mutex);
    double owed = 0;  // ticks
    for (Clock::time_point last = Clock::now(); speed_ != 0;) {
        const double rate = scenario.rate() * speed_;
        speed_changed_.wait_for(lock, std::clamp<Seconds>(Seconds((1 - owed) / rate), shortest_rest, longest_rest));
        const Clock::time_point now = Clock::now();
        owed = std::min(
            {owed + Seconds(now - std::exchange(last, now)).count() * rate, 2 + most_behind.count() * rate, 1e9});
        if (speed_ == 0 || owed < 1) continue;
        const std::uint64_t before = simulation.tick();
        try {
            simulation.step({.ticks = static_cast<std::uint64_t>(owed), .budget = longest_turn});
        } catch (const std::exception& error) {
            spdlog::error("simulation {} stopped: {}", id, error.what());
        }
        for (const Problem& refusal : simulation.refusals())
            spdlog::warn("simulation {} refused an input on tick {}: {}", id, refusal.tick, refusal.message);
        owed -= static_cast<double>(simulation.tick() - before);
        announce();
    }
    keeps_time_ = false;
}

Scenario Registry::load(const std::string& key, const std::string& path, const LoadOptions& how) {
    std::optional<Scenario> known;
    {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(scenarios_, key, &std::pair<std::string, Scenario>::first);
        if (found != scenarios_.end()) known = found->second;
    }
    if (known && !known->is_stale()) return *known;
    Scenario scenario(path, how);
    const std::scoped_lock lock(mutex_);
    scenarios_.emplace_front(key, scenario);
    if (scenarios_.size() > limits::kept_scenarios) scenarios_.pop_back();
    return scenario;
}

std::shared_ptr<Instance> Registry::add(const std::function<Simulation()>& make) {
    Permit permit(simulations_, options.most_simulations, "simulations; delete one");
    Simulation simulation = make();
    const std::scoped_lock lock(mutex_);
    ++made_;
    return instances_[made_] = std::make_shared<Instance>(made_, std::move(simulation), std::move(permit));
}

std::shared_ptr<Instance> Registry::find(std::uint64_t id) {
    const std::scoped_lock lock(mutex_);
    const auto found = instances_.find(id);
    if (found == instances_.end()) throw Refusal(404, fmt::format("there is no simulation {}", id));
    return found->second;
}

std::vector<std::shared_ptr<Instance>> Registry::all() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<Instance>> instances;
    instances.reserve(instances_.size());
    for (const auto& [id, instance] : instances_) instances.push_back(instance);
    return instances;
}

// The caller has it too, so it does not end under the lock.
void Registry::remove(std::uint64_t id) {
    const std::scoped_lock lock(mutex_);
    instances_.erase(id);
}

}  // namespace cbp::server
