// Where `run` stops on its way: to explain a tick, or to save a snapshot.
#pragma once

#include "command_line.hpp"
#include "verify/case.hpp"

namespace cbp::app {

struct StopArguments {
    std::string why, save, at;

    void declare(Command& command);
};

class Stops {
public:
    // Throws UsageError or Error.
    Stops(const StopArguments& arguments, const Scenario& scenario);

    // It must then outlive the run.
    void attach(verify::CaseOptions& options);

    // After the run: the explanation if there is one, and what was asked for in vain.
    const std::optional<Explanation>& answer() const { return answer_; }
    const std::string& objection() const { return objection_; }

private:
    void save(Simulation& simulation, std::uint64_t tick);
    void explain(Simulation& simulation);

    std::string save_path_;
    std::optional<std::uint64_t> save_tick_;
    std::optional<Question> question_;
    std::optional<Explanation> answer_;
    std::string objection_;
};

}  // namespace cbp::app
