#include "verify/suite/suite.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>

#include "base/file_key.hpp"
#include "verify/parallel.hpp"
#include "verify/suite/discovery.hpp"

namespace cbp::verify {
namespace {

class Runner {
public:
    explicit Runner(const SuiteOptions& options) : options_(options) {
        for (const std::string& filter : options.filters) filters_.emplace_back("*" + filter + "*");
        if (options.coverage) suite_.coverage.emplace();
        suite_.min_coverage = options.min_coverage;
    }

    Suite run(Discovery discovery) && {
        for (const FoundScenario& scenario : discovery.scenarios) plan(scenario);
        discovery.scenarios.clear();
        in_parallel(jobs_.size(), options_.tuning.threads, [&](std::size_t place) { run_job(place); });

        if (options_.update) update();
        if (filters_.empty() && suite_.count(Status::bad_input) == 0) {
            for (const std::string& trace : discovery.traces) {
                if (goldens_.insert(file_key(trace)).second) suite_.orphans.push_back(trace);
            }
        }
        suite_.included = std::move(discovery.included);
        suite_.foreign = std::move(discovery.foreign);
        return std::move(suite_);
    }

private:
    struct Job {
        engine::Loaded<engine::ScenarioFile> file;
        const model::Test* test = nullptr;
    };

    void plan(const FoundScenario& scenario) {
        const auto add = [&](const model::Test* test) {
            Trial trial{scenario.path, test != nullptr ? test->name.text : "", options_.overrides};
            if (!filters_.empty() && !trace::matches_any(filters_, trial.label())) return;
            suite_.trials.push_back(std::move(trial));
            jobs_.push_back({scenario.file, test});
        };
        if (!scenario.file.value || scenario.file.value->tests().empty()) return add(nullptr);
        for (const model::Test& test : scenario.file.value->tests()) add(&test);
    }

    void run_job(std::size_t place) {
        const auto start = std::chrono::steady_clock::now();
        const Job job = std::move(jobs_[place]);
        Trial& trial = suite_.trials[place];
        const engine::Loaded<engine::Compiled> compiled =
            job.file.value
                ? job.file.value->compile(job.test, options_.overrides,
                                          {.traces = false, .coverage = options_.coverage, .passes = options_.passes})
                : engine::Loaded<engine::Compiled>{nullptr, job.file.diagnostics, job.file.sources};

        std::vector<std::string> goldens;
        if (compiled.value) {
            trial.run(compiled.value, job.test != nullptr ? job.test->seeds : std::vector<std::uint64_t>(),
                      {.run = {.tuning = options_.tuning}, .colour = options_.colour});
            for (const program::TraceCheck& check : compiled.value->program.trace_checks) {
                if (check.kind == program::TraceCheck::Kind::golden) goldens.push_back(file_key(check.golden));
            }
            // Keeping every program would take far more memory than running them does.
            for (Result& result : trial.results) {
                if (result.status() == Status::passed) result.compiled.reset();
            }
        } else {
            trial.errors = compiled.diagnostics;
            std::erase_if(trial.errors, [](const Diagnostic& one) { return one.severity != Severity::error; });
            trial.sources = compiled.sources;
        }
        trial.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

        const std::scoped_lock lock(mutex_);
        goldens_.insert(goldens.begin(), goldens.end());
        if (suite_.coverage && compiled.value) suite_.coverage->add(*compiled.value, trial.coverage);
        if (options_.progress) options_.progress(++done_, jobs_.size());
    }

    void update() {
        std::vector<Result*> results;
        for (Trial& trial : suite_.trials) {
            for (Result& result : trial.results) results.push_back(&result);
        }
        suite_.updates = update_goldens(results, options_.tuning);
    }

    const SuiteOptions& options_;
    std::vector<trace::Pattern> filters_;
    std::vector<Job> jobs_;  // one for each trial
    Suite suite_;

    std::mutex mutex_;
    std::set<std::string> goldens_;
    std::size_t done_ = 0;
};

}  // namespace

std::size_t Suite::count(Status status) const { return std::ranges::count(trials, status, &Trial::status); }

Status Suite::status() const {
    if (trials.empty()) return Status::no_verdict;
    const Status worst = std::ranges::max_element(trials, {}, &Trial::status)->status();
    return worst == Status::passed && lacks_coverage() ? Status::failed : worst;
}

Suite run_suite(const std::vector<std::string>& paths, const SuiteOptions& options) {
    return Runner(options).run(discover(paths, options.tuning.threads));
}

}  // namespace cbp::verify
