// A study over the ranks of an MPI job. Rank 0 leads: it alone decides, writes and prints. The others ask it for runs.
#pragma once

#include <memory>
#include <mutex>

#include "mpi/transport.hpp"
#include "study/dealer.hpp"

namespace cbp::study {

// Whether `srun` started several processes, but told them no way to reach each other. Most MPIs then abort.
bool may_lack_mpi();
// Null unless `mpirun` or `srun` started this process as one of several. Throws BadRequest if MPI cannot be loaded.
std::unique_ptr<mpi::Transport> join_cluster();

class Leader {
public:
    explicit Leader(std::unique_ptr<mpi::Transport> transport) : transport_(std::move(transport)) {}
    // Dismisses the other ranks.
    ~Leader();

    // Sets the other ranks to work, and gives the number of their threads. Throws BadRequest if one has read
    // another scenario.
    std::size_t enlist(const Subject& subject);
    // Answers them until the job is over.
    void serve(Dealer& dealer);

private:
    void dismiss();

    std::unique_ptr<mpi::Transport> transport_;
    bool has_enlisted_ = false;
};

class Follower final : public Exchange {
public:
    explicit Follower(std::unique_ptr<mpi::Transport> transport) : transport_(std::move(transport)) {}

    // Plays what the leader deals until it is dismissed. The scenario is loaded only once the leader has done so,
    // so that an error in it is reported once.
    void follow(const std::function<std::unique_ptr<Subject>()>& load, const sim::Tuning& tuning);

    std::optional<Assignment> take(std::uint64_t wanted, std::uint64_t held) override;
    void give(Block block) override;

private:
    bool is_dismissed();

    std::unique_ptr<mpi::Transport> transport_;
    std::mutex mutex_;
    bool dismissed_ = false;
};

}  // namespace cbp::study
