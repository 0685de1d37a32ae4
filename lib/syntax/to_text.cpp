#include <algorithm>

#include "base/text.hpp"
#include "syntax/ast.hpp"
#include "syntax/operators.hpp"

namespace cbp::syntax {
namespace {

using Kind = Expr::Kind;

const BinaryOperator& binary_operator(Operator op) {
    return *std::ranges::find(binary_operators, op, &BinaryOperator::op);
}

Level level_of(const Expr& expr) {
    switch (expr.kind) {
    case Kind::conditional: return Level::conditional;
    case Kind::binary: return binary_operator(expr.op).level;
    case Kind::unary: return expr.op == Operator::negate ? Level::negation : Level::logical_not;
    default: return Level::postfix;
    }
}

class Printer {
public:
    std::string take() { return std::move(out_); }

    // In brackets if it binds more loosely than `loosest`.
    void print(const Expr& expr, Level loosest = Level::conditional) {
        const bool brackets = level_of(expr) < loosest;
        if (brackets) out_ += '(';
        bare(expr);
        if (brackets) out_ += ')';
    }

private:
    void bare(const Expr& expr) {
        switch (expr.kind) {
        case Kind::invalid: out_ += "<invalid>"; break;
        case Kind::number: append_number(out_, expr.number); break;
        case Kind::ticks: out_ += number_text(expr.number) + (expr.number == 1 ? " tick" : " ticks"); break;
        case Kind::boolean: out_ += expr.number != 0 ? "true" : "false"; break;
        case Kind::none: out_ += "none"; break;
        case Kind::text:
        case Kind::format: text(expr); break;
        case Kind::name: out_ += expr.name.text; break;
        case Kind::field:
            print(*expr.parts[0], Level::postfix);
            out_ += '.' + expr.name.text;
            break;
        case Kind::index:
            print(*expr.parts[0], Level::postfix);
            after("[", expr.parts[1]);
            out_ += ']';
            break;
        case Kind::call:
        case Kind::fold: call(expr); break;
        case Kind::unary: after(expr.op == Operator::negate ? "-" : "not ", expr.parts[0], level_of(expr)); break;
        case Kind::binary: binary(expr); break;
        case Kind::conditional:
            print(*expr.parts[0], Level::logical_or);
            after(" if ", expr.parts[1], Level::logical_or);
            after(" else ", expr.parts[2]);
            break;
        }
    }

    void after(std::string_view lead, const ExprPtr& expr, Level loosest = Level::conditional) {
        if (!expr) return;
        out_ += lead;
        print(*expr, loosest);
    }

    void binary(const Expr& expr) {
        const BinaryOperator& op = binary_operator(expr.op);
        print(*expr.parts[0], op.level == Level::comparison ? tighter(op.level) : op.level);
        out_ += ' ';
        out_ += op.sign;
        after(" ", expr.parts[1], tighter(op.level));
    }

    void call(const Expr& expr) {
        out_ += expr.name.text + '(';
        for (std::size_t i = 0; i < expr.parts.size(); ++i) after(i == 0 ? "" : ", ", expr.parts[i]);
        if (expr.kind == Kind::fold) {
            if (!expr.parts.empty()) out_ += " for ";
            out_ += expr.selector.kind.text;
            after(" within ", expr.selector.within);
            after(" where ", expr.selector.where);
        }
        out_ += ')';
    }

    void text(const Expr& expr) {
        out_ += '\'';
        words(expr.name.text);
        for (const ExprPtr& part : expr.parts) {
            if (part->kind == Kind::text) {
                words(part->name.text);
            } else {
                after("{", part);
                out_ += '}';
            }
        }
        out_ += '\'';
    }

    void words(std::string_view text) {
        for (const char c : text) {
            switch (c) {
            case '\n': out_ += "\\n"; break;
            case '\t': out_ += "\\t"; break;
            case '\\':
            case '\'': out_ += {'\\', c}; break;
            case '{':
            case '}': out_ += {c, c}; break;
            default: out_ += c;
            }
        }
    }

    std::string out_;
};

}  // namespace

std::string to_text(const Expr& expr) {
    Printer printer;
    printer.print(expr);
    return printer.take();
}

}  // namespace cbp::syntax
