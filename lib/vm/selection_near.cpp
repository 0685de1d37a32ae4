// Selectors that measure distance, and so can use an index.
#include <algorithm>

#include "vm/selection.hpp"

namespace cbp::vm {
namespace {

using program::no_id;
using program::to_word;

// A lane that expects nothing within its radius looks this much farther, to learn how long it can stop looking.
constexpr double lookout_in_radii = 1.5;
// In place of a limit: the lane's last search found someone.
constexpr Word crowded = to_word(-1);
// Lanes search together, so that their waits for memory overlap.
constexpr std::size_t most_askers = 128;

}  // namespace

const Neighbourhood* Selection::neighbourhood(Id lane) {
    if (const Id world = vm_.one_world_ ? 0 : world_of(lane); world != last_world_) {
        last_world_ = world;
        const bool worthwhile = members(lane).size() > few_members;
        last_neighbourhood_ = worthwhile ? &vm_.neighbours_.of(query_, world, in_.a ? radius(lane) : 0) : nullptr;
    }
    return last_neighbourhood_;
}

[[gnu::always_inline]] inline void Selection::ask(const Neighbourhood& near, Id lane, double reach) {
    if (query_.recalls && recall(lane, reach)) return;
    if (&near != asked_ || search_.askers.size() == most_askers) serve_askers();
    asked_ = &near;
    Asker& asker = search_.askers.emplace_back();
    asker.centre = origin(lane);
    asker.reach = reach;
    asker.lane = lane;
}

void Selection::search_within_radius(MaskWord* pending) {
    if (query_.clearance != no_id && vm_.one_world_) {
        if (const Neighbourhood* near = neighbourhood(first_set(pending)))
            return search_with_clearances(*near, pending);
    }
    for_each_lane(pending, frame_.words, [&](Id lane) {
        if (const Neighbourhood* near = neighbourhood(lane))
            ask(*near, lane, radius(lane));
        else
            pair_with_all(lane);
    });
    serve_askers();
    flush();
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
    const Id count = vm_.kernels_.take(unsure, unsure, pending, frame_.words, false);
    Id* lanes = vm_.stack_.take<Id>(count + 8);
    vm_.kernels_.list_lanes(lanes, unsure, frame_.words, count);

    Id* lookouts = vm_.stack_.take<Id>(count + 1);
    Id lookout_count = 0;
    Id crowded_count = 0;
    for (const Id lane : std::span(lanes, count)) {
        const bool was_crowded = known.limit[frame_.row(lane)] == crowded;
        lookouts[lookout_count] = lanes[crowded_count] = lane;
        crowded_count += Id{was_crowded};
        lookout_count += Id{!was_crowded};
    }
    for (const Id lane : std::span(lanes, crowded_count)) ask(near, lane, radius(lane));
    serve_askers();
    flush();
    for (const Id lane : std::span(lanes, crowded_count))
        known.limit[frame_.row(lane)] = counts_[lane] != 0 ? crowded : 0;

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

// For `nearest` with no radius: whoever is found within some distance is nearer than all beyond it.
void Selection::widen_until_found(MaskWord* pending) {
    MaskWord* widening = vm_.stack_.take<MaskWord>(frame_.words);
    std::copy_n(pending, frame_.words, widening);
    for (double rows = 1; any_set(widening, frame_.words); rows *= 3) {
        test_each_lane(widening, widening, frame_.words, [&](Id lane) {
            const Neighbourhood* near = neighbourhood(lane);
            if (counts_[lane] != 0 || near == nullptr) return false;
            const double reach = near->index().row_height() * rows;
            if (near->index().covers_all(reach)) return false;
            ask(*near, lane, reach);
            return true;
        });
        serve_askers();
        flush();
    }
    test_each_lane(pending, pending, frame_.words, [&](Id lane) { return counts_[lane] == 0; });
}

bool Selection::recall(Id lane, double reach) {
    const Sightings& sightings = vm_.sightings_;
    if (frame_.row(lane) >= sightings.by_row.size()) return false;
    const Sightings::Sight& sight = sightings.by_row[frame_.row(lane)];
    if (sight.batch != sightings.batch || sight.kind != query_.kind || sight.reach < reach ||
        sight.centre != origin(lane))
        return false;
    if (query_.in_order && !sight.in_order) return false;
    take_sighted(lane, sight.first, sight.end, reach, sight.reach == reach);
    return true;
}

void Selection::take_sighted(Id lane, Id first, Id end, double reach, bool all_in_reach) {
    const Pairs& sighted = vm_.sightings_.pairs;
    if (all_in_reach && needs_no_pairs()) return fold_directly(lane, {sighted.candidates.data() + first, end - first});
    pairs_.make_room(end - first);
    const store::Handle* const from = sighted.candidates.data();
    const double* const apart = sighted.distances.data();
    Id* const lanes = pairs_.lanes.data();
    store::Handle* const candidates = pairs_.candidates.data();
    double* const distances = pairs_.distances.data();
    std::size_t size = pairs_.size;
    for (std::size_t at = first; at < end; ++at) {
        lanes[size] = lane;
        candidates[size] = from[at];
        distances[size] = apart[at];
        size += std::size_t{apart[at] <= reach * reach};
    }
    pairs_.size = static_cast<Id>(size);
    if (pairs_.size >= most_pairs()) flush();
}

void Selection::serve_askers() {
    Sightings& sightings = vm_.sightings_;
    const auto self = [&](Id lane) { return frame_.table->handle(frame_.row(lane)); };
    for (std::span<Asker> waiting = search_.askers; !waiting.empty() && !vm_.gives_up();) {
        const bool remembers = query_.remembers && !sightings.is_full();
        Pairs& found = remembers ? sightings.pairs : pairs_;
        const Id before = found.size;
        const std::span<const Asker> served = asked_->find(waiting, query_.in_order, self, search_.places, found);
        waiting = waiting.subspan(served.size());
        if (!remembers && !needs_no_pairs()) {
            if (pairs_.size >= most_pairs()) flush();
            continue;
        }
        if (remembers && sightings.by_row.size() < frame_.table->size()) sightings.by_row.resize(frame_.table->size());
        Id first = before;
        for (const auto& [centre, reach, lane, end] : served) {
            if (remembers) {
                sightings.by_row[frame_.row(lane)] = {sightings.batch, centre, reach,          query_.kind,
                                                      first,           end,    query_.in_order};
                take_sighted(lane, first, end, reach, true);
            } else {
                fold_directly(lane, {found.candidates.data() + first, end - first});
            }
            first = end;
        }
        if (!remembers) found.size = before;
    }
    search_.askers.clear();
}

}  // namespace cbp::vm
