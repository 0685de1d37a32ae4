// The simulations that the server holds. Each has a lock of its own, so a busy one holds up only its own clients.
#pragma once

#include <atomic>
#include <cbp/simulation.hpp>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "server/http.hpp"
#include "server/server.hpp"

namespace cbp::server {

// One of a limited number of something, for as long as it lives.
class Permit {
public:
    // Throws Refusal if all are taken.
    Permit(std::atomic<std::size_t>& taken, std::size_t most, std::string_view what);
    Permit(Permit&& other) noexcept : taken_(std::exchange(other.taken_, nullptr)) {}
    ~Permit();

private:
    std::atomic<std::size_t>* taken_;
};

class Instance {
public:
    Instance(std::uint64_t number, Simulation start, Permit permit);
    ~Instance();

    const std::uint64_t id;
    const Scenario scenario;

    // For all that follows.
    std::mutex mutex;
    Simulation simulation;
    std::map<std::uint64_t, Simulation> snapshots;
    std::uint64_t snapshots_made = 0;
    std::condition_variable changed;

    // After anything that may have played a tick.
    void announce();
    bool is_closed() const { return closed_; }
    void close();

    // 0 unless it runs in real time.
    double speed() const { return speed_; }
    void run(double speed, std::atomic<std::size_t>& threads);
    void pause();

private:
    void keep_time();

    Permit permit_;
    std::uint64_t announced_ = 0;
    bool closed_ = false;
    double speed_ = 0;
    bool keeps_time_ = false;  // its thread has not yet seen that it should end
    std::condition_variable speed_changed_;
    std::thread timekeeper_;
};

class Registry {
public:
    explicit Registry(const Options& chosen) : options(chosen) {}

    const Options& options;
    std::atomic<std::size_t> followers = 0;
    std::atomic<std::size_t> timekeepers = 0;

    // Compiles it only if the same `key` has not lately been compiled from the same files.
    Scenario load(const std::string& key, const std::string& path, const LoadOptions& how);
    // `make` is called only if there is room.
    std::shared_ptr<Instance> add(const std::function<Simulation()>& make);
    // Throws Refusal.
    std::shared_ptr<Instance> find(std::uint64_t id);
    std::vector<std::shared_ptr<Instance>> all();
    void remove(std::uint64_t id);

private:
    std::atomic<std::size_t> simulations_ = 0;
    std::mutex mutex_;
    std::uint64_t made_ = 0;
    std::list<std::pair<std::string, Scenario>> scenarios_;  // the newest first
    std::map<std::uint64_t, std::shared_ptr<Instance>> instances_;
};

}  // namespace cbp::server
