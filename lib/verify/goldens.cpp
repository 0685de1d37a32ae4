#include "verify/goldens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/file_key.hpp"
#include "base/random.hpp"
#include "trace/diff/render.hpp"
#include "trace/writer.hpp"
#include "verify/suite/discovery.hpp"
#include "verify/tracing.hpp"

namespace cbp::verify {
namespace {

namespace fs = std::filesystem;

// Passes on the events that a golden's `only` keeps.
class Narrowed final : public trace::Sink {
public:
    Narrowed(const Golden& golden, trace::Sink& next) : only_(golden.only.begin(), golden.only.end()), next_(next) {}

    void take(const trace::Event& event) override {
        if (only_.empty() || trace::matches_any(only_, event.line)) next_.take(event);
    }

private:
    std::vector<trace::Pattern> only_;
    trace::Sink& next_;
};

std::uint64_t digest_of(const trace::Spool& spool, const Golden& golden) {
    struct Digest final : trace::Sink {
        void take(const trace::Event& event) override {
            value = random::mix(random::mix(value + event.tick) ^ random::fnv1a64(event.line));
        }
        std::uint64_t value = 1;
    } digest;
    Narrowed narrowed(golden, digest);
    trace::Reader reader = spool.read("");
    while (const trace::Entry* entry = reader.next()) narrowed.take(*entry);
    return digest.value;
}

std::optional<Finding> compare_with_golden(const Golden& golden, const trace::Spool& spool, std::uint64_t first_tick,
                                           bool colour, const Result& result) {
    const Scenario& scenario = *result.scenario;
    const auto failure = [&](std::uint64_t tick, const std::string& reason, const std::string& hint) {
        const std::string message = fmt::format("{} failed on tick {}: {}", golden.text, tick, reason);
        Finding finding{scenario.problem_at(golden.place, message, hint)};
        finding.tick = tick;
        return finding;
    };
    std::error_code error;
    if (!fs::exists(golden.path, error) && !error) {
        return failure(result.ticks, fmt::format("the golden {} does not exist", golden.path),
                       "run with --update to write it");
    }
    try {
        trace::Reader expected = read_golden(golden);
        trace::Reader actual = spool.read("this run");
        const auto difference = trace::diff::compare(expected, actual, comparing_with(golden, first_tick));
        if (!difference.divergence) return std::nullopt;
        Finding finding = failure(difference.divergence->tick(), "the trace differs from the golden",
                                  "if the change is meant, accept it with --update");
        const Sources sources = sources_of(scenario);
        finding.details = trace::diff::render_text(difference, {{}, {&spool, &sources}}, colour);
        return finding;
    } catch (const FileError& unreadable) {
        return failure(result.ticks, unreadable.what(), "run with --update to write it afresh");
    }
}

// A golden, as one run sees it.
struct Use {
    Result* result;
    GoldenVerdict* verdict;

    // Only if it does not match. check_goldens() adds these failures last, in the order of the verdicts.
    std::vector<Finding>::iterator failure() const {
        GoldenVerdict* end = result->goldens.data() + result->goldens.size();
        return result->failures.end() - std::count_if(verdict, end, [](const auto& later) { return !later.matches; });
    }
    void set_hint(const std::string& hint) const {
        Problem& problem = *failure();
        const std::uint64_t tick = problem.tick;
        problem = result->scenario->problem_at(problem.place, problem.message, hint);
        problem.tick = tick;
    }
    bool fails_otherwise() const {
        return std::ssize(result->failures) > std::ranges::count(result->goldens, false, &GoldenVerdict::matches);
    }
};

std::string reason_to_refuse(const std::vector<Use>& uses, const GoldenVerdict& stale, bool stopped) {
    if (stopped || std::ranges::any_of(uses, &Use::fails_otherwise))
        return "a run that names it has another failure; mend that first";
    if (std::ranges::any_of(uses, [&](const Use& use) { return use.verdict->digest != stale.digest; }))
        return "the runs that name it give different traces; give each test its own golden, and one seed";
    return is_named_like_a_scenario(stale.golden.path) ? "it is named like a scenario" : "";
}

// Runs are deterministic, so playing one again is cheaper than keeping the trace of each that failed.
void write_golden(const Use& use, SimulationOptions options) {
    const fs::path path = fs::path(".") / use.verdict->golden.path;
    std::error_code reported_by_the_writer;
    fs::create_directories(path.parent_path(), reported_by_the_writer);
    trace::Writer writer(path.string());
    Narrowed narrowed(use.verdict->golden, writer);
    options.seed = use.result->seed;
    Simulation(*use.result->scenario, tracing_to(narrowed, std::move(options))).finish();
    writer.finish();
}

}  // namespace

trace::Reader read_golden(const Golden& golden) {
    return trace::Reader::from_file(golden.path == "-" ? "./-" : golden.path);
}

trace::diff::Options comparing_with(const Golden& golden, std::uint64_t first_tick) {
    return {.right_lines = {golden.only.begin(), golden.only.end()}, .first_tick = first_tick};
}

void check_goldens(const trace::Spool& spool, std::uint64_t first_tick, bool colour, Result& result) {
    for (const Golden& golden : result.scenario->goldens()) {
        std::optional<Finding> finding = compare_with_golden(golden, spool, first_tick, colour, result);
        result.goldens.push_back({golden, !finding, finding ? digest_of(spool, golden) : 0});
        if (finding) result.failures.push_back(std::move(*finding));
    }
}

std::vector<GoldenUpdate> update_goldens(std::span<Result* const> results, const SimulationOptions& tuning) {
    struct Users {
        std::vector<Use> uses;
        bool stopped = false;
    };
    std::map<std::string, Users> goldens;
    for (Result* result : results) {
        for (GoldenVerdict& verdict : result->goldens)
            goldens[file_key(verdict.golden.path)].uses.push_back({result, &verdict});
        if (!result->fault) continue;
        for (const Golden& golden : result->scenario->goldens()) goldens[file_key(golden.path)].stopped = true;
    }

    std::vector<GoldenUpdate> updates;
    for (const auto& [key, users] : goldens) {
        const auto stale = std::ranges::find_if(users.uses, [](const Use& use) { return !use.verdict->matches; });
        if (stale == users.uses.end()) continue;
        std::string refusal = reason_to_refuse(users.uses, *stale->verdict, users.stopped);
        try {
            if (refusal.empty()) {
                const bool created = !fs::exists(key);
                write_golden(*stale, tuning);
                updates.push_back({stale->verdict->golden.path, created, stale->failure()->details});
            }
        } catch (const std::runtime_error& unwritable) {
            refusal = unwritable.what();
        }
        for (const Use& use : users.uses) {
            if (use.verdict->matches) continue;
            if (refusal.empty()) {
                use.result->failures.erase(use.failure());
                use.verdict->matches = true;
            } else {
                use.set_hint("it was not updated: " + refusal);
            }
        }
    }
    return updates;
}

std::string render_updates(const std::vector<GoldenUpdate>& updates) {
    std::string text;
    for (const GoldenUpdate& update : updates)
        text += fmt::format("{} {}\n{}", update.created ? "wrote" : "updated", update.path, update.changes);
    return text;
}

}  // namespace cbp::verify
