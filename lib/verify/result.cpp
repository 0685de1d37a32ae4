#include "verify/result.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/quoting.hpp"

namespace cbp::verify {
namespace {

// The trace's way of printing numbers is also JSON's.
std::string metric_json(const Metric& metric) {
    if (!metric.value) return "null";
    switch (metric.value->type()) {
    case Type::number: return number_text(metric.value->as<double>());
    case Type::boolean: return metric.value->as<bool>() ? "true" : "false";
    case Type::vec: return json_list(metric.value->as<Vec>(), number_text);
    default: return json_text(metric.value->as<std::string>());
    }
}

std::string problem_keys(const Problem& problem) {
    return fmt::format(R"("file":{},"line":{},"column":{},"message":{},"hint":{})", json_text(problem.file),
                       problem.line, problem.column, json_text(problem.message), json_text(problem.hint));
}

std::string finding_json(const Finding& finding) {
    return fmt::format(R"({{{},"tick":{},"details":{}}})", problem_keys(finding), finding.tick,
                       json_text(finding.details));
}

}  // namespace

Result result_of(Simulation& simulation, bool with_hash) {
    simulation.finish();
    Result result{simulation.scenario(), simulation.seed(), simulation.tick(), {}, simulation.metrics()};
    result.coverage = simulation.coverage();
    for (Failure& failure : simulation.failures()) result.failures.push_back({std::move(failure.problem)});
    if (std::optional<Problem> fault = simulation.fault()) {
        result.fault = {std::move(*fault)};
    } else if (with_hash) {
        result.hash = simulation.hash();
    }
    return result;
}

std::string render_problems(const Result& result, bool colour) {
    std::string text;
    for (const Finding& failure : result.failures) text += render(failure, colour) + failure.details;
    if (result.fault) text += render(*result.fault, colour);
    if (!text.empty() && !result.command.empty()) text += fmt::format("to reproduce: {}\n", result.command);
    return text;
}

std::string render_json(const Result& result, std::string_view more_keys) {
    std::vector<std::string> metrics;
    metrics.reserve(result.metrics.size());
    for (const Metric& metric : result.metrics) metrics.push_back(json_text(metric.name) + ":" + metric_json(metric));
    return fmt::format(R"({{"ok":{},"seed":{},"ticks":{},"hash":{},"metrics":{{{}}},"failures":{}{}{}{}}})",
                       result.status() == Status::passed, result.seed, result.ticks,
                       result.hash ? fmt::format("\"{:016x}\"", *result.hash) : "null", fmt::join(metrics, ","),
                       json_list(result.failures, finding_json),
                       result.fault ? R"(,"error":)" + finding_json(*result.fault) : "",
                       result.command.empty() ? "" : R"(,"command":)" + json_text(result.command), more_keys);
}

std::string diagnostic_json(const Problem& problem) {
    return fmt::format(R"({{"severity":"{}",{}}})", problem.warning ? "warning" : "error", problem_keys(problem));
}

std::string render_metrics(const Result& result) {
    std::string text;
    for (const Metric& metric : result.metrics) text += fmt::format("{} = {}\n", metric.name, metric_json(metric));
    return text;
}

}  // namespace cbp::verify
