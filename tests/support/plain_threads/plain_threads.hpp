// The part of oneTBB that the project uses, on plain threads. `scripts/check-all threads` builds with it.
//
// Debian's oneTBB is not instrumented, so ThreadSanitizer cannot see it hand work over, and reports races that are not
// there. Suppressing every report with oneTBB in its stack would hide the real ones too. Here the only ordering is the
// one that oneTBB promises, a fork and a join, and the threads are real however few cores there are.
#pragma once

#include <algorithm>
#include <future>
#include <vector>

namespace oneapi::tbb {

namespace info {
inline int default_concurrency() { return 8; }
}  // namespace info

namespace this_task_arena {
inline int max_concurrency() { return info::default_concurrency(); }
}  // namespace this_task_arena

struct static_partitioner {};

struct task_arena {
    explicit task_arena(int /*concurrency*/) {}

    template <class Work>
    void execute(const Work& work) {
        work();
    }
};

template <class Index, class Work>
void parallel_for(Index first, Index end, const Work& work, static_partitioner /*partitioner*/ = {}) {
    const Index threads = std::min<Index>(end - first, info::default_concurrency());
    std::vector<std::future<void>> shares;
    for (Index thread = 0; thread < threads; ++thread) {
        shares.push_back(std::async(std::launch::async, [&, thread] {
            for (Index index = first + thread; index < end; index += threads) work(index);
        }));
    }
    for (std::future<void>& share : shares) share.get();
}

}  // namespace oneapi::tbb
