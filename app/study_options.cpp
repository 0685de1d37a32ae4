#include "study_options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "progress_meter.hpp"
#include "study/cluster.hpp"

namespace cbp::app {
namespace {

bool same_file(const std::string& one, const std::string& other) {
    std::error_code unknown;
    return !one.empty() && (one == other || std::filesystem::equivalent(one, other, unknown));
}

void check_outputs(const StudyOptions& options, const Sources& sources) {
    if (options.json && options.out == "-") throw UsageError("--json and --out - both need standard output");
    if (same_file(options.out, options.journal)) throw UsageError("--out and --journal name the same file");
    refuse_to_overwrite("--out", options.out, sources);
}

Status conduct_here(const StudyOptions& options, const StudyOptions::Study& carry_out) {
    const auto load = [&] {
        const auto file = or_throw(engine::ScenarioFile::open(options.path));
        return std::make_unique<study::Subject>(file, test_named(*file, options.test), options.scenario.overrides(),
                                                options.scenario.passes());
    };
    std::unique_ptr<mpi::Transport> transport = options.no_mpi ? nullptr : study::join_cluster();
    if (transport && transport->rank() != 0) {
        study::Follower(std::move(transport)).follow(load, options.scenario.tuning());
        return Status::passed;
    }
    std::optional<study::Leader> leader;
    if (transport) leader.emplace(std::move(transport));
    const std::unique_ptr<study::Subject> subject = load();
    check_outputs(options, subject->base().sources);
    // The study owns the meter, so the bar is gone before the results are printed.
    study::Resources resources{
        options.scenario.tuning(), options.journal, leader ? &*leader : nullptr,
        [meter = std::make_shared<ProgressMeter>()](const study::Progress& progress) { meter->show(progress); }};
    return carry_out(*subject, std::move(resources));
}

}  // namespace

void StudyOptions::declare(Command& command) {
    command.text("file", "FILE", path, "The scenario").required();
    command.text("--test", "NAME", test, "Study it as one of its `tests` changes it");
    command.output("--journal", journal, "Record every run here, and go on from what is already there");
    command.output("--report", report, "Write a page that shows the results, as one HTML file");
    command.flag("--json", json, "Print the result as JSON");
    command.flag("--no-mpi", no_mpi, "Work alone, even under mpirun or srun");
    scenario.declare(command);
}

Status StudyOptions::conduct(const Study& carry_out) const {
    try {
        return conduct_here(*this, carry_out);
    } catch (const study::BadRequest& error) {
        throw UsageError(error.what());
    } catch (const study::BadScenario& failure) {
        throw api::error_of(failure.diagnostics, *failure.sources);
    }
}

}  // namespace cbp::app
