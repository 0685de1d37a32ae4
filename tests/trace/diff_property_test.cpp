// Holds the streaming comparison against one that has both traces in memory, on random traces with random edits.
#include <algorithm>
#include <map>

#include "base/random.hpp"
#include "trace/diff/compare.hpp"
#include "trace/support.hpp"

namespace cbp::trace::diff {
namespace {

using Trace = std::vector<Line>;

std::string subject_of(const Line& line) { return line.text.substr(0, line.text.find(' ')); }

class Generator {
public:
    explicit Generator(std::uint64_t seed) : state_(seed), entities_(1 + below(seed % 4 == 0 ? 90 : 5)) {}

    std::uint64_t below(std::uint64_t bound) { return static_cast<std::uint64_t>(random::draw(state_) * bound); }

    Trace trace(std::size_t size) {
        Trace lines;
        for (std::uint64_t tick = 0; lines.size() < size; tick += below(4) == 0 ? below(4) : 0) {
            lines.push_back({0, tick, text()});
        }
        return lines;
    }

    void edit(Trace& lines) {
        if (lines.empty()) return;
        const auto at = lines.begin() + below(lines.size());
        switch (below(7)) {
        case 0: at->text = text(); break;
        case 1: lines.insert(at, {0, at->tick, text()}); break;
        case 2: lines.erase(at); break;
        case 3: std::swap(at->text, std::next(at, at + 1 == lines.end() ? 0 : 1)->text); break;
        case 4: lines.erase(lines.end() - std::min<std::size_t>(lines.size(), below(4)), lines.end()); break;
        default: delay({at, lines.end()}, subject_of(*at));
        }
        for (std::size_t i = 0; i < lines.size(); ++i) lines[i].number = i;
        std::ranges::sort(lines, {}, [](const Line& line) { return std::pair(line.tick, line.number); });
    }

    // Numbers the lines, with comments here and there.
    std::string print(Trace& lines) {
        std::string out;
        std::uint64_t number = 1;
        for (Line& line : lines) {
            for (; below(100) == 0; ++number) out += "# note\n";
            line.number = ++number;
            out += std::to_string(line.tick) + " " + line.text + "\n";
        }
        return out;
    }

private:
    std::string text() {
        const std::string subject = "e" + std::to_string(below(entities_));
        return subject + std::array{" log 1", " log 2", " state patrol walk -> turn"}[below(3)];
    }

    void delay(std::span<Line> lines, const std::string& subject) {
        std::uint64_t ticks = 1 + below(4);
        const bool drifts = below(3) == 0;
        for (Line& line : lines) {
            if (subject_of(line) == subject) line.tick += ticks += drifts ? below(2) : 0;
        }
    }

