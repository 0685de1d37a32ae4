#include "view/diagram/diagram.hpp"

#include <fmt/format.h>

#include "view/text.hpp"

namespace cbp::view {

std::vector<std::vector<int>> Diagram::children() const {
    std::vector<std::vector<int>> lists(nodes.size());
    for (std::size_t node = 1; node < nodes.size(); ++node) lists[nodes[node].parent].push_back(static_cast<int>(node));
    return lists;
}

std::string Diagram::title() const {
    return kind == Kind::scenes ? name : (kind == Kind::machine ? "machine " : "dialogue ") + name;
}

std::string counted(const std::string& label, Count count) {
    return count ? fmt::format("{}{}×{}", isolated(label), label.empty() ? "" : " ", *count) : label;
}

void Counts::add(const program::Program& program, std::span<const std::uint64_t> reached) {
    for (std::size_t place = 0; place < reached.size(); ++place) {
        const program::Probe& probe = program.probes[place];
        counts_[{probe.kind, probe.span}][probe.name.substr(0, probe.name.find(' '))] += reached[place];
    }
}

Count Counts::of(program::Probe::Kind kind, Span span, std::string_view owner) const {
    const auto found = counts_.find({kind, span});
    if (found == counts_.end()) return std::nullopt;
    std::uint64_t total = 0;
    for (const auto& [name, count] : found->second) total += owner.empty() || name == owner ? count : 0;
    return total;
}

}  // namespace cbp::view
