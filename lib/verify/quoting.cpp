#include "verify/quoting.hpp"

#include <utf8.h>

#include "base/text.hpp"

namespace cbp::verify {
namespace {

std::string valid_utf8(std::string_view text) {
    // The library throws on a character that is cut off by the end, so one more follows.
    std::string valid = utf8::replace_invalid(std::string(text) + ' ');
    valid.pop_back();
    return valid;
}

}  // namespace

std::string json_text(std::string_view text) {
    std::string json;
    append_quoted(json, valid_utf8(text));
    return json;
}

std::string xml_text(std::string_view text) {
    std::string xml;
    for (const char32_t character : utf8::utf8to32(valid_utf8(text))) {
        switch (character) {
        case '&': xml += "&amp;"; break;
        case '<': xml += "&lt;"; break;
        case '>': xml += "&gt;"; break;
        case '"': xml += "&quot;"; break;
        case '\n':
        case '\t': xml += static_cast<char>(character); break;
        default:
            // XML 1.0 has no way to write these.
            const bool forbidden = character < ' ' || character == 0xfffe || character == 0xffff;
            utf8::append(forbidden ? U'\ufffd' : character, xml);
        }
    }
    return xml;
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
    std::string word = "'";
    for (const char byte : text) word += byte == '\'' ? R"('\'')" : std::string(1, byte);
    return word + "'";
}

}  // namespace cbp::verify
