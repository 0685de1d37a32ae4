#include "explore/play/idleness.hpp"

#include <algorithm>
#include <cmath>

#include "explore/analysis/needs.hpp"

namespace cbp::explore {

using Form = Relevance::Column::Form;

Idleness::Idleness(store::State& state, const Relevance& relevance)
    : state_(state),
      program_(*state.program),
      relevance_(relevance),
      times_(relevance.clocks.size()),
      paces_(relevance.clocks.size()) {
    for (Id table = 0; table < relevance.columns.size(); ++table) {
        for (const Relevance::Column& column : relevance.columns[table]) {
            if (column.watched) watched_.emplace_back(table, &column);
            if (column.form == Form::instant) instants_.emplace_back(table, &column);
        }
    }
}

// Whether the next tick begins with nothing to hand out.
bool Idleness::is_calm() const {
    const store::World& world = state_.worlds[0];
    const store::Table& globals = state_.tables[program::world_table];
    if (!state_.requests.list.empty() || !world.graves.empty() || globals.smalls(program_.world.wanted_scene)[0] != 0 ||
        globals.smalls(program_.world.wanted_overlay)[0] != 0) {
        return false;
    }
    for (const program::Key& key : program_.keys) {
        if (globals.words(key.pressed)[0] != 0) return false;
    }
    const bool is_playing = globals.is_playing(0);
    for (Id id = 0; is_playing && id < state_.mailboxes.size(); ++id) {
        for (const store::Message& message : state_.mailboxes[id].messages) {
            if (matters(state_, relevance_, id, message)) return false;
        }
    }
    const double next = state_.world_number(0, program_.world.played) + 1;
    return !is_playing || std::ranges::none_of(world.delayed, [&](const store::DelayedMessage& delayed) {
        return delayed.due <= next && relevance_.commands[delayed.message.command];
    });
}

// Gives whether they are as they were.
bool Idleness::take_readings() {
    readings_.swap(earlier_readings_);
    readings_.clear();
    for (const auto& [id, column] : watched_) {
        const store::Table& table = state_.tables[id];
        for (Id row = 0; row < table.size(); ++row)
            readings_.push_back(column->form == Form::small ? table.smalls(column->index)[row]
                                                            : table.words(column->index)[row]);
    }
    readings_.push_back(std::ranges::count_if(state_.worlds[0].delayed, [&](const store::DelayedMessage& delayed) {
        return relevance_.commands[delayed.message.command];
    }));
    for (std::size_t clock = 0; clock < times_.size(); ++clock) {
        const double now = state_.world_number(0, relevance_.clocks[clock].column);
        paces_[clock] = now - std::exchange(times_[clock], now);
    }
    const Forks::Census census = Forks::census(state_);
    return std::exchange(census_, census) == census && readings_ == earlier_readings_;
}

void Idleness::start(bool disturbed) {
    take_readings();
    was_calm_ = !disturbed && is_calm();
}

bool Idleness::was_idle() {
    const bool unchanged = take_readings();
    return std::exchange(was_calm_, is_calm()) && was_calm_ && unchanged;
}

double Idleness::pace_of(Id clock) const {
    return paces_[std::ranges::find(relevance_.clocks, clock, &Relevance::Clock::column) - relevance_.clocks.begin()];
}

double Idleness::ticks_ahead() const {
    for (std::size_t clock = 0; clock < times_.size(); ++clock) {
        if (paces_[clock] != 0 && times_[clock] < relevance_.clocks[clock].cap) return 0;
    }
    double ahead = Needs::everything;
    const auto wake_for = [&](double age) { ahead = std::min(ahead, std::max(0.0, std::ceil(-age) - 1)); };
    for (const auto& [id, column] : instants_) {
        if (pace_of(column->clock) == 0) continue;
        const store::Table& table = state_.tables[id];
        for (Id row = 0; row < table.size(); ++row) {
            const double age =
                state_.world_number(0, column->clock) - program::to_number(table.words(column->index)[row]);
            const bool is_there = id == program::world_table || table.identity(row).life() != store::Life::vacant;
            if (age >= column->cap || !is_there || !has_value(table, row, *column)) continue;
            if (column->cap <= Needs::of_a_deadline)
                wake_for(age);
            else if (column->watched)
                return 0;
        }
    }
    if (pace_of(program_.world.played) == 0) return ahead;
    for (const store::DelayedMessage& delayed : state_.worlds[0].delayed) {
        if (relevance_.commands[delayed.message.command])
            wake_for(state_.world_number(0, program_.world.played) - delayed.due);
    }
    return ahead;
}

void Idleness::skip(double ticks) {
    for (std::size_t clock = 0; clock < times_.size(); ++clock) {
        times_[clock] += paces_[clock] * ticks;
        state_.set_world_number(0, relevance_.clocks[clock].column, times_[clock]);
    }
    was_calm_ = is_calm();
}

}  // namespace cbp::explore
