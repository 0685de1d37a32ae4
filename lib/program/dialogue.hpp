// Dialogue as resumable code: a talk is a position in a script of beats.
#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"
#include "program/value.hpp"

namespace cbp::program {

// Every block runs alone, on the speaker, and is given the listener.
struct Beat {
    enum class Kind : std::uint8_t {
        node,   // the node `name` begins: runs the block
        run,    // runs the block
        say,    // the block says a line, and answers how many ticks it lasts
        offer,  // the block answers, for each reply, a Reply::Status; with none on offer, the next beat follows
        jump,   // the block answers the position to go on from after a pause, or -1 to end the talk
        // These take no time. Their blocks answer as a jump's does; with no answer, the next beat follows.
        branch,
        leave,  // first gives up every call under way, running the beat that follows each
        call,   // `back` returns to the second beat after it
        back,   // has no block; ends the talk if no call is under way
    };
    struct Reply {
        enum Status : std::uint16_t { hidden, disabled, enabled };

        Id id = 0;  // text
        Id position = 0;
        Span span;
    };

    Kind kind = Kind::run;
    Id block = no_id;
    Id name = 0;  // text: of the node that it is in
    Span span;
    std::vector<Reply> replies;
    bool is_reply = false;  // of a `say`: it is one of a reply's lines
};

struct Script {
    Id name = 0;              // text
    std::vector<Beat> beats;  // the first is the jump that starts a talk
    std::size_t depth = 0;    // how many calls may be under way at once
};

struct SpeakerPart {
    Id part = 0;
    Operand dialogue;
};

enum class TalkState : std::uint8_t { free, listening, choosing_reply, replying, pause };

// A DialogueController.
struct TalkerPart {
    Id part = 0;
    Span span;
    Id can_talk_block = no_id;  // brings the field up to date
    Operand pause, max_replies, keys, can_talk, focus;
    Operand state, node, talking, selected, partner, dialogue, beat, deadline;
    std::vector<Id> offer;  // small columns: a Status for each reply of the beat
    std::vector<Id> calls;  // word columns: the position of each call under way, the outermost first; then zeros
};

}  // namespace cbp::program
