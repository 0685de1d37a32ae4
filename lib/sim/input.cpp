// Step 2: the keys and the input script.
#include <fmt/format.h>

#include "base/text.hpp"
#include "sim/dialogue.hpp"
#include "sim/steps.hpp"
#include "store/describe.hpp"

namespace cbp::sim {
namespace {

using program::InputStep;
using program::to_number;

// In place of a tick: the step's times have not been worked out yet.
constexpr double unscheduled = 0;

class Script {
public:
    Script(Context& context, Id world) : context_(context), world_(world), columns_(context.program.world) {}

    void run() {
        while (const InputStep* step = current()) {
            if (get(columns_.input_due) == unscheduled) schedule(*step, 0, 1);
            if (!context_.is_live(world_)) return;
            const double deadline = get(columns_.input_deadline);
            if (tick() > deadline || !is_ready(*step)) {
                if (tick() >= deadline && context_.is_live(world_)) {
                    abandon(*step,
                            fmt::format("it had not run by tick {}: {}", number_text(deadline), obstacle(*step)));
                }
                return;
            }
            if (!perform(*step)) return;
            context_.set(world_, columns_.input_step, get(columns_.input_step) + 1);
            const bool takes_a_tick = !step->presses.empty() || step->talk != no_id || !step->choose.empty();
            if (const InputStep* next = current()) schedule(*next, tick(), tick() + (takes_a_tick ? 1 : 0));
        }
    }

    void fail_if_unfinished() {
        if (const InputStep* step = current()) abandon(*step, "it had not run when the run ended: " + obstacle(*step));
    }

private:
    double get(Id column) const { return context_.number(world_, column); }
    double tick() const { return context_.tick(world_); }

    const InputStep* current() const {
        const auto place = static_cast<std::size_t>(get(columns_.input_step));
        return place < context_.program.input.size() && context_.is_live(world_) ? &context_.program.input[place]
                                                                                 : nullptr;
    }

    void schedule(const InputStep& step, double previous, double earliest) {
        double due = earliest;
        auto deadline = static_cast<double>(limits::ticks);
        if (const Word* times = context_.ask(step.schedule, world_, world_)) {
            due = std::max({due, to_number(times[0]), previous + to_number(times[1])});
            deadline = to_number(times[2]);
        }
        context_.set(world_, columns_.input_due, due);
        context_.set(world_, columns_.input_deadline, deadline);
    }

    bool talker_is_ready(const InputStep& step) const {
        if (step.talk == no_id && step.choose.empty()) return true;
        return is_ready_for_input(context_, world_,
                                  step.talk != no_id ? program::TalkState::free : program::TalkState::choosing_reply);
    }

    bool is_ready(const InputStep& step) {
        if (tick() < get(columns_.input_due) || !talker_is_ready(step)) return false;
        return !step.has_when || context_.ask(step.when, world_, world_) != nullptr;
    }

    std::string obstacle(const InputStep& step) const {
        if (tick() == 0) return "the script starts on tick 1";
        if (tick() < get(columns_.input_due)) return "it was due on tick " + number_text(get(columns_.input_due));
        if (!talker_is_ready(step)) {
            return step.talk != no_id ? "no DialogueController that takes keys was free" : "no reply was on offer";
        }
        return step.has_when ? "its `when` did not hold" : "the steps before it ran too late";
    }

    // The steps after a failed one would only fail too.
    void abandon(const InputStep& step, std::string reason) {
        context_.fail(world_, step.check, std::move(reason));
        context_.set(world_, columns_.input_step, static_cast<double>(context_.program.input.size()));
    }

    // Gives the reason why not, or nothing.
    std::string act(const InputStep& step) {
        const Handle actor = store::entity_named(context_.state, world_, step.actor);
        if (!context_.state.exists(actor)) return fmt::format("there is no entity '{}'", step.actor);
        for (const Id body : step.actor_bodies) {
            if (context_.program.blocks[body].table == store::table_of(actor))
                context_.ask(body, world_, store::row_of(actor));
        }
        return {};
    }

    bool perform(const InputStep& step) {
        const Word* hold_for = context_.ask(step.before, world_, world_);
        const double hold_ticks = hold_for != nullptr ? std::max(1.0, to_number(*hold_for)) : 0;
        if (!context_.is_live(world_)) return false;
        for (const Id key : step.releases) release_key(context_, world_, key, step.span);
        for (const Id key : step.holds) hold_key(context_, world_, key, hold_ticks, step.span);
        for (const Id key : step.presses) hold_key(context_, world_, key, 1, step.span);
        context_.ask(step.body, world_, world_);

        std::string refusal = step.actor.empty() ? "" : act(step);
        if (const Word* speaker = context_.ask(step.talk, world_, world_))
            refusal = ask_to_talk(context_, world_, *speaker);
        if (!step.choose.empty() && context_.is_live(world_)) refusal = ask_to_choose(context_, world_, step.choose);
        if (!refusal.empty()) abandon(step, std::move(refusal));
        return current() != nullptr;
    }

    Context& context_;
    Id world_;
    const program::WorldColumns& columns_;
};

}  // namespace

void hold_key(Context& context, Id world, Id key, double ticks, Span rule) {
    const program::Key& columns = context.program.keys[key];
    context.set(world, columns.release_at, ticks > 0 ? context.tick(world) + ticks : 0);
    if (context.number(world, columns.held) != 0) return;
    context.set(world, columns.held, 1);
    context.set(world, columns.pressed, 1);
    context.tracer.event(world, store::none, "key", columns.name + " down", rule);
}

void release_key(Context& context, Id world, Id key, Span rule) {
    const program::Key& columns = context.program.keys[key];
    if (context.number(world, columns.held) == 0) return;
    context.set(world, columns.held, 0);
    context.set(world, columns.release_at, 0);
    context.tracer.event(world, store::none, "key", columns.name + " up", rule);
}

void release_timed_keys(Context& context, Id world) {
    for (Id key = 0; key < context.program.keys.size(); ++key) {
        if (context.number(world, context.program.keys[key].release_at) == context.tick(world)) {
            release_key(context, world, key, {});
        }
    }
}

void run_input(Context& context, Id world) { Script(context, world).run(); }
void fail_unfinished_input(Context& context, Id world) { Script(context, world).fail_if_unfinished(); }

}  // namespace cbp::sim
