#include "trace/diff/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/counted.hpp"
#include "base/source.hpp"

namespace cbp::trace::diff {
namespace {

std::string describe_shift(std::int64_t shift) {
    if (shift == 0) return "on time";
    return counted(std::abs(shift), "tick") + (shift > 0 ? " later" : " earlier");
}

std::string describe_timing(const EntitySummary& entity, const Sides<std::string>& names) {
    std::string text = "the same events, ";
    if (entity.change == Change::shifted) {
        text += describe_shift(entity.min_shift);
    } else if (entity.min_shift == entity.max_shift) {
        text += "drifting";
    } else {
        text += fmt::format("drifting between {} and {}", describe_shift(entity.min_shift),
                            describe_shift(entity.max_shift));
    }
    if (entity.agreed > 0 && entity.first.left) text += fmt::format(", from its event {} on", entity.agreed + 1);

    const auto [fewer, more] = std::minmax(entity.events.left, entity.events.right);
    if (fewer == more) return text;
    return fmt::format("{} ({} would come after the end of {})", text, counted(more - fewer, "event"),
                       entity.events.left == fewer ? names.left : names.right);
}

}  // namespace

std::string describe_verdict(const Result& result) {
    switch (result.verdict) {
    case Verdict::same: return fmt::format("The traces are the same ({}).", counted(result.events.left, "event"));
    case Verdict::within_tolerance:
        return fmt::format("The traces match within {} ({}).", counted(result.tolerance.value_or(0), "tick"),
                           counted(result.events.left, "event"));
    case Verdict::reordered: return "The traces differ only in the order of entities within a tick.";
    case Verdict::retimed: return "The traces differ only in timing.";
    case Verdict::changed: break;
    }
    return "The traces differ in behaviour.";
}

std::string describe_totals(const Result& result) {
    const std::array<std::string, all_changes.size()> labels{"changed", "only in " + result.names.left,
                                                             "only in " + result.names.right, "drifting", "shifted"};
    std::string text = "Entities: ";
    for (const Change change : all_changes) {
        if (result.count(change) == 0) continue;
        text += fmt::format("{} {}, ", result.count(change), labels.at(static_cast<std::size_t>(change)));
    }
    return text + fmt::format("{} matching", result.matching_entities);
}

std::string describe_entity(const EntitySummary& entity, const Sides<std::string>& names) {
    const std::string_view blur = entity.exact ? "" : "; the sides are too far apart to say more";
    switch (entity.change) {
    case Change::only_left: return fmt::format("only in {} ({})", names.left, counted(entity.events.left, "event"));
    case Change::only_right: return fmt::format("only in {} ({})", names.right, counted(entity.events.right, "event"));
    case Change::drifting:
    case Change::shifted: return describe_timing(entity, names).append(blur);
    case Change::changed: break;
    }
    return fmt::format("changed at {}its event {} ({}, now {}){}", entity.exact ? "" : "or after ", entity.agreed + 1,
                       counted(entity.events.left, "event"), entity.events.right, blur);
}

std::string clip(std::string_view text, std::size_t focus) {
    constexpr std::size_t width = 200;
    std::size_t begin = text.size() > width && focus > width / 2 ? std::min(focus, text.size()) - width / 2 : 0;
    while (begin > 0 && !starts_character(text[begin])) --begin;
    std::size_t end = std::min(text.size(), begin + width);
    while (end > begin && end < text.size() && !starts_character(text[end])) --end;

    std::string clipped = begin > 0 ? "..." : "";
    for (const char letter : text.substr(begin, end - begin)) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') {
            clipped += fmt::format("\\x{:02x}", static_cast<int>(letter));
        } else {
            clipped += letter;
        }
    }
    return end < text.size() ? clipped + "..." : clipped;
}

}  // namespace cbp::trace::diff
