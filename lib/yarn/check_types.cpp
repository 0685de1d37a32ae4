#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/counted.hpp"
#include "yarn/check.hpp"
#include "yarn/inference.hpp"
#include "yarn/library.hpp"

namespace cbp::yarn {
namespace {

using Slot = Inference::Slot;

const Enum::Case* case_named(const Enum& enumeration, const std::string& name) {
    const auto found =
        std::ranges::find_if(enumeration.cases, [&](const Enum::Case& one) { return one.name.text == name; });
    return found == enumeration.cases.end() ? nullptr : &*found;
}

class TypeChecker {
public:
    TypeChecker(Script& script, const model::Scenario& scenario, Diagnostics& diagnostics)
        : script_(script), scenario_(scenario), report_{diagnostics} {}

    bool check() {
        for (Declaration& declaration : script_.declarations) declare(declaration);
        for (Declaration& declaration : script_.declarations)
            require(declaration.value, variable(declaration.name).slot,
                    fmt::format("the value of ${}", declaration.name.text));
        for (Node& node : script_.nodes) {
            for (Condition& condition : node.when) check(condition);
            for_each_statement(node.body, [&](Statement& statement) { check(statement); });
        }
        // What was put off may now be known, and each kind may help the next.
        for (const auto& [expr, slot] : typed_) {
            if (expr->kind == Expr::Kind::member) resolve_case(*expr, slot);
        }
        for (const Argument& argument : arguments_) convert(argument);
        for (const auto& [span, slot] : sums_) {
            if (types_[slot].type == Type::boolean || types_[slot].enumeration != nullptr)
                report_.error(span, fmt::format("'+' takes numbers or strings, but this is {}", types_.describe(slot)));
        }
        if (report_.sound) conclude();
        return report_.sound;
    }

private:
    struct Variable {
        Name name;
        Slot slot = 0;
        const Declaration* declaration = nullptr;
    };
    struct Signature {
        Span first_use;
        std::vector<Slot> takes;
        Slot gives = 0;
    };
    // Of a function whose types are given. It may be an enum's case, which stands for its raw value.
    struct Argument {
        const Expr* call;
        Span span;
        Slot slot;
        Type wanted;
    };

    Variable& variable(const Name& name) {
        const auto [found, is_new] = variables_.try_emplace(name.text, Variable{name});
        if (is_new) found->second.slot = types_.add();
        return found->second;
    }

    Slot slot_of(const Enum& enumeration) { return types_.add(enumeration.cases.front().raw->type, &enumeration); }

    Slot named_type(const Name& name) {
        if (const Type type = type_named(name.text); type != Type::unknown) return types_.add(type);
        for (const Enum& enumeration : script_.enums) {
            if (enumeration.name.text == name.text) return slot_of(enumeration);
        }
        report_.error(name.span, fmt::format("unknown type '{}'", name.text),
                      "there are number, string, bool, and the enums");
        return types_.add();
    }

    void declare(Declaration& declaration) {
        Variable& declared = variable(declaration.name);
        if (declared.declaration != nullptr)
            return report_.repeated(declaration.name.span, fmt::format("${} is declared twice", declared.name.text),
                                    declared.name.span);
        declared.declaration = &declaration;
        declaration.is_smart = declaration.value.kind != Expr::Kind::member && !as_literal(declaration.value);
        if (declaration.type) types_.unify(declared.slot, named_type(declaration.type));
    }

    void agree(Span span, Slot slot, Slot wanted, std::string_view what) {
        if (!types_.unify(slot, wanted))
            report_.error(span, fmt::format("{} must be {}, but this is {}", what, types_.describe(wanted),
                                            types_.describe(slot)));
    }
    void require(Expr& expr, Slot wanted, std::string_view what) { agree(expr.span, infer(expr), wanted, what); }
    void require(Expr& expr, Type wanted, std::string_view what) { require(expr, types_.add(wanted), what); }

