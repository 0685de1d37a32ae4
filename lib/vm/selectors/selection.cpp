#include "vm/selectors/selection.hpp"

#include <algorithm>
#include <utility>

#include "vm/places.hpp"

namespace cbp::vm {
namespace {

using program::no_id;
using program::to_number;
using program::to_word;
using store::Handle;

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
      body_(&in + 1, Interpreter::end_of(frame, in)),
      level_(vm.stack_),
      search_(next_search(vm.searches_, vm.search_depth_)),
      pairs_(search_.pairs),
      counts_(frame.word(in.outputs[0])),
      scores_(vm.stack_.take<double>(frame.count)) {
    for (std::size_t part = 1; part < in.outputs.size(); ++part) results_[part - 1] = frame.word(in.outputs[part]);
    for (const program::Operand output : in.outputs) std::fill_n(frame.word(output), frame.count, 0);
    if (in.a) radius_ = vm.lanes(frame, in.a);
    if (query_.position == no_id) return;
    for (std::size_t axis = 0; axis < 3; ++axis) origin_[axis] = vm.lanes(frame, in.inputs[axis]);
}

void Selection::run(const MaskWord* active) {
    MaskWord* pending = vm_.stack_.take<MaskWord>(frame_.words);
    std::copy_n(active, frame_.words, pending);
    if (only_counts() && query_.kind != no_id && !in_.a && body_.empty())
        return for_each_lane(pending, frame_.words, [&](Id lane) { count_members(lane); });
    if (query_.neighbourhood != no_id) return search_near(pending);
    if (query_.same_for_all && vm_.one_world_) answer_once(pending);
    for_each_lane(pending, frame_.words, [&](Id lane) { pair_with_all(lane); });
    flush();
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
        if (!is_settled(first)) pair(first, entity);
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
        for_each_lane(pending, frame_.words, [&](Id lane) { pair(lane, self(lane)); });
        flush();
    }
    test_each_lane(pending, pending, frame_.words, [&](Id lane) {
        if (!subtracts && self(lane) == decisive) return true;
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
        for (Id row = 0; row < query_.rows; ++row) pair(lane, to_word(row));
        return;
    }
    const Handle asker = self(lane);
    if (query_.position == no_id) {
        for (std::span<const Handle> left = members(lane); !left.empty() && !is_settled(lane);) {
            const std::span<const Handle> some = left.first(std::min<std::size_t>(left.size(), most_pairs()));
            left = left.subspan(some.size());
            pairs_.make_room(some.size());
            const Handle* end = std::ranges::remove_copy(some, &pairs_.candidates[pairs_.size], asker).out;
            const Id before = std::exchange(pairs_.size, static_cast<Id>(end - pairs_.candidates.data()));
            std::fill_n(&pairs_.lanes[before], pairs_.size - before, lane);
            if (pairs_.size >= most_pairs()) flush();
        }
        return;
    }
    PlaceFinder finder(vm_.state_, query_.position, Moment::step_start);
    const Vec3 centre = origin(lane);
    for (const Handle entity : members(lane)) {
        if (is_settled(lane)) return;
        if (entity == asker) continue;
        const PlaceFinder::Place* place = finder.find(entity);
        if (place == nullptr) {
            flush();
            return vm_.fault(frame_, in_, lane, entity);
        }
        const double distance_squared = length_squared(finder.vec(entity, *place) - centre);
        if (!in_.a || distance_squared <= radius(lane) * radius(lane)) pair(lane, entity, distance_squared);
    }
}

}  // namespace cbp::vm
