#include "verify/result.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/quoting.hpp"

namespace cbp::verify {
namespace {

// The trace's way of printing numbers is also JSON's.
std::string metric_json(const sim::MetricValue& value) {
    if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
    if (const auto* boolean = std::get_if<bool>(&value)) return *boolean ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&value)) return json_text(*text);
    if (const auto* vec = std::get_if<Vec3>(&value))
        return fmt::format("[{},{},{}]", number_text(vec->x), number_text(vec->y), number_text(vec->z));
    return "null";
}

// Its keys, without the braces.
std::string diagnostic_json(const Diagnostic& diagnostic, const Sources& sources) {
    const Location where = sources.locate(diagnostic.span);
    return fmt::format(R"("file":{},"line":{},"column":{},"message":{},"hint":{})", json_text(where.path), where.line,
                       where.column, json_text(diagnostic.message), json_text(diagnostic.hint));
}

std::string problem_json(const Problem& problem, const Sources& sources) {
    return fmt::format(R"({{{},"tick":{},"details":{}}})", diagnostic_json(problem.diagnostic, sources), problem.tick,
                       json_text(problem.details));
}

}  // namespace

Result result_of(engine::Run& run, std::shared_ptr<const engine::Compiled> compiled, bool with_hash) {
    const sim::Outcome& outcome = run.finish();
    Result result{std::move(compiled), run.seed(), run.tick(), {}, outcome.metrics};
    result.coverage = run.coverage();
    for (const sim::Failure& failure : outcome.failures) {
        result.failures.push_back({engine::diagnostic_of(failure, result.compiled->program), failure.tick});
    }
    if (const std::optional<sim::Fault>& fault = outcome.fault) {
        result.fault = {engine::diagnostic_of(*fault), fault->tick};
    } else if (with_hash) {
        result.hash = run.hash();
    }
    return result;
}

std::string render_problems(const Result& result, bool colour) {
    std::string text;
    const auto add = [&](const Problem& problem) {
        text += render(problem.diagnostic, result.compiled->sources, colour) + problem.details;
    };
    for (const Problem& failure : result.failures) add(failure);
    if (result.fault) add(*result.fault);
    if (!text.empty() && !result.command.empty()) text += fmt::format("to reproduce: {}\n", result.command);
    return text;
}

std::string render_json(const Result& result, std::string_view more_keys) {
    const engine::Compiled& compiled = *result.compiled;
    std::vector<std::string> metrics;
    std::vector<std::string> failures;
    metrics.reserve(result.metrics.size());
    failures.reserve(result.failures.size());
    for (std::size_t place = 0; place < result.metrics.size(); ++place) {
        metrics.push_back(json_text(compiled.program.metrics[place].name) + ":" + metric_json(result.metrics[place]));
    }
    for (const Problem& failure : result.failures) failures.push_back(problem_json(failure, compiled.sources));
    return fmt::format(R"({{"ok":{},"seed":{},"ticks":{},"hash":{},"metrics":{{{}}},"failures":[{}]{}{}{}}})",
                       result.status() == Status::passed, result.seed, result.ticks,
                       result.hash ? fmt::format("\"{:016x}\"", *result.hash) : "null", fmt::join(metrics, ","),
                       fmt::join(failures, ","),
                       result.fault ? R"(,"error":)" + problem_json(*result.fault, compiled.sources) : "",
                       result.command.empty() ? "" : R"(,"command":)" + json_text(result.command), more_keys);
}

std::string render_json(const Diagnostic& diagnostic, const Sources& sources) {
    return fmt::format(R"({{"severity":"{}",{}}})", diagnostic.severity == Severity::error ? "error" : "warning",
                       diagnostic_json(diagnostic, sources));
}

std::string render_json(const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
    return json_list(diagnostics, [&](const Diagnostic& diagnostic) { return render_json(diagnostic, sources); });
}

std::string render_metrics(const Result& result) {
    std::string text;
    for (std::size_t place = 0; place < result.metrics.size(); ++place) {
        text +=
            fmt::format("{} = {}\n", result.compiled->program.metrics[place].name, metric_json(result.metrics[place]));
    }
    return text;
}

}  // namespace cbp::verify
