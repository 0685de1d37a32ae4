#include "verify/goldens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/file_key.hpp"
#include "base/random.hpp"
#include "trace/diff/compare.hpp"
#include "trace/diff/render.hpp"
#include "trace/writer.hpp"
#include "verify/suite/discovery.hpp"

namespace cbp::verify {
namespace {

namespace fs = std::filesystem;
using program::TraceCheck;

bool is_golden(const TraceCheck& check) { return check.kind == TraceCheck::Kind::golden; }

// Passes on the events that a golden's `only` keeps.
class Narrowed final : public trace::Sink {
public:
    Narrowed(const TraceCheck& check, trace::Sink& next)
        : only_(check.patterns.begin(), check.patterns.end()), next_(next) {}

    void take(const trace::Event& event) override {
        if (only_.empty() || trace::matches_any(only_, event.line)) next_.take(event);
    }

private:
    std::vector<trace::Pattern> only_;
    trace::Sink& next_;
};

std::uint64_t digest_of(const trace::Spool& spool, const TraceCheck& check) {
    struct Digest final : trace::Sink {
        void take(const trace::Event& event) override {
            value = random::mix(random::mix(value + event.tick) ^ random::fnv1a64(event.line));
        }
        std::uint64_t value = 1;
    } digest;
    Narrowed narrowed(check, digest);
    trace::Reader reader = spool.read("");
    while (const trace::Entry* entry = reader.next()) narrowed.take(*entry);
    return digest.value;
}

std::optional<Problem> compare_with_golden(const TraceCheck& check, const trace::Spool& spool, std::uint64_t first_tick,
                                           bool colour, const Result& result) {
    const engine::Compiled& compiled = *result.compiled;
    const auto failure = [&](std::uint64_t tick, const std::string& reason, const std::string& hint) {
        const program::Check& expectation = compiled.program.checks[check.id];
        const std::string message = fmt::format("{} failed on tick {}: {}", expectation.text, tick, reason);
        return Problem{{Severity::error, expectation.span, message, hint}, tick};
    };
    std::error_code error;
    if (!fs::exists(check.golden, error) && !error) {
        return failure(result.ticks, fmt::format("the golden {} does not exist", check.golden),
                       "run with --update to write it");
    }
    try {
        trace::Reader golden = trace::Reader::from_file(check.golden == "-" ? "./-" : check.golden);
        trace::Reader actual = spool.read("this run");
        const trace::diff::Result difference = trace::diff::compare(
            golden, actual, {.right_lines = {check.patterns.begin(), check.patterns.end()}, .first_tick = first_tick});
        if (!difference.divergence) return std::nullopt;
        const auto tick_of = [](const std::optional<trace::diff::Line>& line) {
            return line ? line->tick : trace::max_tick;
        };
        const auto& [left, right] = difference.divergence->events;
        Problem problem = failure(std::min(tick_of(left), tick_of(right)), "the trace differs from the golden",
                                  "if the change is meant, accept it with --update");
        problem.details = trace::diff::render_text(difference, {{}, {&spool, &compiled.sources}}, colour);
        return problem;
    } catch (const FileError& unreadable) {
        return failure(result.ticks, unreadable.what(), "run with --update to write it afresh");
    }
}

// A golden, as one run sees it.
struct Use {
    Result* result;
    GoldenVerdict* verdict;

    const TraceCheck& check() const { return result->compiled->program.trace_checks[verdict->check]; }
    // Only if it does not match. check_goldens() adds these failures last, in the order of the verdicts.
    std::vector<Problem>::iterator failure() const {
        GoldenVerdict* end = result->goldens.data() + result->goldens.size();
        return result->failures.end() - std::count_if(verdict, end, [](const auto& later) { return !later.matches; });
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
    return is_named_like_a_scenario(stale.path) ? "it is named like a scenario" : "";
}

// Runs are deterministic, so playing one again is cheaper than keeping the trace of each that failed.
void write_golden(const Use& use, const sim::Tuning& tuning) {
    const fs::path path = fs::path(".") / use.verdict->path;
    std::error_code reported_by_the_writer;
    fs::create_directories(path.parent_path(), reported_by_the_writer);
    trace::Writer writer(path.string());
    Narrowed narrowed(use.check(), writer);
    engine::Run(use.result->compiled, {use.result->seed, tuning, &narrowed}).finish();
    writer.finish();
}

}  // namespace

bool has_goldens(const program::Program& program) { return std::ranges::any_of(program.trace_checks, is_golden); }

void check_goldens(const trace::Spool& spool, std::uint64_t first_tick, bool colour, Result& result) {
    const std::vector<TraceCheck>& checks = result.compiled->program.trace_checks;
    for (std::size_t place = 0; place < checks.size(); ++place) {
        if (!is_golden(checks[place])) continue;
        std::optional<Problem> problem = compare_with_golden(checks[place], spool, first_tick, colour, result);
        result.goldens.push_back(
            {checks[place].golden, place, !problem, problem ? digest_of(spool, checks[place]) : 0});
        if (problem) result.failures.push_back(std::move(*problem));
    }
}

std::vector<GoldenUpdate> update_goldens(std::span<Result* const> results, const sim::Tuning& tuning) {
    struct Users {
        std::vector<Use> uses;
        bool stopped = false;
    };
    std::map<std::string, Users> goldens;
    for (Result* result : results) {
        for (GoldenVerdict& verdict : result->goldens)
            goldens[file_key(verdict.path)].uses.push_back({result, &verdict});
        if (!result->fault) continue;
        for (const TraceCheck& check : result->compiled->program.trace_checks) {
            if (is_golden(check)) goldens[file_key(check.golden)].stopped = true;
        }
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
                updates.push_back({stale->verdict->path, created, stale->failure()->details});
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
                use.failure()->diagnostic.hint = "it was not updated: " + refusal;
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
