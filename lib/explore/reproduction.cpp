#include "explore/reproduction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/counted.hpp"
#include "engine/naming.hpp"
#include "engine/run.hpp"
#include "explore/shrink.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp::explore {
namespace {

namespace fs = std::filesystem;
using syntax::to_yaml;
using MoveKind = model::Explore::Move::Kind;

// A run plays every tick, so one that is longer than this is not worth waiting for.
constexpr std::uint64_t longest_reproduction = 100'000'000;

// The input script that makes the moves of a path on the ticks on which the player does.
class Script {
public:
    explicit Script(Player& player) : player_(player) {}

    void add(Id id) {
        const Move& move = player_.move(id);
        if (move.kind == Move::Kind::pass) return;
        last_move_ = move;
        const bool was_prompt = std::exchange(is_prompt_, move.action == nullptr);
        if (move.action != nullptr && move.action->move->kind == MoveKind::wait) return;

        // By itself, a step runs as soon as it can: a tick after a `talk` or `choose`, and at once after a `do`.
        const program::Program& program = player_.game().program;
        const std::uint64_t ticks = player_.tick() + 1 - std::exchange(last_tick_, player_.tick() + 1);
        const bool is_timely = move.action == nullptr ? was_prompt && !program.can_pause && !program.can_switch_scenes
                                                      : ticks == 1 && (steps.empty() || (was_prompt || pressed_));
        pressed_ = move.action != nullptr && move.action->move->kind == MoveKind::press;
        const std::string wait = is_timely ? "" : fmt::format("wait: {}, ", counted(ticks, "tick"));
        steps.push_back(fmt::format("{{{}{}}}", wait, text_of(move)));
    }

    // Where the author would look for the last move.
    Span last_span() const {
        if (last_move_.reply != nullptr) return last_move_.reply->span;
        if (last_move_.kind == Move::Kind::talk) return player_.game().program.makers[last_move_.speaker.maker].span;
        if (last_move_.action == nullptr) return {};
        const model::Explore::Move& move = *last_move_.action->move;
        return move.time ? move.time->span : move.body.empty() ? move.key.span : move.body.front().span;
    }

    std::vector<std::string> steps;

private:
    std::string text_of(const Move& move) const {
        switch (move.kind) {
        case Move::Kind::talk: return "talk: " + to_yaml(engine::expression_for(player_.state(), move.speaker));
        case Move::Kind::choose: return "choose: " + to_yaml(player_.word_for(*move.reply));
        case Move::Kind::release: return "release: " + to_yaml(move.action->move->key.text);
        default: return move.action->move->yaml.substr(1, move.action->move->yaml.size() - 2);
        }
    }

