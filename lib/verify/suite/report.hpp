// A suite's results, for people and for CI systems.
#pragma once

#include "verify/suite/suite.hpp"

namespace cbp::verify {

// `ok`, `FAIL` or `ERROR`, and its label.
std::string render_verdict(const Trial& trial, bool colour);
// The files that were left out, and the traces that no test names.
std::string render_leftovers(const Suite& suite);
std::string render_totals(const Suite& suite);

// One object, on one line. docs/testing.md lists its keys.
std::string render_json(const Suite& suite);
// A <testsuite> for each file, and a <testcase> for each trial.
std::string render_junit(const Suite& suite);
// A GitHub Actions `::error` line for each file that has failures. Paths are made relative to the workspace.
std::string render_annotations(const Suite& suite, const std::string& workspace);

}  // namespace cbp::verify
