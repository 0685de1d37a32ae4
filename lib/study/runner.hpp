// Plays jobs on all threads and ranks. Results come in the order of the job, so nothing depends on who played what.
#pragma once

#include <functional>
#include <memory>

#include "sim/workers.hpp"
#include "study/subject.hpp"

namespace cbp::study {

class Journal;
class Leader;
class Player;

// A job's part in its study.
struct Activity {
    std::string name;
    std::uint64_t most_to_follow = 0;  // the runs of later jobs
};

// How far the present job has come. It is told from any thread, but from one at a time.
struct Progress {
    const Activity& activity;
    std::uint64_t recalled = 0;  // from the journal
    std::uint64_t done = 0;      // those included
    std::uint64_t total = 0;
};

// Enough worlds to pay for interpreting an instruction.
constexpr std::size_t default_worlds = 8192;

struct Resources {
    sim::Tuning tuning;
    std::string journal;       // a path, or empty for none
    Leader* leader = nullptr;  // on a cluster
    std::function<void(const Progress&)> on_progress;
    std::size_t most_worlds = default_worlds;  // on each thread
};

class Runner {
public:
    // A purpose tells this study from others of the same scenario, whose journals are refused. A new study has the
    // first, and one that goes on from a journal may have any.
    Runner(const Subject& subject, Resources resources, const std::vector<std::string>& purposes);
    ~Runner();

    std::size_t purpose() const;

    // Calls `visit` for every run in order, from any thread.
    void play(const Job& job, const Activity& activity, const std::function<void(const Record&)>& visit);

private:
    const Subject& subject_;
    Resources resources_;
    std::unique_ptr<Journal> journal_;
    std::vector<std::unique_ptr<Player>> players_;
    std::size_t remote_players_ = 0;
};

}  // namespace cbp::study
