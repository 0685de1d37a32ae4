#include "stops.hpp"

#include <fmt/format.h>

#include <map>

#include "base/whole_file.hpp"
#include "syntax/encoding.hpp"
#include "syntax/parse.hpp"

namespace cbp::app {
namespace {

constexpr std::uint64_t the_end = limits::ticks + 1;

// A duration of the scenario language, in which a bare number means seconds.
std::uint64_t tick_at(const std::string& time, double rate) {
    Sources sources;
    Diagnostics diagnostics;
    if (const std::optional<std::uint32_t> source = syntax::add_source("", time, sources, diagnostics)) {
        const syntax::ExprPtr expr = syntax::parse_expression(syntax::whole_source(sources, *source), diagnostics);
        const bool in_ticks = expr->kind == syntax::Expr::Kind::ticks;
        const double ticks = maths::ticks_to_wait(in_ticks ? expr->number / rate : expr->number, rate);
        if ((in_ticks || expr->kind == syntax::Expr::Kind::number) && ticks <= static_cast<double>(limits::ticks))
            return static_cast<std::uint64_t>(ticks + 0.0);
    }
    throw UsageError(fmt::format("'{}' is not a time in a run\nwrite one such as 2s, 500ms or 90ticks", time));
}

}  // namespace

void StopArguments::declare(Command& command) {
    command.text("--why", "ENTITY@TICK", why, "Explain what an entity did on a tick, in place of the trace");
    command.output("--save", save, "Save a snapshot on the way");
    command.text("--at", "TIME", at, "When to save it, such as 2s or 90ticks (default: after the last tick)");
}

Stops::Stops(const StopArguments& arguments, double rate) : save_path_(arguments.save) {
    if (!arguments.at.empty() && save_path_.empty()) throw UsageError("--at says when to save, so it needs --save");
    if (save_path_ == "-") throw UsageError("give --save a file, not standard output");
    if (!save_path_.empty()) save_tick_ = arguments.at.empty() ? the_end : tick_at(arguments.at, rate);
    if (arguments.why.empty()) return;

    const std::size_t sign = arguments.why.rfind('@');
    if (sign == std::string::npos || sign == 0 || sign + 1 == arguments.why.size())
        throw UsageError(fmt::format("--why takes ENTITY@TICK, such as guard@120, not '{}'", arguments.why));
    entity_ = arguments.why.substr(0, sign);
    const std::string when = arguments.why.substr(sign + 1);
    why_tick_ = tick_at(std::ranges::all_of(when, syntax::is_digit) ? when + " ticks" : when, rate);
}

void Stops::attach(verify::CaseOptions& options) {
    if (why_tick_) options.run.sink = &why_.emplace(entity_, *why_tick_, options.run.sink);
    options.run.explained_tick = why_tick_;
    options.visit = [this, resumes = options.snapshot.has_value()](engine::Run& run) {
        if (resumes && (why_tick_.value_or(the_end) <= run.tick() || save_tick_.value_or(the_end) < run.tick()))
            throw UsageError(fmt::format("the snapshot has already played tick {}\nask for a later one", run.tick()));
        visit(run);
    };
}

void Stops::visit(engine::Run& run) {
    std::multimap<std::uint64_t, std::function<void()>> stops;
    if (why_ && why_tick_) {
        if (*why_tick_ > 0) stops.emplace(*why_tick_ - 1, [&] { why_->look_before(run); });
        stops.emplace(*why_tick_, [&] { why_->look_after(run); });
    }
    if (save_tick_) stops.emplace(*save_tick_, [&] { save(run); });
    for (const auto& [tick, act] : stops) {
        run.advance_to(tick);
        act();
    }
}

void Stops::save(const engine::Run& run) {
    if (run.outcome().fault || (save_tick_ != the_end && save_tick_ != run.tick()))
        objection_ = fmt::format("{} was not saved: the run ended on tick {}", save_path_, run.tick());
    else
        write_whole_file(save_path_, run.save());
}

}  // namespace cbp::app
