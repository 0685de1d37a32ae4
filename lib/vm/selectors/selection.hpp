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

    Id world_of(Id lane) const {
        if (vm_.one_world_) return 0;
        return frame_.table->shape().one_a_world ? frame_.row(lane) : frame_.table->worlds()[frame_.row(lane)];
    }
    const std::vector<store::Handle>& members(Id lane) const {
        return vm_.state_.worlds[world_of(lane)].members[query_.kind];
    }
    Vec3 origin(Id lane) const { return {origin_[0].number(lane), origin_[1].number(lane), origin_[2].number(lane)}; }
    double radius(Id lane) const { return std::abs(radius_.number(lane)); }
    bool is_settled(Id lane) const;

    store::Handle self(Id lane) const { return frame_.table->handle(frame_.row(lane)); }
    std::span<Id> list(const MaskWord* lanes) { return vm_.list(lanes, frame_.words); }
    Id most_pairs() const { return std::min<Id>(vm_.batch_size_, 512); }
    void pair(Id lane, store::Handle candidate, double distance_squared = 0) {
        pairs_.add(lane, candidate, distance_squared);
        if (pairs_.size >= most_pairs()) flush();
    }

    // selection.cpp: pairs lanes with all members.
    bool lanes_are_of_the_kind() const;
    void count_members(Id lane);
    void answer_once(MaskWord* pending);
    void pair_with_all(Id lane);

    // near.cpp: pairs them by distance.
    void search_near(MaskWord* pending);
    bool are_worlds_mingled(std::span<const Id> lanes) const;
    void search_in_world(std::span<Id> lanes);
    void measure_all(std::span<const Id> lanes);
    void pair_from_roll(std::span<const Id> lanes, const Roll& all);
    void search_with_clearances(const Neighbourhood& near, MaskWord* pending);
    // Gives the lanes that found nobody before their search would have read the whole index.
    std::span<Id> widen_until_found(const Neighbourhood& near, std::span<Id> lanes);
    void ask(const Neighbourhood& near, Id lane, double reach);
    void search_among_company(const Neighbourhood& near, std::span<const Id> all);
    void serve_askers();
    bool needs_no_pairs() const {
        return closest_ == nullptr && (query_.summed_field != program::no_id || (only_counts() && body_.empty()));
    }

    // in_crowd.cpp
    bool may_use_crowd() const { return vm_.one_world_ && vm_.search_depth_ == 1 && radius_.index == vm_.zeros_; }
    bool gather_crowd(const Neighbourhood& near, std::span<const Id> lanes);
    // Gives those that are not in the crowd.
    std::span<Id> serve_from_crowd(std::span<Id> lanes);
    void pair_in_huddle(const Crowd::Request& request);
    void sum_in_huddle(const Crowd::Request& request, bool one_table);

    // folds.cpp: runs the body on pairs, and folds what it yields.
    bool only_counts() const { return query_.fold == Fold::count || query_.fold == Fold::any; }
    void flush();
    // False if it took back what it did, because of a fault.
    bool run_pairs(Id first, Id count);
    void measure_clearances(Id first, MaskWord* passing, Id words);
    template <Fold how>
    void fold(Id first, const MaskWord* passing, Id words, const Lanes* values);
    const Streams& summed_columns(Id table);
    void fold_directly(Id lane, std::span<const store::Handle> candidates);
    template <std::size_t width>
    void sum_field(Id lane, std::span<const store::Handle> candidates);

    Interpreter& vm_;
    const Frame& frame_;
    const program::Instruction& in_;
    const program::Query& query_;
    std::span<const program::Instruction> body_;
    Stack::Level level_;
    Search& search_;
    Pairs& pairs_;
    std::array<Lanes, 3> origin_{};
    Lanes radius_;
    Word* counts_;
    std::array<Word*, 3> results_{};
    double* scores_;                        // the best so far, or the running sum of weights
    double* closest_ = nullptr;             // squared, of those that a clearance must keep out
    store::Handle decisive_ = store::none;  // the candidate that last changed a result
    const Neighbourhood* asked_ = nullptr;  // by the waiting askers
    Id summed_table_ = program::no_id;
    Streams summed_columns_;
};

}  // namespace cbp::vm
