#include <algorithm>
#include <array>

#include "model/reader.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

constexpr std::array<std::string_view, 11> reserved_names{"self",   "world", "it",     "tick",       "time",      "dt",
                                                          "paused", "index", "sender", "state_time", "scene_time"};

}  // namespace

Name Reader::name(const YamlNode* node, std::string_view what) {
    if (node != nullptr && !node->is_scalar()) node = scalar(node, fmt::format("the name of {}", what));
    if (node == nullptr) return {};
    const std::string& text = node->text();
    if (text.empty() || syntax::is_digit(text[0]) || syntax::word_end(text, 0) != text.size()) {
        std::string hint = "a name is letters, digits and '_', and starts with a letter";
        if (text.find(',') != std::string::npos) hint = "several names go in brackets: [a, b]";
        if (text.find(':') != std::string::npos) hint = "put a space after the colon";
        error(node->span, fmt::format("'{}' cannot be the name of {}", text, what), hint);
        return {};
    }
    if (text[0] == '_' && author(*node) == syntax::Author::user) {
        error(node->span, fmt::format("the name '{}' starts with '_'", text),
              "such names are kept for the built-in components");
        return {};
    }
    return {text, node->span};
}

std::vector<Name> Reader::names(const YamlNode* node, std::string_view what) {
    std::vector<Name> result;
    for (const YamlNode* item : items(node)) {
        if (Name read = name(item, what)) result.push_back(std::move(read));
    }
    return result;
}

Name Reader::bare_name(const YamlNode* node, std::string_view what) { return unreserved(name(node, what), what); }

Name Reader::unreserved(Name name, std::string_view what) {
    if (!syntax::is_keyword(name.text) && std::ranges::find(reserved_names, name.text) == reserved_names.end())
        return name;
    error(name.span, fmt::format("'{}' is a reserved word, and cannot be the name of {}", name.text, what),
          "choose another name");
    return {};
}

Name Reader::label(const YamlNode* node, std::string_view what) {
    node = scalar(node, what);
    if (node == nullptr) return {};
    // The trace parts its columns with spaces.
    if (node->text().empty() || std::ranges::any_of(node->text(), [](unsigned char c) { return c <= ' '; })) {
        expected(*node, what, "it must be one word; several go in brackets: [a, b]");
        return {};
    }
    return {node->text(), node->span};
}

std::vector<Name> Reader::labels(const YamlNode* node, std::string_view what) {
    if (node != nullptr && !node->is_list()) {
        Name only = label(node, what);
        return only ? std::vector{std::move(only)} : std::vector<Name>{};
    }
    std::vector<Name> result;
    for (const YamlNode* item : items(node)) {
        if (Name read = label(item, what)) result.push_back(std::move(read));
    }
    return result;
}

}  // namespace cbp::model
