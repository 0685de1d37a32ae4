#include "syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "syntax/encoding.hpp"

namespace cbp::syntax {
namespace {

constexpr std::array<std::string_view, 12> double_signs{
    "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "&&", "||", "**", "++"};

// What other languages, and word processors, would have there.
constexpr std::array<std::pair<std::string_view, std::string_view>, 18> habits{{
    {"&&", "write 'and'"},
    {"&", "write 'and'"},
    {"||", "write 'or'"},
    {"|", "write 'or'"},
    {"!", "write 'not'"},
    {"=", "to compare, write '=='"},
    {"**", "write pow(a, b)"},
    {"^", "write pow(a, b)"},
    {"++", "write '+= 1'"},
    {"?", "a choice is written 'a if condition else b'"},
    {";", "give each statement its own list item"},
    {"‘", "use straight quotes"},
    {"’", "use straight quotes"},
    {"“", "use straight quotes"},
    {"”", "use straight quotes"},
    {"–", "this is a dash; write '-'"},
    {"−", "this is a typeset minus; write '-'"},
    {"\u00a0", "this is a no-break space; use an ordinary one"},
}};

std::size_t digits_end(std::string_view text, std::size_t at) {
    while (at < text.size() && is_digit(text[at])) ++at;
    return at;
}

// Past `prefix` bytes and the digits after them, if there are any.
std::size_t past_digits(std::string_view text, std::size_t at, std::size_t prefix) {
    const std::size_t end = digits_end(text, at + prefix);
    return end > at + prefix ? end : at;
}

std::size_t number_end(std::string_view text, std::size_t at) {
    const auto is = [&](std::size_t i, char a, char b) { return i < text.size() && (text[i] == a || text[i] == b); };
    at = digits_end(text, at);
    if (text.substr(at).starts_with('.')) at = past_digits(text, at, 1);
    if (is(at, 'e', 'E')) at = past_digits(text, at, is(at + 1, '+', '-') ? 2 : 1);
    return at;
}

}  // namespace

bool is_keyword(std::string_view word) {
    constexpr std::array<std::string_view, 8> keywords{"and", "or", "not", "if", "else", "true", "false", "none"};
    return std::ranges::find(keywords, word) != keywords.end();
}

Token Lexer::scan(std::size_t at) const {
    const std::string_view all = text();
    while (at < all.size() && is_space(all[at])) ++at;
    const auto token = [&](Token::Kind kind, std::size_t end) { return Token{kind, all.substr(at, end - at), at}; };
    if (at == all.size()) return token(Token::Kind::end, at);

    const char first = all[at];
    if (is_digit(first) || (first == '.' && past_digits(all, at, 1) > at)) {
        return token(Token::Kind::number, number_end(all, at));
    }
    if (first == '\'' || first == '"') return token(Token::Kind::quote, at + 1);
    if (const std::size_t end = word_end(all, at); end > at) {
        const Token word = token(Token::Kind::word, all.substr(end).starts_with('#') ? past_digits(all, end, 1) : end);
        if (first == '_' && author_ == Author::user) {
            throw ParseError{span(word), fmt::format("the name '{}' starts with '_'", word.text),
                             "such names are kept for the built-in components"};
        }
        return word;
    }
    const bool is_double = std::ranges::any_of(
        double_signs, [&](std::string_view sign) { return sign[0] == first && sign == all.substr(at, 2); });
    return token(Token::Kind::sign, at + (is_double ? 2 : character_bytes(all, at)));
}

void Lexer::seek(std::size_t offset) {
    taken_end_ = offset;
    token_ = scan(offset);
}

Token Lexer::take() {
    const Token taken = token_;
    seek(taken.end());
    return taken;
}

bool Lexer::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

void Lexer::expect(std::string_view text, std::string hint) {
    if (!accept(text)) fail(fmt::format("'{}'", text), std::move(hint));
}

void Lexer::expect_end() const {
    if (at_end()) return;
    const bool on_new_line = text().substr(taken_end_, token_.begin - taken_end_).find('\n') != std::string_view::npos;
    if (on_new_line) fail("the end", "give each statement its own list item");
    if (at(")")) fail("the end", "it closes no '('");
    fail("an operator or the end", "text needs quotes, or {text: ...} as a value in YAML");
}

Name Lexer::name(std::string_view what) {
    if (token_.kind != Token::Kind::word) fail(what);
    const Token word = take();
    return {std::string(word.text), span(word)};
}

void Lexer::fail(std::string_view expected, std::string hint) const {
    if (at_end()) {
        throw ParseError{span(taken_end_, taken_end_), fmt::format("expected {}, but nothing follows", expected), hint};
    }
    for (const auto& [sign, advice] : habits) {
        if (at(sign)) hint = advice;
    }
    const std::string found = token_.kind == Token::Kind::quote ? "a quote" : fmt::format("'{}'", token_.text);
    throw ParseError{span(token_), fmt::format("expected {}, but found {}", expected, found), hint};
}

}  // namespace cbp::syntax
