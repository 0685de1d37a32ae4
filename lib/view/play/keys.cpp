#include "view/play/keys.hpp"

#include <algorithm>
#include <array>

namespace cbp::view {
namespace {

struct Spelling {
    std::string_view bytes, name;
};

constexpr std::array<Spelling, 16> spellings{{{" ", "space"},
                                              {"\r", "enter"},
                                              {"\n", "enter"},
                                              {"\t", "tab"},
                                              {"\x7f", "backspace"},
                                              {"\b", "backspace"},
                                              {"\x1b", "escape"},
                                              {"\x04", "end of input"},
                                              {"\x1b[A", "up"},
                                              {"\x1b[B", "down"},
                                              {"\x1b[C", "right"},
                                              {"\x1b[D", "left"},
                                              {"\x1bOA", "up"},
                                              {"\x1bOB", "down"},
                                              {"\x1bOC", "right"},
                                              {"\x1bOD", "left"}}};

bool is_plain_key(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9'); }

// Of the first key, or 0 if it has not all come.
std::size_t key_length(std::string_view bytes) {
    if (!bytes.starts_with("\x1b[") && !bytes.starts_with("\x1bO")) return std::min<std::size_t>(1, bytes.size());
    const auto last = std::find_if(bytes.begin() + 2, bytes.end(), [](char byte) { return byte < ' ' || byte > '?'; });
    return last == bytes.end() ? 0 : static_cast<std::size_t>(last - bytes.begin()) + 1;
}

}  // namespace

std::vector<std::string> take_keys(std::string& bytes) {
    std::vector<std::string> keys;
    std::string_view left = bytes;
    while (const std::size_t length = key_length(left)) {
        const auto known = std::ranges::find(spellings, left.substr(0, length), &Spelling::bytes);
        const char lower = left[0] >= 'A' && left[0] <= 'Z' ? static_cast<char>(left[0] - 'A' + 'a') : left[0];
        if (known != spellings.end()) keys.emplace_back(known->name);
        if (is_plain_key(lower)) keys.emplace_back(1, lower);
        left.remove_prefix(length);
    }
    bytes.erase(0, bytes.size() - left.size());
    return keys;
}

bool is_terminal_key(std::string_view name) {
    return (name.size() == 1 && is_plain_key(name[0])) ||
           std::ranges::find(spellings, name, &Spelling::name) != spellings.end();
}

}  // namespace cbp::view
