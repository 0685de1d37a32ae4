#include "store/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace cbp::store {

using program::Kind;
using program::to_number;
using program::Type;

void append_name(std::string& out, const State& state, EntityName name) {
    out += state.program->texts[state.program->makers[name.maker].base];
    if (name.index == 0) return;
    const fmt::format_int digits(name.index);
    out += '#';
    out.append(digits.data(), digits.size());
}

void append_value(std::string& out, const State& state, Type type, const Word* words, Quoting quoting) {
    switch (type.kind) {
    case Kind::boolean: out += to_number(*words) != 0 ? "true" : "false"; return;
    case Kind::text:
        if (quoting == Quoting::quoted) return append_quoted(out, state.texts[*words]);
        out += state.texts[*words];
        return;
    case Kind::vec:
        for (unsigned axis = 0; axis < 3; ++axis) {
            out += axis == 0 ? "(" : ", ";
            append_number(out, to_number(words[axis]));
        }
        out += ')';
        return;
    case Kind::entity:
        if (state.exists(*words)) return append_name(out, state, state.identity(*words).name);
        out += "none";
        return;
    case Kind::row:
        out += state.program->enumerations[type.table].rows[static_cast<std::size_t>(to_number(*words))];
        return;
    case Kind::bits: out += fmt::format("{:016x}", *words); return;
    case Kind::number:
    case Kind::unknown: append_number(out, to_number(*words)); return;
    }
}

void append_parts(std::string& out, const State& state, std::span<const Type> types, const Word* words) {
    for (const Type type : types) {
        append_value(out, state, type, words, Quoting::bare);
        words += type.width();
    }
}

void append_arguments(std::string& out, const State& state, std::span<const Type> types, const Word* words) {
    const char* separator = "(";
    for (const Type type : types) {
        out += separator;
        append_value(out, state, type, words, Quoting::quoted);
        words += type.width();
        separator = ", ";
    }
    if (!types.empty()) out += ')';
}

std::string name_of(const State& state, Handle entity) {
    if (entity == none) return "world";
    std::string name;
    append_name(name, state, state.identity(entity).name);
    return name;
}

Handle entity_named(const State& state, Id world, std::string_view name) {
    const std::string_view base = name.substr(0, name.find('#'));
    std::uint32_t index = 0;
    if (base.size() < name.size()) {
        const char* end = name.data() + name.size();
        if (std::from_chars(name.data() + base.size() + 1, end, index).ptr != end || index == 0) return none;
    }
    const std::vector<Handle>& roster = state.worlds[world].roster;
    const auto found = std::find_if(roster.rbegin(), roster.rend(), [&](Handle entity) {
        const EntityName own = state.identity(entity).name;
        return own.index == index && state.program->texts[state.program->makers[own.maker].base] == base;
    });
    return found == roster.rend() ? none : *found;
}

}  // namespace cbp::store
