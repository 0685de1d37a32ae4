// Expressions and statements as they were written. Nothing here is resolved or typed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace cbp::syntax {

struct Name {
    std::string text;  // empty if absent
    Span span;

    explicit operator bool() const { return !text.empty(); }
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

// `KIND [within R] [where COND]`
struct Selector {
    Name kind;
    ExprPtr within;
    ExprPtr where;
};

enum class Operator {
    add,
    subtract,
    multiply,
    divide,
    modulo,
    equal,
    not_equal,
    less,
    less_equal,
    greater,
    greater_equal,
    logical_and,
    logical_or,
    logical_not,
    negate,
    assign
};

struct Expr {
    enum class Kind {
        invalid,  // did not parse, and an error says so
        number,   // `number`; a duration is in seconds
        ticks,    // `number` ticks
        boolean,  // `number` is 0 or 1
        none,     //
        text,     // `name.text`, with no holes
        format,   // text with `{holes}`: `parts` are joined, the words between holes being `text`s
        name,     // `name`; `grunt#2` is one name
        field,    // parts[0].name
        index,    // parts[0][parts[1]]
        call,     // name(parts...); `[x, y, z]` in YAML is a call of `vec`
        fold,     // name(selector) or name(parts[0] for selector): count any nearest sum mean lowest highest best pick
        unary,    // op parts[0]
        binary,   // parts[0] op parts[1]
        conditional,  // parts[0] if parts[1] else parts[2]
    };

    Kind kind = Kind::invalid;
    Span span;
    double number = 0;
    Name name;
    Operator op = Operator::add;
    std::vector<ExprPtr> parts;
    Selector selector;
    std::size_t height = 1;  // of this tree; the parser keeps it within limits::expression_depth
};

// `path = value` in the brackets of `spawn` and `add`. The path is a name, or `Health.hp`.
struct Setting {
    Name component;
    Name field;
    ExprPtr value;
};

struct Statement;
using Block = std::vector<Statement>;

struct Case {
    ExprPtr label;  // a number, or the bare name of a table's row
    Block body;
};

struct Statement {
    enum class Kind {
        assign,   // target op= value; `op` is `assign` for a plain `=`
        let,      // let name = value
        send,     // send name(arguments) [to target | to all selector] [after value]
        push,     // push component.name(arguments)
        spawn,    // spawn name(settings)
        add,      // add name(settings)
        remove,   // remove name
        destroy,  // destroy [target]
        scene,    // scene name
        open,     // open name
        close,
        pause,
        resume,
        quit,
        log,     // log value
        call,    // call name
        run,     // run name(arguments)
        branch,  // if value: body, else: otherwise
        match,   // match value: cases, else: otherwise
        repeat,  // repeat value: body
    };

    Kind kind = Kind::log;
    Span span;
    Name name;
    Name component;
    Operator op = Operator::assign;
    ExprPtr target;
    ExprPtr value;
    std::vector<ExprPtr> arguments;
    std::vector<Setting> settings;
    Selector selector;
    Block body;
    Block otherwise;
    bool has_else = false;
    std::vector<Case> cases;
};

// On one line, in one spelling whatever the author's spacing, brackets and quotes.
std::string to_text(const Expr& expr);

}  // namespace cbp::syntax
