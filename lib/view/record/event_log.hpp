// The events of a run, as many as fit a page. It gives up whole entities first, since half of a story explains
// nothing, and then the ticks that are farthest from the focus.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "trace/event.hpp"
#include "view/record/tracks.hpp"

namespace cbp::view {

class EventLog {
public:
    static constexpr std::size_t budget_bytes = 3'500'000;

    explicit EventLog(Extent extent) : extent_(extent), far_(std::max(extent.last, extent.focus)) {}

    void take(const trace::Event& event);

    // `sources` may be null.
    std::string json(const Sources* sources) const;
    std::optional<std::string> loss() const;

private:
    struct Kept {
        std::uint64_t tick, id, cause;
        std::size_t rank;  // of its subject, by first appearance; 0 for the world and for talk
        Span rule;
        std::string line;
    };

    std::size_t rank_of(const trace::Event& event);
    bool wants(std::uint64_t tick, std::size_t rank) const;
    bool tighten();

    Extent extent_;
    std::size_t subjects_ = std::size_t{1} << 16;  // those of a lower rank are kept as far as `far_`
    std::uint64_t near_ = 1 << 12;                 // all are kept this close to the focus
    std::uint64_t far_;
    std::unordered_map<std::string, std::size_t> ranks_{{"world", 0}};
    std::vector<Kept> kept_;
    std::size_t bytes_ = 0;
    std::uint64_t seen_ = 0;
    bool overflowed_ = false;
};

}  // namespace cbp::view
