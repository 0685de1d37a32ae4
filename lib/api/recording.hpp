// A simulation's inputs, as steps of an input script.
#pragma once

#include <memory>
#include <string>

#include "api/loaded.hpp"

namespace cbp::api {

// Copies share their steps until one of them adds more.
class Recording {
public:
    explicit Recording(bool wanted);

    bool is_on() const { return obstacle_ == nullptr; }
    bool is_empty() const { return !steps_; }
    // `actor` may be empty.
    void add(std::uint64_t tick, std::string_view key, std::string_view value, std::string_view actor = {});
    // The first reason is kept, and must be a literal.
    void give_up(const char* reason);

    // `script` says whether the scenario's own input was played. Throws if it gave up.
    std::string scenario(const Loaded& loaded, std::uint64_t seed, std::uint64_t ticks, bool script) const;

private:
    std::shared_ptr<std::string> steps_;
    const char* obstacle_ = nullptr;
    // The last tick that has steps, and where they begin.
    std::uint64_t last_tick_ = 0;
    std::size_t last_begin_ = 0;
};

}  // namespace cbp::api
