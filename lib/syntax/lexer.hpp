// The tokens of expressions and statements, read one at a time: what is between quotes is the parser's to read.
#pragma once

#include <string>
#include <string_view>

#include "syntax/parse.hpp"

namespace cbp::syntax {

struct ParseError {
    Span span;
    std::string message;
    std::string hint;
};

struct Token {
    enum class Kind { end, word, number, quote, sign };

    Kind kind = Kind::end;
    std::string_view text;
    std::size_t begin = 0;

    std::size_t end() const { return begin + text.size(); }
};

// Throws ParseError.
class Lexer {
public:
    Lexer(const Snippet& snippet, Author author) : snippet_(snippet), author_(author) {}

    // Makes the token at or after `offset` the current one.
    void seek(std::size_t offset);

    std::string_view text() const { return snippet_.text; }
    const Token& peek() const { return token_; }
    Token peek_second() const { return scan(token_.end()); }
    bool at(std::string_view text) const { return token_.text == text; }
    bool at_end() const { return token_.kind == Token::Kind::end; }

    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text, std::string hint = {});
    void expect_end() const;
    // `what` completes "expected ...".
    Name name(std::string_view what);

    Span span(std::size_t from, std::size_t to) const { return snippet_.span(from, to); }
    Span span(const Token& token) const { return span(token.begin, token.end()); }
    // From `begin` to the end of the last token taken.
    Span span_from(std::size_t begin) const { return span(begin, taken_end_); }

    // Complains of the current token.
    [[noreturn]] void fail(std::string_view expected, std::string hint = {}) const;

private:
    Token scan(std::size_t at) const;

    const Snippet& snippet_;
    Author author_;
    Token token_;
    std::size_t taken_end_ = 0;
};

// Runs `rule` and reports what it throws.
template <class Rule>
auto attempt(Diagnostics& diagnostics, Rule rule) -> std::optional<decltype(rule())> {
    try {
        return rule();
    } catch (const ParseError& error) {
        diagnostics.error(error.span, error.message, error.hint);
        return std::nullopt;
    }
}

// Likewise, for a rule that must take all of the snippet's tokens.
template <class Rule>
auto parse_whole(const Snippet& snippet, Author author, Diagnostics& diagnostics, Rule rule) {
    return attempt(diagnostics, [&] {
        Lexer lexer(snippet, author);
        lexer.seek(0);
        auto result = rule(lexer);
        lexer.expect_end();
        return result;
    });
}

}  // namespace cbp::syntax
