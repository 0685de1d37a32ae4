#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/lint.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

void warn_of_kind(std::string_view pattern, Span span, Diagnostics& diagnostics) {
    static const std::vector<std::string> kinds{"spawn", "destroy", "add",   "remove", "state", "command", "push",
                                                "log",   "scene",   "pause", "resume", "quit",  "key",     "watch",
                                                "talk",  "say",     "offer", "option", "cue",   "select",  "choose"};
    const std::string_view subject = pattern.substr(0, pattern.find(' '));
    // A `*` may stand for several words, but hardly in `guard#*`.
    if (subject == pattern || (subject.find('*') != std::string_view::npos && !subject.ends_with("#*"))) return;
    const std::string_view rest = pattern.substr(subject.size() + 1);
    const std::string_view kind = rest.substr(0, rest.find(' '));
    if (kind.find('*') != std::string_view::npos || std::ranges::count(kinds, kind) != 0) return;
    const std::string guess = did_you_mean(kind, kinds);
    diagnostics.warning(span, fmt::format("this pattern never matches: no event is of the kind '{}'", kind),
                        guess.empty() ? "a line is SUBJECT KIND DETAIL, as in 'boss command Hit(10)'" : guess);
}

std::set<std::string> reply_ids(const Scenario& scenario) {
    std::set<std::string> ids;
    for (const Dialogue& dialogue : scenario.dialogues) {
        for (const Step& step : dialogue.steps) ids.insert(step.reply);
        for (const Node& node : dialogue.nodes) {
            for (const Reply& reply : node.replies) {
                const auto table = std::ranges::find_if(
                    scenario.tables, [&](const Table& one) { return one.name.text == reply.each.kind.text; });
                if (table == scenario.tables.end()) {
                    ids.insert(reply.id.text);
                    continue;
                }
                for (const Table::Row& row : table->rows) ids.insert(reply.id.text + "." + row.name.text);
            }
        }
    }
    return ids;
}

void warn_of_choices(const Scenario& scenario, Diagnostics& diagnostics) {
    const auto is_by_id = [](const InputStep& step) {
        return !std::ranges::all_of(step.choose.text, syntax::is_digit);
    };
    if (std::ranges::none_of(scenario.input, is_by_id)) return;
    const std::set<std::string> ids = reply_ids(scenario);
    const std::vector<std::string> candidates(ids.begin(), ids.end());
    for (const InputStep& step : scenario.input) {
        if (!is_by_id(step) || ids.contains(step.choose.text) || diagnostics.is_full(Severity::warning)) continue;
        diagnostics.warning(step.choose.span, fmt::format("no reply has the id '{}'", step.choose.text),
                            did_you_mean(step.choose.text, candidates));
    }
}

}  // namespace

void lint_script(const Scenario& scenario, Diagnostics& diagnostics) {
    for (const Expectation& expectation : scenario.expectations) {
        for (const Name& pattern : expectation.patterns) warn_of_kind(pattern.text, pattern.span, diagnostics);
    }
    for (const Metric& metric : scenario.metrics) warn_of_kind(metric.pattern, metric.name.span, diagnostics);
    warn_of_choices(scenario, diagnostics);
}

}  // namespace cbp::model
