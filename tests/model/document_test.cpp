// Includes, overrides, tests and scripts.
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "base/limits.hpp"
#include "model/loaded.hpp"

namespace cbp::model {
namespace {

namespace fs = std::filesystem;

class Includes : public testing::Test {
protected:
    void SetUp() override {
        folder = (fs::temp_directory_path() / "cbp-includes-XXXXXX").string();
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
    }
    void TearDown() override { fs::remove_all(folder); }

    std::string path(const std::string& name) const { return folder + '/' + name; }
    void write(const std::string& name, const std::string& text) const { std::ofstream(path(name)) << text; }
    Loaded load(const std::string& text) const {
        write("main.yaml", text);
        return Loaded(std::nullopt, {}, path("main.yaml"));
    }

    std::string folder;
};

TEST_F(Includes, ComeFirstAndAreOverridden) {
    write("a.yaml", "include: [b.yaml, main.yaml]\nscenes: {pause: }\nexpect: {trace: a.trace}");
    write("b.yaml", "rate: 30\nparams: {p: {default: 1, min: 0, max: 9}}\ntables: {T: {r: {c: 1}}}");
    const Loaded loaded = load("include: [a.yaml, ./b.yaml]\nrate: 10\nparams: {p: 2, T.r.c: 3}\nscenes: {logo: }");
    ASSERT_EQ(loaded.messages(), "");
    const Scenario& scenario = loaded.scenario;
    EXPECT_EQ(scenario.name, "main");
    EXPECT_EQ(scenario.rate->number, 10);
    EXPECT_EQ(values(scenario.params), "p=2");
    EXPECT_EQ(scenario.params[0].declared->number, 1);
    EXPECT_EQ(scenario.params[0].max->number, 9);
    EXPECT_EQ(scenario.tables[0].rows[0].cells[0]->number, 3);
    EXPECT_EQ(scenario.scenes[0].name.text, "logo");
    EXPECT_EQ(scenario.expectations[0].golden, path("a.trace"));
}

TEST_F(Includes, MustAgreeUnlessTheIncluderDecides) {
    write("a.yaml", "rate: 1\nparams: {p: 1}");
    write("b.yaml", "rate: 2\nparams: {p: 2}");
    EXPECT_EQ(load("include: [a.yaml, b.yaml]").messages(),
              "1: two included files disagree about 'rate'\n2: the param 'p' is defined twice");
    EXPECT_EQ(load("include: [a.yaml, b.yaml]\nrate: 3\nparams: {p: 3}").messages(), "");
}

TEST_F(Includes, MustBeRegularFilesOfBoundedSize) {
    ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
    write("huge", "");
    fs::resize_file(path("huge"), limits::file_bytes + 1);
    const Loaded loaded = load("include:\n- absent\n- pipe\n- .\n- huge");
    EXPECT_FALSE(loaded.document);
    EXPECT_EQ(loaded.messages(), "2: cannot read '" + path("absent") + "': there is no such file\n" +
                                     "3: cannot read '" + path("pipe") + "': it is not a regular file\n" +
                                     "4: cannot read '" + path(".") + "': it is a directory\n" + "5: cannot read '" +
                                     path("huge") + "': it is larger than 64 MiB");
}

TEST_F(Includes, AreLimitedInNumber) {
    for (std::size_t i = 0; i < limits::included_files; ++i)
        write(std::to_string(i), "include: " + std::to_string(i + 1));
    write(std::to_string(limits::included_files), "");
    EXPECT_EQ(load("include: 1").messages(), "");
    EXPECT_EQ(load("include: 0").messages(), "1: more than 1000 files are included");
}

TEST(Overrides, TakeBareWordsForText) {
    const std::string text = "params: {who: {text: Al}, n: {default: 1, vary: [1, 2]}, v: [0, 0, 0]}";
    const Loaded loaded(text, {{"who", "Old Wick, Jr."}, {"n", "2s"}, {"v", "[1,2,3]"}});
    EXPECT_EQ(values(loaded.scenario.params), "who='Old Wick, Jr.' n=2 v=vec(1, 2, 3)");
    EXPECT_TRUE(loaded.scenario.params[1].vary.empty());
    EXPECT_EQ(values(Loaded(text, {{"who", "{text: Bo}"}}).scenario.params), "who='Bo' n=1 v=vec(0, 0, 0)");
}

TEST(Overrides, SpellBoolsAsYamlDoes) {
    const Loaded loaded("params: {a: false, b: true, t: {text: x}}", {{"a", "True"}, {"b", "FALSE"}, {"t", "True"}});
    EXPECT_EQ(values(loaded.scenario.params), "a=true b=false t='True'");
}

TEST(Overrides, AreLocated) {
    EXPECT_EQ(Loaded("params: {speed: 1}", {{"sped", "2"}}).rendered(),
              "--set sped:1:1: error: unknown param 'sped'\n"
              "    1 | 2\n"
              "      | ^\n"
              "  hint: did you mean 'speed'?\n");
    EXPECT_EQ(Loaded("tables: {T: {r: {c: 1}}}", {{"T.r.d", "2"}}).messages(), "1: unknown column 'd'");
}

TEST(Tests, AddExpectationsAndParamsAndReplaceTheRest) {
    Loaded loaded(R"(
params: {a: 1, b: 2}
input: {press: x}
expect: {always: a > 0}
tests:
  one: {seeds: [1..3, 9], params: {b: 3, c: 4}, input: [], expect: {never: c < 0}}
  two: {params: {bb: 3}}
)");
    EXPECT_EQ(loaded.document->tests()[0].seeds, (std::vector<std::uint64_t>{1, 2, 3, 9}));
    const Scenario one = loaded.test(0);
    EXPECT_EQ(loaded.messages(), "");
    EXPECT_EQ(values(one.params), "a=1 b=3 c=4");
    EXPECT_TRUE(one.input.empty());
    EXPECT_EQ(one.expectations.size(), 2U);
    EXPECT_EQ(loaded.test(1).input.size(), 1U);
    EXPECT_EQ(loaded.messages(), "7: unknown param 'bb'");
}

TEST(Tests, LimitTheirSeeds) {
    EXPECT_EQ(errors("tests: {t: {seeds: 1..1000000}}"), "");
    EXPECT_EQ(errors("tests: {t: {seeds: 0..1000000}}"), "1: a test has more than 1000000 seeds");
    EXPECT_EQ(errors("tests: {t: {seeds: 0..18446744073709551615}}"), "1: a test has more than 1000000 seeds");
    EXPECT_EQ(errors("tests: {t: {seeds: -1}}"), "1: expected a seed, but found '-1'");
}

TEST(Input, MakesAStepOfEachChoice) {
    const Loaded loaded("input: {at: 1s, by: 9s, choose: [ask, 2]}");
    const std::vector<InputStep>& steps = loaded.scenario.input;
    ASSERT_EQ(steps.size(), 2U);
    EXPECT_EQ(steps[1].choose.text, "2");
    EXPECT_EQ(steps[1].at, nullptr);
    EXPECT_EQ(steps[1].by, steps[0].by);
    EXPECT_EQ(errors("input: {press: a, for: 1s}"), "1: 'for' goes only with 'hold'");
}

TEST(Expectations, AreOfOneKindEach) {
    EXPECT_EQ(Loaded("expect:\n- eventually: a  >\n    1\n  by: 5s").scenario.expectations[0].text,
              "eventually: a > 1, by: 5s");
    EXPECT_EQ(errors("expect: {always: a, by: 1s}"), "1: 'by' does not go with 'always'");
    EXPECT_EQ(errors("expect: {at: 1s}"), "1: 'at' needs 'check'");
    EXPECT_EQ(errors("expect: {always: a, in: menu}"), "1: unknown scene 'menu'");
    EXPECT_EQ(errors("expect: {sequence: [hero offer a,b]}"), "1: YAML cuts 'hero offer a,b' at the comma");
}

TEST(Goals, NameAMetricAndATarget) {
    const Loaded loaded("metrics: {t: time}\ngoals: [{p95: t, max: 3}, {minimize: t}, {median: t, maximize: true}]");
    ASSERT_EQ(loaded.messages(), "");
    EXPECT_EQ(loaded.scenario.goals[0].statistic.text, "p95");
    EXPECT_EQ(loaded.scenario.goals[1].statistic.text, "mean");
    EXPECT_EQ(loaded.scenario.goals[2].direction, Goal::Direction::maximize);
    EXPECT_EQ(errors("goals: {mean: won, is: 1}"), "1: unknown metric 'won'");
    EXPECT_EQ(errors("metrics: {t: time}\ngoals: {mean: t}"), "2: this goal has no target");
}

}  // namespace
}  // namespace cbp::model
