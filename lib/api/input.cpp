// What the outside does to a run.
#include <fmt/format.h>

#include "api/limits.hpp"
#include "api/session.hpp"
#include "base/counted.hpp"
#include "compile/lower/outside.hpp"
#include "sim/dialogue.hpp"
#include "sim/steps.hpp"
#include "store/describe.hpp"
#include "syntax/encoding.hpp"

namespace cbp {
namespace api {
namespace {

using program::TalkState;

bool is_dialogue(const Input& input) { return input.kind == Input::Kind::talk || input.kind == Input::Kind::choose; }

Id key_named(const program::Program& program, std::string_view name) {
    const auto found = std::ranges::find(program.keys, name, &program::Key::name);
    if (found != program.keys.end()) return static_cast<Id>(found - program.keys.begin());
    std::vector<std::string> known;
    std::ranges::transform(program.keys, std::back_inserter(known), &program::Key::name);
    throw not_found(fmt::format("the scenario does not use the key '{}'", name), name, known);
}

std::vector<Word> argument_words(store::State& state, const program::Command& command,
                                 const std::vector<Value>& arguments) {
    if (arguments.size() != command.arguments.size()) {
        throw invalid(fmt::format("'{}' takes {}, not {}", command.name, counted(command.arguments.size(), "argument"),
                                  arguments.size()));
    }
    std::vector<Word> all;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const Words words = to_words(state, command.arguments[at], arguments[at], command.name);
        all.insert(all.end(), words.begin(), words.begin() + command.arguments[at].width());
    }
    return all;
}

// Leaves the request in the world's columns, for step 6.
void ask_controller(Session& session, const Input& input) {
    sim::Context& context = session.context();
    const bool talks = input.kind == Input::Kind::talk;
    if (!sim::is_ready_for_input(context, 0, talks ? TalkState::free : TalkState::choosing_reply))
        throw conflict(talks ? "no DialogueController that takes keys is free" : "no reply is on offer");
    const std::string refusal =
        talks ? sim::ask_to_talk(context, 0, session.living(input.entity)) : sim::ask_to_choose(context, 0, input.text);
    if (!refusal.empty()) throw conflict(refusal);
}

// It becomes part of a statement, so it must be no more than a name.
std::string_view plain_name(std::string_view word) {
    if (word.empty() || syntax::word_end(word, 0) != word.size())
        throw invalid(fmt::format("'{}' is not a name", word));
    return word;
}

}  // namespace

void Session::queue(Input input) {
    loaded->require_open();
    require_running();
    if (inputs.size() >= limits::waiting_inputs)
        throw Error(Error::Kind::limit, fmt::format("more inputs wait than the limit of {}", limits::waiting_inputs));
    if (is_dialogue(input)) {
        if (std::ranges::any_of(inputs, is_dialogue)) throw conflict("a tick takes only one `talk` or `choose`");
        // Asked now only to learn if it would be refused.
        ask_controller(*this, input);
        for (const Id column : {program.world.input_talk, program.world.input_choice}) context().set(0, column, 0);
    }
    inputs.push_back(std::move(input));
}

void Session::take_input() {
    recording.after_script(context(), loaded->compiled->model);
    if (inputs.empty()) return;
    std::vector<Input> taken = std::exchange(inputs, {});
    const auto spoken = std::ranges::find_if(taken, is_dialogue);
    if (spoken != taken.end()) std::rotate(spoken, spoken + 1, taken.end());
    for (const Input& input : taken) {
        if (!context().is_live(0)) return;
        try {
            if (is_out_of_time()) throw conflict("the inputs before it took longer than the host allows");
            perform(input);
        } catch (const Error& error) {
            refusals.push_back(error.first_problem());
            refusals.back().tick = run->tick();
        }
    }
    // Input that was too slow has been refused, and must not cost the run its tick.
    clock_start_ = 0;
}

void Session::perform(const Input& input) {
    switch (input.kind) {
    case Input::Kind::hold:
        sim::hold_key(context(), 0, input.id, static_cast<double>(input.ticks), {});
        return record("hold", program.keys[input.id].name);
    case Input::Kind::release:
        sim::release_key(context(), 0, input.id, {});
        return record("release", program.keys[input.id].name);
    case Input::Kind::send: return send_now(input);
    case Input::Kind::statement: {
        const store::Handle actor = input.entity ? living(input.entity) : store::none;
        Fragments::Lease statement(loaded->fragments(), Form::statement, input.text, store::table_of(actor));
        const std::optional<std::string> code = recording.is_on() ? statement.in_a_scenario(state()) : input.text;
        statement.perform(context(), actor);
        if (!code) return recording.give_up("a statement names a spawned entity in a way that a scenario cannot");
        return record("do", *code, actor);
    }
    case Input::Kind::talk:
        ask_controller(*this, input);
        return record("talk", literal(state(), program::Kind::entity, &input.entity.id));
    case Input::Kind::choose: ask_controller(*this, input); return record("choose", input.text);
    }
}

void Session::send_now(const Input& input) {
    const program::Command& command = program.commands[input.id];
    const std::vector<Word> words = argument_words(state(), command, input.arguments);
    context().post({living(input.entity), {}, input.id}, store::none, words);
    if (!recording.is_on()) return;
    std::vector<std::string> arguments;
    const Word* next = words.data();
    for (const program::Type type : command.arguments)
        arguments.push_back(literal(state(), type, std::exchange(next, next + type.width())));
    record("do",
           arguments.empty() ? "send " + command.name
                             : fmt::format("send {}({})", command.name, fmt::join(arguments, ", ")),
           input.entity.id);
}

void Session::set(store::Handle entity, const std::vector<NamedValue>& values) {
    require_running();
    prepare();
    std::vector<std::pair<const Field*, Words>> writes;
    for (const auto& [name, value] : values) {
        const Field& target = field(entity, name);
        if (target.read_only) throw invalid(fmt::format("'{}' can only be read", name));
        writes.emplace_back(&target, to_words(state(), target.type, value, name));
        if (!target.names_dialogue || value.as<std::string>().empty()) continue;
        const compile::Compilation& opened = loaded->opened();
        const std::string objection =
            compile::why_cannot_speak(opened, opened.plans[store::table_of(entity)], value.as<std::string>());
        if (!objection.empty()) throw invalid(objection);
    }
    for (const auto& [target, words] : writes) {
        write(state(), *target, entity, words);
        if (!recording.is_on()) continue;
        // A script assigns in step 2 of the next tick. Only a change of scene comes between.
        if (state().world_small(0, program.world.wanted_scene) + state().world_small(0, program.world.wanted_overlay) !=
            0)
            recording.give_up("a field was set just before the scene changed");
        record("do", target->code + " = " + literal(state(), target->type, words.data()), entity);
    }
}

void Session::record(std::string_view key, std::string_view value, store::Handle actor) {
    if (!recording.is_on()) return;
    recording.add(program, run->tick() + (playing_for != nullptr ? 0 : 1), key, value,
                  actor == store::none ? "" : store::name_of(state(), actor));
}

}  // namespace api

