#include "compile/generate/beats.hpp"

namespace cbp::compile {

program::Beat make_beat(Compilation& compilation, const Plan& plan, const model::Dialogue& dialogue,
                        program::Beat::Kind kind, const std::string& node, Span span,
                        const std::function<void(Lowering&)>& build) {
    Lowering at(compilation, {.role = {Role::Who::entity, true}, .plan = &plan, .owner = &plan, .dialogue = &dialogue});
    compilation.count_work(span);
    at.scope.locals.push_back({"listener", at.argument(Kind::entity)});
    build(at);
    return {kind, at.finish(dialogue.name.text + "." + node), compilation.text(node), span};
}

void answer(Lowering& at, const std::vector<Operand>& numbers) {
    at.emit(at.site({.kind = Site::Kind::answer, .types = std::vector<Type>(numbers.size(), Kind::number)}), numbers);
}

void say(Lowering& at, const model::Line& line, const std::string& id) {
    constexpr double default_seconds = 2;
    std::vector<Value> values = lower_parts(at, *line.text);
    values.insert(values.begin(), line.by_listener ? at.scope.locals.all().front().value : at.self());
    if (at.program().traces)
        at.emit({.kind = Site::Kind::say, .span = line.span, .text = at.compilation.text(id)}, values);
    const Temporarily anchor(at.anchor, line.span);
    answer(at, {at.ticks_in(line.seconds ? lower_number(at, *line.seconds, "`for`") : at.number(default_seconds))});
}

}  // namespace cbp::compile
