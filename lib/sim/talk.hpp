// One DialogueController, and the script that it is in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/dialogue.hpp"

namespace cbp::sim {

class Talk {
public:
    using State = program::TalkState;

    Talk(Context& context, Talker talker);

    State state() const;
    bool takes_keys() const { return number(part_.keys) != 0; }
    Handle partner() const { return context_.state.get(self_, part_.partner); }
    // Whether update() could do anything.
    bool needs_update() const;
    // Whether its fields, read from a snapshot, describe a place in a script.
    bool is_sound() const;

    // False if nothing changed.
    bool start(Handle speaker, store::Origin origin);
    // `choice` is the input script's: a place on offer from 1, or 0.
    void update(std::size_t choice);
    void end();

    struct Offered {
        const program::Beat::Reply* reply = nullptr;
        bool enabled = false;
    };
    std::vector<Offered> offered() const;
    std::string offer_text() const;
    const program::Script* script() const;

private:
    double number(program::Operand field) const { return context_.state.number(self_, field); }
    void set(program::Operand field, Word word) { context_.state.set(self_, field, word); }
    void set_number(program::Operand field, double value) { set(field, program::to_word(value)); }
    bool pressed(Id key) const {
        return takes_keys() && context_.number(world_, context_.program.keys[key].pressed) != 0;
    }
    bool running() const { return context_.is_live(world_); }
    const std::string& text(Id id) const { return context_.program.texts[id]; }

    const program::Beat& beat() const { return script()->beats[static_cast<std::size_t>(number(part_.beat))]; }
    const Word* run(const program::Beat& beat);
    void change_to(State next, Span rule);
    void go_on_from(std::size_t position);
    bool offer(const program::Beat& beat);
    void jump(const program::Beat& beat);
    std::optional<std::size_t> follow(const program::Beat& beat, std::size_t position);
    std::size_t depth() const;
    std::size_t pop_call();
    void select(int direction);
    void choose(std::size_t place);
    void tell_both(Id command);

    Context& context_;
    Handle self_;
    const program::TalkerPart& part_;
    Id world_;
    std::uint64_t cause_ = 0;
};

// The part by which it speaks, or null.
const program::SpeakerPart* speaker_part(const store::State& state, Handle entity);

}  // namespace cbp::sim
