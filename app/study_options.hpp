// What `sweep` and `tune` have in common.
#pragma once

#include <variant>

#include "engine_options.hpp"
#include "study/results.hpp"
#include "study/runner.hpp"

namespace cbp::app {

struct StudyOptions {
    using Result = std::variant<study::SweepResult, study::TuneResult>;
    using Study = std::function<Result(const study::Subject&, study::Resources)>;

    std::string path, test, journal, out, report;
    bool json = false;
    bool no_mpi = false;
    EngineOptions scenario;

    void declare(Command& command);

    // Loads the scenario, carries out the study and tells its result. On a cluster rank 0 does, and the others work for
    // it.
    Status conduct(const Study& carry_out) const;
};

}  // namespace cbp::app
