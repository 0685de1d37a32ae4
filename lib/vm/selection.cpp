#include "vm/selection.hpp"

#include <algorithm>
#include <utility>

#include "vm/places.hpp"

namespace cbp::vm {
namespace {

using program::no_id;
using program::Op;
using program::to_number;
using program::to_word;
using store::Handle;

// A lane that expects nothing within its radius looks this much farther, to learn how long it can stop looking.
constexpr double lookout_in_radii = 1.5;
// In place of a limit: the lane's last search found someone.
constexpr double crowded = -1;

Search& next_search(std::vector<std::unique_ptr<Search>>& searches, std::size_t& depth) {
    if (depth == searches.size()) searches.push_back(std::make_unique<Search>());
    return *searches[depth++];
}

}  // namespace

Selection::Selection(Interpreter& vm, const Frame& frame, const program::Instruction& in)
    : vm_(vm),
      frame_(frame),
      in_(in),
      query_(vm.program_.queries[in.id]),
      level_(vm.stack_),
      search_(next_search(vm.searches_, vm.search_depth_)),
      counts_(frame.word(in.outputs[0])),
      scores_(vm.stack_.take<double>(frame.count)) {
    for (std::size_t part = 1; part < in.outputs.size(); ++part) results_[part - 1] = frame.word(in.outputs[part]);
    for (const program::Operand output : in.outputs) std::fill_n(frame.word(output), frame.count, 0);
    if (in.a) radius_ = vm.lanes(frame, in.a);
    if (query_.position == no_id) return;
    for (std::size_t axis = 0; axis < 3; ++axis) origin_[axis] = vm.lanes(frame, in.inputs[axis]);
}

const Neighbourhood* Selection::neighbourhood(Id lane) {
    if (query_.neighbourhood == no_id) return nullptr;
    if (world_of(lane) != last_world_) {
        last_world_ = world_of(lane);
        const bool worthwhile = members(lane).size() > few_members;
        last_neighbourhood_ = worthwhile ? &vm_.neighbours_.of(query_, last_world_, in_.a ? radius(lane) : 0) : nullptr;
    }
    return last_neighbourhood_;
}

void Selection::run(const MaskWord* active) {
    MaskWord* pending = vm_.stack_.take<MaskWord>(frame_.words);
    std::copy_n(active, frame_.words, pending);
    const auto each = [&](auto visit) { for_each_lane(pending, frame_.words, visit); };

    const bool counts = query_.fold == Fold::count || query_.fold == Fold::any;
    if (counts && query_.kind != no_id && !in_.a && &in_ + 1 == Interpreter::end_of(frame_, in_)) {
        return each([&](Id lane) { count_members(lane); });
    }
    if (query_.same_for_all && vm_.one_world_) answer_once(pending);
    if (query_.neighbourhood != no_id && !in_.a) widen_until_found(pending);
    if (query_.clearance != no_id && vm_.one_world_) {
        if (const Neighbourhood* near = neighbourhood(first_set(pending)))
            return search_with_clearances(*near, pending);
    }
    each([&](Id lane) {
        const Neighbourhood* near = in_.a ? neighbourhood(lane) : nullptr;
        if (near != nullptr)
            pair_with_near(lane, *near, radius(lane));
        else
            pair_with_all(lane);
    });
    flush();
}

[[gnu::always_inline]] inline void Selection::pair(Id lane, const Candidate& candidate) {
    if (pair_count_ == search_.pairs.size()) [[unlikely]]
        make_room();
    search_.pairs[pair_count_] = candidate;
    search_.pair_lanes[pair_count_++] = lane;
}

void Selection::make_room() {
    const Id most = std::min<Id>(vm_.batch_size_, 512);
    if (pair_count_ >= most) return flush();
    search_.pairs.resize(std::min(2 * pair_count_ + 16, most));
    search_.pair_lanes.resize(search_.pairs.size());
}

bool Selection::lanes_are_of_the_kind() const {
    const std::vector<Id>& kinds = frame_.table->shape().kinds;
    return std::ranges::find(kinds, query_.kind) != kinds.end();
}

void Selection::count_members(Id lane) {
    const bool is_member =
        frame_.table->identity(frame_.row(lane)).life() == store::Life::alive && lanes_are_of_the_kind();
    counts_[lane] = to_word(static_cast<double>(members(lane).size() - (is_member ? 1 : 0)));
}

// One search with nobody left out serves every lane whose own absence would change nothing. The rest stay pending.
void Selection::answer_once(MaskWord* pending) {
    const bool are_members = lanes_are_of_the_kind();
    // A sum without one of its terms rounds differently.
    if (frame_.count == 1 || (are_members && query_.fold == Fold::sum)) return;
    const Effects::Mark before = vm_.effects.mark();
    const Id first = first_set(pending);
    for (const Handle entity : members(first)) {
        if (!is_settled(first)) pair(first, {entity});
    }
    flush();
    const Word count = std::exchange(counts_[first], 0);
    std::array<Word, 3> result{};
    for (std::size_t part = 0; part + 1 < in_.outputs.size(); ++part)
        result[part] = std::exchange(results_[part][first], 0);
    if (vm_.effects.faults != before.faults && !vm_.effects.out_of_time) return vm_.effects.roll_back(before);

    const Handle decisive = decisive_;
    const bool subtracts = are_members && query_.fold == Fold::count;
    if (subtracts) {
        for_each_lane(pending, frame_.words, [&](Id lane) { pair(lane, {frame_.table->handle(frame_.row(lane))}); });
        flush();
    }
    test_each_lane(pending, pending, frame_.words, [&](Id lane) {
        if (!subtracts && frame_.table->handle(frame_.row(lane)) == decisive) return true;
        counts_[lane] = to_word(to_number(count) - to_number(counts_[lane]));
        for (std::size_t part = 0; part + 1 < in_.outputs.size(); ++part) results_[part][lane] = result[part];
        return false;
    });
}

bool Selection::is_settled(Id lane) const {
    return (query_.fold == Fold::any && query_.cannot_fault && counts_[lane] != 0) || vm_.gives_up();
}

void Selection::pair_with_all(Id lane) {
    if (query_.kind == no_id) {
        for (Id row = 0; row < query_.rows; ++row) pair(lane, {to_word(row), row});
        return;
    }
    const Handle self = frame_.table->handle(frame_.row(lane));
    if (query_.position == no_id) {
        for (const Handle entity : members(lane)) {
            if (is_settled(lane)) return;
            if (entity != self) pair(lane, {entity});
        }
        return;
    }
    PlaceFinder finder(vm_.state_, query_.position, Moment::step_start);
    const Vec3 centre = origin(lane);
    for (const Handle entity : members(lane)) {
        if (is_settled(lane)) return;
        if (entity == self) continue;
        const PlaceFinder::Place* place = finder.find(entity);
        if (place == nullptr) {
            flush();
            return vm_.fault(frame_, in_, lane, entity);
        }
        const double distance_squared = length_squared(finder.vec(entity, *place) - centre);
        if (!in_.a || distance_squared <= radius(lane) * radius(lane)) pair(lane, {entity, 0, distance_squared});
    }
}

void Selection::pair_with_near(Id lane, const Neighbourhood& near, double reach) {
    if (is_settled(lane)) return;
    const std::span<Candidate> found = near.find(origin(lane), reach, search_);
    const bool any_order = query_.fold == Fold::count || query_.fold == Fold::any || query_.fold == Fold::nearest;
    if (!any_order || !query_.cannot_fault) std::ranges::sort(found, {}, &Candidate::serial);

    const Handle self = frame_.table->handle(frame_.row(lane));
    for (const Candidate& candidate : found) {
        if (candidate.entity == self) continue;
        if (closest_ != nullptr && query_.stable_size == 0) {
            closest_[lane] = std::min(closest_[lane], candidate.distance_squared);
            if (candidate.distance_squared > radius(lane) * radius(lane)) continue;
        }
        pair(lane, candidate);
    }
}

// For `nearest` with no radius: whoever is found within some distance is nearer than all beyond it.
void Selection::widen_until_found(MaskWord* pending) {
    MaskWord* widening = vm_.stack_.take<MaskWord>(frame_.words);
    std::copy_n(pending, frame_.words, widening);
    for (double cells = 1; any_set(widening, frame_.words); cells *= 3) {
        test_each_lane(widening, widening, frame_.words, [&](Id lane) {
            const Neighbourhood* near = neighbourhood(lane);
            if (counts_[lane] != 0 || near == nullptr) return false;
            const double reach = near->index().cell_size() * cells;
            if (near->index().covers_all(reach)) return false;
            pair_with_near(lane, *near, reach);
            return true;
        });
        flush();
    }
    test_each_lane(pending, pending, frame_.words, [&](Id lane) { return counts_[lane] == 0; });
}

void Selection::search_with_clearances(const Neighbourhood& near, MaskWord* pending) {
    const Clearances known = clearances_at(*frame_.table, query_.clearance, 0);
    const auto column = [&](Id offset) {
        return const_cast<Word*>(vm_.stream(frame_, program::Operand::column(query_.clearance + offset)).data);
    };
    const Streams position{vm_.stream(frame_, in_.inputs[0]), vm_.stream(frame_, in_.inputs[1]),
                           vm_.stream(frame_, in_.inputs[2])};
    MaskWord* unsure = vm_.stack_.take<MaskWord>(frame_.words);
    vm_.kernels_.unsure(unsure, {{column(0), column(1), column(2)}, column(3)}, position, vm_.stream(frame_, in_.a),
                        near.odometer(), frame_.count);
    for (Id word = 0; word < frame_.words; ++word) pending[word] &= unsure[word];

    closest_ = vm_.stack_.take<double>(frame_.count);
    for_each_lane(pending, frame_.words, [&](Id lane) {
        const bool was_crowded = known.limit[frame_.row(lane)] == to_word(crowded);
        const double reach = radius(lane) * (was_crowded ? 1 : lookout_in_radii);
        closest_[lane] = reach * reach;
        pair_with_near(lane, near, reach);
    });
    flush();
    for_each_lane(pending, frame_.words, [&](Id lane) {
        const Id row = frame_.row(lane);
        for (std::size_t axis = 0; axis < 3; ++axis) known.anchor[axis][row] = origin_[axis][lane];
        // Rounded down, so that a clearance is never more than the truth.
        const double limit = near.odometer() * (1 - 1e-15) + std::sqrt(closest_[lane]) * (1 - 1e-9) - 1e-150;
        const bool found = closest_[lane] < radius(lane) * radius(lane) || !std::isfinite(limit);
        known.limit[row] = to_word(found ? crowded : limit);
    });
}

// Of several faults the first candidate's counts, whichever instruction it is in. Only going one by one can tell.
void Selection::flush() {
    const Id count = std::exchange(pair_count_, 0);
    if (count != 0 && !run_pairs(0, count)) {
        for (Id pair = 0; pair < count; ++pair) run_pairs(pair, 1);
    }
}

bool Selection::run_pairs(std::size_t first, Id count) {
    const Stack::Level level(vm_.stack_);
    const Candidate* candidates = search_.pairs.data() + first;
    const Id* lanes = search_.pair_lanes.data() + first;
    const Frame pairs = vm_.pack(frame_, {lanes, count}, in_.inputs);
    for (Id pair = 0; pair < count; ++pair) pairs.word(in_.out)[pair] = candidates[pair].entity;
    MaskWord* passing = vm_.stack_.take<MaskWord>(pairs.words);
    set_first(passing, count);

    Effects& effects = vm_.effects;
    const Effects::Mark before = effects.mark();
    const program::Instruction* body = &in_ + 1;
    const program::Instruction* end = Interpreter::end_of(frame_, in_);
    const program::Instruction* yield = end != body && end[-1].op == Op::yield ? end - 1 : nullptr;
    if (closest_ != nullptr && query_.stable_size != 0) {
        // Some pairs are beyond the radius, and only there to measure the clearance.
        const program::Instruction* after_where = body + query_.stable_size;
        vm_.execute(pairs, body, after_where, passing);
        test_each_lane(passing, passing, pairs.words, [&](Id pair) {
            const Id lane = lanes[pair];
            closest_[lane] = std::min(closest_[lane], candidates[pair].distance_squared);
            return candidates[pair].distance_squared <= radius(lane) * radius(lane);
        });
        body = after_where;
    }
    if (any_set(passing, pairs.words)) vm_.execute(pairs, body, yield != nullptr ? yield : end, passing);
    if (effects.faults != before.faults && count > 1 && !effects.out_of_time) {
        effects.roll_back(before);
        return false;
    }

    const Lanes* values = yield != nullptr ? vm_.lanes(pairs, yield->inputs) : nullptr;
    for_each_lane(passing, pairs.words, [&](Id pair) { fold(lanes[pair], candidates[pair], values, pair); });
    return true;
}

void Selection::fold(Id lane, const Candidate& candidate, const Lanes* values, Id pair) {
    const bool first = counts_[lane] == 0;
    counts_[lane] = to_word(to_number(counts_[lane]) + 1);
    const auto choose_if = [&](bool better, double score) {
        if (!first && !better) return;
        scores_[lane] = score;
        results_[0][lane] = decisive_ = candidate.entity;
    };
    const double value = values != nullptr ? values[0].number(pair) : 0;
    switch (query_.fold) {
    case Fold::nearest: {
        const double distance = candidate.distance_squared;
        const auto serial = [&](Handle entity) { return vm_.state_.identity(entity).serial; };
        const bool wins_tie =
            !first && distance == scores_[lane] && serial(candidate.entity) < serial(results_[0][lane]);
        return choose_if(distance < scores_[lane] || wins_tie, distance);
    }
    case Fold::best: return choose_if(value < scores_[lane], value);
    case Fold::pick: {
        // Should rounding keep the sum from passing the threshold, the last one with any weight is the choice.
        const double so_far = first ? 0 : scores_[lane];
        choose_if(value > 0 && so_far <= vm_.lanes(frame_, in_.b).number(lane), 0);
        scores_[lane] = so_far + value;
        return;
    }
    case Fold::sum:
        for (std::size_t part = 0; part + 1 < in_.outputs.size(); ++part) {
            results_[part][lane] = to_word(to_number(results_[part][lane]) + values[part].number(pair));
        }
        return;
    case Fold::lowest:
    case Fold::highest:
        choose_if(query_.fold == Fold::lowest ? value < scores_[lane] : value > scores_[lane], value);
        results_[0][lane] = to_word(scores_[lane]);
        return;
    case Fold::any: return choose_if(false, 0);
    case Fold::count:
    case Fold::each: return;
    }
}

}  // namespace cbp::vm
