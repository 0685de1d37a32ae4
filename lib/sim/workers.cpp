#include "sim/workers.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>

namespace cbp::sim {

unsigned available_threads() { return oneapi::tbb::info::default_concurrency(); }

Workers::Workers(store::State& state, const Tuning& tuning)
    : state_(state),
      tuning_(tuning),
      kernels_(tuning.kernels != nullptr ? *tuning.kernels : vm::targets().front().kernels),
      share_(vm::mask_words(std::min<Id>(tuning.batch_size, 4096)) * 64),
      neighbours_(state, kernels_),
      first_(state, neighbours_, kernels_, tuning.batch_size) {
    first_.host = tuning.host;
}

void Workers::run(Id block, const vm::MaskWord* which) {
    const Id rows = state_.tables[state_.program->blocks[block].table].size();
    if (!worth_spreading(rows)) return first_.run(block, which, 0, rows);
    spread((rows + share_ - 1) / share_, [&](vm::Interpreter& vm, std::size_t part) {
        const auto begin = static_cast<Id>(part * share_);
        vm.run(block, which, begin, std::min(begin + share_, rows));
    });
}

void Workers::run(Id block, std::span<const Id> rows, const Word* const* arguments) {
    if (!worth_spreading(rows.size())) return first_.run(block, rows, arguments);
    spread((rows.size() + share_ - 1) / share_, [&](vm::Interpreter& vm, std::size_t part) {
        const std::size_t begin = part * share_;
        vm.run(block, rows.subspan(begin, std::min<std::size_t>(share_, rows.size() - begin)),
               arguments != nullptr ? arguments + begin : nullptr);
    });
}

void Workers::spread(std::size_t count, const std::function<void(vm::Interpreter&, std::size_t)>& work) {
    const std::size_t threads = std::min<std::size_t>(tuning_.threads, count);
    if (threads <= 1) {
        for (std::size_t part = 0; part < count; ++part) work(first_, part);
        return;
    }
    while (others_.size() + 1 < threads) {
        others_.push_back(std::make_unique<vm::Interpreter>(state_, neighbours_, kernels_, tuning_.batch_size));
        others_.back()->host = tuning_.host;
    }
    for (const auto& other : others_) other->explaining = first_.explaining;

    // Each thread starts on its own stretch, where its cache holds the rows, and then helps with the others'.
    struct alignas(64) Stretch {
        std::atomic<std::size_t> taken = 0;

        // Any stronger order would hide races between the threads from ThreadSanitizer.
        std::size_t take() { return taken.fetch_add(1, std::memory_order_relaxed); }
    };
    std::vector<Stretch> stretches(threads);
    const auto run_thread = [&](std::size_t thread) {
        vm::Interpreter& vm = thread == 0 ? first_ : *others_[thread - 1];
        for (std::size_t turn = 0; turn < threads; ++turn) {
            const std::size_t stretch = (thread + turn) % threads;
            const std::size_t end = count * (stretch + 1) / threads;
            for (std::size_t part = 0; (part = count * stretch / threads + stretches[stretch].take()) < end;)
                work(vm, part);
        }
    };
    oneapi::tbb::parallel_for(std::size_t{0}, threads, run_thread, oneapi::tbb::static_partitioner());
    for (const auto& other : others_) first_.effects.take_from(other->effects);
}

}  // namespace cbp::sim
