// Makes entities: names them all, gives each its values, runs `init`, and starts the machines.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "sim/settlement.hpp"
#include "sim/steps.hpp"

namespace cbp::sim {
namespace {

using program::Maker;

template <class Item>
void reserve_more(std::vector<Item>& items, std::size_t more) {
    const std::size_t needed = items.size() + more;
    if (needed > items.capacity()) items.reserve(std::max(needed, items.capacity() * 3 / 2));
}

class Creation {
public:
    explicit Creation(Context& context) : context_(context), state_(context.state), program_(context.program) {}

    void run(std::span<const Birth> births, const vm::MaskWord* beginning) {
        context_.tracer.hold();
        named_.reserve(births.size());
        for (const Birth& birth : births) {
            if (context_.is_live(birth.world)) name(birth);
        }
        if (beginning != nullptr) context_.run_worlds(program_.world_values, beginning);
        for (const Named& named : named_) give_values(named);
        flush();
        context_.settlement->settle();

        run_step(context_, program_.init, rows_);
        run_step(context_, program_.start, rows_);
        context_.tracer.release();
    }

private:
    // The entities of one birth, which are together in their world's roster.
    struct Named {
        const Birth* birth = nullptr;
        std::size_t first = 0;
        std::size_t count = 0;
    };
    struct Waiting {
        std::vector<Id> rows;
        std::vector<const Word*> given;
    };

    std::span<const Handle> entities(const Named& named) const {
        return std::span(state_.worlds[named.birth->world].roster).subspan(named.first, named.count);
    }

    bool has_room(const Birth& birth, const Maker& maker) {
        const double serials =
            context_.number(birth.world, program_.world.next_serial) + static_cast<double>(maker.count);
        const vm::Host* host = context_.workers.host();
        const std::size_t most = host != nullptr ? host->most_entities : limits::entities;
        const bool too_many = state_.worlds[birth.world].living + maker.count > most;
        if (!too_many && serials <= static_cast<double>(limits::entities_made)) return true;
        context_.stop(birth.world, birth.origin.site == no_id ? maker.span : program_.sites[birth.origin.site].span,
                      too_many ? fmt::format("more entities than the limit of {}", most)
                               : fmt::format("more entities were made than the limit of {}", limits::entities_made),
                      store::none);
        return false;
    }

    void name(const Birth& birth) {
        const Maker& maker = program_.makers[birth.maker];
        if (!has_room(birth, maker)) return;
        store::World& world = state_.worlds[birth.world];
        store::Table& table = state_.tables[maker.table];
        std::vector<Id>& rows = rows_[maker.table];
        table.reserve(table.shape().one_a_world ? 0 : maker.count);
        reserve_more(world.roster, maker.count);
        reserve_more(rows, maker.count);
        named_.push_back({&birth, world.roster.size(), maker.count});

        const auto advance = [&](Id column) {
            const double before = context_.number(birth.world, column);
            context_.set(birth.world, column, before + static_cast<double>(maker.count));
            return static_cast<std::uint32_t>(before);
        };
        std::uint32_t serial = advance(program_.world.next_serial);
        std::uint32_t index =
            maker.counter == no_id ? 0 : advance(maker.counter) + static_cast<std::uint32_t>(maker.declared);
        const std::uint64_t family = random::family(world.seed, program_.texts[maker.base]);
        const bool playing = context_.world_table().is_playing(birth.world);
        for (std::size_t made = 0; made < maker.count; ++made) {
            const Id row = table.take_row(birth.world);
            store::Identity& identity = table.identity(row);
            identity.serial = ++serial;
            identity.name = {birth.maker, maker.numbered ? ++index : 0};
            identity.set(store::Life::unborn);
            table.words(table.shape().random)[row] = random::stream(family, index, birth.made_before);
            if (table.shape().played != no_id)
                table.smalls(table.shape().played)[row] = program::narrow(context_.played(birth.world));
            table.set_playing(row, playing);
            rows.push_back(row);
            world.roster.push_back(table.handle(row));
            if (context_.tracer.wants(birth.world)) trace(birth, maker, table.handle(row));
        }
        world.living += maker.count;
        for (const auto& [number, column] : maker.bindings) {
            context_.world_table().words(column)[birth.world] = entities(named_.back())[number];
        }
    }

    void trace(const Birth& birth, const Maker& maker, Handle entity) {
        context_.tracer.held_for(state_.identity(entity).serial);
        const Span rule = birth.origin.site == no_id ? maker.span : program_.sites[birth.origin.site].span;
        context_.tracer.event(birth.world, entity, "spawn", program_.texts[maker.prefab], rule, birth.origin.cause);
    }

    // Values that read other entities see all the earlier ones, so those run one at a time. The rest run together.
    void give_values(const Named& named) {
        const Birth& birth = *named.birth;
        const Maker& maker = program_.makers[birth.maker];
        if (!maker.reads_others) return wait(named);
        for (std::size_t at = 0; at < named.count; ++at) {
            flush();
            wait({&birth, named.first + at, 1});
        }
        flush();
    }

    void wait(const Named& named) {
        unborn_.push_back(named);
        const Maker& maker = program_.makers[named.birth->maker];
        if (maker.values == no_id) return;
        Waiting& waiting = waiting_[named.birth->maker];
        reserve_more(waiting.rows, named.count);
        for (const Handle entity : entities(named)) waiting.rows.push_back(store::row_of(entity));
        if (!maker.given.empty()) waiting.given.push_back(named.birth->given);
    }

    void flush() {
        for (const auto& [maker, waiting] : waiting_) {
            context_.workers.run(program_.makers[maker].values, waiting.rows,
                                 waiting.given.empty() ? nullptr : waiting.given.data());
        }
        waiting_.clear();
        for (const Named& named : unborn_) {
            const std::span<const Handle> born = entities(named);
            for (const Handle entity : born) state_.identity(entity).set(store::Life::alive);
            for (const Id kind : program_.shapes[program_.makers[named.birth->maker].table].kinds) {
                std::vector<Handle>& members = state_.worlds[named.birth->world].members[kind];
                reserve_more(members, born.size());
                members.insert(members.end(), born.begin(), born.end());
            }
        }
        unborn_.clear();
    }

    Context& context_;
    store::State& state_;
    const program::Program& program_;
    std::vector<Named> named_, unborn_;
    RowsByTable rows_;
    std::map<Id, Waiting> waiting_;  // by maker
};

}  // namespace

void create(Context& context, std::span<const Birth> births, const vm::MaskWord* beginning) {
    if (!births.empty() || beginning != nullptr) Creation(context).run(births, beginning);
}

}  // namespace cbp::sim
