#include "sim/context.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "sim/colliders.hpp"
#include "sim/drain.hpp"
#include "sim/settlement.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

Context::Context(const program::Program& compiled, Id world_count, const Tuning& tuning)
    : Context(store::State(compiled, world_count), tuning) {}

Context::Context(store::State start, const Tuning& tuning)
    : program(*start.program),
      state(std::move(start)),
      workers(state, tuning),
      tracer(state),
      outcomes(state.worlds.size()),
      live(vm::mask_words(static_cast<Id>(state.worlds.size()))),
      coverage(program.probes.size()),
      settlement(std::make_unique<Settlement>(*this)),
      drain(std::make_unique<Drain>(*this)),
      colliders(program.colliders.empty() ? nullptr : std::make_unique<Colliders>(*this)),
      has_only_lone_entities_(std::ranges::all_of(
          program.makers, [&](const program::Maker& maker) { return program.shapes[maker.table].one_a_world; })) {}

Context::~Context() = default;

void Context::run_worlds(Id block, const vm::MaskWord* which) {
    if (block == no_id) return;
    workers.run(block, which);
    settlement->settle();
}

void Context::run_worlds(Id block, std::span<const Id> worlds) {
    if (block == no_id) return;
    workers.run(block, worlds);
    settlement->settle();
}

const Word* Context::ask(Id block, Id world, Id row, const Word* arguments) {
    if (block == no_id || !is_live(world)) return nullptr;
    answers.clear();
    answer_words.clear();
    workers.run(block, {&row, 1}, &arguments);
    settlement->settle();
    return is_live(world) && !answers.empty() ? answer_words.data() : nullptr;
}

void Context::post(const store::Message& message, Handle sender, std::span<const Word> arguments) {
    if (!state.exists(message.target)) return;
    store::Mailbox& mailbox = state.mailboxes[program.shapes[store::table_of(message.target)].mailbox];
    if (mailbox.messages.size() >= limits::waiting_commands) return refuse(message);
    mailbox.post(message, sender, arguments);
}

void Context::refuse(const store::Message& message) {
    stop(state.identity(message.target).world,
         message.origin.site == no_id ? Span{} : program.sites[message.origin.site].span,
         fmt::format("more commands are waiting than the limit of {}; the last is '{}'", limits::waiting_commands,
                     program.commands[message.command].name),
         message.target);
}

void Context::set_paused(Id world, bool paused, store::Origin origin) {
    if ((number(world, program.world.paused) != 0) == paused) return;
    set(world, program.world.paused, paused ? 1 : 0);
    tracer.event(world, store::none, paused ? "pause" : "resume", {}, origin);
}

void Context::set_playing(Id world, bool playing) {
    if (world_table().is_playing(world) == playing) return;
    world_table().set_playing(world, playing);
    if (has_only_lone_entities_) {
        for (store::Table& table : std::span(state.tables).subspan(1)) {
            if (table.size() != 0)
                table.set_playing(world, playing && (!program.can_destroy || table.identity(world).exists()));
        }
        return;
    }
    for (const Handle entity : state.worlds[world].roster) {
        state.tables[store::table_of(entity)].set_playing(store::row_of(entity), playing && state.exists(entity));
    }
}

void Context::fail(Id world, Id check, std::string reason) {
    outcomes[world].failures.push_back({check, static_cast<std::uint64_t>(tick(world)), std::move(reason)});
}

void Context::stop(Id world, Span span, std::string message, Handle entity, std::vector<Note> notes) {
    if (!is_live(world)) return;
    outcomes[world].fault = Fault{span, std::move(message), static_cast<std::uint64_t>(tick(world)),
                                  store::name_of(state, entity), std::move(notes)};
    tracer.drop_held_after(world, state.identity(entity).serial);
    end(world);
}

void Context::end(Id world) {
    if (!is_live(world)) return;
    set_live(world, false);
    set_playing(world, false);
    ended.push_back(world);
}

}  // namespace cbp::sim
