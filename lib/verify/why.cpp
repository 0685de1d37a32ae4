#include "verify/why.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/source.hpp"
#include "verify/quoting.hpp"

namespace cbp::verify {
namespace {

using Change = Explanation::Change;
using Verdict = Explanation::Verdict;

std::string source_line(const Excerpt& where) {
    constexpr std::size_t long_line = 160;
    if (where.line == 0) return "";
    std::string_view line = where.line_text;
    if (line.size() > long_line) {
        line = where.text.substr(0, where.text.find('\n'));
        std::size_t end = std::min(line.size(), long_line);
        while (end < line.size() && !starts_character(line[end])) --end;
        line = line.substr(0, end);
    }
    return fmt::format("      {}:{}: {}\n", where.file, where.line,
                       line.substr(std::min(line.find_first_not_of(' '), line.size())));
}

std::string source_keys(const Excerpt& where) {
    if (where.line == 0) return R"("file":null,"line":null)";
    return fmt::format(R"("file":{},"line":{})", json_text(where.file), where.line);
}

}  // namespace

std::string render_text(const Explanation& why, const Scenario& scenario) {
    std::string text = fmt::format("{} on tick {}{}\n", why.question.entity, why.question.tick,
                                   why.stopped    ? ", on which the run stopped"
                                   : !why.exists  ? ", on which it was destroyed"
                                   : !why.existed ? ", on which it was made"
                                                  : "");
    const auto list = [&](std::string_view heading, std::string_view link, const std::vector<Change>& changes) {
        if (!changes.empty()) text += fmt::format("{}:\n", heading);
        for (const auto& [name, before, after] : changes) {
            const bool changed = why.existed && why.exists && before != after;
            text += fmt::format("  {}{}{}{}\n", name, link, changed ? before.value_or("-") + " -> " : "",
                                (why.exists ? after : before).value_or("-"));
        }
    };
    list("states", ": ", why.states);
    list("variables", " = ", why.variables);

    text += why.events.empty() ? "events: none\n" : "events:\n";
    for (const Event& event : why.events) {
        text += fmt::format("  {}{}{}\n{}", event.kind, event.detail.empty() ? "" : " ", event.detail,
                            source_line(scenario.locate(event.rule)));
    }
    text += why.verdicts.empty() ? "considered: nothing\n" : "considered:\n";
    for (const Verdict& verdict : why.verdicts) {
        text += fmt::format("  {:<3} {}{}{}\n{}", verdict.held ? "yes" : "no", verdict.rule,
                            verdict.values.empty() ? "" : ": ", fmt::join(verdict.values, ", "),
                            source_line(scenario.locate(verdict.place)));
    }
    return text;
}

std::string render_json(const Explanation& why, const Scenario& scenario) {
    const auto change_json = [](const Change& change) {
        return fmt::format(R"({{"name":{},"before":{},"after":{}}})", json_text(change.name),
                           change.before ? json_text(*change.before) : "null",
                           change.after ? json_text(*change.after) : "null");
    };
    const auto event_json = [&](const Event& event) {
        return fmt::format(R"({{"kind":{},"detail":{},{}}})", json_text(event.kind), json_text(event.detail),
                           source_keys(scenario.locate(event.rule)));
    };
    const auto verdict_json = [&](const Verdict& verdict) {
        return fmt::format(R"({{"rule":{},"held":{},"values":{},{}}})", json_text(verdict.rule), verdict.held,
                           json_list(verdict.values, json_text), source_keys(scenario.locate(verdict.place)));
    };
    return fmt::format(R"({{"entity":{},"tick":{},"states":{},"variables":{},"events":{},"considered":{}}})",
                       json_text(why.question.entity), why.question.tick, json_list(why.states, change_json),
                       json_list(why.variables, change_json), json_list(why.events, event_json),
                       json_list(why.verdicts, verdict_json));
}

}  // namespace cbp::verify
