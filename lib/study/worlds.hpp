// One simulation whose worlds are used again and again, each time for another run.
#pragma once

#include <deque>

#include "engine/trace_judge.hpp"
#include "sim/simulation.hpp"
#include "study/subject.hpp"

namespace cbp::study {

// A block whose runs have not all ended.
struct OpenBlock {
    Block block;
    std::size_t width = 0;  // values a run
    std::size_t unfinished = 0;
    std::deque<Setup> setups;
};

// A run, and where its results go.
struct Ticket {
    OpenBlock* open = nullptr;
    std::size_t place = 0;
    std::uint64_t seed = 0;
    const Setup* setup = nullptr;
};

class Worlds {
public:
    Worlds(std::shared_ptr<const engine::Compiled> compiled, std::size_t count, const sim::Tuning& tuning);

    bool runs(const engine::Compiled* compiled) const { return compiled_.get() == compiled; }
    std::size_t count() const { return tickets_.size(); }
    std::size_t vacancies() const { return vacant_.size(); }
    bool is_idle() const { return vacancies() == count(); }
    // The most rows that its tables have held.
    std::size_t rows() const;

    // Gives the run a vacant world. It has begun by the end of the next begin().
    void admit(const Ticket& ticket);
    void begin();
    // Plays until there are this many vacancies, and writes the results of the runs that end.
    void play_until(std::size_t vacancies);

private:
    void collect();
    void write_results(sim::Id world);
    Trouble trouble_of(const sim::Outcome& outcome) const;

    std::shared_ptr<const engine::Compiled> compiled_;
    sim::Tuning tuning_;
    sim::Simulation simulation_;
    std::vector<Ticket> tickets_;  // by world
    std::vector<sim::Id> vacant_;
    std::vector<sim::Beginning> beginnings_;
    std::vector<engine::TraceJudge> judges_;  // by world, if a metric counts events
    std::unique_ptr<Worlds> alone_;
};

// Whether the failure is of an `always` or `never` that did not hold.
bool breaks_invariant(const engine::Compiled& compiled, const sim::Failure& failure);

}  // namespace cbp::study
