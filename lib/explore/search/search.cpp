#include "explore/search/search.hpp"

#include <algorithm>

#include "explore/search/leads.hpp"

namespace cbp::explore {
namespace {

constexpr std::uint64_t moves_a_turn = 256;
// Once there is a fault to report, the search ends after this many moves that found nothing new.
constexpr std::uint64_t patience = 50'000;
// Walks that have stopped finding new code get one turn in so many, while the graph can still grow.
constexpr std::uint64_t walker_patience = 20'000;
constexpr std::uint64_t turns_for_a_tired_walker = 8;
constexpr std::size_t walker_share_of_memory = 8;

struct OutOfTime {};

}  // namespace

Search::Search(Player& player, const Options& options, std::vector<bool> wanted)
    : player_(player),
      options_(options),
      wanted_(std::move(wanted)),
      graph_(player),
      breadth_first_(graph_),
      prover_(graph_, breadth_first_),
      walker_(player, player.state().worlds[0].seed, options.most_bytes / walker_share_of_memory) {}

Progress Search::progress() const {
    return {graph_.size(), player_.moves_played(), player_.choices_played(),
            std::max(graph_.breaches().size(), walker_.leads().size()) + (prover_.has_proof() ? 1 : 0)};
}

void Search::take_a_turn() {
    const auto for_a_turn = [&](auto has_work, auto advance) {
        const std::uint64_t end = player_.moves_played() + moves_a_turn;
        while (player_.moves_played() < end && has_work()) advance();
    };
    const auto has_room = [&] {
        is_full_ |= graph_.bytes_in_use() > options_.most_bytes - options_.most_bytes / walker_share_of_memory;
        return !is_full_;
    };
    for_a_turn([&] { return !breadth_first_.is_done() && has_room(); }, [&] { breadth_first_.advance(); });
    if (breadth_first_.is_done()) return;
    if (player_.game().has_goal && wanted_.empty())
        for_a_turn([&] { return prover_.has_work() && has_room(); }, [&] { prover_.advance(); });
    if (is_full_ || walker_.fruitless_moves() < walker_patience || ++turns_ % turns_for_a_tired_walker == 0)
        for_a_turn([] { return true; }, [&] { walker_.walk(); });
}

bool Search::has_all_wanted() const {
    for (std::size_t probe = 0; probe < wanted_.size(); ++probe) {
        if (wanted_[probe] && player_.coverage()[probe] == 0) return false;
    }
    return !wanted_.empty();
}

std::optional<Ending> Search::ending() {
    if (breadth_first_.is_done()) return Ending::exhausted;
    const Progress now = progress();
    const std::size_t findings = now.faults + player_.coverage().size() - std::ranges::count(player_.coverage(), 0);
    if (std::exchange(findings_, findings) != findings) last_finding_ = now.moves;
    if (has_all_wanted() || (now.faults != 0 && !options_.goes_on && now.moves - last_finding_ > patience))
        return Ending::satisfied;
    if (now.moves >= options_.most_moves) return Ending::out_of_moves;
    // Texts made in play, and what forks share, grow in walks too.
    if (player_.bytes_in_use() > options_.most_bytes) return Ending::out_of_memory;
    return std::nullopt;
}

Ending Search::run() {
    player_.heartbeat = [this] {
        if (options_.may_go_on && !options_.may_go_on(progress())) throw OutOfTime{};
    };
    std::optional<Ending> end;
    try {
        while (!end) {
            take_a_turn();
            end = ending();
        }
    } catch (const OutOfTime&) {
        end = Ending::out_of_time;
    }
    player_.heartbeat = nullptr;
    return *end;
}

std::vector<Lead> Search::leads() const {
    std::vector<Lead> leads = find_leads(graph_, player_);
    for (const Lead& lead : walker_.leads()) {
        const auto is_same = [&](const Lead& other) { return other.kind == lead.kind && other.breach == lead.breach; };
        if (std::ranges::none_of(leads, is_same)) leads.push_back(lead);
    }
    return leads;
}

}  // namespace cbp::explore
