// The spatial indexes behind `within` and `nearest`. They are caches: no result depends on them.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "space/point_index.hpp"
#include "store/state.hpp"
#include "vm/kernels.hpp"
#include "vm/selectors/pairs.hpp"

namespace cbp::vm {

// Where a search lists the members that it has found, by their places in creation order.
struct Places {
    PlainVector<Id> list;
    std::vector<MaskWord> marks;  // all clear between searches
};

// The living entities of one kind in one world, as they stood when the step began.
//
// Most move a little each tick, so the index is kept and searches widen by how far anything can have moved since it
// was built. The few that jump, or are new, go on a short list. The same odometer lets a lane that found nobody
// within some clearance skip its searches until that could have been closed.
class Neighbourhood {
public:
    Neighbourhood(store::State& state, const Kernels& kernels, Id world, const program::Query& query);

    void refresh(double radius);
    // Adds to `found` those within each asker's reach, save the entity of its lane, which `self` gives. It stops when
    // it has added enough for one run of pairs, and gives the askers that it has served, with their ends in `found`.
    template <class Self>
    std::span<Asker> find(std::span<Asker> askers, bool in_creation_order, Self self, Places& places,
                          Pairs& found) const {
        askers = scan(askers, in_creation_order, places);
        found.make_room(askers.back().end);
        const Id before = found.size;
        const Id* const first = places.list.data();
        const Id* place = first;
        for (Asker& asker : askers) {
            const Id* const end = first + asker.end;
            asker.end = some_died_ ? sift<true>(asker, self(asker.lane), place, end, found)
                                   : sift<false>(asker, self(asker.lane), place, end, found);
            place = end;
        }
        note_search(askers.size(), found.size - before, static_cast<std::size_t>(place - first));
        return askers;
    }

    // For a Crowd: the living members that may be within reach of a box, in creation order.
    std::span<const Id> find_around(Vec3 low, Vec3 high, double reach, Places& places) const;
    void note_crowd(std::size_t askers, std::size_t found, std::size_t scanned) const;
    const Member* members() const { return members_.data(); }
    Positions positions() const { return {positions_[0].data(), positions_[1].data(), positions_[2].data()}; }

    Id kind() const { return query_.kind; }
    std::size_t size() const { return members_.size(); }
    // How many an asker has lately found.
    double company() const { return company_; }
    const space::PointIndex& index() const { return index_; }
    double odometer() const { return odometer_; }

    std::uint64_t fresh_for = 0;

private:
    std::span<Asker> scan(std::span<Asker> askers, bool in_creation_order, Places& places) const;
    void sort(Id* first, Id count, Places& places) const;
    void note_search(std::size_t askers, std::size_t found, std::size_t scanned) const;
    // Whether a candidate is near cannot be predicted, so it moves an index and is no branch.
    template <bool some_died>
    [[gnu::always_inline]] Id sift(const Asker& asker, store::Handle self, const Id* place, const Id* end,
                                   Pairs& found) const {
        const Vec3 centre = asker.centre;
        const double bound = asker.reach * asker.reach;
        const Id lane = asker.lane;
        const Member* const members = members_.data();
        const Positions now = positions();
        Id* const lanes = found.lanes.data();
        store::Handle* const candidates = found.candidates.data();
        double* const distances = found.distances.data();
        std::size_t size = found.size;
        for (; place != end; ++place) {
            const auto [entity, slot] = members[*place];
            const Vec3 position{program::to_number(now[0][slot]), program::to_number(now[1][slot]),
                                program::to_number(now[2][slot])};
            const double distance = length_squared(position - centre);
            lanes[size] = lane;
            candidates[size] = entity;
            distances[size] = distance;
            size += std::size_t{distance <= bound} & std::size_t{entity != self} &
                    std::size_t{!some_died || state_.exists(entity)};
        }
        return found.size = static_cast<Id>(size);
    }

    Vec3 position(std::size_t slot) const;
    std::size_t slot_of(store::Handle entity) const {
        return first_slots_[store::table_of(entity)] + store::row_of(entity);
    }
    // False if the slots had to change.
    bool make_room();
    // False if too much has changed to follow.
    bool follow_moves(double step);
    void admit(const std::vector<store::Handle>& arrivals);
    void void_clearances();
    void copy_positions();
    void rebuild(double radius);

    store::State& state_;
    const Kernels& kernels_;
    Id world_;
    const program::Query& query_;
    const std::vector<Id>& tables_;
    std::vector<std::pair<Id, Id>> clearances_;  // table and first column

    // A slot is a place in the columns of positions, where each table has a stretch for its rows.
    std::vector<std::size_t> first_slots_;  // by table, and one past the last
    std::array<std::vector<Word>, 3> positions_;
    std::vector<Id> places_;       // by slot, in `members_`
    PlainVector<Member> members_;  // in creation order

    space::PointIndex index_;
    PlainVector<Vec3> points_;
    std::vector<MaskWord> jumped_;
    std::uint32_t newest_serial_ = 0;
    double odometer_ = 0;
    double slack_ = 0;
    mutable std::atomic<std::size_t> waste_ = 0;  // work since it was built that a fresh index would have saved
    mutable std::atomic<std::size_t> asked_ = 0;  // in this step
    mutable std::atomic<std::size_t> found_ = 0;
    double company_ = 0;
    bool some_died_ = false;
    bool built_ = false;
};

class Neighbours {
public:
    Neighbours(store::State& state, const Kernels& kernels) : state_(state), kernels_(kernels) {}

    // Positions may have changed.
    void begin_step() { ++step_; }
    // The state was replaced, or a world begun afresh.
    void forget();

    // Threads may call this at the same time; the first brings it up to date.
    const Neighbourhood& of(const program::Query& query, Id world, double radius);

private:
    store::State& state_;
    const Kernels& kernels_;
    std::uint64_t step_ = 1;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Neighbourhood>> all_;
};

Clearances clearances_at(store::Table& table, Id first_column, Id row);

}  // namespace cbp::vm
