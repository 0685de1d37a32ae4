#include "verify/suite/report.hpp"

#include <fmt/color.h>

#include <algorithm>

#include "base/counted.hpp"
#include "base/text.hpp"
#include "verify/quoting.hpp"

namespace cbp::verify {
namespace {

std::string_view status_name(Status status) {
    switch (status) {
    case Status::passed: return "passed";
    case Status::failed: return "failed";
    case Status::stopped: return "stopped";
    default: return "not_loaded";
    }
}

std::size_t runs_of(const Suite& suite) {
    std::size_t runs = 0;
    for (const Trial& trial : suite.trials) runs += trial.runs;
    return runs;
}

std::string trial_json(const Trial& trial) {
    std::vector<std::string> failed_runs;
    for (const Result& result : trial.results) {
        if (result.status() != Status::passed) failed_runs.push_back(render_json(result));
    }
    return fmt::format(R"({{"file":{},"test":{},"ok":{},"status":"{}","runs":{},"failed_runs":[{}],"diagnostics":{}}})",
                       json_text(trial.path), trial.test.empty() ? "null" : json_text(trial.test),
                       trial.status() == Status::passed, status_name(trial.status()), trial.runs,
                       fmt::join(failed_runs, ","), json_list(trial.errors, diagnostic_json));
}

std::string update_json(const GoldenUpdate& update) {
    return fmt::format(R"({{"file":{},"created":{},"changes":{}}})", json_text(update.path), update.created,
                       json_text(update.changes));
}

}  // namespace

std::string render_verdict(const Trial& trial, bool colour) {
    const Status status = trial.status();
    const auto tint = fmt::fg(status == Status::passed ? fmt::terminal_color::green : fmt::terminal_color::red);
    const std::string_view word = status == Status::passed ? "ok" : status == Status::failed ? "FAIL" : "ERROR";
    return fmt::format("{} {}{}\n", fmt::format(colour ? tint : fmt::text_style(), "{:<5}", word), trial.label(),
                       trial.runs > 1 ? fmt::format(" ({} seeds)", trial.runs) : "");
}

std::string render_leftovers(const Suite& suite) {
    std::string text;
    for (const std::string& path : suite.included) text += fmt::format("skip  {} (another file includes it)\n", path);
    for (const std::string& path : suite.foreign) text += fmt::format("skip  {} (not a scenario)\n", path);
    for (const std::string& path : suite.orphans) text += fmt::format("note  {} is the golden of no test\n", path);
    return text;
}

std::string render_totals(const Suite& suite) {
    std::string text = fmt::format("{} passed, {} failed", suite.count(Status::passed), suite.count(Status::failed));
    if (const std::size_t count = suite.count(Status::stopped)) text += fmt::format(", {} stopped on an error", count);
    if (const std::size_t count = suite.count(Status::bad_input)) text += fmt::format(", {} did not load", count);
    if (!suite.updates.empty()) text += fmt::format(", {} written", counted(suite.updates.size(), "golden"));
    text += fmt::format(" ({})\n", counted(runs_of(suite), "run"));
    if (suite.coverage && suite.lacks_coverage()) {
        text +=
            fmt::format("coverage is {}%, below the minimum of {}%\n", number_text(suite.coverage->overall().percent()),
                        number_text(suite.min_coverage.value_or(0)));
    }
    return text;
}

std::string render_json(const Suite& suite) {
    const std::size_t passed = suite.count(Status::passed);
    return fmt::format(R"({{"ok":{},"passed":{},"failed":{},"runs":{},"tests":{},"updated":{},"orphans":{},)"
                       R"("included":{},"not_scenarios":{},"coverage":{}}})",
                       suite.status() == Status::passed, passed, suite.trials.size() - passed, runs_of(suite),
                       json_list(suite.trials, trial_json), json_list(suite.updates, update_json),
                       json_list(suite.orphans, json_text), json_list(suite.included, json_text),
                       json_list(suite.foreign, json_text), suite.coverage ? suite.coverage->render_json() : "null");
}

}  // namespace cbp::verify
