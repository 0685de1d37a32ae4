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
        ScenarioFile file;
        const TestCase* test = nullptr;
    };

    void plan(const FoundScenario& scenario) {
        const auto add = [&](const TestCase* test) {
            Trial trial{scenario.path, test != nullptr ? test->name : "", options_.settings};
            if (!filters_.empty() && !trace::matches_any(filters_, trial.label())) return;
            suite_.trials.push_back(std::move(trial));
            jobs_.push_back({scenario.file, test});
        };
        if (scenario.file.tests().empty()) return add(nullptr);
        for (const TestCase& test : scenario.file.tests()) add(&test);
    }

    std::optional<Scenario> load(const ScenarioFile& file, Trial& trial) const try {
        LoadOptions how = options_.load;
        how.test = trial.test;
        how.events = false;
        how.coverage = options_.coverage;
        return Scenario(file, how);
    } catch (const Error& error) {
        trial.errors = error.problems();
        return std::nullopt;
    }

    void run_job(std::size_t place) {
        const auto start = std::chrono::steady_clock::now();
        const Job job = std::move(jobs_[place]);
        Trial& trial = suite_.trials[place];
        const std::optional<Scenario> scenario = load(job.file, trial);
        std::vector<std::string> goldens;
        if (scenario) {
            trial.run(*scenario, job.test != nullptr ? job.test->seeds : std::vector<std::uint64_t>(),
                      {.run = options_.tuning, .colour = options_.colour});
            for (const Golden& golden : scenario->goldens()) goldens.push_back(file_key(golden.path));
            // Keeping every program would take far more memory than running them does.
            for (Result& result : trial.results) {
                if (result.status() == Status::passed) result.scenario.reset();
            }
        }
        trial.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

        const std::scoped_lock lock(mutex_);
        goldens_.insert(goldens.begin(), goldens.end());
        if (suite_.coverage && scenario) suite_.coverage->add(*scenario, trial.coverage);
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
