// The DialogueControllers. They run alone, in creation order.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/context.hpp"

namespace cbp::sim {

void update_talks(Context& context);

// The input script's `talk` and `choose` go to the world's first controller that takes keys, and take effect in step 6.
bool is_ready_for_input(Context& context, Id world, program::TalkState needed);
// These give the reason why not, or nothing.
std::string ask_to_talk(Context& context, Id world, Handle speaker);
std::string ask_to_choose(Context& context, Id world, const std::string& reply);

struct Talker {
    Handle entity = store::none;
    const program::TalkerPart* part = nullptr;
};

// The world's first that takes keys. It has no part if there is none.
Talker player_of(Context& context, Id world);

// The talks under way, by party.
class Talks {
public:
    explicit Talks(Context& context);

    void end_those_of(Handle party) const;
    void end_those_with(Handle speaker) const;

private:
    Context& context_;
    std::multimap<Handle, Talker> by_party_;
};

// For a component that was just removed.
void end_talks_of_part(Context& context, Handle entity, Id part);

}  // namespace cbp::sim
