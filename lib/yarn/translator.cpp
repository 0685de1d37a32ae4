#include "yarn/translator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "yarn/library.hpp"

namespace cbp::yarn {

Translator::Translator(const Script& source, const Titles& its_titles, const model::Scenario& game, Memory& its_memory,
                       Diagnostics& reported)
    : script(source), titles(its_titles), scenario(game), memory(its_memory), diagnostics(reported) {
    for (const Declaration& declaration : script.declarations) {
        if (declaration.is_smart) smart_.emplace(declaration.name.text, &declaration.value);
    }
    for (const Declaration& declaration : script.declarations) {
        if (declaration.is_smart)
            variable(declaration.name);  // for its mistakes, even if nothing reads it
        else
            memory.declare(declaration.name, value(declaration.value));
    }
}

template <class Build>
ExprPtr Translator::copy_of(const std::string& name, Span span, const Build& build) {
    if (const auto first = std::ranges::find(copying_, name); first != copying_.end()) {
        throw Mistake{span, fmt::format("{} depends on itself, in a loop: {} -> {}", name,
                                        fmt::join(first, copying_.end(), " -> "), name)};
    }
    copying_.push_back(name);
    ExprPtr copy = build();
    copying_.pop_back();
    return copy;
}

ExprPtr Translator::variable(const Name& name) {
    const auto smart = smart_.find(name.text);
    if (smart == smart_.end()) return Code{name.span}.world(name.text);
    return copy_of("$" + name.text, name.span, [&] { return value(*smart->second); });
}

ExprPtr Translator::value(const Expr& expr) {
    if (!copying_.empty() && ++copied_ > copied_expressions)
        throw Mistake{expr.span,
                      fmt::format("written out wherever they are read, the smart variables pass the limit of {} parts",
                                  copied_expressions)};
    if (++depth_ > limits::expression_depth)
        throw Mistake{expr.span,
                      fmt::format("with its smart variables written out, an expression is deeper than the limit of {}",
                                  limits::expression_depth)};
    const Code code{expr.span};
    ExprPtr result;
    switch (expr.kind) {
    case Expr::Kind::number: result = code.number(expr.number); break;
    case Expr::Kind::text: result = code.text(expr.name); break;
    case Expr::Kind::boolean: result = code.boolean(expr.number != 0); break;
    case Expr::Kind::variable: result = variable({expr.name, expr.span}); break;
    case Expr::Kind::call: result = call(expr); break;
    case Expr::Kind::unary: result = code.apply(expr.op, {value(expr.parts[0])}); break;
    default: {
        const ExprPtr left = value(expr.parts[0]);
        result = combine(code, expr.op, expr.type, left, value(expr.parts[1]));
    }
    }
    --depth_;
    return result;
}

ExprPtr Translator::combine(const Code& code, Operator op, Type type, const ExprPtr& left, const ExprPtr& right) {
    if (op == Operator::assign) return right;
    if (type == Type::text) return code.format({left, right});
    // Yarn's remainder has the sign of what was divided.
    if (op == Operator::modulo) return code.formula("-(-_a % abs(_b)) if _a < 0 else _a % abs(_b)", {left, right});
    return code.apply(op, {left, right});
}

ExprPtr Translator::shown(const Expr& expr) {
    return expr.type == Type::text ? value(expr) : Code{expr.span}.call("_shown", {value(expr)});
}

ExprPtr Translator::holds(const Condition& condition) {
    const Code code{condition.span};
    const ExprPtr unsaid =
        condition.once ? code.apply(Operator::logical_not, {code.world(memory.once(condition))}) : nullptr;
    return code.both(unsaid, condition.test ? value(*condition.test) : nullptr);
}

ExprPtr Translator::is_open(const Node& node) {
    std::vector<ExprPtr> all;
    for (const Condition& condition : node.when) {
        if (ExprPtr one = holds(condition)) all.push_back(std::move(one));
    }
    return all.empty() ? nullptr : Code{node.title.span}.join(Operator::logical_and, all);
}

ExprPtr Translator::call(const Expr& call) {
    const bool is_own = find_function(scenario, call.name) != nullptr;
    const Builtin* builtin = is_own ? nullptr : find_builtin(call.name);
    if (!is_own && builtin == nullptr) return undefined(call);
    if (builtin != nullptr && builtin->formula.empty()) return ask_about_node(call);
    std::vector<ExprPtr> arguments;
    arguments.reserve(call.parts.size());
    for (const Expr& part : call.parts) arguments.push_back(value(part));
    const Code code{call.span};
    return is_own ? code.call(call.name, std::move(arguments)) : code.formula(builtin->formula, arguments);
}

// Games bring functions of their own, and all that does not call them can still be checked and played.
ExprPtr Translator::undefined(const Expr& call) {
    if (call.name == "format")
        throw Mistake{call.span, "`format`, with its .NET format strings, is not supported",
                      "give the scenario a `define` of that name"};
    const std::string message = fmt::format("the function '{}' is not defined", call.name);
    const std::string guess = did_you_mean(call.name, builtin_names());
    diagnostics.warning(
        call.span, message + ", so a run stops if it gets here",
        guess.empty() ? "give it a stand-in under `define` or `host`, in a scenario that includes this Yarn" : guess);
    const Code code{call.span};
    const ExprPtr stand_in = call.type == Type::text      ? code.text("")
                             : call.type == Type::boolean ? code.boolean(false)
                                                          : code.number(0);
    return code.fail({code.text(message)}, stand_in);
}

ExprPtr Translator::has_content(const Code& code, const Title& title) {
    return copy_of(fmt::format("has_any_content(\"{}\")", title.name), code.span, [&] {
        std::vector<ExprPtr> any;
        for (const Node* node : title.nodes) {
            const ExprPtr open = is_open(*node);
            any.push_back(open ? open : code.boolean(true));
        }
        return code.join(Operator::logical_or, any);
    });
}

ExprPtr Translator::ask_about_node(const Expr& call) {
    const Code code{call.span};
    const Expr& node = call.parts[0];
    const bool of_content = call.name == "has_any_content";
    const auto answer = [&](const std::string& name) -> ExprPtr {
        if (!of_content) return memory.visits(code, name);
        const Title* title = titles.find(name);
        return title != nullptr ? code.call("_number", {has_content(code, *title)}) : nullptr;
    };

    ExprPtr count;
    if (node.kind == Expr::Kind::text) {
        count = answer(node.name);
        if (!count && titles.find(node.name.substr(0, node.name.find('.'))) == nullptr &&
            titles.find(node.name) == nullptr)
            diagnostics.warning(node.span, fmt::format("there is no node '{}'", node.name),
                                titles.suggest(node.name, diagnostics));
        if (!count) count = code.number(0);
    } else {
        std::vector<ExprPtr> terms{code.number(0)};
        const auto add = [&](const std::string& name) {
            terms.push_back(code.choose(code.apply(Operator::equal, {code.name("_node"), code.text(name)}),
                                        answer(name), code.number(0)));
        };
        if (of_content)
            for (const Title& title : titles.all()) add(title.name);
        else
            for (const auto& [name, most] : memory.counted()) add(name);
        copied_ += terms.size();
        count = code.let("_node", value(node), code.join(Operator::add, terms));
    }
    return call.type == Type::number ? count : code.apply(Operator::greater, {count, code.number(0)});
}

}  // namespace cbp::yarn
