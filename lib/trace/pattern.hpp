// The patterns of `expect` and of the diff's filters.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace cbp::trace {

// `*` is any run of characters, none included. Everything else stands for itself.
class Pattern {
public:
    explicit Pattern(std::string text) : text_(std::move(text)) {}

    // Whether all of `line` matches. It never backtracks: each stretch between stars is searched for once.
    bool matches(std::string_view line) const;

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

bool matches_any(std::span<const Pattern> patterns, std::string_view line);

}  // namespace cbp::trace
