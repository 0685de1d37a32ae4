#include "vm/selectors/crowd.hpp"

#include <algorithm>

#include "base/radix_sort.hpp"

namespace cbp::vm {
namespace {

constexpr std::size_t most_candidates = std::size_t{1} << 20;
// A wider huddle would have too many candidates that few of it see.
constexpr double widest_in_rows = 2;

}  // namespace

void Crowd::gather(const Neighbourhood& near, const Kernels& kernels, std::span<const Comer> comers, double reach) {
    near_ = &near;
    reach_ = reach;
    for (const Id row : seated_rows_) seats_[row].number = program::no_id;
    seated_rows_.clear();
    huddles_.clear();
    candidates_.clear();
    seen_by_.clear();
    const space::PointIndex& index = near.index();
    order_.resize(comers.size());
    for (Id comer = 0; comer < comers.size(); ++comer) order_[comer] = {index.cell_of(comers[comer].centre), comer};
    radix_sort(order_, spare_, [](const Placed& placed) { return std::uint64_t{placed.cell}; });

    std::size_t scanned = 0;
    double seen = 0;
    auto next = order_.begin();
    while (next != order_.end() && candidates_.size() < most_candidates) {
        const auto first_seat = static_cast<Id>(huddles_.size() * Huddle::most);
        Huddle& huddle = huddles_.emplace_back();
        const Comer& founder = comers[next->comer];
        const auto first = next;
        Vec3 low = founder.centre;
        Vec3 high = low;
        for (std::size_t at = 0; at < Huddle::most; ++at) {
            const bool joins =
                next != order_.end() && (at == 0 || index.spread(comers[next->comer].centre, founder.centre) <=
                                                        widest_in_rows * index.row_height());
            // An empty lane repeats the first, and so adds no candidate.
            const auto& [centre, entity] = joins ? comers[next++->comer] : founder;
            huddle.centres[0][at] = centre.x;
            huddle.centres[1][at] = centre.y;
            huddle.centres[2][at] = centre.z;
            huddle.entities[at] = entity;
            if (!joins) continue;
            low = {std::min(low.x, centre.x), std::min(low.y, centre.y), std::min(low.z, centre.z)};
            high = {std::max(high.x, centre.x), std::max(high.y, centre.y), std::max(high.z, centre.z)};
            const std::size_t row = store::row_of(entity);
            if (seats_.size() <= row) seats_.resize(row + row / 2 + 1);
            seats_[row].centre = std::bit_cast<std::array<Word, 3>>(centre);
            seats_[row].number = first_seat + static_cast<Id>(at);
            seated_rows_.push_back(store::row_of(entity));
        }

        const std::span<const Id> places = near.find_around(low, high, reach, places_);
        huddle.first = static_cast<Id>(candidates_.size());
        huddle.end = huddle.first + kernels.sift_huddle(grow(candidates_, places.size()), grow(seen_by_, places.size()),
                                                        huddle, places, near.members(), near.positions(), reach);
        candidates_.resize(huddle.end);
        seen_by_.resize(huddle.end);
        scanned += places.size();
        seen += huddle.counts[0] * static_cast<double>(next - first);
    }
    lanes_.resize(huddles_.size() * Huddle::most);
    asking_.resize(huddles_.size());
    near.note_crowd(static_cast<std::size_t>(next - order_.begin()), static_cast<std::size_t>(seen), scanned);
}

std::span<Id> Crowd::enlist(std::span<Id> lanes, const Frame& frame, const std::array<Lanes, 3>& centres) {
    const auto is_enlisted = [seats = std::span<const Seat>(seats_), seated = lanes_.data(), asking = asking_.data(),
                              base = frame.base, rows = frame.rows, centres](Id lane) {
        const Id row = base + rows[lane];
        if (row >= seats.size()) return false;
        const auto& centre = seats[row].centre;
        const Id number = seats[row].number;
        const Word moved =
            (centre[0] ^ centres[0][lane]) | (centre[1] ^ centres[1][lane]) | (centre[2] ^ centres[2][lane]);
        if (moved != 0 || number == program::no_id) return false;
        seated[number] = lane;
        asking[number / Huddle::most] |= static_cast<std::uint8_t>(1U << number % Huddle::most);
        return true;
    };
    return {lanes.begin(), std::remove_if(lanes.begin(), lanes.end(), is_enlisted)};
}

}  // namespace cbp::vm
