// Deals out the runs of one job on demand, and puts their results back in order.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "study/player.hpp"

namespace cbp::study {

class Dealer final : public Exchange {
public:
    // The runs before `first` are done. `accept` gets every block after them, in order and one at a time.
    Dealer(const Job& job, std::uint64_t first, std::size_t players, std::function<void(const Block&)> accept);

    std::optional<Assignment> take(std::uint64_t wanted, std::uint64_t held) override;
    void give(Block block) override;

    // Deals no more.
    void abandon();
    // Whether all blocks have been accepted, or the job was abandoned.
    bool is_over();

private:
    Job next_runs(std::uint64_t count);

    const Job& job_;
    std::uint64_t total_;
    std::size_t players_;
    std::uint64_t share_;  // the most that one player holds, so that a small job is spread too
    std::function<void(const Block&)> accept_;

    std::mutex dealing_;
    std::uint64_t dealt_ = 0;
    std::size_t series_ = 0;
    std::uint64_t dealt_of_series_ = 0;
    bool abandoned_ = false;

    std::mutex accepting_;
    std::uint64_t accepted_;
    std::map<std::uint64_t, Block> early_;
};

}  // namespace cbp::study
