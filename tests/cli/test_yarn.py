"""Yarn Spinner scripts. What the language does is in the plans under tests/yarn."""
from harness import ROOT, CliTest

PLANS = ROOT / "tests" / "yarn"

# The body of a node, the line of it that is blamed, and the message.
REFUSED = [
    ("<<set $a = >>", 1, "expected a value, but found '>>'"),
    ("<<give sword", 1, "expected '>>', but the line ends"),
    ("Hi <<set $a = 1>>", 1, "expected 'if' or 'once'"),
    ("a \\q", 1, "this backslash escapes nothing"),
    ('{"open}', 1, "to close the string"),
    ("{gold}", 1, "expected a value, but found 'gold'"),
    ("<<if true>>\nHi", 1, "this has no <<endif>>"),
    ("<<once>>\n<<endif>>", 2, "expected <<endonce>> here"),
    ("Hi\n<<else>>", 2, "nothing is open here"),
    ("-> a\n    \n-> b", 2, "has nothing on it"),
    ("<<wait soon>>", 1, "`wait` takes a number of seconds"),
    ("<<local $a = 1>>", 1, "`local`"),
    ("<<jump Strat>>", 1, "did you mean 'Start'?"),
    ("<<jump {1}>>", 1, "must be a string, but this is a number"),
    ("<<if 1>>\n<<endif>>", 1, "a condition must be a bool"),
    ("<<declare $a = 1>>\n<<declare $a = 2>>", 2, "$a is declared twice"),
    ('<<declare $a = 1>>\n<<set $a = "x">>', 2, "must be a number, but this is a string"),
    ("<<declare $a = 1 as Food>>", 1, "unknown type 'Food'"),
    ("{$a}", 1, "nothing tells what type $a has"),
    ("{true + true}", 1, "'+' takes numbers or strings"),
    ("{dice()}", 1, "'dice' takes 1 argument, not 0"),
    ("<<call f(1)>>\n<<call f(1, 2)>>", 2, "'f' takes 1 argument, not 2"),
    ("<<declare $a = 1 + 1>>\n<<set $a = 3>>", 2, "is a smart variable"),
    ("<<declare $a = $b + 1>>\n<<declare $b = $a>>", 2, "in a loop: $a -> $b -> $a"),
    ("<<enum A>>\n<<endenum>>", 1, "has no cases"),
    ("<<enum A>>\n<<case X = 1>>\n<<case Y = 1>>\n<<endenum>>", 3, "another case has this raw value"),
    ("<<enum A>>\n<<case X>>\n<<endenum>>\n{A.Y}", 4, "'Y' is not a case of A"),
    ("<<enum A>>\n<<case X>>\n<<endenum>>\n{A.X == 0}", 4, "must be a case of A"),
    ("a #line:x\nb #line:x", 2, "another line has the id 'x'"),
    ("a #line:x\nb #shadow:x", 2, "the same words as its source"),
    ("Hi\n===\ntitle: Start\n---", 3, "already a node called 'Start'"),
    ('{format("{0}", 1)}', 1, "is not supported"),
    ("[plural one=x/]", 1, "needs a `value`"),
    ("{" + "(" * 300 + "1" + ")" * 300 + "}", 1, "deeper than the limit of 256"),
    ("{1" + " + 1" * 300 + "}", 1, "deeper than the limit of 256"),
    ("<<if true>>\n" * 300, 202, "deeper than the limit of 200"),
    ("<<declare $a0 = 1>>" + "".join(f"<<declare $a{n + 1} = $a{n} + $a{n}>>" for n in range(40)), 1,
     "pass the limit of 500000 parts"),
]

# The same, for what stops a run.
STOPPED = [
    ("<<jump Start>>", None, "loops with nothing said"),
    ("Hi\n<<detour Start>>", 2, "than the limit of 32"),
    ('<<jump {"No" + "where"}>>', 1, "there is no node 'Nowhere'"),
    ("<<call assert(1 > 2)>>", 1, "this assertion does not hold"),
    ("<<if has_key()>>\n<<endif>>", 1, "the function 'has_key' is not defined"),
    ('{number("ten")}', 1, "this text is not a number"),
    ("[select value={1} two=x/]", 1, "[select] has no case '1'"),
    ("<<declare $n = 0>>\n{1 / $n}", 2, "division by zero"),
]


def node(body: str, title: str = "Start") -> str:
    return f"title: {title}\n---\n{body}\n===\n"


