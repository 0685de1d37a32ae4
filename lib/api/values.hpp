// The API's values as the engine's words, and as code.
#pragma once

#include <optional>

#include "cbp/value.hpp"
#include "store/state.hpp"

namespace cbp::api {

using program::Id;
using program::no_id;
using program::Word;
using Words = std::array<Word, 3>;

Type public_type(program::Type type);
std::string_view type_name(Type type);  // as the language has it

// Whether the id is that of an entity that can be read. It may be anything.
bool is_readable(const store::State& state, Entity entity);

// A destroyed entity is none.
Value to_value(const store::State& state, program::Type type, const Word* words);
std::vector<Value> to_values(const store::State& state, std::span<const program::Type> types, const Word* words);
// Throws if it does not fit; `what` names its place.
Words to_words(store::State& state, program::Type type, const Value& value, std::string_view what);

// Expressions for values.
std::string text_literal(std::string_view text);
std::string literal(const store::State& state, program::Type type, const Word* words);

}  // namespace cbp::api
