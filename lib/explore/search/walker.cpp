#include "explore/search/walker.hpp"

#include <algorithm>
#include <numeric>

#include "base/random.hpp"

namespace cbp::explore {
namespace {

// Most walks are short, and every so often one is twice or four times as long, and so on.
constexpr std::size_t shortest_walk = 32;
constexpr std::size_t doublings = 6;
// A position or a timer has no end of values, and would crowd out the rest.
constexpr std::size_t values_of_interest = 16;

}  // namespace

Walker::Walker(Player& player, std::uint64_t seed, std::size_t most_bytes)
    : player_(player),
      stream_(random::family(seed, "explore")),
      bytes_left_(most_bytes),
      unreached_(player.coverage().size()) {
    std::iota(unreached_.begin(), unreached_.end(), 0);
    player.begin();
    if (!player.is_over()) camps_.push_back({player.save()});
}

std::size_t Walker::below(std::size_t end) {
    return static_cast<std::size_t>(random::draw(stream_) * static_cast<double>(end));
}

std::size_t Walker::pick_camp() {
    std::size_t best = below(camps_.size());
    for (int rival = 0; rival < 3; ++rival) {
        const std::size_t other = below(camps_.size());
        if (camps_[other].walks < camps_[best].walks) best = other;
    }
    ++camps_[best].walks;
    return best;
}

// The less tried of two, so that a common move is still made now and then.
Id Walker::pick_move() {
    const std::vector<Id>& moves = player_.moves();
    tries_.resize(std::max<std::size_t>(tries_.size(), std::ranges::max(moves) + 1));
    Id best = moves[below(moves.size())];
    const Id rival = moves[below(moves.size())];
    if (tries_[rival] < tries_[best]) best = rival;
    if (const auto untried = std::ranges::find_if(moves, [&](Id move) { return tries_[move] == 0; });
        untried != moves.end())
        best = *untried;
    ++tries_[best];
    return best;
}

bool Walker::reached_new_code() {
    return std::erase_if(unreached_, [&](Id probe) { return player_.coverage()[probe] != counts_[probe]; }) != 0;
}

bool Walker::reached_new_value() {
    const std::vector<Word>& essence = player_.essence();
    values_seen_.resize(std::max(values_seen_.size(), essence.size()));
    bool is_new = false;
    for (std::size_t place = 0; place < essence.size(); ++place) {
        if (place < last_essence_.size() && essence[place] == last_essence_[place]) continue;
        std::vector<Word>& seen = values_seen_[place];
        if (seen.size() == values_of_interest || std::ranges::count(seen, essence[place]) != 0) continue;
        seen.push_back(essence[place]);
        is_new = true;
    }
    last_essence_ = essence;
    return is_new;
}

void Walker::note_end(const Player::Path& path) {
    const std::optional<Breach>& breach = player_.breach();
    if (!breach && (player_.has_won() || !player_.game().has_goal)) return;
    const auto known = std::ranges::find(leads_, breach, &Lead::breach);
    if (known != leads_.end() && known->path.size() <= path.size()) return;
    Lead& lead = known != leads_.end() ? *known : leads_.emplace_back();
    lead = breach ? Lead::to(*breach, path) : Lead{FaultKind::soft_lock, {}, path};
    lead.is_rambling = true;
}

void Walker::walk() {
    if (camps_.empty()) return;
    const Camp& camp = camps_[pick_camp()];
    Player::Path path = camp.path;
    player_.load(camp.saved);
    // The other searches share the player, and so its counts.
    counts_ = player_.coverage();

    std::size_t length = shortest_walk;
    for (std::size_t doubled = 0; doubled < doublings && below(3) == 0; ++doubled) length *= 2;
    for (std::size_t made = 0; made < length; ++made) {
        player_.play(path.emplace_back(pick_move()));
        const bool new_code = reached_new_code();
        fruitless_moves_ = new_code ? 0 : fruitless_moves_ + 1;
        if (player_.is_over()) return note_end(path);
        if (!reached_new_value() && !new_code) continue;
        Camp next{player_.save(), path};
        const std::size_t bytes = sizeof next + next.saved.size() + path.size() * sizeof(Id);
        if (bytes > bytes_left_) continue;
        bytes_left_ -= bytes;
        camps_.push_back(std::move(next));
    }
}

}  // namespace cbp::explore
