// Where no entity can affect another, one batch plays many ticks while its rows are in the cache.
#include <atomic>
#include <mutex>
#include <optional>

#include "sim/settlement.hpp"
#include "sim/steps.hpp"

namespace cbp::sim {
namespace {

struct Share {
    const store::Table* table = nullptr;
    Id begin = 0;
    Id end = 0;
};

// The faults of the earliest tick and step in which any batch has had one.
class FirstFaults {
public:
    using Moment = std::pair<std::uint64_t, std::size_t>;  // ticks from now, and the step

    explicit FirstFaults(std::uint64_t ticks) : last_tick_(ticks) {}

    std::uint64_t last_tick() const { return last_tick_; }
    vm::Effects& effects() { return effects_; }

    void offer(Moment moment, vm::Effects& faults) {
        const std::scoped_lock lock(mutex_);
        if (!moment_ || moment < *moment_) {
            moment_ = moment;
            last_tick_ = moment.first;
            effects_.clear();
        }
        if (moment == *moment_) effects_.take_from(faults);
        faults.clear();
    }

private:
    std::atomic<std::uint64_t> last_tick_;
    std::mutex mutex_;
    std::optional<Moment> moment_;
    vm::Effects effects_;
};

bool is_quiet(const Context& context) {
    const store::State& state = context.state;
    const auto is_empty = [](const store::Mailbox& mailbox) { return mailbox.messages.empty(); };
    return std::ranges::all_of(state.mailboxes, is_empty) && state.requests.list.empty() &&
           state.worlds[0].delayed.empty() && state.worlds[0].graves.empty();
}

// A large table is cut into a multiple of eight shares of one size, so that threads finish together.
Id even_share(const Workers& workers, Id rows) {
    constexpr Id multiple = 8;
    if (rows <= multiple * workers.share()) return workers.share();
    return vm::even_part(rows, std::max(workers.share(), workers.batch_size()), multiple);
}

void advance(store::Table& worlds, const program::WorldColumns& columns, double ticks) {
    const auto add_to = [&](Id column) { worlds.set_count(column, 0, worlds.count(column, 0) + ticks); };
    add_to(columns.tick);
    if (columns.played != columns.tick) add_to(columns.played);
    worlds.renew_copies();
}

void play_share(Context& context, vm::Interpreter& vm, const Share& share, FirstFaults& faults) {
    const program::Program& program = context.program;
    std::vector<std::pair<std::size_t, Id>> blocks;  // with their steps
    for (std::size_t step = 0; step <= program.components.size(); ++step) {
        const auto& entries = (step == 0 ? program.update : program.components[step - 1]).entries;
        for (const auto& entry :
             std::ranges::equal_range(entries, share.table->id(), {}, &program::Step::Entry::table)) {
            if (entry.block != no_id) blocks.emplace_back(step, entry.block);
        }
    }
    if (blocks.empty()) return;

    store::Table clock = context.world_table();
    vm.use_world_table(clock);
    for (std::uint64_t tick = 1; tick <= faults.last_tick(); ++tick) {
        advance(clock, program.world, 1);
        for (const auto& [step, block] : blocks) {
            vm.run(block, share.table->playing(), share.begin, share.end);
            if (!vm.effects.empty()) faults.offer({tick, step}, vm.effects);
        }
    }
    vm.use_world_table(context.world_table());
}

}  // namespace

void play_independently(Context& context, std::uint64_t ticks) {
    if (!context.program.rows_are_independent || context.state.worlds.size() != 1 || ticks < 2 || !is_quiet(context))
        return;
    std::vector<Share> shares;
    for (const store::Table& table : std::span(context.state.tables).subspan(1)) {
        const Id size = even_share(context.workers, table.size());
        for (Id begin = 0; begin < table.size(); begin += size)
            shares.push_back({&table, begin, std::min(begin + size, table.size())});
    }
    FirstFaults faults(ticks);
    context.workers.spread(
        shares.size(), [&](vm::Interpreter& vm, std::size_t share) { play_share(context, vm, shares[share], faults); });
    advance(context.world_table(), context.program.world, static_cast<double>(faults.last_tick()));
    context.workers.effects().take_from(faults.effects());
    context.settlement->settle();
}

}  // namespace cbp::sim
