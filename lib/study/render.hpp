// How the results of a study are told.
#pragma once

#include "study/results.hpp"

namespace cbp::study {

std::string render_text(const SweepResult& result);
std::string render_text(const TuneResult& result);
// Each with an excerpt, and the command that replays it.
std::string render_incidents(const std::vector<Incident>& incidents, bool colour);
// `a=1 b=2`
std::string settings_text(const Settings& settings);

// One object, on one line.
std::string render_json(const SweepResult& result);
std::string render_json(const TuneResult& result);

const char* name_of(Verdict verdict);

}  // namespace cbp::study
