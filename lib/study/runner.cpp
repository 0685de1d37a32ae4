#include "study/runner.hpp"

#include <cmath>

#include "base/random.hpp"
#include "study/cluster.hpp"
#include "study/journal.hpp"
#include "study/threads.hpp"

namespace cbp::study {
namespace {

// Whether runs with these columns could have given the block.
bool fits(const Block& block, std::span<const Column> columns) {
    if (block.values.size() != block.troubles.size() * columns.size()) return false;
    for (std::size_t at = 0; at < block.values.size(); ++at) {
        const double value = block.values[at];
        const bool is_text = columns[at % columns.size()].kind == Column::Kind::text;
        if (is_text ? value < 0 || value >= static_cast<double>(block.texts.size()) : std::isinf(value)) return false;
    }
    return true;
}

}  // namespace

Runner::Runner(const Subject& subject, Resources resources, const std::vector<std::string>& purposes)
    : subject_(subject), resources_(std::move(resources)) {
    std::vector<std::uint64_t> fingerprints;
    fingerprints.reserve(purposes.size());
    for (const std::string& purpose : purposes) fingerprints.push_back(random::family(subject.fingerprint(), purpose));
    if (!resources_.journal.empty()) journal_ = std::make_unique<Journal>(resources_.journal, fingerprints);
    for (unsigned thread = 0; thread < resources_.tuning.threads; ++thread)
        players_.push_back(std::make_unique<Player>(subject, resources_));
    if (resources_.leader != nullptr) remote_players_ = resources_.leader->enlist(subject);
}

Runner::~Runner() = default;

std::size_t Runner::purpose() const { return journal_ ? journal_->study() : 0; }

void Runner::play(const Job& job, const Activity& activity, const std::function<void(const Record&)>& visit) {
    const std::size_t width = subject_.columns().size();
    Progress progress{activity, 0, 0, run_count(job)};
    std::size_t series = 0;
    std::uint64_t offset = 0;
    const auto visit_block = [&](const Block& block) {
        const std::span<const double> values = block.values;
        for (std::size_t run = 0; run < block.troubles.size(); ++run, ++offset) {
            for (; offset == job[series].seeds.count; offset = 0) ++series;
            visit({series, job[series].seeds.first + offset, block.troubles[run], values.subspan(run * width, width),
                   block.texts});
        }
        progress.done += block.troubles.size();
    };

    const std::uint64_t key = journal_ ? hash_of(job) : 0;
    if (journal_) {
        journal_->replay(key, [&](const Block& block) {
            if (block.first != progress.done) return;
            store::ByteReader::require(block.troubles.size() <= progress.total - progress.done &&
                                       fits(block, subject_.columns()));
            visit_block(block);
        });
    }
    progress.recalled = progress.done;
    if (resources_.on_progress) resources_.on_progress(progress);
    if (progress.done == progress.total) return;

    Dealer dealer(job, progress.done, players_.size() + remote_players_, [&](const Block& block) {
        if (journal_) journal_->append(key, block);
        visit_block(block);
        if (resources_.on_progress) resources_.on_progress(progress);
    });
    Leader* leader = resources_.leader;
    const std::size_t servers = leader != nullptr ? 1 : 0;
    const auto work = [&](std::size_t thread) {
        thread < servers ? leader->serve(dealer) : players_[thread - servers]->play(dealer);
    };
    run_on_threads(servers + players_.size(), work, [&] { dealer.abandon(); });
}

}  // namespace cbp::study
