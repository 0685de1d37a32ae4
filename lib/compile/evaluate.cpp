#include "compile/evaluate.hpp"

#include "compile/lower/constants.hpp"
#include "compile/plan/planner.hpp"

namespace cbp::compile {

std::vector<std::optional<double>> evaluate(const model::Scenario& scenario, const Sources& sources,
                                            const std::vector<syntax::ExprPtr>& expressions) {
    const Options options;
    Diagnostics unreported;
    Compilation compilation(scenario, options, sources, unreported);
    std::vector<std::optional<double>> numbers;
    try {
        plan_world(compilation);
        settle_constants(compilation);
        for (const ExprPtr& expression : expressions) {
            const std::optional<Value> value = expression ? unchanging_value(compilation, *expression) : std::nullopt;
            const bool is_number = value && value->type.kind == Kind::number && value->is_constant();
            numbers.push_back(is_number ? std::optional(compilation.program.number(value->word())) : std::nullopt);
        }
    } catch (const TooLarge&) {
        numbers.resize(expressions.size());
    }
    return numbers;
}

}  // namespace cbp::compile
