// Plays a game a move at a time, from one decision to the next.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "explore/play/idleness.hpp"
#include "sim/dialogue.hpp"
#include "sim/simulation.hpp"

namespace cbp::explore {

struct Move {
    enum class Kind : std::uint8_t {
        pass,  // no move is possible yet, and the world goes on
        talk,
        choose,
        act,
        release,  // the key of a `hold` that is down
    };

    Kind kind = Kind::pass;
    store::EntityName speaker;
    const program::Beat::Reply* reply = nullptr;
    const Game::Action* action = nullptr;
};

// A run-time error, or a failed `always` or `never`.
struct Breach {
    Span span;
    Id check = no_id;  // none for an error

    auto operator<=>(const Breach&) const = default;
};

class Player {
public:
    // The numbers of moves, which are given as moves are first met.
    using Path = std::vector<Id>;
    static constexpr Id pass = 0;

    Player(const Game& game, const Relevance& relevance, std::uint64_t seed, const sim::Tuning& tuning);

    void begin();
    // Those that can be made now: none once the run is over.
    const std::vector<Id>& moves();
    bool can_play(Id move);
    void play(Id move);

    std::string save();
    void load(std::string_view saved);
    // All that decides its future. It lasts until the next call.
    const std::vector<Word>& essence();

    const Game& game() const { return game_; }
    const Move& move(Id id) const { return known_[id]; }
    const store::State& state() const { return context_.state; }
    std::uint64_t tick() const { return simulation_.tick(0); }
    bool is_over() const { return breach_ || !simulation_.is_live(0); }
    const std::optional<Breach>& breach() const { return breach_; }
    // Whether the goal has held at the end of some tick.
    bool has_won() const { return has_won_; }
    bool is_talking();
    // What an input step's `choose` must say to make this move, and whom its `talk` must name to go on with the talk.
    std::string word_for(const program::Beat::Reply& reply);
    store::EntityName partner();

    bool has_met_a_move() const { return known_.size() > 1; }
    std::uint64_t moves_played() const { return moves_played_; }
    std::uint64_t choices_played() const { return choices_played_; }
    const std::vector<std::uint64_t>& coverage() const { return context_.coverage; }
    std::size_t bytes_in_use() const { return forks_.bytes_in_use(); }

    // If false, idle ticks are played too, so that even what is left out is as it would be in a run.
    bool skips = true;
    // Called every so many ticks. It may throw, after which the world must be loaded or begun.
    std::function<void()> heartbeat;

private:
    Id id_of(const Move& move, Word key);
    void find_moves();
    void add_talks();
    void add_choices(sim::Talker talker);
    double make(const Move& move);
    void step();
    void judge();
    void let_pass(double ticks);

    const Game& game_;
    const program::Program& program_;
    const Relevance& relevance_;
    std::uint64_t seed_;
    sim::Simulation simulation_;
    sim::Context& context_;
    Forks forks_;
    Idleness idleness_;

    std::vector<Move> known_{1};
    std::unordered_map<Word, Id> ids_;
    std::vector<Id> moves_;
    bool knows_moves_ = false;
    std::vector<Word> essence_;
    store::ByteWriter writer_;

    std::optional<Breach> breach_;
    bool has_won_ = false;
    std::uint64_t ticks_played_ = 0;
    std::uint64_t moves_played_ = 0;
    std::uint64_t choices_played_ = 0;
};

}  // namespace cbp::explore
