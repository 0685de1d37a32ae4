// The code that runs alone: scenes and the input script.
#pragma once

#include <string>

#include "support/generator/code_writer.hpp"

namespace cbp::testing {

// Two scenes that take turns, each with some entities of the prefab `guest`, and a menu that opens above them.
Yaml write_scenes(Dice& dice, CodeWriter& code, const std::string& guest);

// Steps that wait for nothing but their times, all before `ticks`, so that none can fail the run.
Yaml write_input(Dice& dice, CodeWriter& code, int ticks, bool has_scenes);

}  // namespace cbp::testing
