"""`cbp-sim graph`."""
import re
from xml.etree import ElementTree

from harness import ACCEPTANCE, ROOT, CliTest
from samples import AWKWARD, AWKWARD_TALK, DOOR

SVG = "{http://www.w3.org/2000/svg}"


class Graph(CliTest):
    def titles(self, *arguments):
        """What each box and arrow of the SVG says of itself."""
        picture = ElementTree.fromstring(self.cbp("graph", *arguments, "--format", "svg").stdout)
        return [title.text for title in picture.iter(SVG + "title")]

    def test_mermaid_is_the_default(self):
        self.assertEqual(self.cbp("graph", self.write("door.yaml", DOOR)).stdout, """\
stateDiagram-v2
    state "machine door" as d0_0
    state d0_0 {
        state "shut" as d0_1
        [*] --> d0_1
        state "open" as d0_2
        state "broken" as d0_3
    }
    d0_1 --> d0_2 : on Knock
    d0_1 --> d0_3 : on Kick
    d0_2 --> d0_1 : after stay
""")

    def test_the_extension_picks_the_format(self):
        self.write("door.yaml", DOOR)
        for name, start in {"a.svg": "<svg", "a.dot": "digraph", "a.mmd": "stateDiagram"}.items():
            self.cbp("graph", "door.yaml", "--out", name)
            self.assertTrue((self.folder / name).read_text(encoding="utf-8").startswith(start), name)

    def test_coverage_counts_what_fired(self):
        titles = self.titles(self.write("door.yaml", DOOR), "--coverage")
        self.assertIn("shut → open: on Knock ×1", titles)
        self.assertIn("shut → broken: on Kick ×0", titles)

    def test_coverage_sums_the_tests(self):
        path = self.write("door.yaml", DOOR + "    tests: {one: {seeds: 1..3}, two: {input: []}}\n")
        self.assertIn("shut → open: on Knock ×3", self.titles(path, "--coverage"))
        self.assertIn("shut → open: on Knock ×0", self.titles(path, "--coverage", "--test", "two"))

    def test_regions_history_and_previous(self):
        self.assertRegex(self.cbp("graph", ACCEPTANCE / "core/statechart_parallel.yaml").stdout, r"\n +--\n")
        self.assertRegex(self.cbp("graph", ACCEPTANCE / "core/statechart_history.yaml").stdout, r"\(H#42;\)")
        self.assertIn("turn → previous: ", self.titles(ROOT / "scenarios/monkey.yaml"))

    def test_scene_flow_follows_actions_and_entities(self):
        path = self.write("flow.yaml", """
            actions: {leave: scene level}
            scenes:
              title: {keys: {space: run leave}}
              level:
                keys: {escape: open menu}
                entities: {hero: {reactions: {on: Die, do: quit}}}
              menu: {keys: {escape: close}}
        """)
        self.assertEqual([title for title in self.titles(path, "--only", "scenes") if "→" in title], [
            "title → level: key space", "level → menu: key escape: open", "level → the end: hero: quit",
            "menu → scene below: key escape: close"])

    def test_awkward_text_stays_text(self):
        path = self.write("talk.yaml", AWKWARD_TALK)
        self.assertIn(f"hello: “{AWKWARD}”", self.titles(path))
        mermaid = self.cbp("graph", path).stdout
        label = next(line for line in mermaid.splitlines() if " : “" in line).split(" : ", 1)[1]
        self.assertNotRegex(re.sub(r"#\d+;", "", label), r'[#;:<>"]|direction ')
        self.assertIn(AWKWARD, re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label))
        for line in self.cbp("graph", path, "--format", "dot").stdout.splitlines():
            self.assertNotRegex(re.sub(r'"(?:[^"\\]|\\["\\n])*"', "", line), r'["\\<]')

    def test_refusals(self):
        self.write("door.yaml", DOOR)
        self.assertIn("it has door", self.cbp("graph", "door.yaml", "--only", "dor", status=2).stderr)
        self.assertIn("no machine", self.cbp("graph", self.write("bare.yaml", "duration: 1s"), status=2).stderr)
