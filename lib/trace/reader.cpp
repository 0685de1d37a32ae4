#include "trace/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "trace/compression.hpp"
#include "trace/json_lines.hpp"

namespace cbp::trace {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::uint64_t format_version = 1;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Both are small enough that the bytes are still in the cache when they are parsed.
constexpr std::size_t read_bytes = std::size_t{64} << 10;
constexpr std::size_t shared_bytes = std::size_t{4} << 10;

bool holds_event(std::string_view line) { return !line.empty() && line[0] != '#'; }

// The whole lines that both start with.
std::string_view common_lines(std::string_view a, std::string_view b) {
    a = a.substr(0, std::min(b.size(), shared_bytes));
    if (!b.starts_with(a)) a = a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin());
    const std::size_t last = a.rfind('\n');
    return a.substr(0, last == none ? 0 : last + 1);
}

}  // namespace

FormatError::FormatError(std::string path, std::uint64_t line_number, std::string message)
    : FileError(fmt::format("{}:{}: {}", path, line_number, message)),
      path(std::move(path)),
      line_number(line_number),
      message(std::move(message)) {}

Reader Reader::from_file(const std::string& path) {
    return {path == "-" ? "standard input" : path, decompress_if_needed(file_input(path))};
}

Reader Reader::from_memory(std::string name, std::string bytes) {
    return {std::move(name), decompress_if_needed(memory_input(std::move(bytes)))};
}

Reader::Reader(std::string name, std::unique_ptr<Input> input)
    : name_(std::move(name)), input_(std::move(input)), buffer_(read_bytes) {}

const Entry* Reader::next() try {
    for (std::string_view line; next_line(line);) {
        if (format_ == Format::unknown) {
            read_header(line);
        } else if (holds_event(line)) {
            if (format_ == Format::text) {
                text_.decode(line, entry_);
            } else {
                decode_json_line(line, decoded_json_, entry_);
            }
            advance_to(entry_.tick);
            entry_.line_number = line_number_;
            input_->add_origin(line_number_, entry_);
            return &entry_;
        }
    }
    if (format_ == Format::unknown) throw FormatError(name_, 1, fmt::format("expected the header `{}`", header));
    return nullptr;
} catch (const Malformed& problem) {
    throw FormatError(name_, line_number_, problem.what());
}

std::span<const Entry> Reader::next_shared_with(Reader& other) try {
    // From the same tick, what is valid for one is valid for the other.
    if (format_ != Format::text || other.format_ != Format::text || tick_ != other.tick_) return {};
    std::string_view lines = common_lines(unread(), other.unread());
    begin_ += lines.size();
    other.begin_ += lines.size();

    const std::uint64_t first_line = line_number_;
    std::size_t count = 0;
    while (!lines.empty()) {
        const std::size_t newline = lines.find('\n');
        const std::string_view line = without_trailing_space(lines.substr(0, newline));
        lines.remove_prefix(newline + 1);
        ++line_number_;
        if (!holds_event(line)) continue;
        if (count == shared_.size()) shared_.emplace_back();
        Entry& entry = shared_[count++];
        text_.decode(line, entry);
        advance_to(entry.tick);
        entry.line_number = line_number_;
    }
    other.line_number_ += line_number_ - first_line;
    other.tick_ = tick_;
    return {shared_.data(), count};
} catch (const Malformed& problem) {
    throw FormatError(name_, line_number_, problem.what());
}

bool Reader::rewind() {
    if (!input_->rewind()) return false;
    *this = Reader(std::move(name_), std::move(input_));
    return true;
}

bool Reader::next_line(std::string_view& line) {
    ++line_number_;  // first, since an error in refilling is about this line
    std::size_t length = unread().find('\n');
    while (length == none) {
        const std::size_t searched = unread().size();
        if (!refill()) break;
        length = unread().find('\n', searched);
    }
    if (unread().empty()) {
        --line_number_;
        return false;
    }
    line = unread().substr(0, length);
    begin_ += line.size() + (length == none ? 0 : 1);
    line = without_trailing_space(line);
    return true;
}

// Reads more after the unread bytes, which are the start of one line.
bool Reader::refill() {
    if (exhausted_) return false;
    if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    if (end_ > max_line_bytes) throw Malformed(fmt::format("the line is longer than {} MiB", max_line_bytes >> 20));
    if (end_ == buffer_.size()) buffer_.resize(end_ * 2 < max_line_bytes ? end_ * 2 : max_line_bytes + 1);
    const std::size_t size = input_->read(std::span(buffer_).subspan(end_));
    end_ += size;
    exhausted_ = size == 0;
    return !exhausted_;
}

void Reader::read_header(std::string_view line) {
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF"))
        throw Malformed("expected UTF-8, but this is UTF-16");
    const bool json = line.starts_with('{');
    const std::optional<std::uint64_t> version = json ? json_header_version(line) : text_header_version(line);
    if (!version && !holds_event(line)) return;
    if (!version || *version == 0)
        throw Malformed(fmt::format("expected the header `{}`", json ? json_header : header));
    if (*version > format_version) {
        throw Malformed(fmt::format("the trace has format version {}, and this cbp-sim reads only up to {}", *version,
                                    format_version));
    }
    format_ = json ? Format::json : Format::text;
}

void Reader::advance_to(std::uint64_t tick) {
    if (tick < tick_) throw Malformed(fmt::format("the tick goes backwards, from {} to {}", tick_, tick));
    if (tick > max_tick) throw Malformed("the tick is too large");
    tick_ = tick;
}

}  // namespace cbp::trace
