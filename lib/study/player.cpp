#include "study/player.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace cbp::study {
namespace {

// Few enough rows to stay in the cache.
constexpr std::size_t most_rows = 24'576;
// Worlds begin in groups, since beginning has a cost of its own. Those that wait for their group are idle.
constexpr std::size_t groups = 32;

const engine::Compiled* program_of(const Ticket& ticket) { return ticket.setup->compiled.get(); }

}  // namespace

Player::Player(const Subject& subject, const Resources& resources)
    : subject_(subject), tuning_(resources.tuning), most_worlds_(resources.most_worlds) {
    tuning_.threads = 1;
}

void Player::play(Exchange& exchange) {
    for (;;) {
        // Without one program at both ends of the queue, more runs would not begin any sooner.
        const auto wants_more = [&] {
            return waiting_.empty() || (waiting_.size() < (worlds_ ? worlds_->vacancies() : 0) &&
                                        program_of(waiting_.front()) == program_of(waiting_.back()));
        };
        while (wants_more() && take(exchange)) continue;
        if (open_.empty()) return;

        fill_vacancies();
        const std::size_t group = (worlds_->count() + groups - 1) / groups;
        worlds_->play_until(std::min(worlds_->vacancies() + group, worlds_->count()));
        if (capacity_ == 0) capacity_ = std::clamp(most_rows / worlds_->rows(), std::size_t{1}, most_worlds_);
        give_finished(exchange);
    }
}

bool Player::take(Exchange& exchange) {
    std::uint64_t held = 0;
    for (const OpenBlock& open : open_) held += open.unfinished;
    const std::optional<Assignment> assignment = exchange.take(std::max(capacity_, std::size_t{1}), held);
    if (assignment) queue(*assignment);
    return assignment.has_value();
}

void Player::queue(const Assignment& assignment) {
    const std::size_t runs = run_count(assignment.part);
    const std::size_t width = subject_.columns().size();
    OpenBlock& open = open_.emplace_back(OpenBlock{{assignment.first}, width, runs});
    open.block.troubles.resize(runs);
    open.block.values.assign(runs * width, std::numeric_limits<double>::quiet_NaN());

    const auto first = static_cast<std::ptrdiff_t>(waiting_.size());
    std::size_t place = 0;
    for (const Series& series : assignment.part) {
        std::map<std::uint64_t, const Setup*> by_phase;
        for (std::uint64_t offset = 0; offset < series.seeds.count; ++offset) {
            const std::uint64_t seed = series.seeds.first + offset;
            const Setup*& setup = by_phase[subject_.population_phase(seed)];
            if (setup == nullptr)
                setup = &open.setups.emplace_back(subject_.setup(subject_.with_population(series.settings, seed)));
            waiting_.push_back({&open, place++, seed, setup});
        }
    }
    // The order in which runs are played changes nothing that they give.
    const std::ranges::subrange added(waiting_.begin() + first, waiting_.end());
    if (!std::ranges::is_sorted(added, {}, program_of)) std::ranges::stable_sort(added, {}, program_of);
}

void Player::fill_vacancies() {
    if (waiting_.empty()) return;
    if (!worlds_ || worlds_->is_idle()) renew_worlds();
    // Too few worlds for the runs that have come since are left to end, and then renewed.
    const bool outgrown = 2 * worlds_->count() <= std::min(capacity_, waiting_.size()) &&
                          worlds_->runs(program_of(waiting_[2 * worlds_->count() - 1]));
    if (outgrown && !worlds_->is_idle()) return;
    while (!waiting_.empty() && worlds_->vacancies() != 0 && worlds_->runs(program_of(waiting_.front()))) {
        worlds_->admit(waiting_.front());
        waiting_.pop_front();
    }
    worlds_->begin();
}

// Vacant worlds still cost some time, so there are only as many as there are runs in sight.
void Player::renew_worlds() {
    const Ticket& next = waiting_.front();
    const auto in_sight = static_cast<std::size_t>(std::ranges::count(waiting_, program_of(next), program_of));
    const std::size_t count = std::min(in_sight, std::max(capacity_, std::size_t{1}));
    if (!worlds_ || !worlds_->runs(program_of(next)) || worlds_->count() != count)
        worlds_ = std::make_unique<Worlds>(next.setup->compiled, count, tuning_);
}

void Player::give_finished(Exchange& exchange) {
    open_.remove_if([&](OpenBlock& open) {
        if (open.unfinished == 0) exchange.give(std::move(open.block));
        return open.unfinished == 0;
    });
}

}  // namespace cbp::study