using Kind = api::Input::Kind;

void Simulation::press(std::string_view key) { hold(key, 1); }

void Simulation::hold(std::string_view key, std::uint64_t ticks) {
    session_->queue({.kind = Kind::hold, .id = api::key_named(session_->program, key), .ticks = ticks});
}

void Simulation::release(std::string_view key) {
    session_->queue({.kind = Kind::release, .id = api::key_named(session_->program, key)});
}

void Simulation::talk(Entity speaker) { session_->queue({Kind::talk, speaker}); }
void Simulation::choose(std::string_view reply) { session_->queue({.kind = Kind::choose, .text = std::string(reply)}); }

void Simulation::send(Entity target, std::string_view command, const std::vector<Value>& arguments) {
    api::Session& session = *session_;
    const compile::Compilation& opened = session.loaded->opened();
    if (!opened.survey.handled.contains(command))
        throw api::not_found(fmt::format("nothing handles the command '{}'", command), command, scenario().commands());
    api::Input input{Kind::send, {session.living(target)}, opened.commands.at(std::string(command)), {}, 0, arguments};
    if (session.playing_for != nullptr) return session.send_now(input);
    session.prepare();
    api::argument_words(session.state(), session.program.commands[input.id], arguments);
    session.queue(std::move(input));
}

void Simulation::perform(std::string_view statement, Entity as) {
    const api::Fragments::Lease compiles(session_->loaded->fragments(), api::Form::statement, statement,
                                         as ? store::table_of(session_->living(as)) : program::world_table);
    session_->queue({.entity = as, .text = std::string(statement)});
}

void Simulation::add(Entity entity, std::string_view component, const std::vector<NamedValue>& fields) {
    api::Session& session = *session_;
    const api::Fields& known = session.loaded->fields(store::table_of(session.living(entity)));
    session.prepare();
    std::vector<std::string> settings;
    for (const auto& [name, value] : fields) {
        const std::span<const api::Id> places = known.named(fmt::format("{}.{}", component, api::plain_name(name)));
        // What is no field is a setting that takes a name, such as `id`, or a mistake that the compiler reports.
        std::string code = value.type() == Type::text ? api::text_literal(value.as<std::string>()) : "0";
        if (!places.empty()) {
            const program::Type type = known.all()[places.front()].type;
            code = api::literal(session.state(), type, api::to_words(session.state(), type, value, name).data());
        }
        settings.push_back(fmt::format("{} = {}", name, code));
    }
    const std::string brackets = settings.empty() ? "" : fmt::format("({})", fmt::join(settings, ", "));
    perform(fmt::format("add {}{}", api::plain_name(component), brackets), entity);
}

void Simulation::remove(Entity entity, std::string_view component) {
    perform(fmt::format("remove {}", api::plain_name(component)), {session_->living(entity)});
}

void Simulation::set(Entity entity, const std::vector<NamedValue>& fields) {
    session_->set(session_->living(entity), fields);
}
void Simulation::set_world(const std::vector<NamedValue>& variables) { session_->set(store::none, variables); }

std::size_t Simulation::waiting_inputs() const { return session_->inputs.size(); }
void Simulation::keep_inputs(std::size_t count) { session_->inputs.resize(std::min(count, waiting_inputs())); }
const std::vector<Problem>& Simulation::refusals() const { return session_->refusals; }

}  // namespace cbp
