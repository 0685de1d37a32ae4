#include "trace/diff/compare.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "trace/diff/entities.hpp"
#include "trace/diff/pacer.hpp"

namespace cbp::trace::diff {
namespace {

// Merges the traces by tick, hands their events to Entities, and notes where they first part.
class Comparison {
public:
    Comparison(Reader& left, Reader& right, const Options& options)
        : readers_{&left, &right}, options_(options), entities_(options) {}

    Result run() {
        for (const Side side : both_sides) heads_[side] = next(side);
        while (heads_.left != nullptr || heads_.right != nullptr) {
            if (heads_agree()) {
                step_together();
            } else {
                step_apart();
            }
        }
        return conclude();
    }

private:
    bool passes(const Event& event) const {
        return event.tick >= options_.first_tick &&
               (options_.entities.empty() || options_.entities.passes(event.subject())) &&
               (options_.kinds.empty() || options_.kinds.passes(event.kind()));
    }

    const Entry* next(Side side) {
        const bool narrowed = side == Side::right && !options_.right_lines.empty();
        while (const Entry* const entry = readers_[side]->next()) {
            if (passes(*entry) && (!narrowed || matches_any(options_.right_lines, entry->line))) return entry;
        }
        return nullptr;
    }

    bool heads_agree() const {
        const auto [left, right] = heads_;
        return left != nullptr && right != nullptr && left->tick == right->tick && left->line == right->line;
    }

    void step_together() {
        take_from_both({heads_.left, 1});
        while (options_.right_lines.empty()) {
            const std::span<const Entry> shared = readers_.left->next_shared_with(*readers_.right);
            if (shared.empty()) break;
            take_from_both(filtered(shared));
        }
        for (const Side side : both_sides) heads_[side] = next(side);
    }

    std::span<const Entry> filtered(std::span<const Entry> entries) {
        if (options_.entities.empty() && options_.kinds.empty() && options_.first_tick == 0) return entries;
        filtered_.clear();
        std::ranges::copy_if(entries, std::back_inserter(filtered_), [&](const Entry& entry) { return passes(entry); });
        return filtered_;
    }

    void take_from_both(std::span<const Entry> entries) {
        const std::uint64_t right_offset = readers_.right->line_number() - readers_.left->line_number();
        entities_.take_from_both(entries, right_offset);
        for (const Side side : both_sides) result_.events[side] += entries.size();

        const std::size_t near = std::min(options_.context, entries.size());
        for (const Entry& entry : parted_ ? entries.first(near) : entries.last(near)) {
            note_context(Side::left, entry);
            note_context(Side::right, {entry, entry.line_number + right_offset});
        }
    }

    void step_apart() {
        if (!std::exchange(parted_, true)) {
            for (const Side side : both_sides) {
                if (heads_[side] != nullptr) divergence_.events[side] = line_of(*heads_[side]);
            }
        }
        const Sides<bool> moves = sides_to_move();
        for (const Side side : both_sides) {
            if (!moves[side]) continue;
            entities_.take(side, *heads_[side]);
            ++result_.events[side];
            note_context(side, *heads_[side]);
            heads_[side] = next(side);
        }
    }

    Sides<bool> sides_to_move() {
        const auto [left, right] = heads_;
        if (left == nullptr || right == nullptr) return {left != nullptr, right != nullptr};
        if (left->tick != right->tick) return {left->tick < right->tick, right->tick < left->tick};
        return pacer_.choose(*left, *right);
    }

    void note_context(Side side, const Entry& entry) {
        const std::optional<Line>& diverging = divergence_.events[side];
        if (!diverging || entry.line_number < diverging->number) {
            std::vector<Line>& before = divergence_.before[side];
            before.push_back(line_of(entry));
            if (before.size() > options_.context) before.erase(before.begin());
        } else if (entry.line_number > diverging->number && divergence_.after[side].size() < options_.context) {
            divergence_.after[side].push_back(line_of(entry));
        }
    }

    // A fault under a tolerance is known only in hindsight, so its context takes a second reading.
    void reread_context(const Pair& fault) {
        divergence_ = {.events = fault};
        const Event faulty{.line = (fault.left ? fault.left : fault.right)->text};
        for (const Side side : both_sides) {
            if (options_.context == 0 || !readers_[side]->rewind()) continue;
            while (divergence_.after[side].size() < options_.context) {
                const Entry* const entry = next(side);
                if (entry == nullptr) break;
                if (entry->subject() == faulty.subject()) note_context(side, *entry);
            }
        }
    }

    Result conclude() {
        result_.names = {readers_.left->name(), readers_.right->name()};
        result_.tolerance = options_.tolerance;
        const std::optional<Pair> fault = entities_.finish({readers_.left->tick(), readers_.right->tick()}, result_);
        if (options_.tolerance && fault) reread_context(*fault);
        if (options_.tolerance ? fault.has_value() : parted_) result_.divergence = std::move(divergence_);
        result_.verdict = verdict();
        return std::move(result_);
    }

    Verdict verdict() const {
        const auto any = [&](Change change) { return result_.count(change) > 0; };
        if (!parted_) return Verdict::same;
        if (any(Change::changed) || any(Change::only_left) || any(Change::only_right)) return Verdict::changed;
        if (any(Change::drifting) || any(Change::shifted)) return Verdict::retimed;
        return options_.tolerance ? Verdict::within_tolerance : Verdict::reordered;
    }

    Sides<Reader*> readers_;
    const Options& options_;
    Sides<const Entry*> heads_;  // the next event of each side that passes the filters, or null
    std::vector<Entry> filtered_;
    Entities entities_;
    Pacer pacer_;
    bool parted_ = false;
    Divergence divergence_;
    Result result_;
};

}  // namespace

Result compare(Reader& left, Reader& right, const Options& options) { return Comparison(left, right, options).run(); }

}  // namespace cbp::trace::diff
