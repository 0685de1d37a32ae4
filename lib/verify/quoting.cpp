#include "verify/quoting.hpp"

#include "base/text.hpp"

namespace cbp::verify {

std::string json_text(std::string_view text) {
    std::string json;
    append_quoted(json, text);
    return json;
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
    std::string word = "'";
    for (const char byte : text) word += byte == '\'' ? R"('\'')" : std::string(1, byte);
    return word + "'";
}

}  // namespace cbp::verify
