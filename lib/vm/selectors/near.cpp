// Selectors that measure distance, and so can use an index.
#include <algorithm>
#include <limits>

#include "base/radix_sort.hpp"
#include "vm/places.hpp"
#include "vm/selectors/selection.hpp"

namespace cbp::vm {
namespace {

using program::no_id;
using program::to_word;

// A lane that expects nothing within its radius looks this much farther, to learn how long it can stop looking.
constexpr double lookout_in_radii = 1.5;
// In place of a limit: the lane's last search found someone.
constexpr Word crowded = to_word(-1);
// With no more members, measuring the distance of each is quicker than an index. One of many worlds has to build its
// index afresh in every step, and has no clearances.
constexpr std::size_t few_in_one_world = 24;
constexpr std::size_t few_in_one_of_many = 192;
// Lanes search together, so that their waits for memory overlap.
constexpr std::size_t most_askers = 128;

}  // namespace

[[gnu::always_inline]] inline void Selection::ask(const Neighbourhood& near, Id lane, double reach) {
    if (&near != asked_ || search_.askers.size() == most_askers) serve_askers();
    asked_ = &near;
    Asker& asker = search_.askers.emplace_back();
    asker.centre = origin(lane);
    asker.reach = reach;
    asker.lane = lane;
}

void Selection::search_near(MaskWord* pending) {
    if (in_.a && may_use_crowd() && vm_.crowd_.covers(query_.kind, radius(0))) {
        const std::span<const Id> others = serve_from_crowd(list(pending));
        if (others.empty()) return;
        std::fill_n(pending, frame_.words, 0);
        for (const Id lane : others) set_bit(pending, lane);
    }
    if (query_.clearance != no_id && vm_.one_world_ && members(0).size() > few_in_one_world)
        return search_with_clearances(vm_.neighbours_.of(query_, 0, radius(first_set(pending))), pending);

    std::span<Id> lanes = list(pending);
    if (!vm_.one_world_ && are_worlds_mingled(lanes)) {
        search_.by_world.assign(lanes.begin(), lanes.end());
        radix_sort(search_.by_world, search_.spare, [&](Id lane) { return std::uint64_t{world_of(lane)}; });
        lanes = search_.by_world;
    }
    while (!lanes.empty()) {
        const Id world = world_of(lanes.front());
        const std::span<Id> together(lanes.begin(),
                                     std::ranges::find_if(lanes, [&](Id lane) { return world_of(lane) != world; }));
        lanes = lanes.subspan(together.size());
        search_in_world(together);
    }
    serve_askers();
    flush();
}

// Entities that were made together have neighbouring rows, so their lanes often need no sorting.
bool Selection::are_worlds_mingled(std::span<const Id> lanes) const {
    if (lanes.empty() || frame_.table->shape().one_a_world) return false;
    std::size_t changes = 0;
    Id last = world_of(lanes.front());
    for (const Id lane : lanes) {
        const Id world = world_of(lane);
        changes += std::size_t{world != last};
        last = world;
    }
    constexpr std::size_t short_run = 4;
    return changes * short_run > lanes.size();
}

void Selection::search_in_world(std::span<Id> lanes) {
    const Id first = lanes.front();
    if (members(first).size() <= (vm_.one_world_ ? few_in_one_world : few_in_one_of_many)) return measure_all(lanes);
    const Neighbourhood& near = vm_.neighbours_.of(query_, world_of(first), in_.a ? radius(first) : 0);
    if (!in_.a) return measure_all(widen_until_found(near, lanes));
    for (const Id lane : lanes) ask(near, lane, radius(lane));
}

// Of lanes of one world.
void Selection::measure_all(std::span<const Id> lanes) {
    if (lanes.empty() || members(lanes.front()).empty()) return;
    const std::span<const store::Handle> all = members(lanes.front());
    const auto count = static_cast<Id>(all.size());
    const Id padded = (count + 7) / 8 * 8;
    const Stack::Level level(vm_.stack_);
    const std::array points{vm_.stack_.take<Word>(padded), vm_.stack_.take<Word>(padded),
                            vm_.stack_.take<Word>(padded)};
    Word* entities = vm_.stack_.take<Word>(padded);
    std::fill_n(points[0] + padded - 8, 8, to_word(std::numeric_limits<double>::quiet_NaN()));
    gather_vecs(vm_.state_, query_.position, all, points);
    for (Id place = 0; place < count; ++place) entities[place] = all[place];

    constexpr Id distances_in_cache = 2048;
    const std::size_t at_a_time = std::max<Id>(distances_in_cache / padded, 1);
    for (std::size_t first = 0; first < lanes.size() && !vm_.gives_up(); first += at_a_time) {
        pair_from_roll(lanes.subspan(first, std::min(at_a_time, lanes.size() - first)),
                       {entities, {points[0], points[1], points[2]}, padded});
        if (pairs_.size >= most_pairs()) flush();
    }
}

void Selection::pair_from_roll(std::span<const Id> lanes, const Roll& all) {
    const Stack::Level level(vm_.stack_);
    auto* askers = vm_.stack_.take<Asker>(lanes.size());
    Word* selves = vm_.stack_.take<Word>(lanes.size());
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        askers[at].centre = origin(lanes[at]);
        askers[at].reach = in_.a ? radius(lanes[at]) : std::numeric_limits<double>::infinity();
        selves[at] = self(lanes[at]);
    }
    const auto seats = static_cast<Id>(lanes.size() * all.count);
    const Id words = mask_words(seats);
    auto* distances = vm_.stack_.take<double>(seats);
    MaskWord* within = vm_.stack_.take<MaskWord>(words);
    within[words - 1] = 0;
    vm_.kernels_.measure(distances, reinterpret_cast<std::uint8_t*>(within), {askers, lanes.size()}, selves, all);
    const std::span<const Id> found = vm_.list(within, words);
    pairs_.make_room(found.size());
    const std::size_t first = std::exchange(pairs_.size, pairs_.size + static_cast<Id>(found.size()));
    for (std::size_t at = 0; at < found.size(); ++at) {
        pairs_.lanes[first + at] = lanes[found[at] / all.count];
        pairs_.candidates[first + at] = all.entities[found[at] % all.count];
        pairs_.distances[first + at] = distances[found[at]];
    }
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
    const std::span<Id> lanes = list(pending);

