#pragma once

#include <cstddef>
#include <functional>

namespace cbp::verify {

// Calls `work` with each number below `count`, in any order. Nested calls share the same threads.
void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

}  // namespace cbp::verify
