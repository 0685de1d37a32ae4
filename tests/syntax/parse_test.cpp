#include "syntax/parse.hpp"

#include <gtest/gtest.h>

#include "base/limits.hpp"
#include "base/random.hpp"

namespace cbp::syntax {
namespace {

class Parse : public testing::Test {
protected:
    Snippet snippet(const std::string& text) {
        diagnostics = {};
        return whole_source(sources, sources.add("code", text));
    }

    // The first error as `column: message`, or nothing.
    std::string error() const {
        if (!diagnostics.has_errors()) return "";
        const Diagnostic first = diagnostics.sorted().front();
        return std::to_string(sources.locate(first.span).column) + ": " + first.message;
    }

    std::string expression(const std::string& text) {
        const ExprPtr parsed = parse_expression(snippet(text), diagnostics);
        return diagnostics.has_errors() ? error() : to_text(*parsed);
    }

    Statement statement(const std::string& text) {
        return parse_statement(snippet(text), diagnostics).value_or(Statement{});
    }

    Sources sources;
    Diagnostics diagnostics;
};

std::string repeated(const std::string& piece, std::size_t times) {
    std::string text;
    for (std::size_t i = 0; i < times; ++i) text += piece;
    return text;
}

TEST_F(Parse, BindsOperatorsLoosestFirst) {
    EXPECT_EQ(expression("((1)+(2*3))"), "1 + 2 * 3");
    EXPECT_EQ(expression("(a-b)-(c-d)"), "a - b - (c - d)");
    EXPECT_EQ(expression("(not (a>b)) and (c or d)"), "not a > b and (c or d)");
    EXPECT_EQ(expression("(-(a.x))*(-b).y"), "-a.x * (-b).y");
    EXPECT_EQ(expression("1 if a else (2 if b else 3)"), "1 if a else 2 if b else 3");
}

TEST_F(Parse, ReadsNumbersAndDurations) {
    EXPECT_EQ(expression("f(010, .5, 1e3, 2.5E-1, 200ms, 1.5min, 2 s, 3 ticks, 1tick, +4)"),
              "f(10, 0.5, 1000, 0.25, 0.2, 90, 2, 3 ticks, 1 tick, 4)");
    EXPECT_EQ(expression("2sec"), "2: unknown unit 'sec'");
    EXPECT_EQ(expression("1e999"), "1: this number is out of range");
}

TEST_F(Parse, ReadsNamesAndSelectors) {
    EXPECT_EQ(expression("grunt#2 . żółw[ it ]"), "grunt#2.żółw[it]");
    EXPECT_EQ(expression("sum(it.hp for guard within 2+r where it!=self)"),
              "sum(it.hp for guard within 2 + r where it != self)");
    EXPECT_EQ(expression("[1,2,3]"), "vec(1, 2, 3)");
    EXPECT_EQ(expression("a._b"), "3: the name '_b' starts with '_'");
    EXPECT_EQ(to_text(*parse_expression(snippet("_now"), diagnostics, Author::builtin)), "_now");
}

TEST_F(Parse, ReadsHolesInText) {
    EXPECT_EQ(expression(R"("it's {{{ a+1 }}} {'x{b}' if c else "y"}")"),
              R"('it\'s {{{a + 1}}} {'x{b}' if c else 'y'}')");
    const ExprPtr bare = parse_text(snippet(R"(_I'm C:\new {{x}})"), diagnostics);
    EXPECT_EQ(bare->kind, Expr::Kind::text);
    EXPECT_EQ(bare->name.text, R"(_I'm C:\new {x})");
    EXPECT_EQ(expression("'a {b'"), "4: this '{' is never closed");
    EXPECT_EQ(expression("'a"), "1: this quote is never closed");
}

TEST_F(Parse, PointsAtMistakes) {
    EXPECT_EQ(expression("a +"), "4: expected a value, but nothing follows");
    EXPECT_EQ(expression("é && b"), "3: expected an operator or the end, but found '&&'");
    EXPECT_EQ(diagnostics.sorted().front().hint, "write 'and'");
    EXPECT_EQ(expression("a < b < c"), "7: comparisons cannot be chained");
    EXPECT_EQ(expression("sum(a, b)"), "6: expected 'for', but found ','");
    EXPECT_EQ(expression("“a”"), "1: expected a value, but found '“'");
}

TEST_F(Parse, LimitsTheDepthOfEveryKindOfChain) {
    const std::vector<std::pair<std::string, std::string>> layers{
        {"", " + a"}, {"", ".x"}, {"", "[a]"}, {"-", ""}, {"(", ")"}, {"f(", ")"}, {"a if a else ", ""}, {"'{", "}'"}};
    for (const auto& [before, after] : layers) {
        for (const std::size_t depth : {limits::expression_depth, limits::expression_depth + 1, std::size_t{20'000}}) {
            expression(repeated(before, depth - 1) + "a" + repeated(after, depth - 1));
            EXPECT_EQ(error().ends_with("the expression is more than 256 operations deep"),
                      depth > limits::expression_depth)
                << before << after << depth;
        }
    }
}

TEST_F(Parse, ReadsStatements) {
    const Statement send = statement("send Hit(1, 2) to all guard within 3 where it.up after 2s");
    EXPECT_EQ(send.arguments.size(), 2U);
    EXPECT_EQ(send.selector.kind.text, "guard");
    EXPECT_EQ(to_text(*send.value), "2");

    const Statement spawn = statement("spawn arrow(owner = self, Health.hp = 3)");
    ASSERT_EQ(spawn.settings.size(), 2U);
    EXPECT_EQ(spawn.settings[1].component.text, "Health");
    EXPECT_EQ(spawn.settings[1].field.text, "hp");

    EXPECT_EQ(statement("bag[it] /= 2").op, Operator::divide);
    EXPECT_EQ(statement("push Movement.stop").component.text, "Movement");
    EXPECT_EQ(statement("destroy").target, nullptr);
}

TEST_F(Parse, LetsAVerbBeAName) {
    EXPECT_EQ(statement("open = true").kind, Statement::Kind::assign);
    EXPECT_EQ(statement("log[it] += 1").kind, Statement::Kind::assign);
    EXPECT_EQ(statement("open menu").kind, Statement::Kind::open);
}

TEST_F(Parse, PointsAtMistakesInStatements) {
    statement("sned Hit");
    EXPECT_EQ(error(), "1: unknown statement 'sned'");
    EXPECT_EQ(diagnostics.sorted().front().hint, "did you mean 'send'?");
    statement("f(x) = 1");
    EXPECT_EQ(error(), "1: this cannot be assigned to");
    parse_command(snippet("Jump to boss"), diagnostics);
    EXPECT_EQ(error(), "6: expected the end, but found 'to'");
}

std::string random_expression(std::uint64_t& state, int depth) {
    const auto pick = [&](std::size_t count) { return static_cast<std::size_t>(random::draw(state) * count); };
    const std::vector<std::string> leaves{"a", "1.5", "2 ticks", "none", "'t\\'{{'", "1e21"};
    const std::vector<std::string> forms{
        "@+@",  "@-@", "@*@", "@%@",  "@<@",    "@==@",      "@and@",    "@or@",
        "not@", "-@",  "@.x", "@[@]", "f(@,@)", "@if@else@", "'a{@+@}'", "best(@for k within@where@)"};
    if (depth == 0) return leaves[pick(leaves.size())];
    std::string text;
    for (const char c : forms[pick(forms.size())]) {
        text += c == '@' ? '(' + random_expression(state, static_cast<int>(pick(depth))) + ')' : std::string(1, c);
    }
    return text;
}

bool same_tree(const ExprPtr& a, const ExprPtr& b) {
    if (!a || !b) return a == b;
    return a->kind == b->kind && a->op == b->op && a->number == b->number && a->name.text == b->name.text &&
           std::equal(a->parts.begin(), a->parts.end(), b->parts.begin(), b->parts.end(), same_tree) &&
           same_tree(a->selector.within, b->selector.within) && same_tree(a->selector.where, b->selector.where);
}

TEST_F(Parse, PrintsWhatParsesToTheSameTree) {
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        std::uint64_t state = seed;
        const ExprPtr first = parse_expression(snippet(random_expression(state, 6)), diagnostics);
        ASSERT_EQ(error(), "") << "seed " << seed;
        ASSERT_TRUE(same_tree(first, parse_expression(snippet(to_text(*first)), diagnostics))) << "seed " << seed;
    }
}

}  // namespace
}  // namespace cbp::syntax
