#include "trace/diff/causes.hpp"

#include "trace/spool.hpp"

namespace cbp::trace::diff {
namespace {

constexpr std::size_t max_causes = 12;

Cause describe(const SpooledEvent& event, const Sources* sources) {
    Cause cause{event.tick, event.line};
    if (sources == nullptr || !event.rule.known()) return cause;
    const Location location = sources->locate(event.rule);
    cause.path = location.path;
    cause.line = location.line;

    // A span may be a whole block or a single key, and the line that it starts on says most about either. But in a very
    // long line it would be lost, so then the excerpt starts at the span.
    constexpr std::size_t long_line = 160;
    std::string_view excerpt = location.line_text.size() > long_line ? sources->text(event.rule) : location.line_text;
    excerpt = without_trailing_space(excerpt.substr(0, excerpt.find('\n')));
    while (excerpt.starts_with(' ') || excerpt.starts_with('\t')) excerpt.remove_prefix(1);
    cause.excerpt = excerpt;
    return cause;
}

}  // namespace

Chain chain_of_causes(const std::optional<Line>& event, const Run& run) {
    Chain chain;
    if (!event || run.spool == nullptr) return chain;
    std::optional<SpooledEvent> link = run.spool->at_line(event->number);
    while (link && chain.causes.size() < max_causes) {
        chain.causes.push_back(describe(*link, run.sources));
        link = link->cause == 0 ? std::nullopt : run.spool->find(link->cause);
    }
    chain.cut_short = link.has_value();
    return chain;
}

}  // namespace cbp::trace::diff
