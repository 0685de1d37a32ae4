// What one entity did in one tick, and why.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/run.hpp"
#include "trace/spool.hpp"

namespace cbp::verify {

// It is the sink of a run that traces and explains its tick, and is shown that run before and after the tick.
class Why final : public trace::Sink {
public:
    // `world` stands for the scenes and the global variables. Events go on to `next`, if there is one.
    Why(std::string entity, std::uint64_t tick, trace::Sink* next);

    void take(const trace::Event& event) override;
    void look_before(const engine::Run& run);
    void look_after(const engine::Run& run);

    // What is wrong with the question, if it has no answer.
    const std::string& objection() const { return objection_; }
    std::string render_text(const Sources& sources) const;
    std::string render_json(const Sources& sources) const;

private:
    // A machine's states or a variable. A side is empty if it did not exist then.
    struct Change {
        std::string name;
        std::optional<std::string> before, after;
    };
    using Side = std::optional<std::string> Change::*;

    void look(const engine::Run& run, Side side);

    std::string entity_;
    std::uint64_t tick_;
    trace::Sink* next_;

    bool existed_ = false;
    bool exists_ = false;
    bool stopped_ = false;
    std::vector<Change> states_, variables_;
    std::vector<std::string> partners_;  // those it talks to, whose dialogues hold its replies
    std::vector<trace::SpooledEvent> events_;
    std::vector<sim::Verdict> verdicts_;
    std::string objection_;
};

}  // namespace cbp::verify
