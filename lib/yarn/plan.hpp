// A .testplan: what a script must say, and what is chosen, in Yarn Spinner's own format for that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/scenario.hpp"
#include "yarn/saliency_kind.hpp"
#include "yarn/titles.hpp"

namespace cbp::yarn {

inline constexpr std::string_view plan_extension = ".testplan";

struct Plan {
    struct Step {
        enum class Kind { line, option, command, select, stop };

        Kind kind = Kind::line;
        Span span;
        std::optional<std::string> text;  // none: any
        bool disabled = false;
        std::size_t place = 0;  // of the option to select, from 1; 0 if none is enabled
        syntax::Block sets;     // run just before a `select`
    };
    // One talk. Variables last from one to the next.
    struct Run {
        Span span;
        Name node;
        syntax::Block sets;
        std::vector<Step> steps;
    };

    std::vector<Run> runs;
    std::optional<Saliency> saliency;
};

// Nothing after an error.
std::optional<Plan> parse_plan(const Sources& sources, std::uint32_t file, Diagnostics& diagnostics);

// Gives the plan's stand-in scenario the input that plays it, and the time for that.
void add_input(const Plan& plan, const Titles& titles, model::Scenario& scenario, Diagnostics& diagnostics);

}  // namespace cbp::yarn
