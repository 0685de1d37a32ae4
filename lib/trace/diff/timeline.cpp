#include "trace/diff/timeline.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "base/random.hpp"
#include "trace/diff/hash.hpp"

namespace cbp::trace::diff {
namespace {

std::int64_t shift_between(std::uint64_t left, std::uint64_t right) { return static_cast<std::int64_t>(right - left); }

}  // namespace

Line line_of(const Entry& entry) { return {entry.line_number, entry.tick, std::string(entry.line)}; }

Place place_of(const Pair& pair) {
    static const Line never{std::numeric_limits<std::uint64_t>::max(), std::numeric_limits<std::uint64_t>::max(), {}};
    const Line& left = pair.left ? *pair.left : never;
    const Line& right = pair.right ? *pair.right : never;
    return {std::min(left.tick, right.tick), left.number, right.number};
}

void Ledger::report_fault(const Pair& pair) {
    if (!earliest_fault || place_of(pair) < place_of(*earliest_fault)) earliest_fault = pair;
}

void Timeline::Digest::add(const Entry& entry) {
    if (lines != 0) gaps = random::mix(gaps + 1) ^ (entry.tick - last_tick);
    lines = hash_of(entry.line, lines) | 1;  // 0 is kept for no events
    last_tick = entry.tick;
}

void Timeline::Shifts::add(std::int64_t shift) {
    min = std::min(min, shift);
    max = std::max(max, shift);
    largest_step = std::max(largest_step, std::abs(shift - last));
    last = shift;
}

void Timeline::take(Side side, const Entry& entry, Ledger& ledger) {
    ++events_[side];
    if (changed_) return;
    if (!backlog_.empty() && side != ahead_) {
        pair_with_backlog(entry, ledger);
        return;
    }
    if (!digests_ && backlog_is_full(entry, ledger)) digests_ = std::make_unique<Sides<Digest>>();
    if (digests_) {
        (*digests_)[side].add(entry);
        return;
    }
    ahead_ = side;
    const std::size_t before = backlog_.bytes();
    backlog_.push(entry);
    ledger.backlog_bytes += backlog_.bytes() - before;
}

void Timeline::take_from_both(const Entry& entry, std::uint64_t right_line_number, Ledger& ledger) {
    if (changed_ || (backlog_.empty() && !digests_)) {
        ++events_.left;
        ++events_.right;
        if (!changed_) pair(entry, entry, ledger);
        return;
    }
    take(Side::left, entry, ledger);
    take(Side::right, {entry, right_line_number}, ledger);
}

// An entity may always use its share, so one that runs far ahead does not blur the summaries of the rest. Under a
// tolerance the digests could not decide a match, so they are used only once the entity is sure to fail.
bool Timeline::backlog_is_full(const Entry& entry, const Ledger& ledger) const {
    const Options& options = ledger.options;
    if (backlog_.empty() || ledger.backlog_bytes <= options.backlog_bytes) return false;
    if (backlog_.bytes() <= options.backlog_bytes / ledger.timelines) return false;
    return !options.tolerance || entry.tick - backlog_.front().tick > *options.tolerance;
}

void Timeline::pair_with_backlog(const Entry& entry, Ledger& ledger) {
    const Entry waiting = backlog_.front();
    pair(ahead_ == Side::left ? waiting : entry, ahead_ == Side::left ? entry : waiting, ledger);
    const std::size_t before = backlog_.bytes();
    if (changed_) {
        backlog_.clear();
        digests_.reset();
    } else {
        backlog_.pop();
    }
    ledger.backlog_bytes -= before - backlog_.bytes();
}

void Timeline::pair(const Entry& left, const Entry& right, Ledger& ledger) {
    const std::int64_t shift = shift_between(left.tick, right.tick);
    if (left.line != right.line) {
        changed_ = true;
        note_difference({line_of(left), line_of(right)}, 0, ledger);
    } else if (difference_) {
        difference_->shifts.add(shift);
    } else if (std::cmp_greater(std::abs(shift), ledger.options.tolerance.value_or(0))) {
        note_difference({line_of(left), line_of(right)}, shift, ledger);
    }
    ++pairs_;
}

void Timeline::note_difference(Pair first, std::int64_t shift, Ledger& ledger) {
    ledger.report_fault(first);
    difference_ = std::make_unique<Difference>(Difference{std::move(first), pairs_, {shift, shift, shift, 0}});
}

// Both runs usually stop at the same tick, so the one that is late never gets to its last events.
bool Timeline::backlog_falls_past_end(const Sides<std::uint64_t>& last_ticks) const {
    if (!difference_) return false;
    const Shifts& shifts = difference_->shifts;
    const std::int64_t delay = ahead_ == Side::left ? shifts.last : -shifts.last;
    return delay > 0 && backlog_.front().tick + delay + shifts.largest_step > last_ticks[opposite(ahead_)];
}

std::optional<EntitySummary> Timeline::finish(const Sides<std::uint64_t>& last_ticks, Ledger& ledger) {
    if (!backlog_.empty() && !backlog_falls_past_end(last_ticks)) {
        Pair unpaired;
        unpaired[ahead_] = line_of(backlog_.front());
        changed_ = true;
        note_difference(std::move(unpaired), 0, ledger);
    }

    EntitySummary summary{.change = Change::shifted, .events = events_, .agreed = pairs_};
    if (difference_) {
        summary.first = std::move(difference_->first);
        summary.agreed = difference_->agreed;
        summary.min_shift = difference_->shifts.min;
        summary.max_shift = difference_->shifts.max;
    }
    if (changed_) {
        summary.change = events_.right == 0  ? Change::only_left
                         : events_.left == 0 ? Change::only_right
                                             : Change::changed;
        return summary;
    }
    if (summary.min_shift != summary.max_shift) summary.change = Change::drifting;
    if (digests_ && backlog_.empty()) apply_digests(summary);
    if (summary.change == Change::shifted && summary.min_shift == 0) return std::nullopt;
    return summary;
}

void Timeline::apply_digests(EntitySummary& summary) const {
    const auto& [left, right] = *digests_;
    if (left.lines != right.lines) {
        summary = {.change = Change::changed, .events = events_, .agreed = pairs_, .exact = false};
        return;
    }
    const std::int64_t shift = shift_between(left.last_tick, right.last_tick);
    const bool constant = left.gaps == right.gaps;
    summary.exact = constant && (difference_ || shift == 0);
    summary.min_shift = difference_ ? std::min(summary.min_shift, shift) : shift;
    summary.max_shift = difference_ ? std::max(summary.max_shift, shift) : shift;
    if (!constant || summary.min_shift != summary.max_shift) summary.change = Change::drifting;
}

}  // namespace cbp::trace::diff
