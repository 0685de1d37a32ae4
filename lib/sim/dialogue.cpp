#include "sim/dialogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "sim/talk.hpp"
#include "store/describe.hpp"

namespace cbp::sim {
namespace {

using program::TalkerPart;

enum class Talkers { all, in_a_talk, due };

// Passes over most rows that are not of this sort. With several worlds, all who are in a talk count as due.
std::vector<vm::MaskWord> sift_talkers(Context& context, const store::Table& table, const TalkerPart& part,
                                       Talkers which) {
    const auto test = [&](program::Op op, program::Operand column, Word bound) {
        std::vector<vm::MaskWord> rows(vm::mask_words(table.size()));
        context.workers.kernels().comparison_of(op).whole(
            rows.data(), {vm::Stream{table.words(column.index)}, vm::Stream{&bound, true}}, table.size());
        return rows;
    };
    std::vector<vm::MaskWord> rows = test(
        program::Op::same, part.state, context.program.talk_states[static_cast<std::size_t>(program::TalkState::free)]);
    if (which == Talkers::due && context.state.worlds.size() == 1) {
        std::ranges::transform(rows, test(program::Op::greater, part.deadline, program::to_word(context.played(0))),
                               rows.begin(), std::bit_or{});
    }
    std::ranges::transform(rows, rows.begin(), std::bit_not{});
    return rows;
}

// Visits all of that sort and perhaps others, whether or not they are playing.
template <class Visit>
void for_each_talker(Context& context, Talkers which, Visit visit) {
    constexpr Id few_rows = 16;
    for (const Id id : context.program.talker_tables) {
        const store::Table& table = context.state.tables[id];
        for (const TalkerPart& part : table.shape().talkers) {
            const auto visit_row = [&](Id row) {
                if (row < table.size() && table.identity(row).life() == store::Life::alive &&
                    table.holds(table.shape().parts[part.part].present, row)) {
                    visit(Talker{table.handle(row), &part});
                }
            };
            if (which == Talkers::all || table.size() <= few_rows) {
                for (Id row = 0; row < table.size(); ++row) visit_row(row);
            } else {
                vm::for_each_lane(sift_talkers(context, table, part, which).data(), vm::mask_words(table.size()),
                                  visit_row);
            }
        }
    }
}

bool is_a_talk_key_pressed(const Context& context, Id world) {
    const program::Program& program = context.program;
    return std::ranges::any_of(std::array{program.space_key, program.up_key, program.down_key}, [&](Id key) {
        return key != no_id && context.number(world, program.keys[key].pressed) != 0;
    });
}

// Something for a controller to do in this tick. Each one's are in the order of this list.
struct Errand {
    enum class Kind { pushed_talk, scripted_talk, scripted_choice, update };

