// Errors and warnings about a user's files, and how they are shown.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/source.hpp"

namespace cbp {

enum class Severity { error, warning };

struct Note {
    Span span;  // may be nowhere
    std::string message;
};

struct Diagnostic {
    Severity severity = Severity::error;
    Span span;
    std::string message;
    std::string hint;
    std::vector<Note> notes;
};

// Collects diagnostics. Shared code is checked once for each user, so a repeat (same span and message) is dropped.
class Diagnostics {
public:
    void add(Diagnostic diagnostic);
    void error(Span span, std::string message, std::string hint = {});
    void warning(Span span, std::string message, std::string hint = {});

    bool has_errors() const { return errors_ > 0; }
    // Whether there are so many that more are dropped.
    bool is_full(Severity severity) const;
    // In the order of the files and their lines; at most limits::diagnostics, and then one that counts the rest.
    std::vector<Diagnostic> sorted() const;

private:
    std::vector<Diagnostic> list_;
    std::set<std::pair<Span, std::string>> seen_;
    std::size_t errors_ = 0;
};

// `file:line:column: error: message`, the line with a caret, the hint and the notes. Ends with a newline.
std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour = false);

// "did you mean 'x'?" for the candidate closest to `word`, or nothing if none is close.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace cbp
