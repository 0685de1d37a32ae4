// One thread's part in a study: it keeps its worlds full of runs, whichever assignments they come from.
#pragma once

#include <list>

#include "study/runner.hpp"
#include "study/worlds.hpp"

namespace cbp::study {

// Where players get their work. It is called from several threads.
class Exchange {
public:
    virtual ~Exchange() = default;

    // At most `wanted` runs, or nothing if there are none for a player that already holds `held`.
    virtual std::optional<Assignment> take(std::uint64_t wanted, std::uint64_t held) = 0;
    virtual void give(Block block) = 0;
};

class Player {
public:
    Player(const Subject& subject, const Resources& resources);

    // Returns once it has given back all that it took, and there is nothing more to take.
    void play(Exchange& exchange);

private:
    bool take(Exchange& exchange);
    void queue(const Assignment& assignment);
    void fill_vacancies();
    void renew_worlds();
    void give_finished(Exchange& exchange);

    const Subject& subject_;
    sim::Tuning tuning_;
    std::size_t most_worlds_;
    std::size_t capacity_ = 0;  // worlds at a time; 0 until a first run has shown how large one is
    std::unique_ptr<Worlds> worlds_;
    std::list<OpenBlock> open_;
    std::deque<Ticket> waiting_;  // those of one program are together
};

}  // namespace cbp::study
