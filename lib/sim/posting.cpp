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
    next_cause_ = program_.traces ? send_causes_.data() : nullptr;
    for (const Effect* effect = effects.list.data(); effect != effects.list.data() + effects.list.size();)
        effect = program_.sites[effect->site].kind == Site::Kind::send ? post_alike(effect, effects) : effect + 1;
    send_causes_.clear();
}

// Posts the sends from `first` on that have its site and go to its target's table. Gives the effect after them.
const vm::Effect* Settlement::post_alike(const Effect* first, const vm::Effects& effects) {
    const Site& site = program_.sites[first->site];
    const std::size_t width = program_.commands[site.id].width;
    const Word* const words = effects.words.data();
    const Id table = store::table_of(words[first->values]);
    const Effect* const end =
        std::find_if(first + 1, effects.list.data() + effects.list.size(), [&](const Effect& effect) {
            return effect.site != first->site || store::table_of(words[effect.values]) != table;
        });
    const auto count = static_cast<std::size_t>(end - first);
    const std::uint64_t* causes = next_cause_;
    if (causes != nullptr) next_cause_ += count;
    if (table == program::world_table) return end;

    store::Mailbox& mailbox = state_.mailboxes[program_.shapes[table].mailbox];
    const std::size_t room =
        std::min(count, limits::waiting_commands - std::min(mailbox.messages.size(), limits::waiting_commands));
    store::Message* message = grow(mailbox.messages, room);
    const store::Message* const full = message + room;
    Word* word = grow(mailbox.words, room * (width + 1));
    const Word* const first_word = mailbox.words.data();
    const store::Identity* identities = &state_.tables[table].identity(0);
    for (const Effect* effect = first; effect != end; ++effect)
        __builtin_prefetch(identities + store::row_of(words[effect->values]));
    const vm::MaskWord* live = context_.live.data();
    const Id command = site.id;
    const Id origin_site = origin(*first).site;
    const bool alone = site.alone;
    for (const Effect* effect = first; effect != end; ++effect) {
        const Word* values = words + effect->values;
        const Handle target = values[0];
        if (!identities[store::row_of(target)].exists_as(target) || !vm::is_set(live, effect->world)) continue;
        if (message == full) [[unlikely]] {
            context_.refuse({target, {}, command, 0, {origin_site}});
            continue;
        }
        *message++ = {target,
                      {},
                      command,
                      static_cast<Id>(word - first_word),
                      {origin_site, causes != nullptr ? causes[effect - first] : 0}};
        *word++ = alone ? store::none : effect->actor;
        for (std::size_t part = 1; part <= width; ++part) *word++ = values[part];
    }
    end_at(mailbox.messages, message);
    end_at(mailbox.words, word);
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
