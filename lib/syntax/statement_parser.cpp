#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "syntax/expression_parser.hpp"

namespace cbp::syntax {
namespace {

using Kind = Statement::Kind;

constexpr std::array<std::pair<std::string_view, Kind>, 16> verbs{{
    {"let", Kind::let},
    {"send", Kind::send},
    {"push", Kind::push},
    {"spawn", Kind::spawn},
    {"add", Kind::add},
    {"remove", Kind::remove},
    {"destroy", Kind::destroy},
    {"scene", Kind::scene},
    {"open", Kind::open},
    {"close", Kind::close},
    {"pause", Kind::pause},
    {"resume", Kind::resume},
    {"quit", Kind::quit},
    {"log", Kind::log},
    {"call", Kind::call},
    {"run", Kind::run},
}};

std::string hint_for_unknown_verb(std::string_view word) {
    if (word == "wait" || word == "sleep")
        return "a block takes no time: give a transition `after`, or write 'send NAME after 1s'";
    if (word == "goto") return "only a transition changes the state, with `to`";
    if (word == "print") return "write 'log'";
    std::vector<std::string> names;
    names.reserve(verbs.size());
    for (const auto& verb : verbs) names.emplace_back(verb.first);
    const std::string guess = did_you_mean(word, names);
    return guess.empty() ? fmt::format("a command is sent with 'send {0}', and an action run with 'run {0}'", word)
                         : guess;
}

std::optional<Operator> assignment_operator(std::string_view sign) {
    if (sign == "=") return Operator::assign;
    if (sign == "+=") return Operator::add;
    if (sign == "-=") return Operator::subtract;
    if (sign == "*=") return Operator::multiply;
    if (sign == "/=") return Operator::divide;
    return std::nullopt;
}

// Verbs are not reserved: `open = true` assigns to a var.
std::optional<Kind> verb_at(const Lexer& lexer) {
    const auto found = std::ranges::find_if(verbs, [&](const auto& verb) { return lexer.at(verb.first); });
    if (found == verbs.end()) return std::nullopt;
    const Token next = lexer.peek_second();
    const bool is_indexed = next.text == "[" && next.begin == lexer.peek().end();
    if (assignment_operator(next.text) || next.text == "." || is_indexed) return std::nullopt;
    return found->second;
}

class StatementParser {
public:
    explicit StatementParser(Lexer& lexer) : lexer_(lexer), expressions_(lexer), begin_(lexer.peek().begin) {}

    Statement statement() {
        if (const std::optional<Kind> verb = verb_at(lexer_)) {
            lexer_.take();
            after_verb(*verb);
        } else {
            assignment();
        }
        return finish();
    }

    Statement push() {
        if (verb_at(lexer_) == Kind::push) lexer_.take();
        after_verb(Kind::push);
        return finish();
    }

    Statement command() {
        if (verb_at(lexer_) == Kind::send && lexer_.peek_second().kind == Token::Kind::word) lexer_.take();
        result_.kind = Kind::send;
        invocation("a command");
        if (!lexer_.at_end())
            lexer_.fail("the end", "a key sends one command to its own entity, such as Jump or Walk(2)");
        return finish();
    }

private:
    Statement finish() {
        result_.span = lexer_.span_from(begin_);
        return std::move(result_);
    }

    void after_verb(Kind kind) {
        result_.kind = kind;
        switch (kind) {
        case Kind::let: let(); break;
        case Kind::send: send(); break;
        case Kind::push:
            result_.component = lexer_.name("a component");
            lexer_.expect(".", "name the component and its command, as in Movement.stop");
            invocation("a command");
            break;
        case Kind::spawn: creation("a prefab"); break;
        case Kind::add: creation("a component"); break;
        case Kind::remove: result_.name = lexer_.name("a component"); break;
        case Kind::destroy:
            if (!lexer_.at_end()) result_.target = expressions_.expression();
            break;
        case Kind::scene:
        case Kind::open: result_.name = lexer_.name("a scene"); break;
        case Kind::log: result_.value = expressions_.expression(); break;
        case Kind::call:
            result_.name = lexer_.name("a host function");
            if (lexer_.accept("(")) lexer_.expect(")", "'call' hands over the entity, and takes no arguments");
            break;
        case Kind::run: invocation("an action"); break;
        default: break;
        }
    }

    void let() {
        if (is_keyword(lexer_.peek().text) || lexer_.peek().text.find('#') != std::string_view::npos) {
            lexer_.fail("a new name");
        }
        result_.name = lexer_.name("a new name");
        lexer_.expect("=");
        result_.value = expressions_.expression();
    }

