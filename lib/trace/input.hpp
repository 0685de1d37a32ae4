// Where a reader's bytes come from.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "trace/event.hpp"

namespace cbp::trace {

// What is wrong with the bytes being read. The reader adds where.
class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Input {
public:
    virtual ~Input() = default;

    // Fills the start of `into`, which is not empty, and says how much of it: 0 only at the end.
    virtual std::size_t read(std::span<char> into) = 0;
    // Goes back to the start, or says that it cannot.
    virtual bool rewind() = 0;
    // Adds the rule, id and cause of the event on that line, if they are known.
    virtual void add_origin(std::uint64_t /*line_number*/, Event& /*event*/) {}
};

// `-` is standard input. Failures throw FileError.
std::unique_ptr<Input> file_input(const std::string& path);
std::unique_ptr<Input> memory_input(std::string bytes);

inline std::string_view without_trailing_space(std::string_view text) {
    while (!text.empty() && (text.back() == ' ' || text.back() == '\r' || text.back() == '\t')) text.remove_suffix(1);
    return text;
}

}  // namespace cbp::trace
