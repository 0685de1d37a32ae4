// Results go to standard output; diagnostics, progress and the log go to standard error.
#pragma once

#include <string>
#include <string_view>

namespace cbp::app {

// Throws FileError if it cannot be written.
void print(std::string_view text);
void print_error(std::string_view text);

// On a terminal, unless NO_COLOR is set.
bool output_takes_colour();
bool errors_take_colour();

void start_log(bool verbose);
void log_info(const std::string& message);
// Shown with --verbose.
void log_debug(const std::string& message);

}  // namespace cbp::app
