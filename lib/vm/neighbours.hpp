// The spatial indexes behind `within` and `nearest`. They are caches: no result depends on them.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "space/point_index.hpp"
#include "store/state.hpp"
#include "vm/kernels.hpp"

namespace cbp::vm {

struct Candidate {
    store::Handle entity = store::none;
    std::uint32_t serial = 0;
    double distance_squared = 0;
};

// The buffers of one running selector.
struct Search {
    std::vector<std::uint32_t> places;
    std::vector<Candidate> found;
    std::vector<Candidate> pairs;
    std::vector<Id> pair_lanes;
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
    // Those within the radius, in no set order.
    std::span<Candidate> find(Vec3 centre, double radius, Search& search) const;

    const space::PointIndex& index() const { return index_; }
    double odometer() const { return odometer_; }

    std::uint64_t fresh_for = 0;

private:
    struct Member {
        store::Handle entity = store::none;
        std::uint32_t serial = 0;  // 0 once it is on the short list instead
    };
    struct Tracked {
        std::array<std::vector<Word>, 3> last;
        std::vector<std::uint32_t> member;  // by row
    };

    Vec3 position(store::Handle entity) const;
    void locate_columns();
    // False if too much has changed to follow.
    bool follow_moves(double step);
    void disturb(const std::vector<store::Handle>& arrivals);
    void void_clearances();
    void rebuild(double radius);

    store::State& state_;
    const Kernels& kernels_;
    Id world_;
    const program::Query& query_;
    const std::vector<Id>& tables_;
    std::vector<std::pair<Id, Id>> clearances_;  // table and first column
    std::vector<Streams> columns_;               // by table
    std::vector<Tracked> tracked_;               // like tables_

    space::PointIndex index_;
    std::vector<Member> members_;
    std::vector<Vec3> points_;
    std::vector<store::Handle> strays_;
    Strays stray_places_;
    std::vector<MaskWord> jumped_;
    std::uint32_t newest_serial_ = 0;
    double odometer_ = 0;
    double slack_ = 0;
    std::size_t arrived_ = 0;  // new members since it was built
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
