"""At a limit a scenario works, and past it there is a located error that names the limit.

The test of the limit NAME in docs/limits.md is `test_NAME` in a file here with `limits` in its name, or else
`TEST(Limit, NAME)`. Those that take long are in heavy_limits.py, which scripts/check-all runs.
"""
import json
import re
import unittest

from boundary import FAILS_TO_LOAD, MIB, STOPS, BoundaryTest, with_mesh
from harness import ROOT


def names_in_the_docs():
    rows = [line.split("|") for line in (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()]
    rows = [row for row in rows[1:] if len(row) == 5 and row[2].strip(" -") not in ("", "value")]
    return [re.findall(r"`(?:\w+::)?(\w+)`", row[3]) or re.findall(r"`(\w+)`", row[1]) or [row[1]] for row in rows]


class TheTable(unittest.TestCase):
    listed = {name for names in names_in_the_docs() for name in names}

    def test_it_lists_every_limit(self):
        headers = "".join(path.read_text("utf-8") for path in (ROOT / "lib").rglob("limits.hpp"))
        declared = set(re.findall(r"^constexpr \S+ (\w+)", headers, re.MULTILINE))
        self.assertIn("file_bytes", declared)
        caches = {"kept_fragments", "kept_scenarios"}  # they refuse nothing
        self.assertEqual(declared - caches - self.listed, set())

    def test_each_of_its_limits_is_tested(self):
        tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("*limits*.[cp][py]*")
                        if path.suffix != ".pyc")
        tested = set(re.findall(r"(?:def test_|TEST\(Limit, )(\w+)", tests))
        self.assertEqual(self.listed - tested, set())


def acting(block, variables="n: 0"):
    return f"duration: 0\nentities: {{a: {{vars: {{{variables}}}, init: {block}}}}}"


def define_chain(length, uses, watches):
    links = "".join(f"  d{link}: {' + '.join([f'd{link - 1}'] * uses)}\n" for link in range(1, length))
    return f"duration: 0\ndefine:\n  d0: tick\n{links}watch: [{', '.join(watches)}]\n"


class Loading(BoundaryTest):
    def test_included_files(self):
        def chain(count):
            for number in range(count):
                self.save(f"{number}.yaml", f"include: {number + 1}.yaml" if number + 1 < count else "duration: 0")
            return "include: 0.yaml"
        self.boundary(chain, 1000, FAILS_TO_LOAD, "1000 files")

    def test_yaml_depth(self):
        self.boundary(lambda depth: acting("[" * (depth - 3) + "]" * (depth - 3)), 200, FAILS_TO_LOAD, "200 deep")
        self.refuses(acting("[" * 5000 + "]" * 5000), FAILS_TO_LOAD, "200 deep")

    def test_yaml_nodes(self):
        def values(count):
            thousands, ones = divmod(count - 13, 1000)
            return acting(f"[&a [{'[], ' * 999}], {'*a, ' * (thousands - 1)}{'[], ' * ones}]")
        self.boundary(values, 5_000_000, FAILS_TO_LOAD, "5000000 values")
        levels = "".join(f"  - &a{level} [{f'*a{level - 1}, ' * 10}]\n" for level in range(1, 12))
        self.refuses(f"watch:\n  - &a0 [1]\n{levels}", FAILS_TO_LOAD, "5000000 values")

    def test_expression_depth(self):
        self.boundary(lambda terms: acting(f"n = n{' + n' * (terms - 1)}"), 256, FAILS_TO_LOAD, "256")
        for expression in ("(" * 5000 + "1" + ")" * 5000, "-" * 5000 + "1"):
            self.refuses(f"watch: {expression}", FAILS_TO_LOAD, "256")
        self.boundary(lambda terms: self.story(f"{{1{' + 1' * (terms - 1)}}}"), 256, FAILS_TO_LOAD, "256")

        def select(cases):
            return self.story(f"[select value={{1}} {' '.join(f'{case}=x' for case in range(cases))}/]")
        self.boundary(select, 256, FAILS_TO_LOAD, "256")

    def test_prefab_depth(self):
        def chain(length):
            return "prefabs:\n  p0: {}\n" + "".join(f"  p{at}: {{extends: p{at - 1}}}\n" for at in range(1, length))
        self.boundary(chain, 100, FAILS_TO_LOAD, "100 deep")

    def test_test_seeds(self):
        self.boundary(lambda seeds: f"tests: {{many: {{seeds: 1..{seeds}}}}}", 1_000_000, FAILS_TO_LOAD, "1000000")

    def test_diagnostics(self):
        for count, rest in ((100, []), (101, ["1 more not shown"]), (5000, ["at least 100 more not shown"])):
            text = "watch:\n" + "".join(f"  - unknown{number}\n" for number in range(count))
            messages = re.findall("error: (.*)", self.run_text(text, status=FAILS_TO_LOAD).stderr)
            self.assertEqual((messages[99], messages[100:]), ("unknown name 'unknown99'", rest))

    def test_instructions(self):
        """A name counts twice, and a number or an operator once. So link n, which doubles the last, is 7 * 2^n - 3."""
        def code(size):
            watches, size = [], size - 1  # for the duration
            for link in reversed(range(20)):
                uses, size = divmod(size, 7 * 2 ** link - 3)
                watches += [f"d{link}"] * uses
            return define_chain(20, 2, watches + ["1"] * size)
        self.boundary(code, 4_000_000, FAILS_TO_LOAD, "4000000")
        self.refuses(define_chain(60, 2, ["d59"]), FAILS_TO_LOAD, "4000000")

    def test_code_depth(self):
        """A name is two levels, and a sign is one."""
        self.boundary(lambda depth: define_chain(249, 1, ["-" * (depth - 500) + "d248"]), 500, FAILS_TO_LOAD, "500")

    def test_rate(self):
        for rate, beyond in (("0.000001", "0.00000099"), ("1000000000", "1000000001")):
            self.run_text(f"{{rate: {rate}, duration: 1 tick}}")
            self.refuses(f"{{rate: {beyond}, duration: 1 tick}}", FAILS_TO_LOAD, "rate")

    def test_seed(self):
        self.boundary(lambda seed: f"seed: {seed}", 2 ** 53 - 1, FAILS_TO_LOAD, "9007199254740991")

    def test_ticks(self):
        self.boundary(lambda ticks: f"{{duration: {ticks} ticks, until: true}}", 4_000_000_000, FAILS_TO_LOAD,
                      "4000000000")

    def test_most_json_depth(self):
        def nested(depth):
            chain = '{"sparse": ' * (depth - 2) + "{}" + "}" * (depth - 2)
            self.save("rock.gltf", json.dumps(ONE_TRIANGLE)[:-1] + f', "sparse": {chain}}}')
            return with_mesh("rock.gltf")
        self.boundary(nested, 100, FAILS_TO_LOAD, "limit of 100")


