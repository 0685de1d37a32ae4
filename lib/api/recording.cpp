#include "api/recording.hpp"

#include <fmt/format.h>

#include "api/limits.hpp"
#include "compile/passes/passes.hpp"
#include "syntax/to_yaml.hpp"

namespace cbp::api {
namespace {

using program::Op;
using syntax::to_yaml;

// Besides its fields, once it is written out.
constexpr std::size_t bytes_of_a_step = 24;

// Pinned to a tick, the step would no longer do that, and every later number would differ.
bool draws_besides_its_code(const program::Program& program, const program::InputStep& step) {
    compile::Access access;
    for (const Id block : {step.schedule, step.when, step.before, step.talk}) access.add_block(program, block);
    return std::ranges::any_of(access.blocks, [&](Id block) {
        return std::ranges::any_of(program.blocks[block].code, [](const program::Instruction& in) {
            return in.op == Op::draw || in.op == Op::chance || in.op == Op::grid_random_cell;
        });
    });
}

// A step can be refused after it has pressed its keys and run its code, and the run does not say whether it was.
bool may_fail_half_way(const program::InputStep& step) {
    const bool has_keys = !step.releases.empty() || !step.holds.empty() || !step.presses.empty();
    const bool speaks = step.talk != no_id || !step.choose.empty();
    return (has_keys && (speaks || !step.actor.empty())) || (speaks && (step.body != no_id || !step.actor.empty()));
}

}  // namespace

Recording::Recording(bool wanted, bool plays_script)
    : obstacle_(wanted ? nullptr : "it was not recorded"), plays_script_(plays_script) {}

void Recording::give_up(const char* reason) {
    if (is_on()) obstacle_ = reason;
    log_.reset();
}

void Recording::cannot_weave(const char* reason) {
    if (is_woven_) return give_up(reason);
    if (obstacle_to_weaving_ == nullptr) obstacle_to_weaving_ = reason;
    log_.reset();
}

Recording::Log* Recording::log_to_change() {
    if (log_ && log_->text.size() + log_->entries.size() * bytes_of_a_step > limits::recording_bytes) {
        constexpr const char* reason = "its inputs take more than 1 MiB";
        has_input_ ? give_up(reason) : cannot_weave(reason);
    }
    if (!is_on() || (!has_input_ && obstacle_to_weaving_ != nullptr)) return nullptr;
    if (log_.use_count() != 1) log_ = std::make_shared<Log>(log_ ? *log_ : Log());
    return log_.get();
}

void Recording::append(std::uint64_t tick, std::string_view key, std::string_view value, std::string_view actor) {
    Log* log = log_to_change();
    if (log == nullptr) return;
    log->text += fmt::format("{}{}: {}", actor.empty() ? "" : "as: " + to_yaml(actor) + ", ", key, to_yaml(value));
    log->entries.push_back(
        {tick, static_cast<std::uint32_t>(log->text.size()), no_id, key == "talk" || key == "choose"});
}

void Recording::add(const program::Program& program, std::uint64_t tick, std::string_view key, std::string_view value,
                    std::string_view actor) {
    if (!std::exchange(has_input_, true)) {
        is_woven_ = plays_script_ && (script_place_ < program.input.size() || script_tick_ >= tick);
        if (!is_woven_) {
            log_.reset();
        } else if (obstacle_to_weaving_ != nullptr) {
            give_up(obstacle_to_weaving_);
        } else if (std::ranges::any_of(program.input, std::bind_front(draws_besides_its_code, std::cref(program)))) {
            give_up("input came among the steps of a script that draws random numbers for their times");
        }
    }
    append(tick, key, value, actor);
}

// Keys that come up together do so in an order that depends on the script, so the recording spells it out.
void Recording::before_tick(const sim::Context& context) {
    if (!log_) return;
    const double next = context.tick(0) + 1;
    for (const program::Key& key : context.program.keys) {
        if (context.number(0, key.release_at) == next) append(static_cast<std::uint64_t>(next), "release", key.name);
    }
}

void Recording::after_script(const sim::Context& context, const model::Scenario& model) {
    const std::vector<program::InputStep>& script = context.program.input;
    if (!is_on() || !plays_script_ || script_place_ == script.size()) return;
    if (!context.is_live(0)) return cannot_weave("input came among the steps of a script that stopped the run");
    const auto reached = static_cast<Id>(context.number(0, context.program.world.input_step));
    const std::vector<sim::Failure>& failures = context.outcomes[0].failures;
    for (Id place = std::exchange(script_place_, reached); place < reached; ++place) {
        if (std::ranges::count(failures, script[place].check, &sim::Failure::check) != 0) {
            script_tick_ = UINT64_MAX;
            if (may_fail_half_way(script[place]))
                cannot_weave("input came among the steps of a script that failed half way through one");
            return;
        }
        script_tick_ = static_cast<std::uint64_t>(context.tick(0));
        note_script_step(context, model, place);
    }
}

void Recording::note_script_step(const sim::Context& context, const model::Scenario& model, Id place) {
    const program::Program& program = context.program;
    const program::InputStep& step = program.input[place];
    for (const Id key : step.releases) append(script_tick_, "release", program.keys[key].name);
    for (const auto* keys : {&step.holds, &step.presses}) {
        for (const Id key : *keys) append(script_tick_, "hold", program.keys[key].name);
    }
    if (Log* log = model.input[place].body.empty() ? nullptr : log_to_change())
        log->entries.push_back({script_tick_, static_cast<std::uint32_t>(log->text.size()), place});
    if (step.talk != no_id) {
        const Word* speaker = context.state.tables[program::world_table].words(program.world.input_talk);
        append(script_tick_, "talk", literal(context.state, program::Kind::entity, speaker));
    }
    if (!step.choose.empty()) append(script_tick_, "choose", step.choose);
}

std::vector<Recording::Step> Recording::steps_until(std::uint64_t tick) const {
    std::vector<Step> steps;
    if (!has_input_ || !log_) return steps;
    std::uint32_t begin = 0;
    for (const Entry& entry : log_->entries) {
        // What was set since the last tick has not yet changed the trace.
        if (entry.tick > tick) break;
        const std::string_view fields = std::string_view(log_->text).substr(begin, entry.end - begin);
        steps.push_back({entry.tick, fields, entry.code_of, entry.is_last});
        begin = entry.end;
    }
    std::ranges::stable_sort(steps, {}, [](const Step& step) { return std::pair(step.tick, step.is_last); });
    return steps;
}

}  // namespace cbp::api
