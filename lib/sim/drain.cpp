#include "sim/drain.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/radix_sort.hpp"
#include "sim/settlement.hpp"

namespace cbp::sim {

using store::Message;

void Drain::run(Id mailbox) {
    store::State& state = context_.state;
    layout_ = &context_.program.mailboxes[mailbox];
    table_ = &state.tables[layout_->table];
    if (progress_.size() < table_->size()) {
        progress_.resize(table_->size());
        has_mail_.resize(vm::mask_words(table_->size()));
    }
    std::swap(mail_, state.mailboxes[mailbox]);

    sort_into_rounds(mailbox);
    for (std::size_t round = 0; round < round_count_; ++round) {
        std::swap(current_, rounds_[round]);
        if (context_.workers.effects().overflowed_at == no_id) run_round(current_);
        current_.clear();
    }
    if (has_mail_.size() < 8 * mail_.messages.size()) {
        std::ranges::fill(has_mail_, 0);
    } else {
        for (const Message& message : mail_.messages) has_mail_[store::row_of(message.target) / 64] = 0;
    }
    for (const Id row : progressed_) progress_[row] = {};
    progressed_.clear();
    mail_.messages.clear();
    mail_.words.clear();
}

void Drain::sort_into_rounds(Id mailbox) {
    if (rounds_.empty()) rounds_.emplace_back();
    round_count_ = 1;
    Id* first_round = grow(rounds_[0], mail_.messages.size());
    const vm::MaskWord* playing = table_->playing();
    vm::MaskWord* has_mail = has_mail_.data();
    const bool may_be_gone = context_.program.can_destroy;
    const std::span<const Message> messages = mail_.messages;
    Id differences = 0;
    for (Id at = 0; at < messages.size(); ++at) {
        const Message& message = messages[at];
        differences |= message.command ^ messages.front().command;
        const Id row = store::row_of(message.target);
        if (may_be_gone && !table_->identity(row).exists_as(message.target)) continue;
        if (!vm::is_set(playing, row)) {
            keep_for_later(message, mailbox);
        } else if (!vm::is_set(has_mail, row)) {
            vm::set_bit(has_mail, row);
            *first_round++ = at;
        } else {
            enqueue(at);
        }
    }
    end_at(rounds_[0], first_round);
    has_mixed_commands_ = differences != 0;
}

// A paused world's commands wait, and so do those of a run's one world, whose state outlasts its end.
void Drain::keep_for_later(const Message& message, Id mailbox) {
    store::State& state = context_.state;
    if (state.worlds.size() == 1 || context_.is_live(state.world_of(message.target)))
        state.repost(message, mailbox, mail_, state.mailboxes[mailbox]);
}

// For a row that has a command in the first round.
void Drain::enqueue(Id message) {
    const Id row = store::row_of(mail_.messages[message].target);
    const Id round = ++progress_[row].later_rounds;
    if (round == 1) progressed_.push_back(row);
    if (round >= round_count_) {
        round_count_ = round + 1;
        if (rounds_.size() < round_count_) rounds_.emplace_back();
    }
    rounds_[round].push_back(message);
}

void Drain::run_round(PlainVector<Id>& round) {
    const auto command = [&](Id message) { return mail_.messages[message].command; };
    if (!has_mixed_commands_ && !round.empty()) return handle(round);
    radix_sort(round, spare_, command);
    for (auto first = round.begin(); first != round.end();) {
        const auto end =
            std::find_if(first, round.end(), [&](Id message) { return command(message) != command(*first); });
        handle({first, end});
        first = end;
    }
}

Id Drain::handler_for(Id command) const {
    const program::Shape& shape = table_->shape();
    if (layout_->part != no_id) return shape.parts[layout_->part].commands[command];
    const auto handler = std::ranges::lower_bound(shape.handlers, command, {}, &program::Handler::command);
    return handler != shape.handlers.end() && handler->command == command ? handler->block : no_id;
}

void Drain::handle(std::span<const Id> messages) {
    const bool own_queue = layout_->part == no_id;
    const program::Guard present = own_queue ? program::Guard{} : table_->shape().parts[layout_->part].present;
    rows_.clear();
    arguments_.clear();
    Id* next_row = grow(rows_, messages.size());
    const Word** next_arguments = grow(arguments_, messages.size());
    const bool filters = table_->shape().halted != no_id || !present.always();
    const bool records = own_queue && context_.program.traces;
    for (const Id at : messages) {
        const Message& message = mail_.messages[at];
        const Id row = store::row_of(message.target);
        if (filters && (context_.is_halted(*table_, row) || !table_->holds(present, row))) continue;
        if (records) record(message);
        *next_row++ = row;
        *next_arguments++ = &mail_.words[message.words];
    }
    end_at(rows_, next_row);
    const Id block = handler_for(mail_.messages[messages.front()].command);
    if (block == no_id) return;
    const std::size_t first_effect = context_.workers.effects().list.size();
    context_.workers.run(block, rows_, arguments_.data());
    if (own_queue) take_own_sends(first_effect);
}

void Drain::record(const Message& message) {
    vm::Effects& effects = context_.workers.effects();
    const program::Command& command = context_.program.commands[message.command];
    if (!effects.admit(command.site)) return;
    effects.add(*table_, store::row_of(message.target), command.site);
    const CommandHeader header{mail_.sender(message), message.sender_name, message.origin.cause, message.origin.site};
    for (const Word word : std::bit_cast<std::array<Word, CommandHeader::words>>(header)) effects.words.push_back(word);
    effects.words.insert(effects.words.end(), mail_.arguments(message), mail_.arguments(message) + command.width);
}

void Drain::take_own_sends(std::size_t first_effect) {
    vm::Effects& effects = context_.workers.effects();
    for (vm::Effect& effect : std::span(effects.list).subspan(first_effect)) {
        const program::Site& site = context_.program.sites[effect.site];
        if (site.kind != program::Site::Kind::send_own) continue;
        if (++progress_[store::row_of(effect.actor)].own_sends > limits::own_sends) {
            effect.site = site.detail;
            continue;
        }
        mail_.post({effect.actor, {}, site.id, 0, {effect.site, CommandHeader::sent_in_this_drain}}, effect.actor,
                   {effects.values(effect), context_.program.commands[site.id].width});
        enqueue(static_cast<Id>(mail_.messages.size() - 1));
        has_mixed_commands_ = true;
    }
}

void deliver_delayed(Context& context, Id world) {
    std::vector<store::DelayedMessage>& delayed = context.state.worlds[world].delayed;
    while (!delayed.empty() && delayed.front().due <= context.played(world)) {
        std::pop_heap(delayed.begin(), delayed.end());
        context.post(delayed.back().message, delayed.back().sender, delayed.back().arguments);
        delayed.pop_back();
    }
}

}  // namespace cbp::sim
