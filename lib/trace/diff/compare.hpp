// Compares two traces as they stream by.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "trace/diff/result.hpp"
#include "trace/pattern.hpp"
#include "trace/reader.hpp"

namespace cbp::trace::diff {

struct Filter {
    std::vector<Pattern> include;  // none includes everything
    std::vector<Pattern> ignore;   // wins over `include`

    bool empty() const { return include.empty() && ignore.empty(); }
    bool passes(std::string_view word) const {
        return (include.empty() || matches_any(include, word)) && !matches_any(ignore, word);
    }
};

struct Options {
    Filter entities;
    Filter kinds;
    // A golden's `only`: if there are any, the right trace is cut down to the lines that match one.
    std::vector<Pattern> right_lines;
    std::uint64_t first_tick = 0;  // earlier events are left out

    // With a tolerance, even of 0, each entity must have the same events in the same order, each at most this many
    // ticks from its partner. The order between entities does not matter.
    std::optional<std::uint64_t> tolerance;

    std::size_t context = 3;  // events before and after the divergence
    std::size_t max_entities = 20;

    // Roughly the memory for events that wait for their partner. Past it, an entity's later events are only hashed,
    // which blurs its summary but never whether the traces match. Events still within the tolerance are always kept.
    std::size_t backlog_bytes = std::size_t{16} << 20;
};

// Reads both to the end, and throws what they throw. Memory grows with the number of entities, not of events.
Result compare(Reader& left, Reader& right, const Options& options = {});

}  // namespace cbp::trace::diff
