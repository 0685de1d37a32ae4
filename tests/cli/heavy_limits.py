"""The limits that take too much time or memory for every change. `scripts/check-all limits` runs these."""
import os
import statistics
import time

from boundary import FAILS_TO_LOAD, MIB, STOPS, BoundaryTest, caps_of, with_mesh
from serving import ServerTest


def crowd(total, statement):
    """Runs the statement that many times on tick 0, the last time in one entity alone."""
    rounds = f"{{repeat: 'min(10000, {total - 1} - (index - 1) * 10000)', do: {statement}}}"
    init = f"[{rounds}, {{if: index == 1, then: {statement}}}]"
    return f"duration: 0\nentities: {{a: {{count: {total // 10_000 + 1}, init: {init}, reactions: {{on: Go}}}}}}"


class HeavyTest(BoundaryTest):
    caps = caps_of(seconds=60, megabytes=3000)


class Loading(HeavyTest):
    def test_file_bytes(self):
        self.run_text("duration: 0 #".ljust(64 * MIB, "-"))
        self.assertIn("64 MiB", self.run_text("duration: 0 #".ljust(64 * MIB + 1, "-"), status=FAILS_TO_LOAD).stderr)

    def test_shapes(self):
        def shapes(count):
            return "duration: 0\nentities:\n" + "".join(f"  e{at}: {{tags: t{at}}}\n" for at in range(count))
        self.boundary(shapes, 65_000, FAILS_TO_LOAD, "65000")

    def test_states(self):
        def machine(count):
            states = "".join(f"      s{at}: {{transitions: {{to: s{count - 1}}}}}\n" for at in range(count))
            return f"duration: 2 ticks\nentities: {{a: {{machines: m}}}}\nmachines:\n  m:\n    states:\n{states}"
        self.boundary(machine, 65_000, FAILS_TO_LOAD, "65000")

    def test_most_scenes(self):
        def scenes(count):
            return ("duration: 2 ticks\ninput: {do: scene s64999}\nexpect: {finally: in_scene(s64999)}\nscenes:\n"
                    + "".join(f"  s{at}: {{}}\n" for at in range(count)))
        self.boundary(scenes, 65_000, FAILS_TO_LOAD, "65000")

    def test_most_bytes(self):
        def mesh(size):
            return with_mesh(self.save("rock.obj", "v 0 0 0\nf 1 1 1\n#".ljust(size, "-")))
        self.boundary(mesh, 64 * MIB, FAILS_TO_LOAD, "64 MiB")

    def test_most_vertices(self):
        self.boundary(lambda count: with_mesh(self.save("rock.obj", "v 0 0 0\n" * count + "f 1 2 3\n")), 5_000_000,
                      FAILS_TO_LOAD, "5000000 vertices")

    def test_most_triangles(self):
        def mesh(count):
            fans, rest = divmod(count, 100)
            return with_mesh(self.save("rock.obj", "v 0 0 0\n" + f"f{' 1' * 102}\n" * fans + "f 1 1 1\n" * rest))
        self.boundary(mesh, 10_000_000, FAILS_TO_LOAD, "10000000 triangles")

    def test_snapshot_bytes(self):
        self.caps = caps_of(seconds=60, megabytes=4500)
        for size, words in ((4096 * MIB, "it is not a snapshot"), (4096 * MIB + 1, "it is larger than 4096 MiB")):
            os.truncate(self.folder / self.save("saved", ""), size)
            self.assertIn(words, self.run_text("duration: 0", "--resume=saved", status=FAILS_TO_LOAD).stderr)


class Running(HeavyTest):
    def test_entities(self):
        self.boundary(lambda count: f"duration: 0\nentities: {{a: {{count: {count}}}}}", 5_000_000, FAILS_TO_LOAD,
                      "5000000")
        self.refuses("entities: {a: {}, b: {count: 5000000}}", STOPS, "5000000")

    def test_step_effects(self):
        """They are counted before each batch of rows adds its own."""
        self.caps = caps_of(seconds=60, megabytes=6000)
        self.boundary(lambda count: crowd(count, "log 1"), 20_000_000, STOPS, "20000000", "--trace=/dev/null")

    def test_waiting_commands(self):
        for statement in ("send Go", "send Go after 1s"):
            self.boundary(lambda count: crowd(count, statement), 5_000_000, STOPS, "5000000")

    def test_contacts(self):
        def heap(count):
            def group(size, place, others):
                return f"{{count: {size}, at: [{place}, 0, 0], components: {{Collider: {{with: [{others}]}}}}"
            return (f"duration: 1 tick\nentities:\n  a: {group(1000, 0, 'solid')}, reactions: {{on: Leave}}}}\n"
                    f"  b: {group(10_000, 0, '')}, tags: solid}}\n"
                    f"  c: {group(1, 9, 'solid')}, reactions: {{on: Leave}}}}\n"
                    f"  d: {group(count - 10_000_000, 9, '')}, tags: solid}}\n")
        self.boundary(heap, 10_000_000, STOPS, "10000000")

    def test_all_text_bytes(self):
        """They are counted before another is made. Each of the first 2,048 is half a MiB, with its 96 bytes."""
        def texts(size):
            return f"""
duration: 0
params: {{most: {{text: {'x' * (MIB // 2 - 96 - 4)}}}}}
entities:
  a: {{count: 2047, vars: {{s: "'{{most}}{{1000 + index}}'"}}}}
  b: {{vars: {{s: "'{{most}}{{tick}}{'x' * (3 + size - 1024 * MIB)}'"}}, init: "s = 'one more on tick {{tick}}'"}}
"""
        self.boundary(texts, 1024 * MIB, STOPS, "1073741824")