class YarnTest(CliTest):
    def events(self, *arguments: str, kinds: tuple[str, ...] = ("say",)) -> list[str]:
        lines = self.cbp("run", *arguments).stdout.splitlines()[1:]
        return [line.split(" ", 1)[1] for line in lines if line.split()[2] in kinds]

    def test_plans_pass_with_and_without_optimisation(self) -> None:
        plans = len(list(PLANS.glob("*.testplan")))
        for options in ([], ["--no-optimise"]):
            self.assertIn(f"{plans} passed", self.cbp("test", PLANS, *options).stdout)

    def test_mistakes_are_located(self) -> None:
        for command, status, cases in ((["check"], 2, REFUSED), (["run", "--start", "Start"], 3, STOPPED)):
            for body, line, message in cases:
                with self.subTest(body[:60]):
                    (self.folder / "a.yarn").write_text(node(body), encoding="utf-8")
                    errors = self.cbp(*command, "a.yarn", status=status).stderr
                    self.assertIn(f"a.yarn:{line + 2}:" if line else "a.yarn:", errors)
                    self.assertIn(message, errors)

    def test_a_plan_fails_where_the_script_leaves_it(self) -> None:
        self.write("a.yarn", node("Hi\n-> Yes\n-> No <<if false>>\nBye"))
        offer = "line: `Hi`\noption: `Yes`\noption: `No` [disabled]\n"
        for plan, message in [
            ("line: `Ho`", 'a.testplan:1:1: error: the plan expects a line "Ho", but the script has a line "Hi"'),
            ("line: `Hi`\nstop", 'expects the end of the talk, but the script has an option "Yes"'),
            ("line: `Hi`\noption: `Yes`\noption: `No`", 'but the script has a disabled option "No"'),
            (offer + "select: 0", "expects no option to be enabled"),
            (offer + "select: 2", "'2' is not enabled"),
            (offer + "select: 1\nline: `Bye`\nline: `More`", "but the script has the end of the talk"),
        ]:
            with self.subTest(plan):
                self.write("a.testplan", plan)
                self.assertIn(message, self.cbp("test", ".", status=1).stderr)

    def test_each_entry_node_has_a_speaker(self) -> None:
        self.write("story/a.yarn", node("<<jump Inner>>", "time") + node("Hi", "Inner") + node("Hi", "player"))
        self.write("story/more/b.yarn", node("<<jump Pong>>", "Ping") + node("<<jump Ping>>", "Pong") + node("Hi"))
        self.write("story/odd.yarn", node("Hi", "2nd-act.v1") + node("Hi", "?"))
        self.write("story/old~/c.yarn", "not Yarn")
        self.write("a.yaml", "include: story/\nduration: 0")
        self.assertEqual([event.split()[0] for event in self.events("a.yaml", kinds=("spawn",))],
                         ["player", "Start", "node_time", "player_", "Ping", "node_2nd_act_v1", "node_"])

    def test_a_scenario_replays_talks_and_variables_last(self) -> None:
        self.write("a.yarn", node("-> Take #line:take\n  <<set $key = true>>\n-> Leave", "Desk")
                   + node("{$key}", "Door"))
        self.write("a.yaml", """
            include: a.yarn
            duration: 10s
            input: [{talk: Door}, {talk: Desk}, {choose: take}, {talk: Door}]
            expect: {finally: world.key}""")
        self.assertEqual(self.events("a.yaml"),
                         ['Door say Door "False"', 'player say take "Take"', 'Door say Door "True"'])

    def test_a_project_chooses_its_files_and_language(self) -> None:
        self.write("game/p.yarnproject", """
            {"projectFileVersion": 3, "baseLanguage": "pl-PL",
             "sourceFiles": ["**/*.yarn", "../common/*.yarn"], "excludeFiles": ["./drafts/*"]}""")
        self.write("game/act/a.yarn", node("<<jump Shared>>"))
        self.write("game/drafts/a.yarn", "not Yarn")
        self.write("common/b.yarn", node("[plural value=22 one=a few=b many=c/]", "Shared"))
        self.assertEqual(self.events("game/p.yarnproject", "--start", "Start"), ['narrator say Shared "b"'])
        self.cbp("check", "game")

    def test_a_missing_file_is_named_plainly(self) -> None:
        for name in ("a.yarn", "a.yarnproject", "a.testplan"):
            self.assertEqual(self.cbp("run", name, status=2).stderr,
                             f"error: cannot read '{name}': there is no such file\n")

    def test_files_as_other_editors_save_them(self) -> None:
        text = node("Zoë: Hé\n-> Oui\n\tBien")
        self.write("a.yaml", "include: a.yarn#Start\ninput: {choose: 1}")
        for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.rstrip().encode("utf-16")):
            (self.folder / "a.yarn").write_bytes(saved)
            self.assertEqual(self.events("a.yaml"),
                             ['narrator say Start "Zoë: Hé"', 'player say 1 "Oui"', 'narrator say Start "Bien"'])

    def test_commands_waits_and_variables_meet_the_scenario(self) -> None:
        self.write("a.yarn", node('<<declare $gold = 1>>\n<<give "old sword" {$gold} rare>>\n<<wait 0.5>>\n'
                                  "<<bow low>>\n<<shake>>\n<<call ring()>>\n<<once>>\nFirst\n<<endonce>>", "Gift"))
        self.write("a.yaml", """
            rate: 10
            duration: 5s
            world: {gold: 7}
            tables: {Grade: [plain, rare]}
            commands: {give: {item: text, worth: number, grade: Grade}}
            actions: {ring: log 'ding'}
            dialogues:
              smith: {yarn: a.yarn, start: Gift}
              twin: {yarn: ./a.yarn, start: [{when: world.gold < 0, to: end}, {to: Gift}]}
            entities:
              hero: {components: {DialogueController: {}}}
              smith:
                components: {Speaker: {dialogue: smith}}
                reactions: {on: [give, bow], do: log 'done'}
              twin: {components: {Speaker: {dialogue: twin}}}
            input: [{talk: smith}, {talk: twin}]""")
        trace = self.cbp("run", "a.yaml").stdout
        for line in ['3 smith command give("old sword", 7, rare)', '7 smith cue "bow low"', '7 smith log "ding"',
                     "8 smith command bow", 'twin cue "shake"']:
            self.assertIn(line + "\n", trace)
        self.assertNotIn("command shake", trace)
        self.assertEqual(trace.count('"First"'), 1)

    def test_saliency(self) -> None:
        self.write("a.yarn", node("=> a\n=> b <<if true>>\n=> c <<if true>>"))

        def said(saliency: str, seed: int = 0) -> str:
            self.write("a.yaml", f"""
                rate: 1
                dialogues: {{d: {{yarn: a.yarn, saliency: {saliency}}}}}
                entities:
                  hero: {{components: {{DialogueController: {{}}}}}}
                  bob: {{components: {{Speaker: {{dialogue: d}}}}}}
                input: [{{talk: bob}}, {{talk: bob}}, {{talk: bob}}]""")
            return "".join(event[-2] for event in self.events("a.yaml", "--seed", str(seed)))

        self.assertEqual([said("first"), said("best"), said("best_least_recently_seen")], ["aaa", "bbb", "bca"])
        self.assertEqual({said("random_best_least_recently_seen", seed) for seed in range(8)}, {"bca", "cba"})

    def test_a_snapshot_keeps_the_detours_under_way(self) -> None:
        self.write("a.yarn", node("<<detour A>>\nOut") + node("<<detour B>>\nMiddle", "A") + node("In\nStill in", "B"))
        whole = self.cbp_json("run", "a.yarn#Start", "--save", "mid.snap", "--at", "1s")
        self.assertEqual([event.split('"')[1] for event in self.events("a.yarn#Start", "--resume", "mid.snap")],
                         ["Still in", "Middle", "Out"])
        self.assertEqual(self.cbp_json("run", "a.yarn#Start", "--resume", "mid.snap")["hash"], whole["hash"])

    def test_coverage_counts_nodes_lines_and_options(self) -> None:
        self.write("a.yarn", node("Hi\n-> Yes\n-> No\n  Unsaid") + node("Alone", "Other"))
        self.write("a.testplan", "line: *\noption: *\noption: *\nselect: 1\nstop")
        self.cbp("test", ".", "--lcov", "out.info")
        counts = [line for line in (self.folder / "out.info").read_text().splitlines() if line.startswith("DA:")]
        self.assertEqual(counts, ["DA:1,1", "DA:3,1", "DA:4,1", "DA:5,0", "DA:6,0", "DA:8,0", "DA:10,0"])
