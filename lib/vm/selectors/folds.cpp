// Runs a selector's body on pairs of a lane and a candidate, and folds what it yields into each lane's result.
#include <algorithm>
#include <tuple>
#include <utility>

#include "vm/places.hpp"
#include "vm/selectors/selection.hpp"

namespace cbp::vm {

using program::Op;
using program::to_number;
using program::to_word;
using store::Handle;

// Of several faults the first candidate's counts, whichever instruction it is in. Only going one by one can tell.
void Selection::flush() {
    const Id size = std::exchange(pairs_.size, 0);
    for (Id first = 0; first < size && !vm_.gives_up(); first += most_pairs()) {
        const Id count = std::min(most_pairs(), size - first);
        if (run_pairs(first, count)) continue;
        for (Id pair = first; pair < first + count; ++pair) run_pairs(pair, 1);
    }
}

bool Selection::run_pairs(Id first, Id count) {
    const Stack::Level level(vm_.stack_);
    const Id words = mask_words(count);
    MaskWord* passing = vm_.stack_.take<MaskWord>(words);
    set_first(passing, count);
    const Lanes* values = nullptr;
    if (body_.empty()) {
        measure_clearances(first, passing, words);
    } else {
        const Frame pairs = vm_.pack(frame_, {&pairs_.lanes[first], count}, in_.inputs);
        std::copy_n(&pairs_.candidates[first], count, pairs.word(in_.out));
        Effects& effects = vm_.effects;
        const Effects::Mark before = effects.mark();
        const bool yields = body_.back().op == Op::yield;
        const program::Instruction* unstable = body_.data() + (closest_ != nullptr ? query_.stable_size : 0);
        vm_.execute(pairs, body_.data(), unstable, passing);
        if (effects.faults != before.faults && count == 1) {
            // Within the radius, this candidate stops the run. Beyond it, it should not have been looked at.
            MaskWord within = 1;
            measure_clearances(first, &within, 1);
            if (within == 0 && !effects.out_of_time) effects.roll_back(before);
        }
        measure_clearances(first, passing, words);
        if (any_set(passing, words))
            vm_.execute(pairs, unstable, body_.data() + body_.size() - (yields ? 1 : 0), passing);
        if (effects.faults != before.faults && count > 1 && !effects.out_of_time) {
            effects.roll_back(before);
            return false;
        }
        if (yields) values = vm_.lanes(pairs, body_.back().inputs);
    }

    switch (query_.fold) {
    case Fold::each:
    case Fold::count: fold<Fold::count>(first, passing, words, values); break;
    case Fold::any: fold<Fold::any>(first, passing, words, values); break;
    case Fold::nearest: fold<Fold::nearest>(first, passing, words, values); break;
    case Fold::sum: fold<Fold::sum>(first, passing, words, values); break;
    case Fold::lowest: fold<Fold::lowest>(first, passing, words, values); break;
    case Fold::highest: fold<Fold::highest>(first, passing, words, values); break;
    case Fold::best: fold<Fold::best>(first, passing, words, values); break;
    case Fold::pick: fold<Fold::pick>(first, passing, words, values); break;
    }
    return true;
}

// A lookout's pairs may be beyond the radius, and only there to measure its clearance.
void Selection::measure_clearances(Id first, MaskWord* passing, Id words) {
    if (closest_ == nullptr) return;
    // A lane's pairs are together, so its closest so far can stay in a register.
    test_each_lane(passing, passing, words,
                   [closest = closest_, radius = radius_, lanes = &pairs_.lanes[first],
                    distances = &pairs_.distances[first], last = program::no_id, so_far = 0.0](Id pair) mutable {
                       const Id lane = lanes[pair];
                       if (lane != last) so_far = closest[last = lane];
                       closest[lane] = so_far = std::min(so_far, distances[pair]);
                       return distances[pair] <= radius.number(lane) * radius.number(lane);
                   });
}

template <Selection::Fold how>
void Selection::fold(Id first, const MaskWord* passing, Id words, const Lanes* values) {
    const Id* const lanes = &pairs_.lanes[first];
    const Handle* const candidates = &pairs_.candidates[first];
    const double* const distances = &pairs_.distances[first];
    const std::size_t width = in_.outputs.size() - 1;
    const auto [counts, results, scores] = std::tuple(counts_, results_, scores_);
    Handle decisive = decisive_;
    for_each_lane(passing, words, [&](Id pair) {
        const Id lane = lanes[pair];
        const bool is_first = counts[lane] == 0;
        counts[lane] = to_word(to_number(counts[lane]) + 1);
        // Which is better cannot be predicted, so this is written without a branch.
        const auto choose_if = [&](bool better, double score, Word result) {
            const Word chosen = Word{0} - Word{is_first || better};
            const auto pick = [=](Word yes, Word no) { return (yes & chosen) | (no & ~chosen); };
            scores[lane] = to_number(pick(to_word(score), to_word(scores[lane])));
            results[0][lane] = pick(result, results[0][lane]);
            decisive = pick(candidates[pair], decisive);
        };
        if constexpr (how == Fold::any) {
            if (is_first) decisive = candidates[pair];
        } else if constexpr (how == Fold::nearest) {
            const auto serial = [&](Handle entity) { return vm_.state_.identity(entity).serial; };
            bool wins = distances[pair] < scores[lane];
            if (distances[pair] == scores[lane] && !is_first) [[unlikely]]
                wins = serial(candidates[pair]) < serial(results[0][lane]);
            choose_if(wins, distances[pair], candidates[pair]);
        } else if constexpr (how == Fold::sum) {
            for (std::size_t part = 0; part < width; ++part)
                results[part][lane] = to_word(to_number(results[part][lane]) + values[part].number(pair));
        } else if constexpr (how == Fold::pick) {
            // Should rounding keep the sum from passing the threshold, the last one with any weight is the choice.
            const double weight = values->number(pair);
            const double so_far = is_first ? 0 : scores[lane];
            choose_if(weight > 0 && so_far <= vm_.lanes(frame_, in_.b).number(lane), 0, candidates[pair]);
            scores[lane] = so_far + weight;
        } else if constexpr (how != Fold::count) {
            const double value = values->number(pair);
            choose_if(how == Fold::highest ? value > scores[lane] : value < scores[lane], value,
                      how == Fold::best ? candidates[pair] : to_word(value));
        }
    });
    decisive_ = decisive;
}

const Streams& Selection::summed_columns(Id table) {
    if (table != summed_table_) summed_columns_ = past_columns(vm_.state_, query_.summed_field, summed_table_ = table);
    return summed_columns_;
}

// These are all of the lane's candidates.
void Selection::fold_directly(Id lane, std::span<const Handle> candidates) {
    counts_[lane] = to_word(static_cast<double>(static_cast<Id>(candidates.size())));
    if (query_.summed_field == program::no_id) return;
    if (in_.outputs.size() == 2)
        sum_field<1>(lane, candidates);
    else
        sum_field<3>(lane, candidates);
}

template <std::size_t width>
void Selection::sum_field(Id lane, std::span<const Handle> candidates) {
    std::array<double, width> sums{};
    for (auto candidate = candidates.begin(); candidate != candidates.end();) {
        const Id table = store::table_of(*candidate);
        const Streams columns = summed_columns(table);
        std::array<Id, width> row_masks{};
        for (std::size_t part = 0; part < width; ++part)
            row_masks[part] = columns[part].uniform ? 0 : store::row_of(~Handle{0});
        do {
            for (std::size_t part = 0; part < width; ++part)
                sums[part] += to_number(columns[part].data[*candidate & row_masks[part]]);
        } while (++candidate != candidates.end() && store::table_of(*candidate) == table);
    }
    for (std::size_t part = 0; part < width; ++part) results_[part][lane] = to_word(sums[part]);
}

}  // namespace cbp::vm
