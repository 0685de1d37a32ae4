// Reading a field through an entity.
#include "vm/interpreter.hpp"
#include "vm/places.hpp"

namespace cbp::vm {
namespace {

// Columns of one table, and the registers that they go to.
struct Fetch {
    Id table = 0;
    const store::Identity* identities = nullptr;  // null if every handle into the table can be read
    std::size_t count = 0;
    std::array<const Word*, 3> from{};
    std::array<Word*, 3> to{};
};

// Gives how many lanes it has served before the first that needs more care. It stands alone so that all that its loop
// needs stays in the CPU's registers.
template <std::size_t parts, bool checks, bool in_order>
[[gnu::noinline]] std::size_t fetch_until_odd(const Fetch fetch, const Lanes entities, std::span<const Id> lanes) {
    for (const Id& place : lanes) {
        const std::size_t lane = place;
        const store::Handle entity = in_order ? entities.data[lane] : entities[lane];
        const std::size_t row = store::row_of(entity);
        if (store::table_of(entity) != fetch.table || (checks && !fetch.identities[row].readable_as(entity)))
            [[unlikely]]
            return static_cast<std::size_t>(&place - lanes.data());
        for (std::size_t part = 0; part < parts; ++part) fetch.to[part][lane] = fetch.from[part][row];
    }
    return lanes.size();
}

template <std::size_t parts>
auto fetcher(bool checks, bool in_order) {
    if (checks) return fetch_until_odd<parts, true, false>;
    return in_order ? fetch_until_odd<parts, false, true> : fetch_until_odd<parts, false, false>;
}

}  // namespace

void Interpreter::read(const Frame& frame, const Instruction& in, const MaskWord* active) {
    const Stack::Level level(stack_);
    PlaceFinder finder(state_, in.id, in.op == program::Op::read_own ? Moment::now : Moment::step_start);
    const Lanes entities = lanes(frame, in.a);
    const Lanes rows = in.b ? lanes(frame, in.b) : Lanes{};
    const std::size_t width = in.outputs.size();
    std::array<Word*, 3> out{};
    for (std::size_t part = 0; part < width; ++part) out[part] = frame.word(in.outputs[part]);

    const auto read_from = [&](Id lane, store::Handle entity) {
        const PlaceFinder::Place* place = finder.find(entity);
        if (place == nullptr) fault(frame, in, lane, entity);
        const std::size_t first = place && in.b ? row_number(rows, lane, place->words.size() / width) * width : 0;
        for (std::size_t part = 0; part < width; ++part) {
            out[part][lane] = place != nullptr ? finder.word(entity, place->words[first + part]) : 0;
        }
    };
    const auto read_slowly = [&](Id lane) { read_from(lane, entities[lane]); };

    // Mostly the entities are of one table, which always has the field. That leaves one check for each lane.
    const std::vector<PlaceFinder::Place>& places = program_.fields[in.id].places;
    const auto is_shared = [](Operand word) { return word.place == Operand::Place::shared; };
    if (in.b || in.op == program::Op::read_own || frame.count == 1)
        return for_each_lane(active, frame.words, read_slowly);
    Fetch fetch{store::table_of(entities[first_set(active)])};
    const auto place = std::ranges::lower_bound(places, fetch.table, {}, &PlaceFinder::Place::table);
    if (place == places.end() || place->table != fetch.table || !place->guard.always() ||
        std::ranges::any_of(place->words, is_shared))
        return for_each_lane(active, frame.words, read_slowly);

    const Streams streams = past_columns(state_, in.id, fetch.table);
    const auto is_used = [&](std::size_t part) { return (in.low >> part & 1) == 0; };
    for (std::size_t part = 0; part < width; ++part) {
        if (streams[part].uniform || !is_used(part)) continue;
        fetch.from[fetch.count] = streams[part].data;
        fetch.to[fetch.count++] = out[part];
    }
    const store::Table& table = state_.tables[fetch.table];
    const bool checks = table.has_released_rows() || frame.block->creates;
    if (checks) fetch.identities = &table.identity(0);
    const auto fetch_some =
        std::array{fetcher<0>, fetcher<1>, fetcher<2>, fetcher<3>}[fetch.count](checks, entities.index == counting_);

    // A result may have the entity's register, so the lanes that need more care are only listed here.
    Id* odd_lanes = stack_.take<Id>(frame.count);
    store::Handle* odd_entities = stack_.take<store::Handle>(frame.count);
    Id odd_count = 0;
    for (std::span<const Id> left = list_or_count(frame, active); !left.empty(); left = left.subspan(1)) {
        left = left.subspan(fetch_some(fetch, entities, left));
        if (left.empty()) break;
        odd_lanes[odd_count] = left.front();
        odd_entities[odd_count++] = entities[left.front()];
    }
    for (std::size_t part = 0; part < width; ++part) {
        if (streams[part].uniform && is_used(part)) std::fill_n(out[part], frame.count, *streams[part].data);
    }
    for (Id odd = 0; odd < odd_count; ++odd) read_from(odd_lanes[odd], odd_entities[odd]);
}

}  // namespace cbp::vm
