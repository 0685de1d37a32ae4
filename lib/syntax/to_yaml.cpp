#include "syntax/to_yaml.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/yaml.hpp"

namespace cbp::syntax {
namespace {

bool is_word_character(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_';
}

bool can_be_plain(std::string_view text) {
    if (text.empty() || text == "null" || text == "Null" || text == "NULL" || text.back() == ' ') return false;
    const auto is_harmless = [](char letter) {
        return is_word_character(letter) || std::string_view(" .=<>+-*/()").find(letter) != std::string_view::npos;
    };
    return (is_word_character(text.front()) || text.starts_with("../")) && std::ranges::all_of(text, is_harmless);
}

}  // namespace

std::string to_yaml(std::string_view text) {
    if (can_be_plain(text)) return std::string(text);
    std::string quoted;
    append_quoted(quoted, text);
    return quoted;
}

std::string to_yaml(const YamlNode& node) {
    if (node.is_scalar()) return to_yaml(node.text());
    if (!node.is_list() && !node.is_map()) return "null";
    std::string parts;
    const auto add = [&](const std::string& part) { parts += (parts.empty() ? "" : ", ") + part; };
    for (const YamlNode* item : node.items) add(to_yaml(*item));
    for (const auto& [key, value] : node.entries) add(to_yaml(*key) + ": " + to_yaml(*value));
    return node.is_list() ? '[' + parts + ']' : '{' + parts + '}';
}

}  // namespace cbp::syntax