    Id* lookouts = vm_.stack_.take<Id>(lanes.size() + 1);
    Id lookout_count = 0;
    Id crowded_count = 0;
    for (const Id lane : lanes) {
        const bool was_crowded = known.limit[frame_.row(lane)] == crowded;
        lookouts[lookout_count] = lanes[crowded_count] = lane;
        crowded_count += Id{was_crowded};
        lookout_count += Id{!was_crowded};
    }
    search_among_company(near, lanes.first(crowded_count));
    for (const Id lane : lanes.first(crowded_count)) known.limit[frame_.row(lane)] = counts_[lane] != 0 ? crowded : 0;

    closest_ = vm_.stack_.take<double>(frame_.count);
    for (const Id lane : std::span(lookouts, lookout_count)) {
        const double reach = radius(lane) * lookout_in_radii;
        closest_[lane] = reach * reach;
        ask(near, lane, reach);
    }
    serve_askers();
    flush();
    for (const Id lane : std::span(lookouts, lookout_count)) {
        const Id row = frame_.row(lane);
        for (std::size_t axis = 0; axis < 3; ++axis) known.anchor[axis][row] = origin_[axis][lane];
        // Rounded down, so that a clearance is never more than the truth.
        const double limit = near.odometer() * (1 - 1e-15) + std::sqrt(closest_[lane]) * (1 - 1e-9) - 1e-150;
        const bool found = closest_[lane] < radius(lane) * radius(lane) || !std::isfinite(limit);
        known.limit[row] = found ? crowded : to_word(limit);
    }
}

// For lanes that found someone last time.
void Selection::search_among_company(const Neighbourhood& near, std::span<const Id> all) {
    std::span<Id> lanes(vm_.stack_.take<Id>(all.size()), all.size());
    std::ranges::copy(all, lanes.begin());
    if (gather_crowd(near, lanes)) lanes = serve_from_crowd(lanes);
    // Whoever is found within half the radius is nearer than the three quarters of them who are beyond it.
    constexpr double much_company = 8;
    const bool one_will_do = query_.cannot_fault && (query_.fold == Fold::nearest || query_.fold == Fold::any);
    for (const double share : {one_will_do && near.company() > much_company ? 0.5 : 1.0, 1.0}) {
        for (const Id lane : lanes) {
            if (counts_[lane] == 0) ask(near, lane, radius(lane) * share);
        }
        serve_askers();
        flush();
        if (share == 1) return;
    }
}

// For `nearest` with no radius: whoever is found within some distance is nearer than all beyond it.
std::span<Id> Selection::widen_until_found(const Neighbourhood& near, std::span<Id> lanes) {
    for (double reach = near.index().row_height(); !lanes.empty() && !near.index().covers_all(reach); reach *= 3) {
        for (const Id lane : lanes) ask(near, lane, reach);
        serve_askers();
        flush();
        lanes = {lanes.begin(),
                 std::remove_if(lanes.begin(), lanes.end(), [&](Id lane) { return counts_[lane] != 0; })};
    }
    return lanes;
}

void Selection::serve_askers() {
    const bool in_order = !query_.cannot_fault || !(only_counts() || query_.fold == Fold::nearest);
    for (std::span<Asker> waiting = search_.askers; !waiting.empty() && !vm_.gives_up();) {
        const Id before = pairs_.size;
        const std::span<const Asker> served =
            asked_->find(waiting, in_order, [&](Id lane) { return self(lane); }, search_.places, pairs_);
        waiting = waiting.subspan(served.size());
        if (needs_no_pairs()) {
            Id first = pairs_.size = before;
            for (const Asker& asker : served) {
                fold_directly(asker.lane, {pairs_.candidates.data() + first, asker.end - first});
                first = asker.end;
            }
        }
        if (pairs_.size >= most_pairs()) flush();
    }
    search_.askers.clear();
}

}  // namespace cbp::vm
