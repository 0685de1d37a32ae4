// Selectors whose lanes have so much company that they search together.
#include <algorithm>

#include "vm/selectors/selection.hpp"

namespace cbp::vm {

using program::to_word;

bool Selection::gather_crowd(const Neighbourhood& near, std::span<const Id> lanes) {
    // With fewer of the others asking too, huddles are so wide that searching alone is quicker, unless the search
    // serves several selectors.
    constexpr double least_company_that_asks = 2.5;
    const double uses = query_.followers + 1;
    const double asking =
        std::min(static_cast<double>(lanes.size()) / static_cast<double>(near.size()) * uses * uses, 1.0);
    if (!may_use_crowd() || lanes.size() < 2 * Huddle::most || near.company() * asking < least_company_that_asks)
        return false;
    const std::span<Crowd::Comer> comers(vm_.stack_.take<Crowd::Comer>(lanes.size()), lanes.size());
    for (std::size_t at = 0; at < lanes.size(); ++at) comers[at] = {origin(lanes[at]), self(lanes[at])};
    vm_.crowd_.gather(near, vm_.kernels_, comers, radius(0));
    return true;
}

std::span<Id> Selection::serve_from_crowd(std::span<Id> lanes) {
    Crowd& crowd = vm_.crowd_;
    const std::span<Id> others = crowd.enlist(lanes, frame_, origin_);
    const bool directly = needs_no_pairs() && radius(0) == crowd.reach();
    crowd.serve([&](const Crowd::Request& request) { directly ? sum_in_huddle(request) : pair_in_huddle(request); });
    flush();
    return others;
}

void Selection::pair_in_huddle(const Crowd::Request& request) {
    const Stack::Level level(vm_.stack_);
    const auto seats = static_cast<Id>(request.candidates.size() * Huddle::most);
    const Id words = mask_words(seats);
    if (words == 0) return;
    auto* distances = vm_.stack_.take<double>(seats);
    MaskWord* within = vm_.stack_.take<MaskWord>(words);
    within[words - 1] = 0;
    vm_.kernels_.measure_huddle(distances, reinterpret_cast<std::uint8_t*>(within), request.huddle, request.candidates,
                                request.seen_by, vm_.crowd_.positions(), radius(0));
    MaskWord* asking = vm_.stack_.take<MaskWord>(words);
    std::fill_n(asking, words, request.asking * MaskWord{0x0101'0101'0101'0101});
    const Id count = vm_.kernels_.take(within, within, asking, words, false);
    Id* found = vm_.stack_.take<Id>(count + 8);
    vm_.kernels_.list_lanes(found, within, words, count);
    pairs_.make_room(count);
    const std::size_t first = std::exchange(pairs_.size, pairs_.size + count);
    for (std::size_t at = 0; at < count; ++at) {
        pairs_.lanes[first + at] = request.lanes[found[at] % Huddle::most];
        pairs_.candidates[first + at] = request.candidates[found[at] / Huddle::most].entity;
        pairs_.distances[first + at] = distances[found[at]];
    }
    if (pairs_.size >= most_pairs()) flush();
}

void Selection::sum_in_huddle(const Crowd::Request& request) {
    std::span<const Member> candidates = request.candidates;
    const std::uint8_t* seen_by = request.seen_by;
    const std::size_t width = query_.summed_field == program::no_id ? 0 : in_.outputs.size() - 1;
    HuddleSums sums{};
    while (width != 0 && !candidates.empty()) {
        const Id table = store::table_of(candidates.front().entity);
        const auto is_elsewhere = [&](const Member& member) { return store::table_of(member.entity) != table; };
        const bool one_table = vm_.program_.kinds[query_.kind].tables.size() == 1;
        const std::span<const Member> alike(
            candidates.begin(), one_table ? candidates.end() : std::ranges::find_if(candidates, is_elsewhere));
        vm_.kernels_.sum_huddle(sums, alike, seen_by, std::span(summed_columns(table)).first(width));
        candidates = candidates.subspan(alike.size());
        seen_by += alike.size();
    }
    const MaskWord asking = request.asking;
    for_each_lane(&asking, 1, [&](Id at) {
        counts_[request.lanes[at]] = to_word(request.huddle.counts[at]);
        for (std::size_t part = 0; part < width; ++part) results_[part][request.lanes[at]] = to_word(sums[part][at]);
    });
}

}  // namespace cbp::vm
