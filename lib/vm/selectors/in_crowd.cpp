// Selectors whose lanes have so much company that they search together.
#include <algorithm>

#include "vm/selectors/selection.hpp"

namespace cbp::vm {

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
    if (!needs_no_pairs() || radius(0) != crowd.reach()) {
        crowd.serve([&](const Crowd::Request& request) { pair_in_huddle(request); });
    } else if (query_.summed_field == program::no_id) {
        crowd.serve([&](const Crowd::Request& request) { request.scatter(request.huddle.counts, counts_); });
    } else {
        const bool one_table = vm_.program_.kinds[query_.kind].tables.size() == 1;
        crowd.serve([&](const Crowd::Request& request) { sum_in_huddle(request, one_table); });
    }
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
    for (Id word = 0; word < words; ++word) within[word] &= request.asking * MaskWord{0x0101'0101'0101'0101};
    const std::span<const Id> found = vm_.list(within, words);
    const auto count = static_cast<Id>(found.size());
    pairs_.make_room(count);
    const std::size_t first = std::exchange(pairs_.size, pairs_.size + count);
    for (std::size_t at = 0; at < count; ++at) {
        pairs_.lanes[first + at] = request.lanes[found[at] % Huddle::most];
        pairs_.candidates[first + at] = request.candidates[found[at] / Huddle::most].entity;
        pairs_.distances[first + at] = distances[found[at]];
    }
    if (pairs_.size >= most_pairs()) flush();
}

void Selection::sum_in_huddle(const Crowd::Request& request, bool one_table) {
    const std::size_t width = in_.outputs.size() - 1;
    HuddleSums sums;
    for (std::size_t first = 0; first < request.candidates.size();) {
        const std::span<const Member> rest = request.candidates.subspan(first);
        const Id table = store::table_of(rest.front().entity);
        const auto is_elsewhere = [&](const Member& member) { return store::table_of(member.entity) != table; };
        const std::span<const Member> alike(rest.begin(),
                                            one_table ? rest.end() : std::ranges::find_if(rest, is_elsewhere));
        vm_.kernels_.sum_huddle(sums, first != 0, alike, request.seen_by + first,
                                std::span(summed_columns(table)).first(width));
        first += alike.size();
    }
    if (request.candidates.empty()) return;
    request.scatter(request.huddle.counts, counts_);
    for (std::size_t part = 0; part < width; ++part) request.scatter(sums[part], results_[part]);
}

}  // namespace cbp::vm
