// How the results of a study are told.
#pragma once

#include "study/results.hpp"
#include "study/subject.hpp"

namespace cbp::study {

std::string render_text(const SweepResult& result);
std::string render_text(const TuneResult& result);
// Each with an excerpt, and the command that replays it.
std::string render_incidents(const std::vector<Incident>& incidents, bool colour);

// One object, on one line.
std::string render_json(const SweepResult& result);
std::string render_json(const TuneResult& result);

// A scenario, to be saved at `path`, that includes the subject and sets the answer.
std::string render_scenario(const Subject& subject, const TuneResult& result, const std::string& path);

// With four significant digits, or all those before the point.
std::string short_number(double number);
const char* name_of(Verdict verdict);

}  // namespace cbp::study
