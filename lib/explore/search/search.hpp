// Shares the effort between the three ways of searching, and decides when to stop.
#pragma once

#include "explore/explore.hpp"
#include "explore/search/prover.hpp"
#include "explore/search/walker.hpp"

namespace cbp::explore {

// Effort is counted in moves, so the same budget of moves gives the same result on every machine.
class Search {
public:
    // With `wanted` probes, it ends as soon as it has reached them all.
    Search(Player& player, const Options& options, std::vector<bool> wanted = {});

    Ending run();
    std::vector<Lead> leads() const;
    Progress progress() const;
    bool ran_out_of_memory() const { return is_full_; }

private:
    void take_a_turn();
    std::optional<Ending> ending();
    bool has_all_wanted() const;

    Player& player_;
    const Options& options_;
    std::vector<bool> wanted_;
    Graph graph_;
    BreadthFirst breadth_first_;
    Prover prover_;
    Walker walker_;
    bool is_full_ = false;
    std::uint64_t turns_ = 0;
    std::size_t findings_ = 0;  // probes and faults
    std::uint64_t last_finding_ = 0;
};

}  // namespace cbp::explore
