// Holds one entity's events in the left trace against its events in the right.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>

#include "trace/diff/backlog.hpp"
#include "trace/diff/compare.hpp"
#include "trace/diff/result.hpp"

namespace cbp::trace::diff {

Line line_of(const Entry& entry);

// Orders pairs by their earlier tick, and then by their lines.
using Place = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>;
Place place_of(const Pair& pair);

// What the timelines of one comparison share.
struct Ledger {
    const Options& options;
    std::size_t timelines = 0;
    std::size_t backlog_bytes = 0;
    std::optional<Pair> earliest_fault;

    void report_fault(const Pair& pair);
};

// Pairs the nth event of one side with the nth of the other. The side that is ahead waits in a backlog.
class Timeline {
public:
    // For an entity whose first `agreed` events were the same on both sides.
    explicit Timeline(std::uint64_t agreed) : events_{agreed, agreed}, pairs_(agreed) {}

    // Ticks must not go backwards from call to call, whichever the side.
    void take(Side side, const Entry& entry, Ledger& ledger);
    void take_from_both(const Entry& entry, std::uint64_t right_line_number, Ledger& ledger);

    // Call once, with the last tick of each trace. Gives nothing if the sides match; otherwise the name is left empty.
    std::optional<EntitySummary> finish(const Sides<std::uint64_t>& last_ticks, Ledger& ledger);

private:
    // Stands in for the events that the backlog had no room for, and for their partners.
    struct Digest {
        std::uint64_t lines = 0;
        std::uint64_t gaps = 0;  // between ticks, so that a constant shift leaves it alone
        std::uint64_t last_tick = 0;

        void add(const Entry& entry);
    };

    // From the first pair that was too far apart.
    struct Shifts {
        std::int64_t min = 0;
        std::int64_t max = 0;
        std::int64_t last = 0;
        std::int64_t largest_step = 0;

        void add(std::int64_t shift);
    };

    struct Difference {
        Pair first;
        std::uint64_t agreed = 0;
        Shifts shifts;
    };

    bool backlog_is_full(const Entry& entry, const Ledger& ledger) const;
    void pair_with_backlog(const Entry& entry, Ledger& ledger);
    void pair(const Entry& left, const Entry& right, Ledger& ledger);
    void note_difference(Pair first, std::int64_t shift, Ledger& ledger);
    bool backlog_falls_past_end(const Sides<std::uint64_t>& last_ticks) const;
    void apply_digests(EntitySummary& summary) const;

    Sides<std::uint64_t> events_;
    std::uint64_t pairs_;
    Backlog backlog_;
    Side ahead_ = Side::left;
    bool changed_ = false;  // from then on events are only counted
    std::unique_ptr<Difference> difference_;
    std::unique_ptr<Sides<Digest>> digests_;
};

}  // namespace cbp::trace::diff
