#include "api/problems.hpp"

namespace cbp::api {

Problem problem_of(const Diagnostic& diagnostic, const Sources& sources, std::uint64_t tick) {
    const Location where = sources.locate(diagnostic.span);
    return {diagnostic.message,
            diagnostic.hint,
            std::string(where.path),
            where.line,
            where.column,
            render(diagnostic, sources),
            tick,
            render(diagnostic, sources, true),
            public_place(diagnostic.span),
            diagnostic.severity == Severity::warning};
}

std::vector<Problem> problems_of(const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
    std::vector<Problem> problems;
    problems.reserve(diagnostics.size());
    for (const Diagnostic& diagnostic : diagnostics) problems.push_back(problem_of(diagnostic, sources));
    return problems;
}

Error error_of(const std::vector<Diagnostic>& diagnostics, const Sources& sources, Error::Kind kind) {
    std::vector<Problem> problems = problems_of(diagnostics, sources);
    std::string text;
    for (const Problem& problem : problems) {
        if (!problem.warning) text += problem.text;
    }
    if (text.ends_with('\n')) text.pop_back();
    return {kind, text, std::move(problems)};
}

Error not_found(const std::string& message, std::string_view word, std::span<const std::string> known) {
    const std::string guess = did_you_mean(word, known);
    return {Error::Kind::not_found, guess.empty() ? message : message + "; " + guess};
}

}  // namespace cbp::api
