// Events as JSON Lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "trace/event.hpp"

namespace cbp::trace {

inline constexpr std::string_view json_header = R"({"format":"cbp-trace","version":1})";

void append_json_line(std::string& out, const Event& event);  // with its newline

// The version in a header object, or nothing if the line is no header.
std::optional<std::uint64_t> json_header_version(std::string_view line);

// Sets the event's tick, and its line to a view of `storage`. Throws Malformed.
void decode_json_line(std::string_view text, std::string& storage, Event& event);

}  // namespace cbp::trace