    Player& player_;
    Move last_move_;
    std::uint64_t last_tick_ = 0;
    bool is_prompt_ = true;  // the last move was a `talk` or `choose`, if there was one
    bool pressed_ = false;
};

std::string path_from(const std::string& out, const std::string& path) {
    std::error_code error;
    const fs::path relative = fs::relative(fs::absolute(path, error), fs::absolute(out, error).parent_path(), error);
    return (error || relative.empty() ? fs::absolute(path, error) : relative).generic_string();
}

// A script cannot show that no moves lead out, so its failure says nothing of whether a trap is still there.
std::string comment_on(FaultKind kind) {
    if (kind != FaultKind::dead_end && kind != FaultKind::soft_lock) return "";
    return fmt::format(
        "# {}\n"
        "# This shows only the way in, so it may still fail once the fault is mended.\n"
        "# To confirm a fix, run `cbp-sim explore` on the included file.\n",
        kind == FaultKind::dead_end ? "A dead end: after these moves, the talk can never end."
                                    : "A soft-lock: after these moves, the goal cannot be reached.");
}

std::string scenario_text(Player& player, const Fault& fault, const Options& options, const std::string& path) {
    const engine::Compiled& written = player.game().written;
    std::string text =
        comment_on(fault.kind) + "include: " + to_yaml(path_from(path, written.path)) + "\nreplay: true\n";
    if (options.seed) text += fmt::format("seed: {}\n", *options.seed);
    if (!options.overrides.empty()) text += "params:\n";
    for (auto change = options.overrides.begin(); change != options.overrides.end(); ++change) {
        if (std::ranges::count(change + 1, options.overrides.end(), change->name, &model::Override::name) != 0)
            continue;
        const bool is_yaml = change->value.starts_with("{text:");
        text += fmt::format("  {}: {}\n", to_yaml(change->name), is_yaml ? change->value : to_yaml(change->value));
    }

    // A dead end shows as a talk that cannot be started, because the last one has not ended.
    const bool is_dead_end = fault.kind == FaultKind::dead_end;
    text += fmt::format("duration: {} ticks\n", player.tick() + (is_dead_end ? 1 : 0));
    if (!fault.steps.empty() || is_dead_end) text += "input:\n";
    for (const std::string& step : fault.steps) text += fmt::format("  - {}\n", step);
    if (is_dead_end) {
        text += fmt::format("  - {{at: {} ticks, talk: {}}}\n", player.tick() + 1,
                            to_yaml(engine::expression_for(player.state(), player.partner())));
    }
    if (fault.kind == FaultKind::soft_lock)
        text += "expect:\n  - finally: " + to_yaml(syntax::to_text(*written.model.explore.goal)) + "\n";
    return text;
}

bool is_same_place(const Sources& sources, Span span, const Sources& others, Span other) {
    return span.begin == other.begin && span.end == other.end && span.known() == other.known() &&
           (!span.known() || sources.text(span.file) == others.text(other.file));
}

// The run's own words for it, if it failed where it should.
std::optional<std::string> confirm(const Lead& lead, const Sources& sources, const std::string& path,
                                   const std::string& text) {
    const auto file = engine::ScenarioFile::open(path, text).value;
    const auto compiled = file ? file->compile(nullptr, {}, {.traces = false}).value : nullptr;
    if (!compiled) return std::nullopt;
    engine::Run run(compiled, {});
    const sim::Outcome& outcome = run.finish();
    std::vector<Diagnostic> problems;
    problems.reserve(outcome.failures.size() + 1);
    for (const sim::Failure& failure : outcome.failures)
        problems.push_back(engine::diagnostic_of(failure, compiled->program));
    if (outcome.fault) problems.push_back(engine::diagnostic_of(*outcome.fault));
    for (const Diagnostic& problem : problems) {
        const Span span = problem.span;
        if (lead.breach && is_same_place(sources, lead.breach->span, compiled->sources, span)) return problem.message;
        if (lead.breach || !span.known() || compiled->sources.path(span.file) != path) continue;
        // The last line is the `finally`, or the step that a dead end keeps from running. No step before it may fail.
        const bool is_last_line = text.find('\n', span.begin) == text.size() - 1;
        return is_last_line ? std::optional(problem.message) : std::nullopt;
    }
    return std::nullopt;
}

Diagnostic describe_trap(Player& player, FaultKind kind, Span last_move) {
    const model::Scenario& scenario = player.game().written.model;
    if (kind == FaultKind::dead_end) {
        return {Severity::error, last_move.known() ? last_move : scenario.span,
                "dead end: after this, the talk can never end"};
    }
    const Span goal = scenario.explore.goal->span;
    if (!last_move.known()) return {Severity::error, goal, "soft-lock: no moves lead to the goal"};
    return {Severity::error,
            last_move,
            player.is_over() ? "soft-lock: after this, the run ends without the goal"
                             : "soft-lock: after this, the goal can no longer be reached",
            {},
            {{goal, "the goal"}}};
}

}  // namespace

std::optional<Fault> reproduce(Player& player, Lead lead, const Options& options) {
    player.skips = true;
    if (lead.is_rambling) shrink(player, lead);
    follow(player, lead.path);
    if (player.tick() > longest_reproduction) return std::nullopt;

    player.skips = false;
    Script script(player);
    follow(player, lead.path, [&](Id move) { script.add(move); });
    if (lead.kind == FaultKind::dead_end && !player.is_talking()) return std::nullopt;
    Fault fault{lead.kind, {}, std::move(script.steps), lead.is_shortest};
    const std::string path = options.out.empty() ? "reproduction of a fault.yaml" : options.out;
    fault.reproduction = scenario_text(player, fault, options, path);
    const std::optional<std::string> message = confirm(lead, player.game().written.sources, path, fault.reproduction);
    if (!message) return std::nullopt;
    fault.diagnostic = lead.breach ? Diagnostic{Severity::error, lead.breach->span, *message}
                                   : describe_trap(player, lead.kind, script.last_span());
    return fault;
}

}  // namespace cbp::explore
