#include "trace/json_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "trace/input.hpp"

// Building a JSON value for each event is ten times slower than the rest of reading or writing it. So printable ASCII
// in the layout that we write is handled here, and the library takes everything else.

namespace cbp::trace {
namespace {

using nlohmann::json;

constexpr std::string_view before_tick = R"({"tick":)";
constexpr std::string_view before_subject = R"(,"subject":)";
constexpr std::string_view before_kind = R"(,"kind":)";
constexpr std::string_view before_detail = R"(,"detail":)";

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }
bool needs_backslash(char letter) { return letter == '"' || letter == '\\'; }

void append_member(std::string& out, std::string_view before, std::string_view text) {
    out += before;
    if (!std::ranges::all_of(text, is_printable)) {
        append_quoted(out, text);
        return;
    }
    out += '"';
    for (const char letter : text) {
        if (needs_backslash(letter)) out += '\\';
        out += letter;
    }
    out += '"';
}

bool skip(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

bool copy_member(std::string_view& text, std::string_view before, std::string& out) {
    if (!skip(text, before) || !skip(text, "\"")) return false;
    while (!skip(text, "\"")) {
        const bool escaped = skip(text, "\\");
        if (text.empty() || !(escaped ? needs_backslash(text[0]) : is_printable(text[0]))) return false;
        out += text[0];
        text.remove_prefix(1);
    }
    return true;
}

bool copy_word(std::string_view& text, std::string_view before, std::string& out) {
    const std::size_t start = out.size();
    if (!copy_member(text, before, out) || out.size() == start || out.find(' ', start) != std::string::npos)
        return false;
    out += ' ';
    return true;
}

bool decode_own_layout(std::string_view text, std::string& line, std::uint64_t& tick) {
    if (!skip(text, before_tick)) return false;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), tick);
    text.remove_prefix(stop - text.data());
    line.clear();
    return error == std::errc() && copy_word(text, before_subject, line) && copy_word(text, before_kind, line) &&
           copy_member(text, before_detail, line) && text == "}";
}

// Keeps only the members of the outermost object, so that nested values cost no memory.
json parse_flat(std::string_view text) {
    return json::parse(text, [](int depth, json::parse_event_t, json&) { return depth <= 1; }, false);
}

std::string word_member(const json& object, const char* key) {
    const auto member = object.find(key);
    std::string word = member != object.end() && member->is_string() ? member->get<std::string>() : "";
    if (word.empty() || word.find_first_of(" \r\n") != std::string::npos) {
        throw Malformed(fmt::format("expected \"{}\" to be a string of one word", key));
    }
    return word;
}

void decode_any_layout(std::string_view text, std::string& line, std::uint64_t& tick) {
    const json object = parse_flat(text);
    if (!object.is_object()) throw Malformed("expected one JSON object");
    if (!object.contains("tick") || !object["tick"].is_number_unsigned()) {
        throw Malformed("expected \"tick\" to be a whole number");
    }
    tick = object["tick"];
    line = word_member(object, "subject") + ' ';
    line += word_member(object, "kind") + ' ';

    const auto detail = object.find("detail");
    if (detail == object.end() || detail->is_null()) return;
    if (detail->is_string()) line += detail->get_ref<const std::string&>();
    if (!detail->is_string() || line.find('\n') != std::string::npos) {
        throw Malformed("expected \"detail\" to be a string of one line");
    }
}

}  // namespace

void append_json_line(std::string& out, const Event& event) {
    const fmt::format_int tick(event.tick);
    out += before_tick;
    out.append(tick.data(), tick.size());
    append_member(out, before_subject, event.subject());
    append_member(out, before_kind, event.kind());
    append_member(out, before_detail, event.detail());
    out += "}\n";
}

std::optional<std::uint64_t> json_header_version(std::string_view line) {
    json object = parse_flat(line);
    if (!object.is_object() || object["format"] != "cbp-trace" || !object["version"].is_number_unsigned()) {
        return std::nullopt;
    }
    return object["version"].get<std::uint64_t>();
}

void decode_json_line(std::string_view text, std::string& storage, Event& event) {
    if (!decode_own_layout(text, storage, event.tick)) decode_any_layout(text, storage, event.tick);
    event.line = without_trailing_space(storage);
}

}  // namespace cbp::trace
