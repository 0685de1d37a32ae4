#include "sim/talk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "store/describe.hpp"

namespace cbp::sim {

using program::Beat;
using program::Operand;
using program::to_number;

const program::SpeakerPart* speaker_part(const store::State& state, Handle entity) {
    const program::Shape& shape = state.program->shapes[store::table_of(entity)];
    const auto found = std::ranges::find_if(shape.speakers, [&](const program::SpeakerPart& speaker) {
        return state.holds(entity, shape.parts[speaker.part].present);
    });
    return found == shape.speakers.end() ? nullptr : &*found;
}

Talk::Talk(Context& context, Talker talker)
    : context_(context), self_(talker.entity), part_(*talker.part), world_(context.state.identity(self_).world) {}

Talk::State Talk::state() const {
    const auto& names = context_.program.talk_states;
    return static_cast<State>(std::ranges::find(names, context_.state.get(self_, part_.state)) - names.begin());
}

bool Talk::needs_update() const {
    const program::Program& program = context_.program;
    switch (state()) {
    case State::free: return pressed(program.space_key);
    case State::choosing_reply:
        return pressed(program.space_key) || pressed(program.up_key) || pressed(program.down_key);
    default: return context_.played(world_) >= number(part_.deadline);
    }
}

bool Talk::is_sound() const {
    const auto call_in = [&](Id column) { return number(Operand::column(column)); };
    const std::span calls = std::span(part_.calls).first(depth());
    if (!std::ranges::all_of(std::span(part_.calls).subspan(calls.size()), std::logical_not{}, call_in)) return false;
    if (state() == State::free) return calls.empty() && number(part_.beat) == 0;
    if (state() > State::pause || !context_.state.exists(partner()) || script() == nullptr) return false;
    const std::vector<Beat>& beats = script()->beats;
    const auto is_beat = [&](double position) { return position >= 0 && position < static_cast<double>(beats.size()); };
    const auto is_call = [&](double position) {
        return is_beat(position) && beats[static_cast<std::size_t>(position)].kind == Beat::Kind::call;
    };
    if (!is_beat(number(part_.beat)) || !std::ranges::all_of(calls, is_call, call_in)) return false;
    if (state() != State::choosing_reply)
        return beat().kind == (state() == State::pause ? Beat::Kind::node : Beat::Kind::say);
    const std::vector<Offered> replies = offered();
    const double selected = number(part_.selected);
    return selected >= 1 && selected <= static_cast<double>(replies.size()) &&
           replies[static_cast<std::size_t>(selected) - 1].enabled;
}

const program::Script* Talk::script() const {
    const std::vector<program::Script>& scripts = context_.program.shapes[store::table_of(partner())].scripts;
    const auto found = std::ranges::find(scripts, context_.state.get(self_, part_.dialogue), &program::Script::name);
    return found == scripts.end() ? nullptr : &*found;
}

const Word* Talk::run(const Beat& beat) {
    context_.settlement_cause = cause_;
    const Word* answer = context_.ask(beat.block, world_, store::row_of(partner()), &self_);
    context_.settlement_cause = 0;
    return answer;
}

void Talk::change_to(State next, Span rule) {
    const auto name = [&](State of) { return context_.program.talk_states[static_cast<std::size_t>(of)]; };
    if (context_.tracer.wants(world_)) {
        const std::string change = fmt::format("{} -> {}", text(name(state())), text(name(next)));
        const std::uint64_t event = context_.tracer.event(world_, self_, "talk", change, rule, cause_);
        if (cause_ == 0) cause_ = event;
    }
    set(part_.state, name(next));
    set_number(part_.talking, next == State::free ? 0 : 1);
    set_number(part_.selected, 0);
    set_number(part_.deadline, 0);
}

void Talk::tell_both(Id command) {
    if (command == no_id) return;
    context_.post({self_, {}, command, 0, {no_id, cause_}}, partner(), {});
    context_.post({partner(), {}, command, 0, {no_id, cause_}}, self_, {});
}

bool Talk::start(Handle speaker, store::Origin origin) {
    store::State& data = context_.state;
    if (state() != State::free || !data.exists(speaker)) return false;
    const Span rule = origin.site == no_id ? part_.span : context_.program.sites[origin.site].span;
    const program::SpeakerPart* speaks = speaker_part(data, speaker);
    set(part_.partner, speaker);
    if (speaks != nullptr) set(part_.dialogue, data.get(speaker, speaks->dialogue));
    if (speaks == nullptr || script() == nullptr) {
        const std::string_view wanted = data.texts[data.get(self_, part_.dialogue)];
        const std::string lack = speaks == nullptr ? "Speaker"
                                 : wanted.empty()  ? "`dialogue` in its Speaker"
                                                   : fmt::format("dialogue '{}'", wanted);
        context_.stop(world_, rule,
                      fmt::format("cannot talk to {}, which has no {}", store::name_of(data, speaker), lack), self_);
        return false;
    }

    cause_ = origin.cause;
    const Word* first = run(script()->beats.front());
    if (first == nullptr || to_number(*first) < 0) {
        set(part_.partner, store::none);
        set(part_.dialogue, 0);
        return false;
    }
    const auto position = static_cast<std::size_t>(to_number(*first));
    change_to(State::listening, rule);
    tell_both(context_.program.talk_start);
    go_on_from(position);
    return true;
}

void Talk::update(std::size_t choice) {
    const program::Program& program = context_.program;
    const auto position = static_cast<std::size_t>(number(part_.beat));
    switch (state()) {
    case State::free: {
        const Handle focus = context_.state.get(self_, part_.focus);
        if (!pressed(program.space_key) || !context_.state.exists(focus)) return;
        context_.ask(part_.can_talk_block, world_, store::row_of(self_));
        if (running() && number(part_.can_talk) != 0) start(focus, {});
        return;
    }
    case State::choosing_reply:
        if (choice != 0 && choice <= offered().size()) return choose(choice);
        if (pressed(program.down_key)) select(1);
        if (pressed(program.up_key)) select(-1);
        if (pressed(program.space_key)) choose(static_cast<std::size_t>(number(part_.selected)));
        return;
    case State::pause:
        if (!needs_update()) return;
        change_to(State::listening, beat().span);
        return go_on_from(position);
    case State::listening:
    case State::replying:
        if (needs_update()) go_on_from(position + 1);
        return;
    }
}

// Runs beats until one has to wait.
void Talk::go_on_from(std::size_t position) {
    for (std::size_t beats = 0; running(); ++beats) {
        set_number(part_.beat, static_cast<double>(position));
        const Beat& now = beat();
        if (beats == limits::silent_beats) {
            return context_.stop(world_, now.span,
                                 fmt::format("node '{}' loops with nothing said, past the limit of {} steps",
                                             text(now.name), limits::silent_beats),
                                 self_);
        }
        set(part_.node, now.name);
        switch (now.kind) {
        case Beat::Kind::node:
        case Beat::Kind::run: run(now); break;
        case Beat::Kind::say: {
            if (!now.is_reply && state() == State::replying) change_to(State::listening, now.span);
            const Word* ticks = run(now);
            return set_number(part_.deadline,
                              context_.played(world_) + (ticks != nullptr ? std::max(1.0, to_number(*ticks)) : 1));
        }
        case Beat::Kind::offer:
            if (offer(now)) return;
            break;
        case Beat::Kind::jump: return jump(now);
        default: {
            const std::optional<std::size_t> next = follow(now, position);
            if (!next) return running() ? end() : void();
            position = *next;
            continue;
        }
        }
        ++position;
    }
}

// Where a beat that takes no time leads; nothing if the talk is over.
std::optional<std::size_t> Talk::follow(const Beat& beat, std::size_t position) {
    if (beat.kind == Beat::Kind::back) return depth() == 0 ? std::nullopt : std::optional(pop_call() + 2);
    const Word* answer = run(beat);
    if (answer == nullptr) return position + 1;
    const double target = to_number(*answer);
    while (beat.kind == Beat::Kind::leave && depth() > 0) run(script()->beats[pop_call() + 1]);
    if (beat.kind == Beat::Kind::call) {
        if (depth() >= script()->depth) {
            context_.stop(world_, beat.span,
                          fmt::format("more detours are under way than the limit of {}", limits::detours), self_);
            return std::nullopt;
        }
        set_number(Operand::column(part_.calls[depth()]), static_cast<double>(position));
    }
    return target < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(target));
}

