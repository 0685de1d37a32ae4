// Values and names as the trace prints them.
#pragma once

#include <span>
#include <string>

#include "store/state.hpp"

namespace cbp::store {

enum class Quoting { bare, quoted };

void append_name(std::string& out, const State& state, EntityName name);
// A destroyed entity prints as `none`.
void append_value(std::string& out, const State& state, program::Type type, const Word* words, Quoting quoting);
// Bare and with nothing between them, as the parts of a text.
void append_parts(std::string& out, const State& state, std::span<const program::Type> types, const Word* words);
// `(1, "two")`, or nothing if there are none.
void append_arguments(std::string& out, const State& state, std::span<const program::Type> types, const Word* words);

// Of an entity that can be read; `world` for none.
std::string name_of(const State& state, Handle entity);
// The last made of those that have this name and can be read, or none.
Handle entity_named(const State& state, Id world, std::string_view name);

}  // namespace cbp::store
