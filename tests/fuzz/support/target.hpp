// What each fuzzer defines. driver.cpp joins it to libFuzzer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cbp::fuzz {

// The inputs to start from.
std::vector<std::string> seeds();
// Bad input must be refused, so an exception that gets out is a finding too.
void try_input(std::string_view input);
// Whether inputs are also changed a word or a line at a time.
extern const bool takes_text;

// Ends the process with a finding, unless it holds.
void require(bool holds, std::string_view promise);
void require_same(std::string_view one, std::string_view other, std::string_view promise);

}  // namespace cbp::fuzz
