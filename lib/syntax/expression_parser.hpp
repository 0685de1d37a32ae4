// The grammar of expressions, for the parsers of what contains them.
#pragma once

#include <vector>

#include "syntax/lexer.hpp"
#include "syntax/operators.hpp"

namespace cbp::syntax {

class ExpressionParser {
public:
    explicit ExpressionParser(Lexer& lexer) : lexer_(lexer) {}

    // Takes operators that bind at least as tightly as `loosest`.
    ExprPtr expression(Level loosest = Level::conditional);
    Selector selector();
    // After the opening bracket, up to and including `closer`.
    std::vector<ExprPtr> list(std::string_view closer);
    // The whole snippet as words with holes.
    ExprPtr bare_text();

private:
    ExprPtr prefixed(Level loosest);
    ExprPtr postfixed();
    ExprPtr primary();
    ExprPtr number();
    ExprPtr call(Name name, std::size_t begin);
    // From `at` to the closing `quote`, or with none to the end.
    ExprPtr text(std::size_t at, char quote);
    ExprPtr hole(std::size_t brace);

    ExprPtr finish(Expr expr, std::size_t begin) const;

    Lexer& lexer_;
    std::size_t nesting_ = 0;
};

}  // namespace cbp::syntax