ONE_TRIANGLE = {
    "asset": {"version": "2.0"},
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + "A" * 48}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
}


class Running(BoundaryTest):
    def test_own_sends(self):
        def sends(count):
            reaction = f"{{on: Go, when: n < {count}, do: [n += 1, send Go]}}"
            return (f"duration: 1 tick\nentities: {{a: {{vars: {{n: 0}}, reactions: {reaction}}}}}\n"
                    "input: {do: send Go to a}")
        self.boundary(sends, 1000, STOPS, "'Go'.*1000")

    def test_repeats(self):
        self.boundary(lambda rounds: acting(f"{{repeat: {rounds}, do: n += 1}}"), 10_000, STOPS, "10000")

    def test_nested_repeats(self):
        self.run_text(acting("{repeat: 10000, do: {repeat: 100, do: n += 1}}"))
        self.refuses(acting("{repeat: 9901, do: {repeat: 101, do: n += 1}}"), STOPS, "1000000")

    def test_text_bytes(self):
        def text(size):
            doubling = "{repeat: 20, do: \"s = '{s}{s}'\"}"
            return acting(f"[{doubling}, \"s = '{{s}}{'x' * (size - MIB)}'\"]", "s: {text: x}")
        self.boundary(text, MIB, STOPS, "1048576")


class Yarn(BoundaryTest):
    def test_block_depth(self):
        self.boundary(lambda depth: self.story("<<if true>>\n" * depth + "Hi\n" + "<<endif>>\n" * depth), 200,
                      FAILS_TO_LOAD, "limit of 200")

    def test_copied_expressions(self):
        def reads(parts):
            hundreds, ones = divmod(parts - 101, 100)  # each is read once where it is declared
            declarations = f"<<declare $n = 0>>\n<<declare $big = -$n{' + $n' * 49}>>\n<<declare $small = $n>>\n"
            return self.story(declarations + "<<set $n to $big>>\n" * hundreds + "<<set $n to $small>>\n" * ones)
        self.boundary(reads, 500_000, FAILS_TO_LOAD, "500000")

    def test_detours(self):
        def detours(count):
            return self.story(f"<<declare $n = 0>>\n<<if $n < {count}>>\n<<set $n += 1>>\n<<detour Start>>\n<<endif>>")
        self.boundary(detours, 32, STOPS, "limit of 32")

    def test_silent_beats(self):
        """Each round is four steps and each command is one. Beginning and ending take five."""
        def steps(count):
            loop = "<<declare $n = 0>>\n<<if $n < 24990>>\n<<set $n += 1>>\n<<jump Start>>\n<<endif>>\n"
            return self.story(loop + "<<nod>>\n" * (count - 4 * 24_990 - 5))
        self.boundary(steps, 100_000, STOPS, "100000 steps")


class Traces(BoundaryTest):
    def read(self, line, status=0):
        path = self.save("one.trace", f"# cbp-trace 1\n{line}\n")
        return self.cbp("diff", path, path, status=status).stderr

    def test_max_line_bytes(self):
        self.read("0 a log ".ljust(16 * MIB, "x"))
        self.assertIn("one.trace:2: the line is longer than 16 MiB",
                      self.read("0 a log ".ljust(16 * MIB + 1, "x"), FAILS_TO_LOAD))

    def test_max_tick(self):
        self.read(f"{10 ** 18} a log")
        self.assertIn("one.trace:2: the tick is too large", self.read(f"{10 ** 18 + 1} a log", FAILS_TO_LOAD))
