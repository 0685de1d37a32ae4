#include "syntax/snippet.hpp"

#include <algorithm>

namespace cbp::syntax {

Span Snippet::span(std::size_t from, std::size_t to) const {
    const auto in_source = [&](std::size_t offset) {
        const auto next = std::ranges::upper_bound(shifts, offset, {}, &Shift::offset);
        const Shift shift = next == shifts.begin() ? Shift{0, begin} : *(next - 1);
        return static_cast<std::uint32_t>(shift.source + (offset - shift.offset));
    };
    const std::uint32_t start = in_source(from);
    return {file, start, to > from ? in_source(to - 1) + 1 : start};
}

Snippet whole_source(const Sources& sources, std::uint32_t file) { return {sources.text(file), file, 0, {}}; }

}  // namespace cbp::syntax
