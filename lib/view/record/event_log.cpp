#include "view/record/event_log.hpp"

#include <fmt/format.h>

#include "view/diagram/svg.hpp"
#include "view/json.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

constexpr std::size_t longest_line = 4'000;  // in columns
constexpr std::size_t bytes_around_line = 36;
constexpr std::size_t fewest_subjects = 8;

}  // namespace

std::size_t EventLog::rank_of(const trace::Event& event) {
    const std::string_view kind = event.kind();
    if (kind == "say" || kind == "talk" || kind == "offer" || kind == "choose") return 0;
    const std::string subject(event.subject());
    if (ranks_.size() <= subjects_) ranks_.try_emplace(subject, ranks_.size());
    const auto found = ranks_.find(subject);
    return found == ranks_.end() ? std::numeric_limits<std::size_t>::max() : found->second;
}

bool EventLog::wants(std::uint64_t tick, std::size_t rank) const {
    return extent_.from_focus(tick) <= (rank <= subjects_ ? far_ : std::min(near_, far_));
}

bool EventLog::tighten() {
    if (subjects_ > fewest_subjects || near_ > 0) {
        subjects_ = std::max(subjects_ / 2, fewest_subjects);
        near_ /= 2;
    } else if (far_ > 0) {
        far_ /= 2;
    } else {
        return false;
    }
    std::erase_if(kept_, [&](const Kept& event) {
        if (wants(event.tick, event.rank)) return false;
        bytes_ -= event.line.size() + bytes_around_line;
        return true;
    });
    return true;
}

void EventLog::take(const trace::Event& event) {
    ++seen_;
    const std::size_t rank = rank_of(event);
    if (overflowed_ || !wants(event.tick, rank)) return;
    kept_.push_back({event.tick, event.id != 0 ? event.id : seen_, event.cause, rank, event.rule,
                     event.line.size() > longest_line ? clipped(event.line, longest_line) : std::string(event.line)});
    bytes_ += kept_.back().line.size() + bytes_around_line;
    while (bytes_ > budget_bytes && !overflowed_) overflowed_ = !tighten();
}

std::string EventLog::json(const Sources* sources) const {
    return json::list(kept_, [&](const Kept& event) {
        return fmt::format(R"([{},{},"{}",{},{}])", event.tick, json::text(event.line),
                           sources != nullptr ? place_of(event.rule, *sources) : "", event.id, event.cause);
    });
}

std::optional<std::string> EventLog::loss() const {
    if (kept_.size() == seen_) return std::nullopt;
    const std::string start = fmt::format("The trace has {} of {} events: ", kept_.size(), seen_);
    if (overflowed_) return start + fmt::format("the first of tick {}.", extent_.focus);
    const bool spans_run = far_ >= extent_.focus && far_ >= extent_.last - extent_.focus;
    return start + fmt::format("all within {} ticks of tick {}, and {}all talk and those of the first {} entities.",
                               near_, extent_.focus, spans_run ? "" : fmt::format("within {} of it ", far_), subjects_);
}

}  // namespace cbp::view