    void send() {
        invocation("a command");
        if (lexer_.accept("to")) {
            if (lexer_.accept("all")) {
                result_.selector = expressions_.selector();
            } else {
                result_.target = expressions_.expression();
            }
        }
        if (lexer_.accept("after")) result_.value = expressions_.expression();
        if (!lexer_.at_end())
            lexer_.fail("the end", "it is written send COMMAND [to ENTITY | to all KIND] [after TIME]");
    }

    void invocation(std::string_view what) {
        result_.name = lexer_.name(what);
        if (lexer_.accept("(")) result_.arguments = expressions_.list(")");
    }

    void creation(std::string_view what) {
        result_.name = lexer_.name(what);
        if (!lexer_.accept("(") || lexer_.accept(")")) return;
        do {
            Setting setting{.field = lexer_.name("a name to set")};
            if (lexer_.accept(".")) setting.component = std::exchange(setting.field, lexer_.name("a field"));
            lexer_.expect("=", "each value is given by name, as in (position = position)");
            setting.value = expressions_.expression();
            result_.settings.push_back(std::move(setting));
        } while (lexer_.accept(","));
        lexer_.expect(")");
    }

    void assignment() {
        const Token first = lexer_.peek();
        if (first.text == "if") lexer_.fail("a statement", "a branch is written {if: COND, then: BLOCK, else: BLOCK}");
        if (first.kind != Token::Kind::word) lexer_.fail("a statement");
        result_.kind = Kind::assign;
        result_.target = expressions_.expression(Level::postfix);
        const std::optional<Operator> op = assignment_operator(lexer_.peek().text);
        if (!op) not_a_statement(first);
        const Expr::Kind target = result_.target->kind;
        if (target != Expr::Kind::name && target != Expr::Kind::field && target != Expr::Kind::index) {
            throw ParseError{result_.target->span, "this cannot be assigned to", "name a var or a field"};
        }
        lexer_.take();
        result_.op = *op;
        result_.value = expressions_.expression();
    }

    [[noreturn]] void not_a_statement(const Token& first) const {
        const Expr& start = *result_.target;
        if (lexer_.at("(") && start.kind == Expr::Kind::field) {
            lexer_.fail("an assignment", "to give a component a command, put 'push' before it");
        }
        if (lexer_.peek().kind == Token::Kind::sign ||
            (start.kind != Expr::Kind::name && start.kind != Expr::Kind::call)) {
            lexer_.fail("'=', '+=', '-=', '*=' or '/='", lexer_.at("==") ? "to assign, write '='" : "");
        }
        throw ParseError{lexer_.span(first), fmt::format("unknown statement '{}'", first.text),
                         hint_for_unknown_verb(first.text)};
    }

    Lexer& lexer_;
    ExpressionParser expressions_;
    std::size_t begin_;
    Statement result_;
};

Signature signature(Lexer& lexer) {
    Signature result{lexer.name("a name")};
    if (!lexer.accept("(") || lexer.accept(")")) return result;
    do {
        Name name = lexer.name("the name of an argument");
        if (lexer.peek().kind != Token::Kind::word) lexer.fail("a type", fmt::format("such as '{} number'", name.text));
        result.arguments.emplace_back(std::move(name), lexer.name("a type"));
    } while (lexer.accept(","));
    lexer.expect(")");
    return result;
}

}  // namespace

std::optional<Statement> parse_statement(const Snippet& snippet, Diagnostics& diagnostics, Author author) {
    return parse_whole(snippet, author, diagnostics, [](Lexer& lexer) { return StatementParser(lexer).statement(); });
}

std::optional<Statement> parse_push(const Snippet& snippet, Diagnostics& diagnostics) {
    return parse_whole(snippet, Author::user, diagnostics, [](Lexer& lexer) { return StatementParser(lexer).push(); });
}

std::optional<Statement> parse_command(const Snippet& snippet, Diagnostics& diagnostics) {
    return parse_whole(snippet, Author::user, diagnostics,
                       [](Lexer& lexer) { return StatementParser(lexer).command(); });
}

std::optional<Signature> parse_signature(const Snippet& snippet, Diagnostics& diagnostics) {
    return parse_whole(snippet, Author::user, diagnostics, signature);
}

bool looks_like_statement(const Snippet& snippet) {
    Diagnostics ignored;
    const auto rule = [&] {
        Lexer lexer(snippet, Author::user);
        lexer.seek(0);
        // `log(x)` is the logarithm, and `open + 1` a sum.
        if (verb_at(lexer)) return lexer.peek_second().kind != Token::Kind::sign;
        ExpressionParser(lexer).expression(Level::postfix);
        return assignment_operator(lexer.peek().text).has_value();
    };
    return attempt(ignored, rule).value_or(false);
}

}  // namespace cbp::syntax
