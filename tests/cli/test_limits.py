"""At a limit a scenario works, and past it there is a located error that names the limit."""
import re

from harness import ROOT, CliTest


def own_sends(count):
    return f"""
        duration: 1 tick
        entities:
          a: {{vars: {{n: 0}}, reactions: {{on: Go, when: n < {count}, do: [n += 1, send Go]}}}}
        input: {{do: send Go to a}}
        """


def repeats(*counts):
    block = "n += 1"
    for count in reversed(counts):
        block = f"{{repeat: {count}, do: {block}}}"
    return f"duration: 0\nentities:\n  a: {{vars: {{n: 0}}, init: {block}}}\n"


def prefab_chain(length):
    links = "".join(f"  p{link}: {{extends: p{link - 1}}}\n" for link in range(1, length))
    return f"duration: 0\nprefabs:\n  p0: {{}}\n{links}"


def define_chain(length, uses):
    links = "".join(f"  d{link}: {' + '.join([f'd{link - 1}'] * uses)}\n" for link in range(1, length))
    return f"duration: 0\ndefine:\n  d0: tick\n{links}watch: d{length - 1}\n"


def doubled_text(times):
    return f"""
        duration: 0
        entities:
          a: {{vars: {{s: {{text: x}}}}, init: {{repeat: {times}, do: "s = '{{s}}{{s}}'"}}}}
        """


class Limits(CliTest):
    def passes(self, text):
        self.cbp("run", self.write("scenario.yaml", text), "--quiet")

    def stops(self, text, status, words):
        message = self.cbp("run", self.write("scenario.yaml", text), "--quiet", status=status).stderr
        self.assertRegex(message, rf"scenario\.yaml:\d+:\d+: error: .*{words}")

    def test_commands_to_itself(self):
        self.passes(own_sends(1000))
        self.stops(own_sends(1001), 3, "'Go'.*1000")

    def test_repeats(self):
        self.passes(repeats(10000))
        self.stops(repeats(10001), 3, "10000")
        self.stops(repeats(10000, 101), 3, "1000000")

    def test_text(self):
        self.passes(doubled_text(20))
        self.stops(doubled_text(21), 3, "1048576")

    def test_entities(self):
        self.stops("entities: {a: {count: 5000001}}", 2, "5000000")
        self.stops("entities: {a: {}, b: {count: 5000000}}", 3, "5000000")

    def test_duration(self):
        self.passes("{duration: 4000000000 ticks, until: true}")
        self.stops("{duration: 4000000001 ticks, until: true}", 2, "4000000000")

    def test_prefab_chain(self):
        self.passes(prefab_chain(100))
        self.stops(prefab_chain(101), 2, "100 deep")

    def test_deep_expression(self):
        self.passes(f"duration: 0\nwatch: {'(' * 100}1{')' * 100}")
        for expression in ("(" * 5000 + "1" + ")" * 5000, "-" * 5000 + "1", "1" + " + 1" * 5000):
            self.stops(f"watch: {expression}", 2, "256")

    def test_deep_yaml(self):
        self.stops(f"watch: {'[' * 5000}{']' * 5000}", 2, "200")

    def test_deep_defines(self):
        self.passes(define_chain(100, uses=1))
        self.stops(define_chain(1000, uses=1), 2, "500")

    def test_defines_that_double(self):
        self.stops(define_chain(60, uses=2), 2, "4000000")

    def test_aliases_that_multiply(self):
        levels = "".join(f"  - &a{level} [{', '.join([f'*a{level - 1}'] * 10)}]\n" for level in range(1, 12))
        self.stops(f"watch:\n  - &a0 [1]\n{levels}", 2, "5000000")

    def test_the_docs_list_every_limit(self):
        header = (ROOT / "lib" / "base" / "limits.hpp").read_text(encoding="utf-8")
        page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
        names = re.findall(r"^constexpr \S+ (\w+) =", header, re.MULTILINE)
        self.assertTrue(names)
        self.assertEqual([name for name in names if f"`{name}`" not in page], [])
