#include "api/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/problems.hpp"
#include "base/limits.hpp"
#include "engine/naming.hpp"
#include "store/describe.hpp"
#include "syntax/encoding.hpp"

namespace cbp::api {
namespace {

using program::Kind;
using program::to_number;
using program::to_word;

Word number_word(double number, std::string_view what) {
    if (!std::isfinite(number)) throw invalid(fmt::format("'{}' must be a finite number", what));
    return to_word(number + 0.0);
}

Word text_word(store::State& state, const std::string& text, std::string_view what) {
    if (!syntax::is_utf8(text)) throw invalid(fmt::format("'{}' must be valid UTF-8", what));
    if (text.size() > limits::text_bytes || state.texts.is_full())
        throw Error(Error::Kind::limit, fmt::format("there is no room for the text of '{}'", what));
    return state.texts.intern(text);
}

Word row_word(const program::Enumeration& table, std::string_view name) {
    if (name.starts_with(table.name + ".")) name.remove_prefix(table.name.size() + 1);
    const auto row = std::ranges::find(table.rows, name);
    if (row == table.rows.end())
        throw not_found(fmt::format("the table '{}' has no row '{}'", table.name, name), name, table.rows);
    return to_word(static_cast<double>(row - table.rows.begin()));
}

Word entity_word(const store::State& state, const Value& value) {
    if (const auto* name = std::get_if<std::string>(&value)) {
        const store::Handle entity = store::entity_named(state, 0, *name);
        if (!state.exists(entity)) throw not_found(fmt::format("there is no entity '{}'", *name), {}, {});
        return entity;
    }
    const auto entity = value.as<Entity>();
    return is_readable(state, entity) && state.exists(entity.id) ? entity.id : store::none;
}

}  // namespace

Type public_type(program::Type type) {
    switch (type.kind) {
    case Kind::boolean: return Type::boolean;
    case Kind::text:
    case Kind::row: return Type::text;
    case Kind::vec: return Type::vec;
    case Kind::entity: return Type::entity;
    default: return Type::number;
    }
}

std::string_view type_name(Type type) {
    constexpr std::array names{"number", "bool", "text", "vec", "entity"};
    return names.at(static_cast<std::size_t>(type));
}

bool is_readable(const store::State& state, Entity entity) {
    const Id table = store::table_of(entity.id);
    return table < state.tables.size() && store::row_of(entity.id) < state.tables[table].size() &&
           state.readable(entity.id);
}

Value to_value(const store::State& state, program::Type type, const Word* words) {
    switch (public_type(type)) {
    case Type::boolean: return to_number(*words) != 0;
    case Type::vec: return Vec{to_number(words[0]) + 0.0, to_number(words[1]) + 0.0, to_number(words[2]) + 0.0};
    case Type::entity: return Entity{state.exists(*words) ? *words : store::none};
    case Type::number: return to_number(*words) + 0.0;
    case Type::text: break;
    }
    std::string text;
    store::append_value(text, state, type, words, store::Quoting::bare);
    return text;
}

std::vector<Value> to_values(const store::State& state, std::span<const program::Type> types, const Word* words) {
    std::vector<Value> values;
    values.reserve(types.size());
    for (const program::Type type : types)
        values.push_back(to_value(state, type, std::exchange(words, words + type.width())));
    return values;
}

Words to_words(store::State& state, program::Type type, const Value& value, std::string_view what) {
    const Type wanted = public_type(type);
    if (value.type() != wanted && (wanted != Type::entity || value.type() != Type::text)) {
        throw invalid(fmt::format("'{}' has the type {}, not {}", what, type_name(wanted), type_name(value.type())));
    }
    switch (type.kind) {
    case Kind::boolean: return {to_word(value.as<bool>() ? 1 : 0)};
    case Kind::text: return {text_word(state, std::get<std::string>(value), what)};
    case Kind::row: return {row_word(state.program->enumerations[type.table], std::get<std::string>(value))};
    case Kind::entity: return {entity_word(state, value)};
    case Kind::vec: {
        const auto [x, y, z] = value.as<Vec>();
        return {number_word(x, what), number_word(y, what), number_word(z, what)};
    }
    default: return {number_word(value.as<double>(), what)};
    }
}

std::string text_literal(std::string_view text) {
    std::string code = "'";
    for (const char letter : text) {
        if (letter == '{' || letter == '}') code += letter;
        if (letter == '\'' || letter == '\\' || letter == '\n') code += '\\';
        code += letter == '\n' ? 'n' : letter;
    }
    return code + "'";
}

std::string literal(const store::State& state, program::Type type, const Word* words) {
    if (type.kind == Kind::text) return text_literal(state.texts[*words]);
    if (type.kind == Kind::entity && state.exists(*words))
        return engine::expression_for(state, state.identity(*words).name);
    std::string code = type.kind == Kind::vec ? "vec" : "";
    if (type.kind == Kind::row) code = state.program->enumerations[type.table].name + ".";
    store::append_value(code, state, type, words, store::Quoting::bare);
    return code;
}

}  // namespace cbp::api
