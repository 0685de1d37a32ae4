// The functions that the language comes with.
#pragma once

#include <span>
#include <string_view>

#include "compile/lower/lowering.hpp"

namespace cbp::compile {

struct LibraryFunction {
    std::string_view usage;  // `clamp(x, low, high)`
    Kind result;             // unknown: the type of its first argument
    std::size_t fewest;
    std::size_t most;
    Value (*lower)(Lowering& at, const Expr& call);
    bool is_constant = true;  // if its arguments are

    std::string_view name() const { return usage.substr(0, usage.find('(')); }
};

// library_maths.cpp, library_world.cpp, library_script.cpp
std::span<const LibraryFunction> maths_functions();
std::span<const LibraryFunction> world_functions();
std::span<const LibraryFunction> script_functions();

const LibraryFunction* find_library_function(std::string_view name);
bool is_builtin_name(std::string_view name);

// The next number of the stream of whoever runs the code.
Operand draw(Lowering& at, const syntax::Name& function);
Operand stream_for(Lowering& at, const syntax::Name& function);

// Reports a name that is no scene's.
Id scene_named(Lowering& at, const syntax::Name& name);
Operand is_in_scene(Lowering& at, const syntax::Name& name);
// How often the speaker has begun that node of the dialogue at hand.
Operand visits_slot(Lowering& at, const std::string& node);

}  // namespace cbp::compile