std::size_t Talk::depth() const {
    const auto is_vacant = [&](Id column) { return number(Operand::column(column)) == 0; };
    return static_cast<std::size_t>(std::ranges::find_if(part_.calls, is_vacant) - part_.calls.begin());
}

std::size_t Talk::pop_call() {
    const Operand innermost = Operand::column(part_.calls[depth() - 1]);
    const auto position = static_cast<std::size_t>(number(innermost));
    set(innermost, 0);
    return position;
}

bool Talk::offer(const Beat& beat) {
    const Word* statuses = run(beat);
    if (statuses == nullptr) return true;
    store::Table& table = context_.state.tables[store::table_of(self_)];
    for (std::size_t reply = 0; reply < beat.replies.size(); ++reply) {
        table.smalls(part_.offer[reply])[store::row_of(self_)] = static_cast<std::uint16_t>(to_number(statuses[reply]));
    }
    const std::vector<Offered> replies = offered();
    if (replies.empty()) return false;

    const auto first_enabled = std::ranges::find(replies, true, &Offered::enabled);
    const double most = number(part_.max_replies);
    if (first_enabled == replies.end()) {
        context_.stop(world_, beat.span, fmt::format("no reply of node '{}' is enabled", text(beat.name)), self_);
    } else if (most > 0 && static_cast<double>(replies.size()) > most) {
        context_.stop(
            world_, beat.span,
            fmt::format("node '{}' offers {} replies, but max_replies is {}", text(beat.name), replies.size(), most),
            self_);
    } else {
        change_to(State::choosing_reply, beat.span);
        set_number(part_.selected, static_cast<double>(first_enabled - replies.begin() + 1));
        if (context_.tracer.wants(world_))
            context_.tracer.event(world_, self_, "offer", offer_text(), beat.span, cause_);
    }
    return true;
}

