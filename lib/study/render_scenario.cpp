#include <fmt/format.h>

#include <filesystem>

#include "study/render.hpp"
#include "study/settings.hpp"
#include "syntax/encoding.hpp"
#include "verify/quoting.hpp"

namespace cbp::study {

std::string render_scenario(const Subject& subject, const TuneResult& result, const std::string& path) {
    namespace fs = std::filesystem;
    const fs::path included = fs::proximate(subject.base().path, fs::absolute(path).parent_path());
    std::string text = fmt::format("# Written by `cbp-sim tune`. On the seeds {}:\n", result.seeds);
    for (const GoalResult& goal : result.answer.goals) {
        text += fmt::format("#   {} is {} ({}): {}\n", syntax::one_line(goal.subject()),
                            short_number(goal.estimate.value), goal.target, name_of(goal.verdict));
    }
    if (!subject.test_name().empty()) {
        text += fmt::format("# That was under `--test {}`, whose other changes are not in this file.\n",
                            syntax::one_line(subject.test_name()));
    }
    text += fmt::format("include: {}\nparams:\n", verify::json_text(included.string()));
    // Of two values for one name the last counts, and YAML takes a key only once.
    std::map<std::string, std::string> values;
    for (const auto& [name, value] : subject.overrides_with(result.answer.params)) values[name] = value;
    for (const auto& [name, value] : values) {
        const bool stands_bare = value.starts_with("{text:") || number_setting(name, value).number;
        text += fmt::format("  {}: {}\n", name, stands_bare ? value : verify::json_text(value));
    }
    return text;
}

}  // namespace cbp::study
