"""The limits of exploring, studies, pictures and reports. test_limits.py says how these tests are named."""
import resource
import signal

from boundary import FAILS_TO_LOAD, TALKERS, BoundaryTest, caps_of, with_mesh

NO_VERDICT = 4


class Exploring(BoundaryTest):
    def test_default_megabytes(self):
        self.assertIn("1024", self.cbp("explore", "--help").stdout)
        path = self.save("sums.yaml", "world: {a: 0, b: 0}\nexpect: {never: world.a * world.b == 0.5}\n"
                         "explore: {moves: [{do: world.a += 1}, {do: world.a -= 1}, {do: world.b += world.a}]}")
        kept = [self.cbp_json("explore", path, "--memory=1", f"--max-moves={moves}", status=NO_VERDICT)["states"]
                for moves in (150_000, 300_000)]
        self.assertEqual(kept[0], kept[1])

    def test_most_traps(self):
        for count in (4, 5, 6):
            replies = ", ".join(f"{{id: trap{at}, do: world.trap = {at + 1}}}" for at in range(count))
            path = self.save("traps.yaml", f"""
world: {{won: false, trap: 0}}
dialogues: {{story: {{nodes: {{ask: {{replies: [{{when: world.trap == 0, do: world.won = true}}, {replies}]}}}}}}}}
explore: {{goal: world.won}}{TALKERS}""")
            self.assertEqual(len(self.cbp_json("explore", path, "--all", status=1)["faults"]), min(count, 5))


class Studies(BoundaryTest):
    def test_study_runs(self):
        path = self.save("idle.yaml", "duration: 0\nmetrics: {one: 1}")
        refusal = self.cbp("sweep", path, f"--seeds=1..{10 ** 12 + 1}", status=FAILS_TO_LOAD)
        self.assertIn("limit of 1000000000000", refusal.stderr)
        # Nobody can wait for its end.
        self.caps = {**self.caps, resource.RLIMIT_CPU: 1}
        self.cbp("sweep", path, f"--seeds=1..{10 ** 12}", "--threads=1", status=-signal.SIGKILL)

    def test_memory_does_not_grow_with_reads_of_the_clock(self):
        statements = ", ".join(f"x += tick % {number}.5" for number in range(3000))
        path = self.save("clock.yaml", "duration: 1 ticks\nmachines: {m: {states: {s: {update: [%s]}}}}\n"
                         "entities: {a: {vars: {x: 0}, machines: m}}\nmetrics: {x: a.x}" % statements)
        self.caps = caps_of(seconds=10, megabytes=100)
        self.cbp("sweep", path, "--seeds=1..9000", "--threads=1")

    def test_distinct_texts(self):
        for count in (100, 101):
            path = self.save("texts.yaml", "duration: 0\nparams: {p: {default: 0, vary: %s}}\nmetrics: {t: \"'{p}'\"}"
                             % list(range(count)))
            metric = self.cbp_json("sweep", path, f"--seeds=1..{count}", "--threads=1")["points"][0]["metrics"]["t"]
            self.assertEqual((metric["n"], len(metric["counts"])), (count, 100))

    def tune(self, params, *options, status):
        ranges = "".join(f"  p{at}: {{default: 0, min: 0, max: 1}}\n" for at in range(params))
        path = self.save("knobs.yaml", f"duration: 0\nparams:\n{ranges}metrics: {{m: p0}}\ngoals: {{mean: m, is: 0.5}}")
        return self.cbp("tune", path, "--budget=1", "--threads=1", *options, status=status).stderr

    def test_tuned_params(self):
        self.tune(64, status=NO_VERDICT)
        self.assertRegex(self.tune(65, status=FAILS_TO_LOAD), r"knobs.yaml:\d+:\d+: error: .*limit of 64")

    def test_tuner_seed(self):
        self.tune(1, "--seed=1000000", status=NO_VERDICT)
        self.assertIn("1000000", self.tune(1, "--seed=1000001", status=FAILS_TO_LOAD))


def ring(states, arrows):
    """A machine with that many of each."""
    def state(at):
        transitions = (f"{{on: C{arrow}, to: s{(at + 1 + arrow // states) % states}}}"
                       for arrow in range(at, arrows, states))
        return f"s{at}: {{transitions: [{', '.join(transitions)}]}}"
    return f"{{states: {{{', '.join(map(state, range(states)))}}}}}"


