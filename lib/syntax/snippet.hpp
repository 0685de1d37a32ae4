// Text to be parsed, and where each of its bytes was typed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace cbp::syntax {

struct Snippet {
    // From `text[offset]` on, the text runs in step with the source from `source` on.
    struct Shift {
        std::uint32_t offset = 0;
        std::uint32_t source = 0;
    };

    std::string text;
    std::uint32_t file = 0;
    std::uint32_t begin = 0;    // where the text starts in the source
    std::vector<Shift> shifts;  // one after each escape and folded line

    // Of the bytes [from, to) of the text.
    Span span(std::size_t from, std::size_t to) const;
    Span span() const { return span(0, text.size()); }
};

// All of a source, such as a value from the command line.
Snippet whole_source(const Sources& sources, std::uint32_t file);

}  // namespace cbp::syntax