    std::uint64_t state_;
    std::uint64_t entities_;
};

Pair pair_at(const Sides<Trace>& traces, std::size_t index) {
    Pair pair;
    for (const Side side : both_sides) {
        if (index < traces[side].size()) pair[side] = traces[side][index];
    }
    return pair;
}

std::int64_t shift_of(const Pair& pair) { return static_cast<std::int64_t>(pair.right->tick - pair.left->tick); }

// The first place where the texts differ or the ticks are over `tolerance` apart.
std::optional<std::size_t> first_fault(const Sides<Trace>& traces, std::int64_t tolerance) {
    for (std::size_t i = 0; i < std::max(traces.left.size(), traces.right.size()); ++i) {
        const Pair pair = pair_at(traces, i);
        if (!pair.left || !pair.right || pair.left->text != pair.right->text) return i;
        if (std::abs(shift_of(pair)) > tolerance) return i;
    }
    return std::nullopt;
}

EntitySummary summarise(const Sides<Trace>& own, std::size_t fault, const Sides<std::uint64_t>& last_ticks) {
    const auto [paired, longer] = std::minmax({own.left.size(), own.right.size()});
    EntitySummary summary{.events = {own.left.size(), own.right.size()}};
    const std::optional<std::size_t> change = first_fault(own, INT64_MAX);
    std::vector<std::int64_t> shifts;
    std::int64_t largest_step = 0;
    for (std::size_t i = fault; i < paired; ++i) {
        shifts.push_back(shift_of(pair_at(own, i)));
        if (i > fault) largest_step = std::max(largest_step, std::abs(shifts.back() - shifts[shifts.size() - 2]));
    }

    bool only_timing = !change;
    if (change == paired && !shifts.empty()) {
        const Side ahead = own.left.size() == longer ? Side::left : Side::right;
        const std::int64_t delay = ahead == Side::left ? shifts.back() : -shifts.back();
        only_timing = delay > 0 && own[ahead][paired].tick + delay + largest_step > last_ticks[opposite(ahead)];
    }
    if (only_timing) {
        summary.min_shift = std::ranges::min(shifts);
        summary.max_shift = std::ranges::max(shifts);
        summary.change = summary.min_shift == summary.max_shift ? Change::shifted : Change::drifting;
    } else if (paired == 0) {
        summary.change = own.left.empty() ? Change::only_right : Change::only_left;
    }
    summary.agreed = only_timing ? fault : *change;
    summary.first = pair_at(own, summary.agreed);
    return summary;
}

Divergence divergence_at(const Sides<Trace>& traces, std::size_t index, std::size_t context) {
    Divergence divergence{pair_at(traces, index)};
    for (const Side side : both_sides) {
        for (std::size_t i = index - std::min(index, context); i < traces[side].size() && i <= index + context; ++i) {
            if (i != index) (i < index ? divergence.before : divergence.after)[side].push_back(traces[side][i]);
        }
    }
    return divergence;
}

Result compare_naively(Sides<Trace> traces, const Options& options) {
    std::map<std::string, Sides<Trace>> entities;
    Sides<std::uint64_t> last_ticks;
    Result result;
    for (const Side side : both_sides) {
        if (!traces[side].empty()) last_ticks[side] = traces[side].back().tick;
        std::erase_if(traces[side], [&](const Line& line) { return !options.entities.passes(subject_of(line)); });
        for (const Line& line : traces[side]) entities[subject_of(line)][side].push_back(line);
        result.events[side] = traces[side].size();
    }

    std::map<std::array<std::uint64_t, 3>, Divergence> faults;
    for (const auto& [name, own] : entities) {
        const std::optional<std::size_t> fault = first_fault(own, options.tolerance.value_or(0));
        if (!fault) {
            ++result.matching_entities;
            continue;
        }
        result.entities.push_back(summarise(own, *fault, last_ticks));
        result.entities.back().name = name;
        const Line never{UINT64_MAX, UINT64_MAX};
        const Line left = pair_at(own, *fault).left.value_or(never);
        const Line right = pair_at(own, *fault).right.value_or(never);
        faults[{std::min(left.tick, right.tick), left.number, right.number}] =
            divergence_at(own, *fault, options.context);
    }

    if (options.tolerance) {
        if (!faults.empty()) result.divergence = faults.begin()->second;
    } else if (const std::optional<std::size_t> fault = first_fault(traces, 0)) {
        result.divergence = divergence_at(traces, *fault, options.context);
    }
    return result;
}

TEST(DiffProperty, AgreesWithANaiveComparison) {
    std::map<Verdict, int> verdicts;
    for (std::uint64_t seed = 1; seed <= 1500; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Generator generator(seed);
        Sides<Trace> traces;
        traces.left = traces.right = generator.trace(generator.below(seed % 150 == 0 ? 12'000 : 60));
        for (std::uint64_t edits = generator.below(4); edits > 0; --edits)
            generator.edit(traces[both_sides[generator.below(2)]]);
        const Sides<std::string> texts{generator.print(traces.left), generator.print(traces.right)};

        Options options{.context = generator.below(4), .max_entities = 1000};
        if (generator.below(2) == 0) options.tolerance = generator.below(5);
        if (generator.below(4) == 0) options.entities.ignore = {Pattern("*1")};
        const Result expected = compare_naively(traces, options);

        for (const bool cramped : {false, true}) {
            if (cramped) options.backlog_bytes = generator.below(100);
            Reader left = trace_of("left", texts.left);
            Reader right = trace_of("right", texts.right);
            Result actual = compare(left, right, options);
            ++verdicts[actual.verdict];
            ASSERT_EQ(actual.matches(), expected.matches());
            ASSERT_EQ(actual.divergence, expected.divergence);
            ASSERT_EQ(actual.events, expected.events);
            ASSERT_EQ(actual.matching_entities, expected.matching_entities);
            ASSERT_EQ(actual.entities.size(), expected.entities.size());
            std::ranges::sort(actual.entities, {}, &EntitySummary::name);
            for (std::size_t i = 0; i < actual.entities.size(); ++i) {
                if (cramped && !actual.entities[i].exact) continue;
                ASSERT_EQ(actual.entities[i], expected.entities[i]) << actual.entities[i].name;
            }
        }
    }
    EXPECT_EQ(verdicts.size(), 5) << "the generator no longer reaches every verdict";
}

}  // namespace
}  // namespace cbp::trace::diff
