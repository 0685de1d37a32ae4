// An input is a byte of options and then one trace, or two to compare.
#include <zstd.h>

#include "fuzz/support/inputs.hpp"
#include "fuzz/support/target.hpp"
#include "trace/diff/compare.hpp"
#include "trace/diff/render.hpp"
#include "trace/json_lines.hpp"

namespace cbp::fuzz {
namespace {

using trace::Reader;

enum Option : unsigned { compress = 1, tolerate = 2, filter = 4, small_backlog = 8, skip_start = 16 };

std::string compressed(std::string_view bytes) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
    return frame;
}

std::string as_json_lines(std::string_view bytes) {
    std::string lines = std::string(trace::json_header) + '\n';
    Reader reader = Reader::from_memory("trace", std::string(bytes));
    while (const trace::Entry* event = reader.next()) trace::append_json_line(lines, *event);
    return lines;
}

trace::diff::Options options_for(unsigned chosen) {
    trace::diff::Options options;
    if ((chosen & tolerate) != 0) options.tolerance = chosen >> 5;
    if ((chosen & filter) != 0) options.entities.ignore.emplace_back("*a*");
    if ((chosen & small_backlog) != 0) options.backlog_bytes = 200;
    if ((chosen & skip_start) != 0) options.first_tick = 5;
    return options;
}

bool match(std::string_view one, std::string_view other, unsigned chosen) {
    Reader left = Reader::from_memory("left", (chosen & compress) != 0 ? compressed(one) : std::string(one));
    Reader right = Reader::from_memory("right", std::string(other));
    const trace::diff::Result result = trace::diff::compare(left, right, options_for(chosen));
    trace::diff::render_text(result);
    trace::diff::render_json(result);
    return result.matches();
}

}  // namespace

const bool takes_text = true;

std::vector<std::string> seeds() {
    constexpr std::size_t longest = 1'500;
    std::vector<std::string> all{'\0' + contents_of(in_project("tests/stored/harbour.v1.jsonl.zst"))};
    for (const std::string& path : project_files({"scenarios"}, ".trace")) {
        std::string text = contents_of(path);
        text.resize(text.rfind('\n', longest) + 1);
        const auto options = static_cast<char>(all.size());
        all.push_back(options + text + separator + text);
        all.push_back(options + text + separator + as_json_lines(text));
        all.push_back(options + compressed(text));
    }
    return all;
}

void try_input(std::string_view input) try {
    const unsigned chosen = take_byte(input);
    const std::vector<std::string_view> parts = parts_of(input);
    if (parts.size() == 2) {
        const bool forwards = match(parts[0], parts[1], chosen & ~compress);
        require(forwards == match(parts[1], parts[0], chosen & ~compress), "it matters not which trace is first");
    } else {
        require(match(input, input, chosen), "a trace matches itself");
    }
} catch (const trace::FormatError& error) {
    require(!error.message.empty(), "an error says what is wrong");
}

}  // namespace cbp::fuzz