    void check(Condition& condition) {
        if (condition.test) require(*condition.test, Type::boolean, "a condition");
    }

    void check(Statement& statement) {
        for (Expr& value : statement.text.values) infer(value);
        for (Branch& branch : statement.branches) {
            for (Expr& value : branch.text.values) infer(value);
            check(branch.condition);
        }
        switch (statement.kind) {
        case Statement::Kind::set: return check_set(statement);
        case Statement::Kind::call:
        case Statement::Kind::wait: return static_cast<void>(infer(statement.value));
        case Statement::Kind::jump:
        case Statement::Kind::detour: return require(statement.value, Type::text, "the name of a node");
        default: return;
        }
    }

    void check_set(Statement& set) {
        const Variable& target = variable(set.name);
        if (target.declaration != nullptr && target.declaration->is_smart) {
            report_.error(
                set.name.span, fmt::format("${} is a smart variable, and cannot be set", set.name.text), {},
                {{target.name.span, "it is declared with an expression, which is worked out whenever it is read"}});
        }
        require(set.value, target.slot, fmt::format("the value of ${}", set.name.text));
        if (set.op == Operator::add)
            sums_.emplace_back(set.name.span, target.slot);
        else if (set.op != Operator::assign)
            agree(set.name.span, target.slot, types_.add(Type::number), "what is calculated with");
    }

    Slot infer(Expr& expr) {
        const Slot slot = type_of(expr);
        typed_.emplace_back(&expr, slot);
        return slot;
    }

    Slot type_of(Expr& expr) {
        switch (expr.kind) {
        case Expr::Kind::number:
        case Expr::Kind::text:
        case Expr::Kind::boolean: return types_.add(as_literal(expr)->type);
        case Expr::Kind::variable: return variable({expr.name, expr.span}).slot;
        case Expr::Kind::member: return expr.owner.empty() ? types_.add() : named_type({expr.owner, expr.span});
        case Expr::Kind::call: return type_of_call(expr);
        default: break;
        }
        const bool compares =
            expr.kind == Expr::Kind::binary && (expr.op == Operator::equal || expr.op == Operator::not_equal);
        if (compares || expr.op == Operator::add) {
            const Slot left = infer(expr.parts[0]);
            require(expr.parts[1], left, "the right side, like the left,");
            if (!compares) sums_.emplace_back(expr.span, left);
            return compares ? types_.add(Type::boolean) : left;
        }
        const bool is_logical = expr.kind == Expr::Kind::exclusive_or ||
                                (expr.op >= Operator::logical_and && expr.op <= Operator::logical_not);
        for (Expr& part : expr.parts)
            require(part, is_logical ? Type::boolean : Type::number, "what this operator takes");
        return types_.add(expr.op < Operator::equal || expr.op == Operator::negate ? Type::number : Type::boolean);
    }

    bool has_arity(const Expr& call, std::size_t arity, std::vector<Note> notes = {}) {
        if (call.parts.size() == arity) return true;
        report_.error(call.span,
                      fmt::format("'{}' takes {}, not {}", call.name, counted(arity, "argument"), call.parts.size()),
                      {}, std::move(notes));
        return false;
    }

    Slot type_of_call(Expr& call) {
        std::vector<Slot> given;
        given.reserve(call.parts.size());
        for (Expr& part : call.parts) given.push_back(infer(part));
        const model::Function* own = find_function(scenario_, call.name);
        const Builtin* builtin = own == nullptr ? find_builtin(call.name) : nullptr;
        const auto [found, is_new] = functions_.try_emplace(call.name, Signature{call.span, given});
        Signature& signature = found->second;
        if (is_new) {
            signature.gives = types_.add(builtin != nullptr             ? builtin->gives
                                         : own != nullptr && own->value ? evident_type(*own->value)
                                                                        : Type::unknown);
        }
        if (own == nullptr && builtin == nullptr) {
            if (!has_arity(call, signature.takes.size(), {{signature.first_use, "as it is first called here"}}))
                return signature.gives;
            for (std::size_t place = 0; place < given.size(); ++place) {
                agree(call.parts[place].span, given[place], signature.takes[place],
                      fmt::format("as in the first call of the undefined function '{}', this argument", call.name));
            }
        } else if (has_arity(call, own != nullptr ? own->arguments.size() : builtin->arity)) {
            for (std::size_t place = 0; place < given.size(); ++place) {
                const Type wanted = own != nullptr ? type_named(own->arguments[place].type.text) : builtin->takes;
                if (wanted != Type::unknown)
                    arguments_.push_back({&call, call.parts[place].span, given[place], wanted});
            }
        }
        return signature.gives;
    }

