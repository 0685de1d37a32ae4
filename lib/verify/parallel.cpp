#include "verify/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace cbp::verify {

void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
    namespace tbb = oneapi::tbb;
    if (count <= 1 || threads <= 1) {
        for (std::size_t number = 0; number < count; ++number) work(number);
        return;
    }
    const auto run_all = [&] { tbb::parallel_for(std::size_t{0}, count, work); };
    const int concurrency = std::min(static_cast<int>(threads), tbb::info::default_concurrency());
    if (tbb::this_task_arena::max_concurrency() == concurrency) return run_all();
    tbb::task_arena(concurrency).execute(run_all);
}

}  // namespace cbp::verify
