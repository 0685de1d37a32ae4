#include "view/record/gauges.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "store/describe.hpp"
#include "view/json.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

using program::Id;
using program::Kind;
using program::Operand;
using store::Handle;
using store::State;

constexpr std::size_t longest_value = 120;  // in columns

// To a thousandth, which is finer than a map can show.
std::string coordinate(double value) {
    return json::number(std::abs(value) < 1e12 ? std::round(value * 1000) / 1000 : value);
}

std::string vec_json(Vec3 vec) {
    return fmt::format("[{},{},{}]", coordinate(vec.x), coordinate(vec.y), coordinate(vec.z));
}

void depend_on(Gauge& gauge, program::Guard guard) {
    if (!guard.always() && std::ranges::find(gauge.smalls, guard.column) == gauge.smalls.end())
        gauge.smalls.push_back(guard.column);
}

void depend_on(Gauge& gauge, std::span<const Operand> words) {
    std::ranges::copy_if(words, std::back_inserter(gauge.words), &Operand::is_stored);
}

Gauge slot_gauge(const program::Slot& slot, bool is_position) {
    Gauge gauge{is_position ? Topic::position : Topic::value, is_position ? "position" : slot.name};
    gauge.read = [&slot, is_position](const State& state, Handle entity) -> std::string {
        if (!state.holds(entity, slot.guard)) return "null";
        if (is_position) return vec_json(vec_in(state, entity, slot));
        const std::string text = value_text(state, entity, slot);
        const bool is_json = slot.type.kind == Kind::number || slot.type.kind == Kind::boolean;
        return is_json ? text : json::text(clipped(text, longest_value));
    };
    depend_on(gauge, slot.guard);
    depend_on(gauge, slot.words);
    return gauge;
}

Gauge machine_gauge(const program::Program& program, const program::MachineLayout& machine) {
    Gauge gauge{Topic::machine, program.machines[machine.machine].name};
    gauge.read = [&machine](const State& state, Handle entity) {
        return json::text(active_states(state, entity, machine));
    };
    for (const program::Guard guard : machine.active) depend_on(gauge, guard);
    return gauge;
}

// `DIALOGUE.NODE`, while it talks.
Gauge talk_gauge(const program::TalkerPart& talker) {
    Gauge gauge{Topic::machine, "(talk)"};
    gauge.read = [&talker](const State& state, Handle entity) {
        if (state.number(entity, talker.talking) == 0) return json::text("");
        return json::text(fmt::format("{}.{}", state.texts[state.get(entity, talker.dialogue)],
                                      state.texts[state.get(entity, talker.node)]));
    };
    depend_on(gauge, std::array{talker.talking, talker.dialogue, talker.node});
    return gauge;
}

Gauge colliders_gauge(const program::Shape& shape, std::span<const program::ColliderPart> parts) {
    Gauge gauge{Topic::colliders, "colliders"};
    gauge.read = [&shape, parts](const State& state, Handle entity) {
        std::string list = "[";
        for (const program::ColliderPart& part : parts) {
            if (!state.holds(entity, shape.parts[part.part].present)) continue;
            const Vec3 box = state.vec(entity, part.box);
            json::append(
                list,
                fmt::format("[{},{}]", box != Vec3{} ? vec_json(box) : coordinate(state.number(entity, part.radius)),
                            state.number(entity, part.sensor) != 0));
        }
        return list + "]";
    };
    for (const program::ColliderPart& part : parts) {
        depend_on(gauge, shape.parts[part.part].present);
        depend_on(gauge, part.box);
        depend_on(gauge, std::array{part.radius, part.sensor});
    }
    return gauge;
}

void add_world_gauges(const program::Program& program, std::vector<Gauge>& gauges) {
    const program::WorldColumns& columns = program.world;
    const auto scenes = [](const State& state, Handle) { return json::text(active_scenes(state)); };
    const auto paused = [&columns](const State& state, Handle) {
        return json::text(state.world_number(0, columns.paused) != 0 ? "paused" : "");
    };
    if (!program.scenes.empty())
        gauges.push_back({Topic::machine, "(scene)", scenes, {columns.scene, columns.overlay}});
    if (program.can_pause) gauges.push_back({Topic::machine, "(pause)", paused, {}, {Operand::column(columns.paused)}});
}

}  // namespace

const program::Slot* position_slot(const program::Shape& shape) {
    const auto found = std::ranges::find(shape.slots, "Transform.position", &program::Slot::name);
    return found == shape.slots.end() ? nullptr : &*found;
}

Vec3 vec_in(const State& state, Handle entity, const program::Slot& slot) {
    return state.vec(entity, {slot.words[0], slot.words[1], slot.words[2]});
}

std::string active_states(const State& state, Handle entity, const program::MachineLayout& machine) {
    const std::vector<program::Machine::State>& states = state.program->machines[machine.machine].states;
    std::string names;
    for (std::size_t place = 0; place < states.size(); ++place) {
        if (states[place].leaf && state.holds(entity, machine.active[place]))
            names += (names.empty() ? "" : ",") + states[place].name;
    }
    return names;
}

std::string active_scenes(const State& state) {
    const program::Program& program = *state.program;
    std::string names;
    for (const Id column : {program.world.scene, program.world.overlay}) {
        if (const std::uint16_t scene = state.tables[program::world_table].smalls(column)[0]; scene != 0)
            names += (names.empty() ? "" : ",") + program.scenes[scene - 1].name;
    }
    return names;
}

std::string value_text(const State& state, Handle entity, const program::Slot& slot) {
    std::array<program::Word, 3> words{};
    std::ranges::transform(slot.words, words.begin(), [&](Operand word) { return state.get(entity, word); });
    std::string text;
    store::append_value(text, state, slot.type, words.data(), store::Quoting::bare);
    return text;
}

std::vector<Gauge> gauges_of(const program::Program& program, Id table) {
    const program::Shape& shape = program.shapes[table];
    std::vector<Gauge> gauges;
    if (table == program::world_table) add_world_gauges(program, gauges);
    for (const program::MachineLayout& machine : shape.machines) gauges.push_back(machine_gauge(program, machine));
    if (!shape.talkers.empty()) gauges.push_back(talk_gauge(shape.talkers.front()));
    const program::Slot* position = position_slot(shape);
    for (const program::Slot& slot : shape.slots) {
        if (slot.role == program::Slot::Role::data) gauges.push_back(slot_gauge(slot, &slot == position));
    }
    const auto colliders = std::ranges::equal_range(program.colliders, table, {}, &program::ColliderPart::table);
    if (!colliders.empty()) gauges.push_back(colliders_gauge(shape, colliders));
    return gauges;
}

}  // namespace cbp::view
