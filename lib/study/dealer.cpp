#include "study/dealer.hpp"

#include <algorithm>

namespace cbp::study {

Dealer::Dealer(const Job& job, std::uint64_t first, std::size_t players, std::function<void(const Block&)> accept)
    : job_(job),
      total_(run_count(job)),
      players_(players),
      share_((total_ - first + players - 1) / players),
      accept_(std::move(accept)),
      accepted_(first) {
    next_runs(first);
}

Job Dealer::next_runs(std::uint64_t count) {
    Job part;
    dealt_ += count;
    while (count > 0) {
        const Series& series = job_[series_];
        const std::uint64_t taken = std::min(count, series.seeds.count - dealt_of_series_);
        part.push_back({series.settings, {series.seeds.first + dealt_of_series_, taken}});
        count -= taken;
        dealt_of_series_ += taken;
        if (dealt_of_series_ < series.seeds.count) break;
        ++series_;
        dealt_of_series_ = 0;
    }
    return part;
}

std::optional<Assignment> Dealer::take(std::uint64_t wanted, std::uint64_t held) {
    const std::scoped_lock lock(dealing_);
    if (abandoned_ || dealt_ == total_ || held >= share_) return std::nullopt;
    // Towards the end a busy player gets less and less, well under its part of the rest, so that all finish together.
    if (held != 0) wanted = std::min(wanted, std::max((total_ - dealt_) / (4 * players_), wanted / 32) + 1);
    const std::uint64_t first = dealt_;
    return Assignment{first, next_runs(std::min({wanted, share_ - held, total_ - dealt_}))};
}

void Dealer::give(Block block) {
    const std::scoped_lock lock(accepting_);
    const std::uint64_t first = block.first;
    early_.emplace(first, std::move(block));
    while (const auto next = early_.extract(accepted_)) {
        accept_(next.mapped());
        accepted_ += next.mapped().troubles.size();
    }
}

void Dealer::abandon() {
    const std::scoped_lock lock(dealing_);
    abandoned_ = true;
}

bool Dealer::is_over() {
    const std::scoped_lock lock(dealing_, accepting_);
    return abandoned_ || accepted_ == total_;
}

}  // namespace cbp::study