    Talker talker;
    Kind kind = Kind::update;
    Word value = 0;
    store::Origin origin;
};

void take_pushed_talks(Context& context, std::vector<Errand>& errands) {
    store::State& state = context.state;
    for (const Id id : context.program.talker_tables) {
        const store::Table& table = state.tables[id];
        for (const TalkerPart& part : table.shape().talkers) {
            const program::Part& component = table.shape().parts[part.part];
            if (component.mailbox == no_id || state.mailboxes[component.mailbox].messages.empty()) continue;
            const store::Mailbox mail = std::exchange(state.mailboxes[component.mailbox], {});
            for (const store::Message& message : mail.messages) {
                if (!state.exists(message.target) || !state.holds(message.target, component.present)) continue;
                if (table.is_playing(store::row_of(message.target))) {
                    errands.push_back(
                        {{message.target, &part}, Errand::Kind::pushed_talk, *mail.arguments(message), message.origin});
                } else {
                    state.repost(message, component.mailbox, mail, state.mailboxes[component.mailbox]);
                }
            }
        }
    }
}

void take_scripted(Context& context, Id world, std::vector<Errand>& errands) {
    const program::WorldColumns& columns = context.program.world;
    const Word speaker = std::exchange(context.world_table().words(columns.input_talk)[world], 0);
    const Word choice = std::exchange(context.world_table().words(columns.input_choice)[world], 0);
    if (speaker == 0 && choice == 0) return;
    const Talker player = player_of(context, world);
    if (player.part == nullptr) return;
    if (speaker != 0)
        errands.push_back({player, Errand::Kind::scripted_talk, speaker});
    else
        errands.push_back({player, Errand::Kind::scripted_choice, choice});
}

}  // namespace

Talker player_of(Context& context, Id world) {
    if (context.program.talker_tables.empty()) return {};
    for (const Handle entity : context.state.worlds[world].members[context.program.talker_kind]) {
        const program::Shape& shape = context.program.shapes[store::table_of(entity)];
        for (const TalkerPart& part : shape.talkers) {
            if (context.state.holds(entity, shape.parts[part.part].present) &&
                Talk(context, {entity, &part}).takes_keys()) {
                return {entity, &part};
            }
        }
    }
    return {};
}

void update_talks(Context& context) {
    store::State& state = context.state;
    std::vector<Errand> errands;
    take_pushed_talks(context, errands);
    Talkers concerned = Talkers::due;
    vm::for_each_lane(context.world_table().playing(), static_cast<Id>(context.live.size()), [&](Id world) {
        take_scripted(context, world, errands);
        if (is_a_talk_key_pressed(context, world)) concerned = Talkers::all;
    });
    for_each_talker(context, concerned, [&](Talker talker) {
        const bool playing = state.tables[store::table_of(talker.entity)].is_playing(store::row_of(talker.entity));
        if (playing && Talk(context, talker).needs_update()) errands.push_back({talker});
    });
    std::ranges::stable_sort(errands, {}, [&](const Errand& errand) {
        const store::Identity& identity = state.identity(errand.talker.entity);
        return std::tuple(identity.world, identity.serial, errand.talker.part->part);
    });

    // A controller changes state at most once a tick.
    Talker changed;
    for (const auto& [talker, kind, value, origin] : errands) {
        if (talker.entity == changed.entity && talker.part == changed.part) continue;
        const store::Table& table = state.tables[store::table_of(talker.entity)];
        const Id row = store::row_of(talker.entity);
        if (!table.is_playing(row) || context.is_halted(table, row)) continue;
        Talk talk(context, talker);
        if (kind == Errand::Kind::pushed_talk || kind == Errand::Kind::scripted_talk) {
            if (talk.start(value, origin)) changed = talker;
        } else {
            talk.update(static_cast<std::size_t>(program::to_number(value)));
            changed = talker;
        }
    }
}

bool is_ready_for_input(Context& context, Id world, program::TalkState needed) {
    const program::WorldColumns& columns = context.program.world;
    const store::Table& worlds = context.world_table();
    if (worlds.words(columns.input_talk)[world] != 0 || worlds.words(columns.input_choice)[world] != 0) return false;
    const Talker player = player_of(context, world);
    return player.part != nullptr && Talk(context, player).state() == needed;
}

std::string ask_to_talk(Context& context, Id world, Handle speaker) {
    if (!context.state.exists(speaker)) return "there is no such entity to talk to";
    if (speaker_part(context.state, speaker) == nullptr)
        return store::name_of(context.state, speaker) + " has no Speaker";
    context.world_table().words(context.program.world.input_talk)[world] = speaker;
    return {};
}

std::string ask_to_choose(Context& context, Id world, const std::string& reply) {
    const Talker player = player_of(context, world);
    if (player.part == nullptr) return "no DialogueController takes keys";
    const Talk talk(context, player);
    if (talk.state() != program::TalkState::choosing_reply) return "no reply is on offer";
    const std::vector<Talk::Offered> offered = talk.offered();
    auto chosen = std::ranges::find_if(
        offered, [&](const Talk::Offered& one) { return context.program.texts[one.reply->id] == reply; });
    for (std::size_t place = 0; place < offered.size() && chosen == offered.end(); ++place) {
        if (std::to_string(place + 1) == reply) chosen = offered.begin() + static_cast<std::ptrdiff_t>(place);
    }
    if (chosen == offered.end() || !chosen->enabled) {
        return fmt::format("'{}' is not {}: the offer is {}", reply, chosen == offered.end() ? "on offer" : "enabled",
                           talk.offer_text());
    }
    context.set(world, context.program.world.input_choice, static_cast<double>(chosen - offered.begin() + 1));
    return {};
}

Talks::Talks(Context& context) : context_(context) {
    std::vector<Talker> talking;
    for_each_talker(context, Talkers::in_a_talk, [&](Talker talker) {
        if (Talk(context, talker).state() != program::TalkState::free) talking.push_back(talker);
    });
    std::ranges::stable_sort(talking, {}, [&](Talker talker) { return context.state.identity(talker.entity).serial; });
    for (const Talker talker : talking) {
        by_party_.emplace(talker.entity, talker);
        by_party_.emplace(Talk(context, talker).partner(), talker);
    }
}

void Talks::end_those_of(Handle party) const {
    const auto [first, end] = by_party_.equal_range(party);
    for (auto at = first; at != end; ++at) Talk(context_, at->second).end();
}

void end_talks_of_part(Context& context, Handle entity, Id part) {
    const program::Shape& shape = context.program.shapes[store::table_of(entity)];
    for (const TalkerPart& talker : shape.talkers) {
        if (talker.part == part) Talk(context, {entity, &talker}).end();
    }
    const bool spoke = std::ranges::find(shape.speakers, part, &program::SpeakerPart::part) != shape.speakers.end();
    if (spoke && speaker_part(context.state, entity) == nullptr) Talks(context).end_those_with(entity);
}

void Talks::end_those_with(Handle speaker) const {
    const auto [first, end] = by_party_.equal_range(speaker);
    for (auto at = first; at != end; ++at) {
        Talk talk(context_, at->second);
        if (talk.partner() == speaker) talk.end();
    }
}

}  // namespace cbp::sim
