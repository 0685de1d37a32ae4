#include "syntax/yaml.hpp"

#include <gtest/gtest.h>

#include "base/limits.hpp"
#include "syntax/encoding.hpp"

namespace cbp::syntax {
namespace {

using namespace std::string_literals;

std::string flat(const YamlNode& node) {
    std::string text;
    for (const YamlNode* item : node.items) text += flat(*item) + ';';
    for (const auto& [key, value] : node.entries) text += key->text() + '=' + flat(*value) + ';';
    return node.is_list() || node.is_map() ? '(' + text + ')' : node.text();
}

class Yaml : public testing::Test {
protected:
    // The tree, or the first error as `line:column: message [hint]`.
    std::string read(const std::string& bytes) {
        Diagnostics diagnostics;
        const std::optional<std::uint32_t> file = add_source("a.yaml", bytes, sources, diagnostics);
        if (file) tree = parse_yaml(sources, *file, diagnostics);
        if (!diagnostics.has_errors()) return flat(*tree->root);
        const Diagnostic first = diagnostics.sorted().front();
        return place(first.span) + ": " + first.message + " [" + first.hint + "]";
    }

    std::string place(Span span) const {
        const Location where = sources.locate(span);
        return std::to_string(where.line) + ':' + std::to_string(where.column);
    }

    // Where the `$` in the value of `k` was typed.
    std::string dollar(const std::string& bytes) {
        read(bytes);
        const Snippet& snippet = tree->root->find("k")->scalar;
        const std::size_t at = snippet.text.find('$');
        return place(snippet.span(at, at + 1));
    }

    Sources sources;
    std::unique_ptr<const YamlTree> tree;
};

TEST_F(Yaml, KeepsScalarsAsTyped) {
    EXPECT_EQ(read("a: no\nb: 010\nc: null\nd:\nnull: ~\ne: {null, f: NULL}"),
              "(a=no;b=010;c=null;d=;null=~;e=(null=;f=NULL;);)");
}

TEST_F(Yaml, FollowsAliasesAndMerges) {
    EXPECT_EQ(read("- &a {x: 1, y: 2}\n- &b {y: 3, z: 4}\n- {<<: [*a, *b], x: 5}"),
              "((x=1;y=2;);(y=3;z=4;);(x=5;y=2;z=4;);)");
    EXPECT_EQ(read("{<<: 3}"), "1:2: '<<' merges only maps [give it the alias of one: <<: *name]");
    EXPECT_EQ(read("&a [*a]"),
              "1:5: this alias is inside what it stands for [an alias can only repeat something finished]");
}

TEST_F(Yaml, LocatesTextInEveryStyle) {
    EXPECT_EQ(dollar("k: é $"), "1:6");
    EXPECT_EQ(dollar("k: &x a\n  b\n\n   c $"), "4:6");
    EXPECT_EQ(dollar("k: 'a ''b'' $'"), "1:13");
    EXPECT_EQ(dollar(R"(k: "\"\u00e9\n\\ $")"), "1:18");
    EXPECT_EQ(dollar("k: >- # $\n  a\n  b $\n"), "3:5");
    EXPECT_EQ(dollar("\xef\xbb\xbfk: |\r\n  a\r\n    $\r\n"), "3:5");
}

TEST_F(Yaml, ShowsTheLineThatSaysWhatWasMeant) {
    EXPECT_EQ(read("when: !dead"), "1:7: YAML reads '!dead' as a tag and drops it [write: when: not dead]");
    EXPECT_EQ(read("{after: f(1, 3), to: a}"),
              R"x(1:9: YAML cuts 'f(1, 3)' at the comma [write: {after: "f(1, 3)", to: a}])x");
    EXPECT_EQ(read("{say: Well, hi}"), R"(1:7: YAML cuts 'Well, hi' at the comma [write: {say: "Well, hi"}])");
    EXPECT_EQ(read("[log 'a, b']"), R"(1:2: YAML cuts 'log 'a, b'' at the comma [write: ["log 'a, b'"]])");
    const std::string unquoted = ": YAML cannot read this without quotes around it [write: ";
    EXPECT_EQ(read("do: log 'a: b'"), "1:5" + unquoted + R"(do: "log 'a: b'"])");
    EXPECT_EQ(read("say: {x} hello"), "1:6" + unquoted + R"(say: "{x} hello"])");
    EXPECT_EQ(read("- {when: bag[it] > 0}"), "1:10" + unquoted + R"(- {when: "bag[it] > 0"}])");
}

TEST_F(Yaml, TakesNoApostropheForAQuote) {
    EXPECT_EQ(read("{say: Get 'em, do: log 'go'}"), "(say=Get 'em;do=log 'go';)");
}

TEST_F(Yaml, RefusesWhatYamlCppLetsThrough) {
    EXPECT_EQ(read("a: 1\na: 2"), "2:1: the key 'a' is repeated [remove one, or join the two]");
    EXPECT_EQ(read("a: \"x\nb: 2\n"), "1:4: this quote is never closed [add the closing one]");
    EXPECT_EQ(read("a: \"x\nb: \"y\"\n"), "1:4: this quote is not closed on its line [add the closing one]");
    EXPECT_TRUE(read("a: 1\n---\nb: 2").starts_with("2:1: a second YAML document starts here"));
    EXPECT_TRUE(read(",").starts_with("1:1: this is not valid YAML"));
}

TEST_F(Yaml, ChecksTheEncoding) {
    EXPECT_EQ(read("\xff\xfek\0:\0 \0\xe9\0"s), "(k=é;)");
    EXPECT_EQ(read("\xfe\xff\xd8\x00"s), "1:1: this is not valid UTF-16 [save the file as UTF-8]");
    EXPECT_EQ(read("a: 1\nb: caf\xe9"), "2:7: this is not valid UTF-8 [save the file as UTF-8]");
    EXPECT_EQ(read("a: \x04"), "1:4: control character U+0004 in the text [remove it]");
}

TEST_F(Yaml, LimitsDepthAlsoThroughAliases) {
    const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    EXPECT_TRUE(read(nested(limits::yaml_depth)).starts_with("(("));
    EXPECT_EQ(read(nested(limits::yaml_depth + 1)),
              "1:201: lists and maps are nested more than 200 deep [flatten them]");
    EXPECT_EQ(read("- &a " + nested(limits::yaml_depth - 1) + "\n- [*a]"),
              "2:4: lists and maps are nested more than 200 deep [flatten them]");
}

TEST_F(Yaml, LimitsWhatAliasesExpandTo) {
    const auto loads = [&](std::size_t nodes) {
        std::string text = "[&a [";
        for (int i = 0; i < 999; ++i) text += "x,";
        text += "]";
        for (std::size_t i = 1; i < (nodes - 1) / 1'000; ++i) text += ",*a";
        for (std::size_t i = 0; i < (nodes - 1) % 1'000; ++i) text += ",x";
        Diagnostics diagnostics;
        return parse_yaml(sources, sources.add("a.yaml", text + "]"), diagnostics) != nullptr;
    };
    EXPECT_TRUE(loads(limits::yaml_nodes));
    EXPECT_FALSE(loads(limits::yaml_nodes + 1));

    std::string text = "[&a " + std::string(std::size_t{1} << 16, 'x');
    for (std::size_t i = 0; i < limits::file_bytes >> 16; ++i) text += ",*a";
    EXPECT_NE(read(text + "]").find("aliases make the file larger than 64 MiB"), std::string::npos);
}

}  // namespace
}  // namespace cbp::syntax