    void convert(const Argument& argument) {
        if (types_[argument.slot].type == argument.wanted) return;
        agree(argument.span, argument.slot, types_.add(argument.wanted),
              fmt::format("this argument of '{}'", argument.call->name));
    }

    void resolve_case(Expr& member, Slot slot) {
        if (!types_.is_known(slot) && !member.owner.empty()) return;
        std::vector<const Enum*> owners;
        for (const Enum& enumeration : script_.enums) {
            const bool may_own = !types_.is_known(slot) || types_[slot].enumeration == &enumeration;
            if (may_own && case_named(enumeration, member.name) != nullptr) owners.push_back(&enumeration);
        }
        if (owners.empty()) {
            report_.error(member.span, types_.is_known(slot)
                                           ? fmt::format("'{}' is not {}", member.name, types_.describe(slot))
                                           : fmt::format("no enum has a case '{}'", member.name));
        } else if (owners.size() > 1) {
            report_.error(
                member.span, fmt::format("'.{}' is ambiguous: several enums have that case", member.name),
                fmt::format("write {1}.{0} or {2}.{0}", member.name, owners[0]->name.text, owners[1]->name.text));
        } else {
            types_.unify(slot, slot_of(*owners[0]));
            const Span span = member.span;
            member = *case_named(*owners[0], member.name)->raw;
            member.span = span;
        }
    }

    void conclude() {
        for (const model::Variable& own : scenario_.world) {
            const auto found = variables_.find(own.name.text);
            if (found != variables_.end() && own.value)
                types_.unify(found->second.slot, types_.add(evident_type(*own.value)));
        }
        for (const auto& [expr, slot] : typed_) expr->type = types_[slot].type;
        for (const auto& [span, slot] : sums_) {
            if (!types_.is_known(slot)) report_.error(span, "nothing tells whether this adds numbers or joins strings");
        }
        std::vector<Declaration> implied;
        for (const auto& [name, used] : variables_) {
            const auto [type, enumeration] = types_[used.slot];
            if (used.declaration != nullptr) continue;
            if (type == Type::unknown) {
                report_.error(used.name.span, fmt::format("nothing tells what type ${} has", name),
                              fmt::format("declare it, as in <<declare ${} = 0>>", name));
            }
            const Expr::Kind kind = type == Type::number ? Expr::Kind::number
                                    : type == Type::text ? Expr::Kind::text
                                                         : Expr::Kind::boolean;
            implied.push_back({used.name, enumeration != nullptr
                                              ? *enumeration->cases.front().raw
                                              : Expr{.kind = kind, .span = used.name.span, .type = type}});
        }
        script_.declarations.insert(script_.declarations.end(), implied.begin(), implied.end());
    }

    Script& script_;
    const model::Scenario& scenario_;
    Report report_;
    Inference types_;
    std::map<std::string, Variable> variables_;
    std::map<std::string, Signature> functions_;
    std::vector<std::pair<Expr*, Slot>> typed_;
    std::vector<std::pair<Span, Slot>> sums_;
    std::vector<Argument> arguments_;
};

}  // namespace

bool check_types(Script& script, const model::Scenario& scenario, Diagnostics& diagnostics) {
    return TypeChecker(script, scenario, diagnostics).check();
}

}  // namespace cbp::yarn
