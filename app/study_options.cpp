#include "study_options.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "base/file_key.hpp"
#include "base/whole_file.hpp"
#include "console.hpp"
#include "progress_meter.hpp"
#include "study/cluster.hpp"
#include "study/render.hpp"
#include "view/study_report.hpp"

namespace cbp::app {
namespace {

void check_outputs(const StudyOptions& options, const Sources& sources) {
    if (options.json && options.out == "-") throw UsageError("--json and --out - both need standard output");
    const std::array<std::pair<const char*, std::string>, 3> outputs{
        {{"--out", options.out}, {"--journal", options.journal}, {"--report", options.report}}};
    std::map<std::string, const char*> writers;
    for (const auto& [option, path] : outputs) {
        if (path.empty()) continue;
        refuse_to_overwrite(option, path, sources);
        const auto [first, is_new] = writers.emplace(file_key(path), option);
        if (!is_new) throw UsageError(fmt::format("{} and {} name the same file", first->second, option));
    }
}

template <class Result>
Status tell(const StudyOptions& options, const Result& result, std::optional<WholeFile>& report) {
    print_error(study::render_incidents(result.incidents, errors_take_colour()));
    if (options.out != "-") print(options.json ? study::render_json(result) + "\n" : study::render_text(result));
    if (report) {
        report->write(view::study_report(result));
        report->commit();
    }
    return result.status;
}

Status conduct_here(const StudyOptions& options, const StudyOptions::Study& carry_out) {
    const auto load = [&] {
        const auto file = or_throw(engine::ScenarioFile::open(options.path));
        return std::make_unique<study::Subject>(file, test_named(*file, options.test), options.scenario.overrides(),
                                                options.scenario.passes());
    };
    if (!options.no_mpi && study::may_lack_mpi())
        print_error(
            "note: if MPI does not start, give srun --mpi=pmix, or cbp-sim --no-mpi to let each task work alone\n");
    std::unique_ptr<mpi::Transport> transport = options.no_mpi ? nullptr : study::join_cluster();
    if (transport && transport->rank() != 0) {
        study::Follower(std::move(transport)).follow(load, options.scenario.tuning());
        return Status::passed;
    }
    std::optional<study::Leader> leader;
    if (transport) leader.emplace(std::move(transport));
    const std::unique_ptr<study::Subject> subject = load();
    check_outputs(options, subject->base().sources);
    // Opened first, so that a path that cannot be written does not cost a study.
    std::optional<WholeFile> report;
    if (!options.report.empty()) report.emplace(options.report);
    // The study owns the meter, so the bar is gone before the results are printed.
    study::Resources resources{
        options.scenario.tuning(), options.journal, leader ? &*leader : nullptr,
        [meter = std::make_shared<ProgressMeter>()](const study::Progress& progress) { meter->show(progress); }};
    const StudyOptions::Result result = carry_out(*subject, std::move(resources));
    return std::visit([&](const auto& found) { return tell(options, found, report); }, result);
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
