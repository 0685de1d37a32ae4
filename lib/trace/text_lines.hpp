// Events as lines of text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "trace/event.hpp"

namespace cbp::trace {

// Most events have the tick of the one before, so both directions remember its digits.
struct TickPrefix {
    std::uint64_t tick = 0;
    std::string text = "0 ";
};

class TextEncoder {
public:
    void append(std::string& out, const Event& event);  // with its newline

private:
    TickPrefix prefix_;
};

// The version in a header line, or nothing if the line is no header.
std::optional<std::uint64_t> text_header_version(std::string_view line);

class TextDecoder {
public:
    // Sets the event's tick and line from `text`, which has no trailing space. Throws Malformed.
    void decode(std::string_view text, Event& event);

private:
    void read_prefix(std::string_view text);

    TickPrefix prefix_;
};

}  // namespace cbp::trace
