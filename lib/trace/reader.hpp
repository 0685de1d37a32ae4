// Reads a trace, an event at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/whole_file.hpp"
#include "trace/event.hpp"
#include "trace/input.hpp"
#include "trace/text_lines.hpp"

namespace cbp::trace {

// Bounds the reader's memory. The longest text that a run can make fits, with every character escaped twice over.
inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

// Sums and differences of a few ticks then fit 64 signed bits.
inline constexpr std::uint64_t max_tick = 1'000'000'000'000'000'000;

// An event and the line of the file that it is on, from 1.
struct Entry : Event {
    std::uint64_t line_number = 0;
};

// The content is not a trace that we can read. what() is `path:line: message`.
class FormatError : public FileError {
public:
    FormatError(std::string path, std::uint64_t line_number, std::string message);

    std::string path;
    std::uint64_t line_number;
    std::string message;
};

// Text, JSON Lines and zstd are told by their content. A byte order mark, CRLF, trailing spaces, blank lines, `#`
// comments and a missing last newline change nothing. A missing header, a newer version, a damaged zstd stream, a
// malformed or overlong line and a tick that goes backwards throw FormatError; a failure to read throws FileError.
// Neither can be read past.
class Reader {
public:
    static Reader from_file(const std::string& path);  // `-` is standard input
    static Reader from_memory(std::string name, std::string bytes);
    Reader(std::string name, std::unique_ptr<Input> input);  // takes the bytes as they are

    // The next event, which lasts until this reader is used again, or null at the end.
    const Entry* next();

    // Moves both readers past some of the events that they have next in the very same bytes, and gives those events
    // with this reader's line numbers and no origins. They are parsed once, not twice. It may give none at any time.
    std::span<const Entry> next_shared_with(Reader& other);

    // Starts again, or says that it cannot, as with a pipe.
    bool rewind();

    const std::string& name() const { return name_; }
    std::uint64_t line_number() const { return line_number_; }  // of the last line read
    std::uint64_t tick() const { return tick_; }                // of the last event read

private:
    enum class Format { unknown, text, json };

    std::string_view unread() const { return {buffer_.data() + begin_, end_ - begin_}; }
    bool next_line(std::string_view& line);
    bool refill();
    void read_header(std::string_view line);
    void advance_to(std::uint64_t tick);

    std::string name_;
    std::unique_ptr<Input> input_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    bool exhausted_ = false;

    Format format_ = Format::unknown;
    std::uint64_t line_number_ = 0;
    std::uint64_t tick_ = 0;
    TextDecoder text_;
    std::string decoded_json_;
    Entry entry_;
    std::vector<Entry> shared_;
};

}  // namespace cbp::trace