void Talk::jump(const Beat& beat) {
    const Word* answer = run(beat);
    if (answer == nullptr) return;
    const double position = to_number(*answer);
    if (position < 0) return end();
    change_to(State::pause, beat.span);
    set_number(part_.beat, position);
    set_number(part_.deadline, context_.played(world_) +
                                   std::max(0.0, maths::ticks_to_wait(number(part_.pause), context_.program.rate)));
}

std::vector<Talk::Offered> Talk::offered() const {
    const store::Table& table = context_.state.tables[store::table_of(self_)];
    const std::vector<Beat::Reply>& replies = beat().replies;
    std::vector<Offered> list;
    for (std::size_t reply = 0; reply < replies.size(); ++reply) {
        const std::uint16_t status = table.smalls(part_.offer[reply])[store::row_of(self_)];
        if (status != Beat::Reply::hidden) list.push_back({&replies[reply], status == Beat::Reply::enabled});
    }
    return list;
}

std::string Talk::offer_text() const {
    std::string list;
    for (const auto& [reply, enabled] : offered()) {
        if (!list.empty()) list += ',';
        list += enabled ? text(reply->id) : "(" + text(reply->id) + ")";
    }
    return list;
}

void Talk::select(int direction) {
    const std::vector<Offered> replies = offered();
    const auto before = static_cast<std::size_t>(number(part_.selected)) - 1;
    std::size_t place = before;
    do place = (place + replies.size() + direction) % replies.size();
    while (!replies[place].enabled);
    if (place == before) return;
    set_number(part_.selected, static_cast<double>(place + 1));
    context_.tracer.event(world_, self_, "select", text(replies[place].reply->id), replies[place].reply->span);
}

void Talk::choose(std::size_t place) {
    const Beat::Reply& reply = *offered()[place - 1].reply;
    store::Table& table = context_.state.tables[store::table_of(self_)];
    for (const Id column : part_.offer) table.smalls(column)[store::row_of(self_)] = Beat::Reply::hidden;
    cause_ = context_.tracer.event(world_, self_, "choose", text(reply.id), reply.span);
    change_to(State::replying, reply.span);
    go_on_from(reply.position);
}

void Talk::end() {
    if (state() == State::free) return;
    change_to(State::free, beat().span);
    tell_both(context_.program.talk_end);
    for (const Operand field : {part_.partner, part_.dialogue, part_.node, part_.beat}) set(field, 0);
    while (depth() > 0) pop_call();
    store::Table& table = context_.state.tables[store::table_of(self_)];
    for (const Id column : part_.offer) table.smalls(column)[store::row_of(self_)] = Beat::Reply::hidden;
}

}  // namespace cbp::sim
