// The likely name for a misspelt one.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/diagnostics.hpp"

namespace cbp {
namespace {

constexpr std::size_t longest_word = 100;  // for which a likely one is sought
constexpr std::size_t most_edits = 3;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Insertions, deletions, replacements and swaps of neighbours, whatever the case; or `enough`, if it takes no fewer.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t enough) {
    std::array<std::array<std::size_t, longest_word + most_edits + 1>, 3> rows;
    std::iota(rows[0].begin(), rows[0].begin() + b.size() + 1, 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        auto &row = rows[i % 3], &old = rows[(i + 2) % 3], &older = rows[(i + 1) % 3];
        std::size_t least = row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
            least = std::min(least, row[j]);
        }
        if (least >= enough) return enough;
    }
    return rows[a.size() % 3][b.size()];
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
    if (word.size() > longest_word) return {};
    // Up to half of a word may be wrong, but not most of a short one.
    const std::size_t allowed = word.size() < 2 ? 0 : std::clamp<std::size_t>((word.size() - 1) / 2, 1, most_edits);
    const std::string* best = nullptr;
    std::size_t best_distance = allowed + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t gap = std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size());
        if (gap >= best_distance || candidate == word) continue;
        if (const std::size_t distance = edit_distance(word, candidate, best_distance); distance < best_distance) {
            best = &candidate;
            best_distance = distance;
        }
    }
    return best != nullptr ? fmt::format("did you mean '{}'?", *best) : std::string();
}

}  // namespace cbp
