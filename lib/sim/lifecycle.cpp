// Step 7: destroys, changes of components, spawns. And the two ticks for which the dead can still be read.
#include <algorithm>
#include <map>

#include "base/radix_sort.hpp"
#include "sim/dialogue.hpp"
#include "sim/settlement.hpp"
#include "sim/steps.hpp"

namespace cbp::sim {
namespace {

using store::Request;

constexpr double readable_ticks = 2;

// Applies adds and removes in order. The values of what is added are given together, as late as that is safe.
class Changes {
public:
    Changes(Context& context, const std::vector<Word>& words) : context_(context), words_(words) {}

    void apply(const Request& request) {
        if (!context_.is_live(request.world) || !context_.state.exists(request.entity)) return;
        if (request.entity == last_added_to_) flush();
        const program::Change& change = context_.program.changes[request.id];
        store::Table& table = context_.state.tables[change.table];
        const Id row = store::row_of(request.entity);
        const auto guard = [&](Id part) { return table.shape().parts[part].present; };
        const auto present = std::ranges::find_if(change.parts, [&](Id part) { return table.holds(guard(part), row); });
        const bool adding = request.kind == Request::Kind::add;
        if (adding == (present != change.parts.end())) return;

        if (change.reads_others) flush();
        if (!context_.is_live(request.world)) return;
        context_.tracer.event(request.world, request.entity, adding ? "add" : "remove",
                              context_.program.texts[change.label], request.origin);
        table.smalls(guard(adding ? change.parts.front() : *present).column)[row] = adding ? 1 : 0;
        if (!adding) return end_talks_of_part(context_, request.entity, *present);
        if (change.values == no_id) return;
        auto& [rows, given] = waiting_[change.values];
        rows.push_back(row);
        given.push_back(words_.data() + request.values);
        last_added_to_ = request.entity;
        if (change.reads_others || change.can_fault) flush();
    }

    void flush() {
        for (const auto& [block, waiting] : waiting_) context_.workers.run(block, waiting.first, waiting.second.data());
        waiting_.clear();
        context_.settlement->settle();
    }

private:
    Context& context_;
    const std::vector<Word>& words_;
    std::map<Id, std::pair<std::vector<Id>, std::vector<const Word*>>> waiting_;
    Handle last_added_to_ = store::none;
};

// `entities` is in creation order, and has all of `gone`.
void erase_in_order(const store::State& state, std::vector<Handle>& entities, std::span<Handle> gone) {
    const auto serial = [&](Handle entity) { return state.identity(entity).serial; };
    if (!std::ranges::is_sorted(gone, {}, serial)) std::ranges::sort(gone, {}, serial);
    constexpr std::ptrdiff_t nearby = 32;
    auto kept = entities.begin();
    auto next = entities.begin();
    for (const Handle entity : gone) {
        const auto near_end = next + std::min(nearby, entities.end() - next);
        auto found = std::find(next, near_end, entity);
        if (found == near_end) found = std::ranges::lower_bound(near_end, entities.end(), serial(entity), {}, serial);
        kept = kept == next ? found : std::copy(next, found, kept);
        next = found + 1;
    }
    entities.erase(kept, next);
}

// Takes these worlds' requests, in the order in which they are carried out.
store::Requests take_requests(Context& context, const vm::MaskWord* worlds) {
    store::Requests taken = std::exchange(context.state.requests, {});
    const auto others = std::ranges::stable_partition(
        taken.list, [&](const Request& request) { return vm::is_set(worlds, request.world); });
    if (!others.empty()) {
        context.state.requests = {{others.begin(), others.end()}, taken.words};
        taken.list.erase(others.begin(), others.end());
    }
    std::vector<Request> spare;
    radix_sort(taken.list, spare, [](const Request& request) {
        const std::uint64_t phase = request.kind == Request::Kind::destroy ? 0
                                    : request.kind == Request::Kind::spawn ? 2
                                                                           : 1;
        return phase << 62 | std::uint64_t{request.world} << 32 | request.serial;
    });
    return taken;
}

}  // namespace

void bury(Context& context, Handle entity, double until) {
    const Id world = context.state.identity(entity).world;
    std::vector<store::Grave>& graves = context.state.worlds[world].graves;
    if (graves.empty()) context.grieving.push_back(world);
    graves.push_back({entity, until});
}

void destroy(Context& context, std::span<const Death> deaths, double extra_ticks) {
    if (deaths.empty()) return;
    store::State& state = context.state;
    const Talks talks(context);
    struct Loss {
        Id world, kind;
        Handle entity;
    };
    std::vector<Loss> losses;
    for (const auto& [entity, origin] : deaths) {
        store::Identity& identity = state.identity(entity);
        if (!state.exists(entity) || !context.is_live(identity.world)) continue;
        context.tracer.event(identity.world, entity, "destroy", {}, origin);
        identity.set(store::Life::destroyed);
        state.tables[store::table_of(entity)].set_playing(store::row_of(entity), false);
        --state.worlds[identity.world].living;
        // One declared under a plain name can be read for good.
        if (identity.name.index != 0)
            bury(context, entity, context.played(identity.world) + extra_ticks + readable_ticks);
        talks.end_those_of(entity);
        for (const Id kind : context.program.shapes[store::table_of(entity)].kinds)
            losses.push_back({identity.world, kind, entity});
    }

    std::vector<Loss> spare;
    const auto list_of = [](const Loss& loss) { return std::uint64_t{loss.world} << 32 | loss.kind; };
    radix_sort(losses, spare, list_of);
    std::vector<Handle> gone;
    for (auto loss = losses.begin(); loss != losses.end(); ++loss) {
        gone.push_back(loss->entity);
        if (loss + 1 != losses.end() && list_of(loss[1]) == list_of(*loss)) continue;
        erase_in_order(state, state.worlds[loss->world].members[loss->kind], gone);
        gone.clear();
    }
}

void forget_the_dead(Context& context) {
    store::State& state = context.state;
    std::erase_if(context.grieving, [&](Id id) {
        store::World& world = state.worlds[id];
        if (!context.is_live(id)) return true;
        std::vector<Handle> gone;
        std::erase_if(world.graves, [&](const store::Grave& grave) {
            if (grave.until > context.played(id)) return false;
            state.tables[store::table_of(grave.entity)].release_row(store::row_of(grave.entity));
            gone.push_back(grave.entity);
            return true;
        });
        erase_in_order(state, world.roster, gone);
        return world.graves.empty();
    });
}

void run_requests(Context& context, const vm::MaskWord* worlds) {
    if (context.state.requests.list.empty()) return;
    const store::Requests requests = take_requests(context, worlds);
    std::vector<Death> deaths;
    std::vector<Birth> births;
    for (const Request& request : requests.list) {
        if (request.kind == Request::Kind::destroy) deaths.push_back({request.entity, request.origin});
        if (request.kind == Request::Kind::spawn) {
            births.push_back({request.id, request.world, requests.words.data() + request.values, request.origin});
        }
    }
    destroy(context, deaths);
    Changes changes(context, requests.words);
    const std::size_t change_count = requests.list.size() - deaths.size() - births.size();
    for (const Request& request : std::span(requests.list).subspan(deaths.size(), change_count)) changes.apply(request);
    changes.flush();
    create(context, births);
}

}  // namespace cbp::sim