class Commands(HeavyTest):
    def test_longest_reproduction(self):
        for ticks, status, counts in ((100_000_000, 1, (1, 0)), (100_000_001, 4, (0, 1))):
            path = self.save("late.yaml", f"world: {{t: timer({ticks} ticks)}}\nexpect: {{never: done(world.t)}}\n"
                             f"explore: {{moves: {{wait: {ticks} ticks}}}}")
            found = self.cbp_json("explore", path, status=status)
            self.assertEqual((len(found["faults"]), found["unconfirmed"]), counts)

    def test_most_quiet_readings(self):
        """The world has 1,001 values, with whether it exists."""
        world = ", ".join(f"v{at}: 0" for at in range(1000))
        for ticks, losses in ((99_900, 0), (99_901, 1)):
            path = self.save("quiet.yaml", f"duration: {ticks} ticks\nworld: {{{world}}}")
            self.assertEqual(len(self.report("run", path)["runs"][0]["recording"]["losses"]), losses)

    def sweep(self, metrics, *options):
        path = self.save("draw.yaml", "duration: 0\nparams: {p: 0}\nentities: {a: {vars: {x: 'random(0, 1)'}}}\n"
                         f"metrics: {{{', '.join(f'm{at}: a.x * (1 + p)' for at in range(metrics))}}}")
        return [point["metrics"]["m0"] for point in self.cbp_json("sweep", path, "--threads=1", *options)["points"]]

    def drawn(self, seeds):
        self.sweep(1, f"--seeds=1..{seeds}", "--out=runs.csv")
        return [float(line.split(",")[-1]) for line in (self.folder / "runs.csv").read_text().splitlines()[1:]]

    def test_sweep_points(self):
        self.assertEqual(len(self.sweep(1, "--seeds=1", "--over=p=1..100000:1")), 100_000)
        refusal = self.cbp("sweep", "draw.yaml", "--over=p=1..100001:1", status=FAILS_TO_LOAD)
        self.assertIn("limit of 100000", refusal.stderr)

    def test_distinct_values(self):
        """Each of 128 metrics has 15,625 of them."""
        values = self.drawn(15_626)
        self.assertEqual(self.sweep(128, "--seeds=1..15625")[0]["median"], statistics.median(values[:-1]))
        rounded = self.sweep(128, "--seeds=1..15626")[0]["median"]
        self.assertNotAlmostEqual(rounded, statistics.median(values), places=12)
        self.assertAlmostEqual(rounded, statistics.median(values), places=6)

    def test_paired_values(self):
        """Each of 100 metrics has 50,000 of them."""
        fewer, most, more = (self.sweep(100, f"--seeds=1..{seeds}", "--over=p=0,1")[1]["difference"]
                             for seeds in (49_999, 50_000, 50_001))
        self.assertNotEqual(fewer, most)
        self.assertEqual(most, more)


class Serving(ServerTest):
    def test_transfer(self):
        self.serve()
        slow, stalled = (self.raw(b"GET /health HTTP/1.1\r\n") for _ in range(2))
        start = time.monotonic()
        time.sleep(8)
        slow.sendall(b"Host: localhost\r\n\r\n")
        self.assertIn(b" 200 ", slow.recv(100))
        self.assertIn(b" 408 ", stalled.recv(100))
        self.assertAlmostEqual(time.monotonic() - start, 10, delta=2)

    def test_idle(self):
        self.serve()
        silent = self.raw(b"")
        start = time.monotonic()
        time.sleep(55)
        self.ask("GET", "/health")
        self.assertEqual(silent.recv(100), b"")
        self.assertAlmostEqual(time.monotonic() - start, 60, delta=2)
