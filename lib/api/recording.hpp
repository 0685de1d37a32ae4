// A simulation's inputs, as the steps of an input script.
//
// A scenario has one script. If the outside waited until the scenario's own was done, its steps follow that one. If
// not, they are woven together with what that script did, each step pinned to the tick on which it ran.
#pragma once

#include <memory>
#include <string>

#include "api/loaded.hpp"

namespace cbp::api {

// Copies share their steps until one of them adds more.
class Recording {
public:
    struct Step {
        std::uint64_t tick = 0;
        std::string_view fields;  // in YAML's flow style; or else
        Id code_of = no_id;       // the step of the scenario's script whose `do` it runs
        bool is_last = false;     // in its tick, as a `talk` or `choose` must be
    };

    Recording(bool wanted, bool plays_script);

    bool is_on() const { return obstacle_ == nullptr; }
    const char* obstacle() const { return obstacle_; }
    // The first reason is kept, and must be a literal.
    void give_up(const char* reason);

    // It must be shown each tick at these two points.
    void before_tick(const sim::Context& context);
    void after_script(const sim::Context& context, const model::Scenario& model);
    // From outside. `actor` may be empty.
    void add(const program::Program& program, std::uint64_t tick, std::string_view key, std::string_view value,
             std::string_view actor);

    // Whether the steps follow the scenario's own script, rather than take its place.
    bool keeps_script() const { return plays_script_ && !is_woven_; }
    std::vector<Step> steps_until(std::uint64_t tick) const;

private:
    struct Entry {
        std::uint64_t tick = 0;
        std::uint32_t end = 0;  // of its fields in the text
        Id code_of = no_id;
        bool is_last = false;
    };
    struct Log {
        std::vector<Entry> entries;
        std::string text;
    };

    void append(std::uint64_t tick, std::string_view key, std::string_view value, std::string_view actor = {});
    Log* log_to_change();
    void note_script_step(const sim::Context& context, const model::Scenario& model, Id place);
    void cannot_weave(const char* reason);

    std::shared_ptr<Log> log_;
    const char* obstacle_;
    const char* obstacle_to_weaving_ = nullptr;  // which matters only if it comes to that
    bool plays_script_;
    bool has_input_ = false;  // from outside
    bool is_woven_ = false;
    Id script_place_ = 0;
    std::uint64_t script_tick_ = 0;  // of its latest step; past all ticks once one has failed
};

// replay_scenario.cpp
// Throws a conflict that says why, if there is none.
std::string replay_scenario(const Loaded& loaded, const Recording& recording, std::uint64_t seed, std::uint64_t ticks);

}  // namespace cbp::api
