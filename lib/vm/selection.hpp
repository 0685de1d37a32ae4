// Runs one selector for the lanes of a frame.
#pragma once

#include "vm/interpreter.hpp"

namespace cbp::vm {

// Each lane is paired with each of its candidates, and the pairs become the lanes of a new frame. So `where` and the
// folded value are ordinary code, on vectors, however few lanes ask and however few candidates each has.
class Selection {
public:
    Selection(Interpreter& vm, const Frame& frame, const program::Instruction& in);
    Selection(const Selection&) = delete;
    Selection& operator=(const Selection&) = delete;
    ~Selection() { --vm_.search_depth_; }

    void run(const MaskWord* active);

private:
    using Fold = program::Query::Fold;

    // With no more members than this, looking at each is quicker than an index.
    static constexpr std::size_t few_members = 24;

    Id world_of(Id lane) const { return frame_.table->identity(frame_.row(lane)).world; }
    const std::vector<store::Handle>& members(Id lane) const {
        return vm_.state_.worlds[world_of(lane)].members[query_.kind];
    }
    Vec3 origin(Id lane) const { return {origin_[0].number(lane), origin_[1].number(lane), origin_[2].number(lane)}; }
    double radius(Id lane) const { return std::abs(radius_.number(lane)); }
    const Neighbourhood* neighbourhood(Id lane);
    bool is_settled(Id lane) const;

    bool lanes_are_of_the_kind() const;
    void count_members(Id lane);
    void answer_once(MaskWord* pending);
    void pair_with_all(Id lane);
    void pair_with_near(Id lane, const Neighbourhood& near, double reach);
    void widen_until_found(MaskWord* pending);
    void search_with_clearances(const Neighbourhood& near, MaskWord* pending);
    void pair(Id lane, const Candidate& candidate);
    void make_room();
    void flush();
    // False if it took back what it did, because of a fault.
    bool run_pairs(std::size_t first, Id count);
    void fold(Id lane, const Candidate& candidate, const Lanes* values, Id pair);

    Interpreter& vm_;
    const Frame& frame_;
    const program::Instruction& in_;
    const program::Query& query_;
    Stack::Level level_;
    Search& search_;
    std::array<Lanes, 3> origin_{};
    Lanes radius_;
    Id pair_count_ = 0;
    Word* counts_;
    std::array<Word*, 3> results_{};
    double* scores_;                        // the best so far, or the running sum of weights
    double* closest_ = nullptr;             // squared, of those that a clearance must keep out
    store::Handle decisive_ = store::none;  // the candidate that last changed a result
    const Neighbourhood* last_neighbourhood_ = nullptr;
    Id last_world_ = program::no_id;
};

}  // namespace cbp::vm
