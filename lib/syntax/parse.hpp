// Parses expressions, statements and text. Each function reports the first error in its snippet.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "syntax/ast.hpp"
#include "syntax/snippet.hpp"

namespace cbp::syntax {

// Only the built-in components may use names that start with `_`.
enum class Author { user, builtin };

// These two give an `invalid` expression after an error.
ExprPtr parse_expression(const Snippet& snippet, Diagnostics& diagnostics, Author author = Author::user);
// Bare words with `{holes}`.
ExprPtr parse_text(const Snippet& snippet, Diagnostics& diagnostics, Author author = Author::user);

std::optional<Statement> parse_statement(const Snippet& snippet, Diagnostics& diagnostics,
                                         Author author = Author::user);
// `Health.damage(3)`, as a `push` statement.
std::optional<Statement> parse_push(const Snippet& snippet, Diagnostics& diagnostics);
// `Walk(2)`, as a `send` statement with no `to`.
std::optional<Statement> parse_command(const Snippet& snippet, Diagnostics& diagnostics);
std::optional<Selector> parse_selector(const Snippet& snippet, Diagnostics& diagnostics);

// `name`, or `name(argument type, ...)`.
struct Signature {
    Name name;
    std::vector<std::pair<Name, Name>> arguments;
};
std::optional<Signature> parse_signature(const Snippet& snippet, Diagnostics& diagnostics);

// Whether the snippet is meant as a statement rather than an expression, even if it has mistakes.
bool looks_like_statement(const Snippet& snippet);

// Whether expressions take the word as an operator or a literal.
bool is_keyword(std::string_view word);

}  // namespace cbp::syntax
