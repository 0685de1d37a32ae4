// Turns expressions and statements into the code of one block, resolving names and checking types on the way.
#pragma once

#include <functional>
#include <unordered_set>

#include "compile/code/builder.hpp"
#include "compile/lower/locals.hpp"

namespace cbp::compile {

// Who runs the code, and what it may do.
struct Role {
    enum class Who { entity, world, nobody };

    Who who = Who::entity;
    bool alone = false;         // it reads and assigns anything, at once
    std::string_view no_draws;  // what the code is, if it may not draw random numbers
    bool only_logs = false;

    static Role entity() { return {}; }
    static Role world() { return {Who::world, true}; }
    static Role observer(std::string_view what) { return {Who::world, true, what, true}; }
    static Role constant() { return {Who::nobody, true, "a constant"}; }
};

// What names mean at one place in the code.
struct Scope {
    Role role;
    const Plan* plan = nullptr;
    const Owner* owner = nullptr;  // null for the world's code outside a scene
    const ScenePlan* scene = nullptr;
    const PartPlan* part = nullptr;  // in a component's own code
    const model::Dialogue* dialogue = nullptr;
    const MachinePlan* machine = nullptr;  // with `state`, in a state's code
    Id state = 0;
    Locals locals;
    std::size_t first_own_local = 0;  // those before it are a caller's
    bool outside = false;             // the shape was planned without this code

    // While initial values are given.
    bool creating = false;
    Id declaration = no_id;
    std::unordered_set<const Variable*> unready;
};

// Sets a variable for as long as it lives.
template <class T>
class Temporarily {
public:
    Temporarily(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
    Temporarily(const Temporarily&) = delete;
    Temporarily& operator=(const Temporarily&) = delete;
    ~Temporarily() { variable_ = std::move(before_); }

private:
    T& variable_;
    T before_;
};

struct Lowering : Builder {
    Lowering(Compilation& shared, Scope start);
    static Lowering of_entity(Compilation& compilation, const Plan& plan);
    static Lowering of_world(Compilation& compilation, Role role, const ScenePlan* scene = nullptr);
    // Runs alone, on an entity of the table or on the world.
    static Lowering from_outside(Compilation& compilation, Id table);

    Compilation& compilation;
    Scope scope;
    std::vector<const model::Function*> expanding;
    Span anchor;          // the statement or whole expression that an overflow is blamed on
    Operand repetitions;  // of the `repeat`s around the code, if there are any

    // For the rules of `world` variables.
    Unit* unit = nullptr;
    Names written;
    Operand has_written;
    bool writes_constant = false;  // the assignment at hand

    // Values are noted as they are computed, for a failure or a verdict.
    enum class Notes { none, always, on_request } notes = Notes::none;

    program::Program& program() { return compilation.program; }
    bool is_builtin() const { return scope.part != nullptr && !scope.part->is(model::Builtin::none); }
    // Users cannot see a built-in's code, so its faults are shown at their own component.
    Span visible(Span span) const { return is_builtin() ? scope.part->span : span; }

    // Gives a value that fits anything.
    Value error(Span span, std::string message, std::string hint = {});
    Value unknown(Type type = {});
    // Reports a value of another type, and gives one of the right type.
    Value expect(Value value, Type type, Span span, std::string_view what = {});

    Id site(Site site);
    Id overflow();
    void fault(Span span, const std::string& message) { emit(compilation.fault(visible(span), message)); }
    Operand arithmetic(Op op, Operand a, Operand b = {}, Operand c = {}) { return calculate(op, overflow(), a, b, c); }
    Operand ticks_in(Operand seconds) { return arithmetic(Op::wait, seconds, number(program().rate)); }
    Operand seconds_in(Operand ticks) { return arithmetic(Op::divide, ticks, number(program().rate)); }
    Operand world_word(Id column) { return Compilation::world_column(column); }

    Value text(const std::string& words) { return {Kind::text, {compilation.text_constant(words)}}; }
    Value self() { return {Kind::entity, {word_of({.op = Op::self})}}; }
    Value snapshot(Value value);
    using Builder::snapshot;
    // Takes the next of the block's arguments.
    Value argument(Type type);
    void declare(const syntax::Name& name, Value value, std::string_view what);
    void emit(Site site, const std::vector<Value>& values = {});
    using Builder::emit;
    void cover(program::Probe::Kind kind, Span span, const std::string& name);

    // The entity has not run its own `destroy`.
    Operand running();
    Unit& new_unit() { return compilation.units.emplace_back(); }
    Id finish(std::string name) {
        return Builder::finish(std::move(name), compilation.options.passes.fusion, !scope.role.alone);
    }

private:
    Id next_argument_ = 0;
};

// Counts toward the limits on the size and depth of code while it lives.
class Descent {
public:
    Descent(Compilation& compilation, Span span);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --compilation_.depth; }

private:
    Compilation& compilation_;
};

// expressions.cpp
Value lower(Lowering& at, const Expr& expr);
Value lower_as(Lowering& at, const Expr& expr, Type type, std::string_view what = {});
Operand lower_number(Lowering& at, const Expr& expr, std::string_view what = {});
Operand lower_condition(Lowering& at, const Expr& expr, std::string_view what = "a condition");
// The parts of a text, or the one value of any other expression.
std::vector<Value> lower_parts(Lowering& at, const Expr& expr);
Value combine(Lowering& at, syntax::Operator op, const Value& left, const Value& right, Span span);
Operand equal(Lowering& at, const Value& left, const Value& right);
Operand exists(Lowering& at, const Value& entity);
// A destroyed entity as `none`.
Operand living(Lowering& at, const Value& entity);
// Runs `body` where the condition holds. A null condition always does.
void lower_when(Lowering& at, const Expr* condition, const std::function<void()>& body);
// The same for a transition or the like, which is tried only where it is `due`, and whose verdict can be asked for.
void lower_rule(Lowering& at, Span span, const std::string& rule, Operand due, const Expr* condition,
                const std::function<void()>& body);

// calls.cpp
Value lower_call(Lowering& at, const Expr& call);
// Runs `expand` with the function's arguments as locals.
void with_function(Lowering& at, const model::Function& function, const std::vector<ExprPtr>& arguments, Span span,
                   const std::function<void()>& expand);
// `callee` is for messages.
std::vector<Value> lower_arguments(Lowering& at, const std::vector<ExprPtr>& given,
                                   const std::vector<model::Argument>& declared, const std::string& callee, Span span);

// selectors.cpp
Value lower_fold(Lowering& at, const Expr& fold);
void for_each_selected(Lowering& at, const syntax::Selector& selector, const std::function<void(const Value&)>& body);

// statements.cpp
// A block that is the whole of what a transition, a reaction or the like does.
void lower_unit(Lowering& at, Unit& unit, const syntax::Block& block);
void lower_unit(Lowering& at, const syntax::Block& block);
void lower_statement(Lowering& at, const Statement& statement);

// requests.cpp
void lower_send(Lowering& at, const Statement& send);
void lower_push(Lowering& at, const Statement& push);
void lower_spawn(Lowering& at, const Statement& spawn);
void lower_change(Lowering& at, const Statement& change);
void lower_destroy(Lowering& at, const Statement& destroy);
// The maker for a prefab that is given these values.
Id spawn_maker(Compilation& compilation, const model::Prefab& prefab, const std::string& settings,
               std::vector<Compilation::Given> given);

}  // namespace cbp::compile
