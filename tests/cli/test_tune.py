"""`tune`, on a scenario whose true statistics are known: a score of `level`, plus noise from -1 to 1."""
import math
import shlex
import textwrap

from harness import CliTest

SHOT = """
    duration: 1 tick
    params:
      gain: {default: 1, min: 0, max: 10}
      steps: {default: 2, min: 0, max: 20, step: 2}
      style: {default: {text: plain}, choices: [plain, bold, meek]}
      unused: {default: 3, min: 1, max: 5}
      level: gain + steps / 4 + (20 if style == 'bold' else 0)
    entities:
      shot:
        vars: {score: "level + random(-1, 1)"}
    metrics:
      score: shot.score
      hit: shot.score > 6
      stride: steps
      cost: (gain - 7) * (gain - 7) + shot.score - level
"""


def level(params):
    return params["gain"] + params["steps"] / 4 + (20 if params["style"] == "bold" else 0)


class Tune(CliTest):
    def tune(self, goals, *options, status=0):
        self.write("shot.yaml", textwrap.dedent(SHOT) + f"goals: {goals}\n")
        return self.cbp_json("tune", "shot.yaml", *options, status=status)

    def test_meets_a_rate_and_leaves_alone_what_does_not_matter(self):
        result = self.tune("{mean: hit, is: 0.6, within: 0.05}", "--out=tuned.yaml")
        self.assertAlmostEqual((level(result["params"]) - 5) / 2, 0.6, delta=0.05)
        self.assertEqual((result["params"]["unused"], result["params"]["steps"] % 2), (3, 0))
        self.assertEqual({one["param"]: one["matters"] for one in result["influences"]},
                         {"gain": True, "steps": True, "style": True, "unused": False})
        for command in (shlex.split(result["replay"])[1:], ["sweep", "tuned.yaml", "--seeds", result["seeds"]]):
            self.assertEqual(self.cbp_json(*command)["points"][0]["goals"], result["goals"])

    def test_finds_the_choice_and_the_step_that_it_takes(self):
        result = self.tune("[{median: score, is: 28, within: 0.3}, {mean: stride, is: 8, within: 0}]")
        self.assertEqual((result["params"]["style"], result["params"]["steps"]), ("bold", 8))
        self.assertAlmostEqual(level(result["params"]), 28, delta=0.3)

    def test_hits_an_exact_target_and_keeps_clear_of_what_breaks(self):
        self.write("exact.yaml", """
            duration: 1 tick
            params:
              size: {default: 1, min: 0, max: 10}
              wide: {default: 1, min: 0.001, max: 1000}
              extra: {default: false, choices: [false, true]}
            expect: {never: size > 6.5}
            metrics: {total: size + (2 if extra else 0), whole: floor(wide)}
            goals: [{mean: total, is: 8, within: 0.01}, {mean: whole, is: 37, within: 0}]
        """)
        result = self.cbp_json("tune", "exact.yaml", "--out=tuned.yaml")
        self.assertEqual((result["params"]["extra"], int(result["params"]["wide"])), (True, 37))
        self.cbp("sweep", "tuned.yaml", "--seeds=1..2")

    def test_gets_off_a_step_that_jumps_the_target(self):
        # A delay counts in whole ticks, and gives a rate of 0.4 or 0.6, but none between. Only `aim` can mend that.
        self.write("steps.yaml", """
            duration: 1 tick
            params:
              delay: {default: 1, min: 0.2, max: 3}
              aim: {default: 0, min: -0.15, max: 0.15}
            entities: {shot: {vars: {luck: "random(0, 1)"}}}
            metrics: {hit: shot.luck < 0.5 + (ceil(delay * 5) - 7.5) / 5 + aim}
            goals: {mean: hit, is: 0.5, within: 0.04}
        """)
        for seed in (1, 2, 3):
            params = self.cbp_json("tune", "steps.yaml", f"--seed={seed}")["params"]
            self.assertAlmostEqual((math.ceil(params["delay"] * 5) - 7.5) / 5 + params["aim"], 0, delta=0.04)

    def test_reads_no_hit_in_a_few_runs_as_a_rate_that_may_be_tiny(self):
        self.write("rare.yaml", """
            duration: 1 tick
            params: {armour: {default: 1, min: 0, max: 3}}
            entities: {shot: {vars: {luck: "random(0, 1)"}}}
            metrics: {lost: shot.luck < exp(-2 * armour), weight: armour}
            goals: [{mean: lost, max: 0.01}, {mean: weight, max: 2.7}]
        """)
        for seed in (2, 4):
            armour = self.cbp_json("tune", "rare.yaml", f"--seed={seed}")["params"]["armour"]
            self.assertTrue(math.log(100) / 2 < armour <= 2.7, armour)

    def test_keeps_defaults_that_meet_the_goals(self):
        result = self.tune("{mean: score, is: 1.6, within: 0.4}")
        self.assertEqual(result["params"], {"gain": 1, "steps": 2, "style": "plain", "unused": 3})

    def test_minimizes_within_a_bound(self):
        result = self.tune("[{minimize: cost}, {mean: score, max: 5}]", "--set=style=plain", "--set=unused=3")
        self.assertEqual(set(result["params"]), {"gain", "steps"})
        self.assertTrue(4.3 < result["params"]["gain"] <= 5, result["params"])

    def test_says_when_the_goals_are_out_of_reach(self):
        result = self.tune("{mean: score, min: 25}", "--set=style=meek", "--set=unused=3", status=1)
        self.assertEqual((result["ending"], result["at_limits"]), ("out_of_reach", ["gain", "steps"]))

    def test_keeps_to_its_budget_and_goes_on_with_more(self):
        goals = "{mean: hit, is: 0.6, within: 0.05}"
        for budget in (1, 150):
            result = self.tune(goals, f"--budget={budget}", "--journal=log", status=4)
            self.assertLessEqual(result["runs"] + result["confirmation_runs"], budget)
        self.assertEqual(self.tune(goals, "--journal=log", "--threads=3"), self.tune(goals, "--threads=1"))

    def test_spends_little_on_a_goal_that_no_run_counts_for(self):
        self.write("void.yaml", """
            duration: 1 tick
            params: {size: {default: 1, choices: [1, 2]}}
            metrics: {bulk: size, huge: size > 5}
            goals: {mean: bulk, where: huge, is: 3}
        """)
        self.assertLess(self.cbp_json("tune", "void.yaml", status=4)["confirmation_runs"], 5000)

    def test_says_what_it_lacks(self):
        for goals, options, message in [
                ("[]", [], "no goals"), ("{sum: score, is: 3}", [], "cannot be tuned"),
                ("{mean: score, min: 3, max: 2}", [], "no value can meet"),
                ("{mean: score, is: 3}", ["--set=gain=1", "--set=steps=2", "--set=style=meek", "--set=unused=1"],
                 "no param to tune")]:
            with self.subTest(message):
                self.assertIn(message, self.tune(goals, *options, status=2)["diagnostics"][0]["message"])