class Pictures(BoundaryTest):
    def draws(self, machine, status):
        path = self.save("ring.yaml", f"machines: {{ring: {machine}}}")
        self.cbp("graph", path, "--format=dot")
        return self.cbp("graph", path, "--format=svg", status=status).stderr

    def test_most_drawn_nodes(self):
        self.draws(ring(500, 500), 0)
        self.assertIn("500", self.draws(ring(501, 500), FAILS_TO_LOAD))

    def test_most_drawn_edges(self):
        self.draws(ring(400, 1000), 0)
        self.assertIn("1000", self.draws(ring(400, 1001), FAILS_TO_LOAD))


class Reports(BoundaryTest):
    def losses(self, text):
        run = self.report("run", self.save("scenario.yaml", text), "--quiet")["runs"][0]
        return run["scenario"]["losses"] + run["recording"]["losses"]

    def leaves_out(self, make, most, loss):
        self.assertEqual(self.losses(make(most)), [])
        self.assertEqual(self.losses(make(most + 1)), [loss])

    def test_most_entities(self):
        self.leaves_out(lambda count: f"duration: 0\nentities: {{rock: {{count: {count}}}}}", 5000,
                        "Only the first 5000 entities are shown.")

    def test_most_tracks(self):
        """Each entity has one more, which says whether it exists."""
        def tracks(count):
            hundred, rest = (", ".join(f"v{at}: 0" for at in range(size)) for size in (99, count - 59_901))
            return f"duration: 0\nentities: {{many: {{count: 599, vars: {{{hundred}}}}}, last: {{vars: {{{rest}}}}}}}"
        self.leaves_out(tracks, 60_000, "Only the first 599 entities are shown.")

    def test_most_source_bytes(self):
        for size, is_left_out in ((1_000_000, False), (1_000_001, True)):
            losses = self.losses("duration: 0 #".ljust(size, "-"))
            self.assertEqual("The text of scenario.yaml is left out." in losses, is_left_out)

    def test_most_diagram_bytes(self):
        """A long condition is cut short in the picture, but its tooltip holds it whole."""
        def with_condition(letters):
            transition = f"{{when: \"'{'x' * letters}' == ''\", to: s}}"
            return f"duration: 0\nmachines: {{m: {{states: {{s: {{transitions: {transition}}}}}}}}}"
        run = self.report("run", self.save("scenario.yaml", with_condition(1000)))["runs"][0]
        rest = len(run["scenario"]["diagrams"][0]["svg"].encode()) - 1000
        self.leaves_out(lambda size: with_condition(size - rest), 1_000_000, "The diagram of machine m is left out.")

    def test_most_reply_bytes(self):
        def replies(size):
            line = "x" * (size - len('{"story.a 1":""'))
            return f"duration: 0\ndialogues: {{story: {{nodes: {{a: {{replies: {{say: {line}}}}}}}}}}}"
        self.leaves_out(replies, 200_000, "The replies of story are shown by their ids.")

    def test_most_grid_cells(self):
        def grids(cells):
            rows = f"[&row {'.' * 1000}, {'*row, ' * 1098}]"
            return f"duration: 0\ngrids: {{large: {{rows: {rows}}}, last: {{rows: {'.' * (cells - 1_099_000)}}}}}"
        self.leaves_out(grids, 1_100_000, "Grid last is left out.")

    def test_most_mesh_parts(self):
        def mesh(parts):
            return with_mesh(self.save("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * (parts - 3)))
        self.leaves_out(mesh, 45_000, "Mesh rock.obj is drawn as its bounding box.")

    def loss_in_sweep(self, points):
        metrics = ", ".join(f"m{at}: p" for at in range(100))
        path = self.save("wide.yaml", f"duration: 0\nparams: {{p: 0}}\nmetrics: {{{metrics}}}")
        return self.report("sweep", path, "--seeds=1", f"--over=p=1..{points}:1")["loss"]

    def test_most_histograms(self):
        self.assertEqual(self.loss_in_sweep(50), "")
        self.assertEqual(self.loss_in_sweep(51), "Histograms are left out.")

    def test_most_metric_results(self):
        self.assertNotIn("Only", self.loss_in_sweep(300))
        self.assertIn("Only the first 300 of 301 points are shown.", self.loss_in_sweep(301))
