// Yarn as it was written. The checker fills in the types.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace cbp::yarn {

using syntax::Name;
using syntax::Operator;

// Of an enum's case, it is that of the raw value. Only a function of the game's can be left unknown.
enum class Type { unknown, number, text, boolean };

struct Expr {
    enum class Kind {
        number,
        text,
        boolean,
        variable,  // `name` has no `$`
        member,    // `owner.name`, or `.name`; the checker puts its raw value in its place
        call,
        unary,
        binary,
        exclusive_or,
    };

    Kind kind = Kind::number;
    Span span;
    double number = 0;
    std::string name;  // of a text, its words
    std::string owner;
    Operator op = Operator::add;
    std::vector<Expr> parts;
    std::size_t height = 1;
    Type type = Type::unknown;
};

// The words of a line or a command. Sources have no control characters, so some are free to stand for other things.
struct Text {
    static constexpr char hole = '\1';          // the next of `values`
    static constexpr char open_bracket = '\2';  // these three were escaped, and are no markup
    static constexpr char close_bracket = '\3';
    static constexpr char quote = '\4';

    Span span;
    std::string words;
    std::vector<Expr> values;
};

// `<<if test>>`, `<<once>>` or `<<once if test>>`, and the same in a `when` header. Empty, it always holds.
struct Condition {
    Span span;
    bool once = false;
    std::optional<Expr> test;
};

struct Statement;
using Block = std::vector<Statement>;

// A line; an option or an item of a line group; or a clause of `if` or `once`, which has no text.
struct Branch {
    Text text;
    Condition condition;
    Name id;      // `#line:id`
    Name shadow;  // `#shadow:id`
    Block body;
};

struct Statement {
    enum class Kind {
        line,        // one of `branches`
        options,     // `branches`
        line_group,  // `branches`
        clauses,     // the first of `branches` that holds
        set,         // name op= value
        call,        // value
        command,     // text
        wait,        // value, and text
        jump,        // to the node that `value` names
        detour,      // likewise
        back,        // `<<return>>`
        stop,
    };

    Kind kind = Kind::line;
    Span span;
    Name name;
    Operator op = Operator::assign;
    Expr value;
    Text text;
    std::vector<Branch> branches;
};

struct Node {
    Name title;
    Name subtitle;
    Name tracking;
    std::vector<Condition> when;  // any makes it one of a group
    Block body;
};

struct Declaration {
    Name name;
    Expr value;
    Name type;
    bool is_smart = false;  // `value` is worked out whenever it is read
};

struct Enum {
    struct Case {
        Name name;
        std::optional<Expr> raw;
    };
    Name name;
    std::vector<Case> cases;
};

// All the files of a dialogue. Declarations hold everywhere, wherever they stand.
struct Script {
    std::string language = "en";
    std::vector<Node> nodes;
    std::vector<Declaration> declarations;
    std::vector<Enum> enums;
    std::uint32_t plan = 0;  // the source of the .testplan that it was named by, if any
};

// Visits each statement, before those within it.
template <class AnyBlock, class Visit>
void for_each_statement(AnyBlock& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        for (auto& branch : statement.branches) for_each_statement(branch.body, visit);
    }
}

}  // namespace cbp::yarn
