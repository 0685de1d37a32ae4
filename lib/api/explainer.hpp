// Answers a Question, by looking at a run just before and just after its tick.
#pragma once

#include "cbp/testing.hpp"
#include "engine/run.hpp"

namespace cbp::api {

class Explainer {
public:
    explicit Explainer(Question question) : answer_{std::move(question)} {}

    // The run's own two, with stops on the way. It must get the run's events too.
    void begin(engine::Run& run);
    void advance(engine::Run& run, std::uint64_t target);
    void take(const trace::Event& event);

    // Throws if there is none.
    const Explanation& answer(const engine::Run& run) const;

private:
    using Change = Explanation::Change;
    using Side = std::optional<std::string> Change::*;

    void look(const engine::Run& run, Side side);
    void look_after(const engine::Run& run);

    Explanation answer_;
    bool played_ = false;
    std::vector<std::string> partners_;  // those it talks to, whose dialogues hold its replies
    std::string objection_;
};

}  // namespace cbp::api
