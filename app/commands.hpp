// Each command is in the file of its name.
#pragma once

#include "command_line.hpp"

namespace cbp::app {

void add_run(CommandLine& line);
void add_check(CommandLine& line);
void add_explore(CommandLine& line);
void add_sweep(CommandLine& line);
void add_tune(CommandLine& line);
void add_graph(CommandLine& line);
void add_play(CommandLine& line);
void add_test(CommandLine& line);
void add_diff(CommandLine& line);
void add_init(CommandLine& line);
void add_schema(CommandLine& line);
void add_serve(CommandLine& line);
void add_manual(CommandLine& line);

}  // namespace cbp::app
