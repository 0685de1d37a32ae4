// The effects that put something in a queue: sends, delayed sends and pushes.
#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "sim/settlement.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

using program::to_number;

// What an entity sends to itself is queued at once, so it goes before all of these.
void Settlement::post_sends(const vm::Effects& effects) {
    const std::uint64_t* causes = program_.traces ? send_causes_.data() : nullptr;
    for (const Effect* effect = effects.list.data(); effect != effects.list.data() + effects.list.size();) {
        if (program_.sites[effect->site].kind != Site::Kind::send) {
            ++effect;
            continue;
        }
        const Effect* const end = post_alike(effect, effects, causes);
        if (causes != nullptr) causes += end - effect;
        effect = end;
    }
    send_causes_.clear();
}

// Posts the sends from `first` on that have its site and go to its target's table. Gives the effect after them.
const vm::Effect* Settlement::post_alike(const Effect* first, const vm::Effects& effects, const std::uint64_t* causes) {
    const Site& site = program_.sites[first->site];
    const Word* const words = effects.words.data();
    const Id table = store::table_of(words[first->values]);
    const Effect* const end =
        std::find_if(first + 1, effects.list.data() + effects.list.size(), [&](const Effect& effect) {
            return effect.site != first->site || store::table_of(words[effect.values]) != table;
        });
    if (table == program::world_table) return end;

    store::Mailbox& mailbox = state_.mailboxes[program_.shapes[table].mailbox];
    const std::size_t room = limits::waiting_commands - std::min(mailbox.messages.size(), limits::waiting_commands);
    store::Mailbox::Batch batch(mailbox, std::min(static_cast<std::size_t>(end - first), room),
                                program_.commands[site.id].width);
    const store::Identity* identities = program_.can_destroy ? &state_.tables[table].identity(0) : nullptr;
    const vm::MaskWord* live = context_.live.data();
    const Id command = site.id;
    const Id origin_site = origin(*first).site;
    const bool alone = site.alone;
    for (const Effect* effect = first; effect != end; ++effect) {
        const Word* values = words + effect->values;
        const Handle target = values[0];
        if (!vm::is_set(live, effect->world)) continue;
        if (identities != nullptr && !identities[store::row_of(target)].exists_as(target)) continue;
        if (batch.is_full()) [[unlikely]] {
            context_.refuse({target, {}, command, 0, {origin_site}});
            continue;
        }
        batch.post(target, command, {origin_site, causes != nullptr ? causes[effect - first] : 0},
                   alone ? store::none : effect->actor, values + 1);
    }
    return end;
}

void Settlement::delay(const Effect& effect, const Site& site, const Word* values) {
    if (!state_.exists(values[0])) return;
    store::World& world = state_.worlds[effect.world];
    if (world.delayed.size() >= limits::waiting_commands) {
        return context_.stop(effect.world, site.span,
                             fmt::format("more commands are delayed than the limit of {}", limits::waiting_commands),
                             effect.actor);
    }
    const Handle sender = site.alone ? store::none : effect.actor;
    const store::Message message{values[0], state_.identity(sender).name, site.id, 0, origin(effect)};
    world.delayed.push_back({to_number(values[1]),
                             world.delays_made++,
                             message,
                             sender,
                             {values + 2, values + 2 + program_.commands[site.id].width}});
    std::push_heap(world.delayed.begin(), world.delayed.end());
}

void Settlement::push(const Effect& effect, const Site& site, const Word* values) {
    std::uint64_t event = 0;
    if (context_.tracer.wants(effect.world)) {
        std::string& line = context_.tracer.begin(effect.actor);
        line.append("push ").append(program_.texts[site.text]);
        store::append_arguments(line, state_, site.types, values);
        event = context_.tracer.commit(effect.world, site.span, cause_);
    }
    store::Mailbox& mailbox = state_.mailboxes[site.id];
    if (mailbox.messages.size() >= limits::waiting_commands) {
        return context_.stop(effect.world, site.span,
                             fmt::format("more pushes are waiting than the limit of {}", limits::waiting_commands),
                             effect.actor);
    }
    mailbox.post({effect.actor, {}, site.detail, 0, {origin(effect).site, event}}, store::none,
                 {values, store::width_of(site.types)});
}

}  // namespace cbp::sim
