#include "base/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/limits.hpp"

namespace cbp {
namespace {

// Of each severity. They are not found in the order of their lines, so more are kept than are shown.
constexpr std::size_t most_kept = 2 * limits::diagnostics;

}  // namespace

void Diagnostics::add(Diagnostic diagnostic) {
    if (is_full(diagnostic.severity) || !seen_.emplace(diagnostic.span, diagnostic.message).second) return;
    if (diagnostic.severity == Severity::error) ++errors_;
    list_.push_back(std::move(diagnostic));
}

bool Diagnostics::is_full(Severity severity) const {
    return (severity == Severity::error ? errors_ : list_.size() - errors_) >= most_kept;
}

void Diagnostics::error(Span span, std::string message, std::string hint) {
    add({Severity::error, span, std::move(message), std::move(hint), {}});
}

void Diagnostics::warning(Span span, std::string message, std::string hint) {
    add({Severity::warning, span, std::move(message), std::move(hint), {}});
}

std::vector<Diagnostic> Diagnostics::sorted() const {
    const auto place = [&](std::size_t i) { return std::tuple(list_[i].span.file, list_[i].span.begin, i); };
    const std::size_t shown = std::min(list_.size(), limits::diagnostics);
    std::vector<std::size_t> order(list_.size());
    std::iota(order.begin(), order.end(), 0);
    // Warnings must not crowd out the errors.
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(list_[i].severity, place(i)); });
    std::ranges::sort(std::span(order).first(shown), {}, place);

    std::vector<Diagnostic> result;
    result.reserve(shown + 1);
    for (std::size_t i = 0; i < shown; ++i) result.push_back(list_[order[i]]);
    if (shown < list_.size()) {
        const std::string_view about = is_full(Severity::error) || is_full(Severity::warning) ? "at least " : "";
        result.push_back(
            {list_[order[shown]].severity, {}, fmt::format("{}{} more not shown", about, list_.size() - shown)});
    }
    return result;
}

}  // namespace cbp
