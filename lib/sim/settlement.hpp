// The end of a step: puts its effects in creation order, and applies them.
#pragma once

#include <deque>
#include <unordered_map>

#include "sim/context.hpp"

namespace cbp::sim {

// The first words of a `command` effect.
struct CommandHeader {
    static constexpr std::size_t words = 4;
    static constexpr std::uint64_t sent_in_this_drain = ~std::uint64_t{0};

    Handle sender = store::none;
    store::EntityName sender_name;
    std::uint64_t cause = 0;
    std::uint64_t site = 0;
};

std::string describe_fault(const program::Program& code, const store::State& state, const program::Site& site,
                           const Word* values);

class Settlement {
public:
    explicit Settlement(Context& context) : Settlement(context, context.program) {}
    // For the effects of code from outside, whose program has the run's layout and more sites.
    Settlement(Context& context, const program::Program& code)
        : context_(context), state_(context.state), program_(code) {}

    // While entities drain their queues, what they send to themselves has been handled already.
    enum class OwnSends { to_queue, handled };
    void settle(OwnSends own_sends = OwnSends::to_queue) {
        if (!context_.workers.effects().empty()) apply_all(own_sends);
    }

private:
    using Effect = vm::Effect;
    using Site = program::Site;

    // The writers of one `world` variable in one step.
    struct Writers {
        Handle first = store::none;
        Id first_site = 0;
        std::uint64_t first_run = 0;
        Word value = 0;
        bool several = false;
        bool one_reads = false;
        bool same_constant = true;
    };

    // settlement.cpp
    void apply_all(OwnSends own_sends);
    void put_in_order(vm::Effects& effects);
    void apply_all_but_sends(const vm::Effects& effects);
    void apply(const Effect& effect, const Site& site, const Word* values);
    void request(const Effect& effect, const Site& site, const Word* values);
    void write_world(const Effect& effect, const Site& site, const Word* values);
    void check_race(const Effect& effect, const program::WorldWrite& write, Id column, Word value);
    void fault(const Effect& effect, const Site& site, const Word* values);
    store::Origin origin(const Effect& effect) const {
        return {effect.site < context_.program.sites.size() ? effect.site : no_id, cause_};
    }

    // posting.cpp
    void post_sends(const vm::Effects& effects);
    const Effect* post_alike(const Effect* first, const vm::Effects& effects, const std::uint64_t* causes);
    void delay(const Effect& effect, const Site& site, const Word* values);
    void push(const Effect& effect, const Site& site, const Word* values);

    // narration.cpp
    void narrate(const Effect& effect, const Site& site, const Word* values);
    void narrate_command(const Effect& effect, const Site& site, const Word* values);
    void narrate_microstep(const Effect& effect, const Site& site);
    void explain(const Effect& effect, const Site& site, const Word* values);

    Context& context_;
    store::State& state_;
    const program::Program& program_;

    OwnSends own_sends_ = OwnSends::to_queue;
    PlainVector<Effect> sorted_;
    std::vector<std::uint64_t> last_seen_;  // by world: the settlement's number, and a serial
    std::uint64_t settlements_ = 0;
    std::vector<std::uint64_t> send_causes_;              // if there is a trace
    std::unordered_map<std::uint64_t, Writers> writers_;  // by world and column
    std::vector<std::uint64_t> runs_;                     // by world

    // Of the entity whose effects are being applied.
    std::uint64_t cause_ = 0;
    std::uint64_t command_ = 0;
    std::deque<std::uint64_t> own_causes_;
    std::vector<std::string> notes_;
    std::string text_;
    std::vector<Id> left_, entered_;
};

}  // namespace cbp::sim
