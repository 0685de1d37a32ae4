// What `sweep` and `tune` have in common.
#pragma once

#include "base/whole_file.hpp"
#include "console.hpp"
#include "engine_options.hpp"
#include "study/render.hpp"
#include "study/runner.hpp"
#include "view/study_report.hpp"

namespace cbp::app {

struct StudyOptions {
    using Study = std::function<Status(const study::Subject&, study::Resources)>;

    std::string path, test, journal, out, report;
    bool json = false;
    bool no_mpi = false;
    EngineOptions scenario;

    void declare(Command& command);

    // Loads the scenario and carries out the study. On a cluster rank 0 does that, and the others work for it.
    Status conduct(const Study& carry_out) const;

    template <class Result>
    Status tell(const Result& result) const {
        print_error(study::render_incidents(result.incidents, errors_take_colour()));
        if (out != "-") print(json ? study::render_json(result) + "\n" : study::render_text(result));
        if (!report.empty()) write_whole_file(report, view::study_report(result));
        return result.status;
    }
};

}  // namespace cbp::app
