// A place in one line of a source, and the expressions that can be read there.
#pragma once

#include <string_view>

#include "base/diagnostics.hpp"
#include "yarn/ast.hpp"

namespace cbp::yarn {

// Ends the reading of a line.
struct Mistake {
    Span span;
    std::string message;
    std::string hint;
};

// What reads ahead skips spaces first, unless it says otherwise.
class Cursor {
public:
    Cursor(std::string_view line, std::uint32_t file, std::size_t offset) : line_(line), file_(file), offset_(offset) {}

    // These three skip nothing.
    std::string_view rest() const { return line_.substr(at_); }
    void advance(std::size_t bytes) { at_ += bytes; }
    std::size_t place() const { return at_; }

    // Gives the place after them.
    std::size_t skip_spaces();
    // Nothing is left but a comment.
    bool is_done();
    bool sees(std::string_view sign);
    bool take(std::string_view sign);
    bool take_word(std::string_view word);
    void expect(std::string_view sign, std::string hint = {});
    // Empty if no name stands here.
    Name name();
    Name required_name(std::string_view what);
    Expr expression();

    // From that place to this one.
    Span span_from(std::size_t from) const;
    [[noreturn]] void expected(std::string_view what, std::string hint = {});

private:
    std::string_view line_;
    std::uint32_t file_;
    std::size_t offset_;
    std::size_t at_ = 0;
};

// A cursor for each line of a source.
std::vector<Cursor> lines_of(const Sources& sources, std::uint32_t file);

}  // namespace cbp::yarn
