#include "vm/frame.hpp"

#include <algorithm>

namespace cbp::vm {

// Chunks start small, so that a tiny world does not pay for the memory that a crowd needs.
void Stack::next_chunk(std::size_t bytes) {
    constexpr std::size_t first_lines = 128;
    constexpr std::size_t most_doublings = 8;
    if (next_ == chunks_.size()) chunks_.emplace_back();
    std::vector<Line>& chunk = chunks_[next_];
    if (chunk.size() * sizeof(Line) < bytes) {
        chunk.assign(std::max(bytes / sizeof(Line), first_lines << std::min(2 * next_, most_doublings)), Line{});
    }
    top_ = chunk.front().bytes.data();
    end_ = top_ + chunk.size() * sizeof(Line);
    ++next_;
}

}  // namespace cbp::vm
