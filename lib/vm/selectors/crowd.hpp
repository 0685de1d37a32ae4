// Who is near whom, where most askers have company, as in a flock.
//
// Askers that stand close together have nearly the same candidates. So they search as one, sort one list, and take
// each candidate in one vector. What they found also serves the block's later selectors that look as far or less.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "vm/frame.hpp"
#include "vm/selectors/neighbours.hpp"

namespace cbp::vm {

class Crowd {
public:
    struct Comer {
        Vec3 centre;
        store::Handle entity = store::none;
    };

    // Takes as many of them as its memory allows.
    void gather(const Neighbourhood& near, const Kernels& kernels, std::span<const Comer> comers, double reach);
    void disperse() { near_ = nullptr; }
    bool covers(Id kind, double radius) const { return near_ != nullptr && near_->kind() == kind && radius <= reach_; }
    double reach() const { return reach_; }

    // Marks as asking the lanes whose rows are here and have not moved. Gives the others.
    std::span<Id> enlist(std::span<Id> lanes, const Frame& frame, const std::array<Lanes, 3>& centres);

    // A huddle in which some are asking.
    struct Request {
        const Huddle& huddle;
        std::uint8_t asking = 0;
        const Id* lanes = nullptr;
        std::span<const Member> candidates;  // in creation order
        const std::uint8_t* seen_by = nullptr;

        // Gives each who asks their own value.
        [[gnu::always_inline]] void scatter(const std::array<double, Huddle::most>& values, Word* by_lane) const {
            const MaskWord seats = asking;
            if (asking == 0xff) {
                for (std::size_t seat = 0; seat < Huddle::most; ++seat)
                    by_lane[lanes[seat]] = program::to_word(values[seat]);
            } else {
                for_each_lane(&seats, 1, [&](Id seat) { by_lane[lanes[seat]] = program::to_word(values[seat]); });
            }
        }
    };
    template <class Visit>
    void serve(Visit visit) {
        for (std::size_t at = 0; at < huddles_.size(); ++at) {
            const Huddle& huddle = huddles_[at];
            if (asking_[at] == 0) continue;
            visit(Request{huddle,
                          std::exchange(asking_[at], 0),
                          &lanes_[at * Huddle::most],
                          {candidates_.data() + huddle.first, huddle.end - huddle.first},
                          seen_by_.data() + huddle.first});
        }
    }
    Positions positions() const { return near_->positions(); }

private:
    struct Seat {
        std::array<Word, 3> centre{};
        Id number = program::no_id;  // of a huddle, and a lane of it
    };
    struct Placed {
        Id cell = 0;
        Id comer = 0;
    };

    const Neighbourhood* near_ = nullptr;
    double reach_ = 0;
    PlainVector<Huddle> huddles_;
    PlainVector<Member> candidates_;
    PlainVector<std::uint8_t> seen_by_;
    std::vector<Id> seated_rows_;
    std::vector<Seat> seats_;           // by row
    PlainVector<Id> lanes_;             // by seat number
    std::vector<std::uint8_t> asking_;  // by huddle
    PlainVector<Placed> order_, spare_;
    Places places_;
};

}  // namespace cbp::vm
