// What code asks for beyond its own row: sends, spawns, trace events, faults. The step's end puts them in order.
#pragma once

#include <span>
#include <vector>

#include "base/limits.hpp"
#include "base/plain_vector.hpp"
#include "store/table.hpp"

namespace cbp::vm {

using program::Id;
using program::Word;

struct Effect {
    std::uint32_t serial = 0;  // of the actor; 0 for the world
    Id world = 0;
    Id site = 0;
    Id values = 0;  // in the words
    store::Handle actor = store::none;

    // Field by field: copying what was just written in pieces stalls the CPU.
    [[gnu::always_inline]] void set(const store::Identity& identity, Id table, Id row, Id its_site, Id first_word) {
        serial = identity.serial;
        world = identity.world;
        site = its_site;
        values = first_word;
        actor = table == program::world_table ? store::none : store::make_handle(table, row, identity.generation());
    }
};

struct Effects {
    PlainVector<Effect> list;
    PlainVector<Word> words;
    std::size_t faults = 0;
    std::size_t sends = 0;
    Id overflowed_at = program::no_id;  // the site that passed limits::step_effects
    bool out_of_time = false;           // or else the host would wait no longer

    bool empty() const { return list.empty(); }
    const Word* values(const Effect& effect) const { return words.data() + effect.values; }

    // Whether there is room for more. If not, the step has failed.
    bool admit(Id site) {
        if (list.size() < limits::step_effects && words.size() < 4 * limits::step_effects) return true;
        if (overflowed_at == program::no_id) overflowed_at = site;
        return false;
    }

    // Its values are the words that are added next.
    void add(const store::Table& table, Id row, Id site) {
        list.emplace_back().set(table.identity(row), table.id(), row, site, static_cast<Id>(words.size()));
    }

    struct Mark {
        std::size_t effects, words, faults, sends;
    };
    Mark mark() const { return {list.size(), words.size(), faults, sends}; }
    void roll_back(Mark mark) {
        list.resize(mark.effects);
        words.resize(mark.words);
        faults = mark.faults;
        sends = mark.sends;
    }

    void take_from(Effects& other) {
        const auto shift = static_cast<Id>(words.size());
        for (Effect effect : other.list) {
            effect.values += shift;
            list.push_back(effect);
        }
        words.insert(words.end(), other.words.begin(), other.words.end());
        faults += other.faults;
        sends += other.sends;
        if (overflowed_at == program::no_id) overflowed_at = other.overflowed_at;
        out_of_time |= other.out_of_time;
        if (!other.empty()) admit(list.back().site);
        other.clear();
    }

    void clear() {
        list.clear();
        words.clear();
        faults = sends = 0;
        out_of_time = false;
        overflowed_at = program::no_id;
    }
};

}  // namespace cbp::vm
