// Every limit on input and on a run. docs/limits.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cbp::limits {

// Loading. These keep the time, memory and stack that a hostile or mistaken file can take within bounds.
constexpr std::size_t file_bytes = std::size_t{64} << 20;
constexpr std::size_t included_files = 1'000;
constexpr std::size_t yaml_depth = 200;
constexpr std::size_t yaml_nodes = 5'000'000;  // with every alias expanded
constexpr std::size_t expression_depth = 256;
constexpr std::size_t prefab_depth = 100;
constexpr std::size_t test_seeds = 1'000'000;
constexpr std::size_t diagnostics = 100;

// Compiling.
constexpr std::size_t instructions = 4'000'000;  // with every `define` and action expanded
constexpr std::size_t code_depth = 500;          // blocks, expressions, `define`s and params within each other
constexpr std::size_t shapes = 65'000;           // a handle has 16 bits for its table
constexpr std::size_t states = 65'000;           // of one machine: a state column has 16 bits

// Running. Each is counted for one world.
constexpr std::size_t entities = 5'000'000;           // at one time; a handle has 24 bits for its row
constexpr std::size_t entities_made = 4'000'000'000;  // in a whole run; a serial number has 32 bits
constexpr std::size_t own_sends = 1'000;              // by one entity to itself in one tick
constexpr std::size_t repeats = 10'000;               // of one `repeat`
constexpr std::size_t nested_repeats = 1'000'000;     // of `repeat`s within each other
constexpr std::size_t step_effects = 20'000'000;      // sends, spawns, events and the like in one step
constexpr std::size_t waiting_commands = 5'000'000;   // queued or delayed
constexpr std::size_t detours = 32;                   // of a talk, within each other
constexpr std::size_t silent_beats = 100'000;         // of a talk, between two that take time
constexpr std::size_t contacts = 10'000'000;
constexpr std::size_t text_bytes = std::size_t{1} << 20;  // of one text made in play
constexpr std::size_t all_text_bytes = std::size_t{1} << 30;
constexpr std::uint64_t ticks = 4'000'000'000;

}  // namespace cbp::limits
