// What `--seeds` and `--over` ask for. Whatever is wrong with them throws BadRequest or BadScenario.
#pragma once

#include "study/subject.hpp"

namespace cbp::study {

// `1..100`, `7`, or several with commas between.
std::vector<SeedRange> parse_seeds(const std::string& text);
std::string seeds_text(const std::vector<SeedRange>& seeds);

// Every combination of the axes, each `NAME=a,b,c` or `NAME=low..high:step`. The last axis changes fastest.
std::vector<Settings> parse_grid(const Subject& subject, const std::vector<std::string>& axes);

}  // namespace cbp::study
