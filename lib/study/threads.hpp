#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace cbp::study {

// Calls `work` with each number below `count`, each on a thread of its own, and 0 on this one. If one throws,
// `give_up` must make the others return soon, and the first exception is then thrown from here.
inline void run_on_threads(std::size_t count, const std::function<void(std::size_t)>& work,
                           const std::function<void()>& give_up) {
    std::once_flag failed;
    std::exception_ptr failure;
    const auto guarded = [&](std::size_t number) {
        try {
            work(number);
        } catch (...) {
            std::call_once(failed, [&] { failure = std::current_exception(); });
            give_up();
        }
    };
    {
        std::vector<std::jthread> others;
        for (std::size_t number = 1; number < count; ++number) others.emplace_back(guarded, number);
        guarded(0);
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace cbp::study
