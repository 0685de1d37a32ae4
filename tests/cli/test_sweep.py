"""`sweep`: its statistics, verdicts, files, journal and ranks."""
import csv
import os
import shlex
import shutil
import signal
import statistics
import subprocess
import time
import unittest
from pathlib import Path

from harness import BINARY, TIMEOUT_SECONDS, CliTest

DICE = """
    duration: 3 ticks
    params:
      sides: 6
      bonus: 0
      limit: 100
      mood: {default: {text: calm}, vary: [calm, "=wild, \\"very\\""]}
    entities:
      die:
        vars: {total: 0}
        machines: [roll]
    machines:
      roll:
        states:
          rolling:
            update: total += random_int(1, sides) + 1 / (1 - bonus) - 1
    expect:
      - always: die.total <= limit
      - finally: "false"
    metrics:
      total: die.total
      high: die.total > 10
      past_12: {first: die.total > 12}
      feeling: mood
"""


class SweepTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("dice.yaml", DICE)

    def rows(self, name="runs.csv"):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


class Results(SweepTest):
    def test_statistics_are_those_of_the_rows(self):
        points = self.cbp_json("sweep", "dice.yaml", "--seeds=1..200", "--over=sides=6,8", "--out=runs.csv")["points"]
        six, eight = ([float(row["total"]) for row in self.rows() if row["sides"] == sides] for sides in "68")
        total = points[1]["metrics"]["total"]
        self.assertEqual((points[1]["params"], points[1]["runs"]), ({"sides": 8}, 200))
        self.assertEqual([total[key] for key in ("sum", "median", "min", "max")],
                         [sum(eight), statistics.median(eight), min(eight), max(eight)])
        self.assertAlmostEqual(total["stddev"], statistics.stdev(eight))
        self.assertAlmostEqual(total["p95"], statistics.quantiles(eight, n=20, method="inclusive")[-1])
        differences = [b - a for a, b in zip(six, eight)]
        self.assertAlmostEqual(total["difference"]["ci95"][1],
                               statistics.mean(differences) + 1.971957 * statistics.stdev(differences) / 200 ** 0.5, 5)
        self.assertEqual(points[0]["metrics"]["past_12"]["n"], sum(value > 12 for value in six))
        self.assertEqual(points[0]["metrics"]["feeling"]["counts"], {"calm": 100, '=wild, "very"': 100})

    def test_a_row_is_what_run_gives_and_text_stays_text(self):
        self.cbp("sweep", "dice.yaml", "--seeds=7", "--over=bonus=0.1..0.3:0.1", "--out=runs.csv")
        self.assertEqual([row["bonus"] for row in self.rows()], ["0.1", "0.2", "0.3"])
        alone = self.cbp_json("run", "dice.yaml", "--seed=7", "--set=bonus=0.3", status=1)["metrics"]
        self.assertEqual(float(self.rows()[2]["total"]), alone["total"])
        self.assertEqual(self.rows()[2]["feeling"], '\'=wild, "very"')

    def test_threads_change_no_byte(self):
        command = ("sweep", "dice.yaml", "--seeds=1..700", "--over=bonus=0.1,0.7", "--json")
        outputs = [self.cbp(*command, f"--threads={n}", f"--out={n}.csv").stdout for n in (1, 3)]
        self.assertEqual(outputs[0], outputs[1])
        self.assertEqual(self.rows("1.csv"), self.rows("3.csv"))

    def test_a_broken_invariant_counts_and_fails_and_replays(self):
        result = self.cbp_json("sweep", "dice.yaml", "--seeds=1..100", "--set=limit=14", "--out=runs.csv", status=1)
        point, (incident,) = result["points"][0], result["incidents"]
        broken = [row for row in self.rows() if float(row["total"]) > 14]
        self.assertEqual((point["failures"], point["metrics"]["total"]["n"]), (len(broken), 100))
        self.assertEqual((incident["seed"], broken[0]["status"]), (int(broken[0]["seed"]), "failed"))
        self.assertIn(incident["message"], self.cbp(*shlex.split(incident["replay"])[1:], status=1).stderr)

    def test_errors_are_counted_apart(self):
        result = self.cbp_json("sweep", "dice.yaml", "--seeds=1..20", "--over=bonus=0,1", status=3)
        self.assertEqual([(point["errors"], point["metrics"]["total"]["n"]) for point in result["points"]],
                         [(0, 20), (20, 0)])
        (incident,) = result["incidents"]
        self.assertIn(incident["message"], self.cbp(*shlex.split(incident["replay"])[1:], status=3).stderr)

    def test_goals_pass_fail_or_cannot_tell(self):
        self.write("goal.yaml", "{include: dice.yaml, goals: {mean: high, is: 0.5, within: 0.08}}")
        self.cbp("sweep", "goal.yaml", "--seeds=1..1000")
        self.cbp("sweep", "goal.yaml", "--seeds=1..20", status=4)
        self.cbp("sweep", "goal.yaml", "--seeds=1..100", "--set=sides=20", status=1)

    def test_a_row_needs_no_table_unless_its_name_is_taken(self):
        self.write("rows.yaml", """
            duration: 1 tick
            tables:
              Item: {fuse: {price: 25}, potion: {price: 10}, rope: {price: 3}}
              Shop: {inn: {sells: Item.fuse}}
            params: {item: {default: Item.fuse, choices: [fuse, potion]}, rope: Item.fuse}
            metrics: {price: item.price, stock: Shop.inn.sells.price}
        """)
        points = self.cbp_json("sweep", "rows.yaml", "--seeds=1", "--over=item=potion,Item.rope,rope",
                               "--set=Shop.inn.sells=potion")["points"]
        self.assertEqual([[metric["mean"] for metric in point["metrics"].values()] for point in points],
                         [[10, 10], [3, 10], [25, 10]])

    def test_no_two_outputs_share_a_file(self):
        for one, other in (("--out", "--journal"), ("--out", "--report"), ("--journal", "--report")):
            refusal = self.cbp("sweep", "dice.yaml", f"{one}=log", f"{other}=./log", status=2)
            self.assertIn(f"{one} and {other} name the same file", refusal.stderr)

    def test_a_report_that_cannot_be_written_costs_no_run(self):
        self.assertEqual(self.cbp("sweep", "dice.yaml", "--report=no/such.html", status=2).stdout, "")

    def test_one_rank_works_alone_whatever_started_its_launcher(self):
        for env in ({"SLURM_NTASKS": "4"}, {"SLURM_STEP_NUM_TASKS": "1"},
                    {"SLURM_STEP_NUM_TASKS": "4", "OMPI_COMM_WORLD_SIZE": "1"}):
            self.assertEqual(self.cbp("sweep", "dice.yaml", "--seeds=1..5", env=env).stderr, "")

    def test_bad_requests_say_what_is_wrong(self):
        self.write("notes.txt", "A file that is no journal.")
        for option, message in [
                ("--seeds=9..1", "--seeds takes a range"), ("--seeds=1..5,5", "the seed 5 twice"),
                ("--over=sides", "--over takes NAME="), ("--over=sids=1,2", "did you mean 'sides'"),
                ("--over=sides=1..x", "'x' is not a number"), ("--over=sides=1..5:0", "a step above 0"),
                ("--over=sides=1..1e9", "than the limit"), ("--over=sides=6,true", "number"),
                ("--out=dice.yaml", "would replace"), ("--journal=notes.txt", "is not a journal")]:
            with self.subTest(option):
                self.assertIn(message, self.cbp("sweep", "dice.yaml", option, status=2).stderr)


class Journal(SweepTest):
    COMMAND = ("sweep", "dice.yaml", "--seeds=1..3000", "--over=sides=6,8", "--json")

    def test_goes_on_from_any_cut(self):
        whole = self.cbp(*self.COMMAND, "--journal=log", "--out=whole.csv").stdout
        written = (self.folder / "log").read_bytes()
        for size in (5, len(written) // 2, len(written) - 1, len(written)):
            (self.folder / "log").write_bytes(written[:size])
            resumed = self.cbp(*self.COMMAND, "--journal=log", "--out=runs.csv", "--verbose")
            self.assertEqual((resumed.stdout, self.rows()), (whole, self.rows("whole.csv")))
        self.assertIn("6000 from the journal", resumed.stderr)

    def test_another_study_is_refused_and_kept(self):
        self.cbp("sweep", "dice.yaml", "--seeds=1..9", "--journal=log")
        written = (self.folder / "log").read_bytes()
        for changes in (["--seeds=2..9"], ["--seeds=1..9", "--set=sides=4"]):
            self.assertIn("another study", self.cbp("sweep", "dice.yaml", "--journal=log", *changes, status=2).stderr)
        self.assertEqual((self.folder / "log").read_bytes(), written)


@unittest.skipUnless(shutil.which("mpirun") and (BINARY.parent / "cbp-sim-mpi.so").exists(), "built without MPI")
class Ranks(SweepTest):
    def launch(self, *arguments):
        root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        # Shared memory alone, since the ranks are on one machine. MPI never frees some of its own memory.
        env = {**os.environ, "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "ASAN_OPTIONS": "detect_leaks=0"}
        job = subprocess.Popen(
            ["mpirun", *root, "--oversubscribe", "-n", "3", BINARY, *arguments, "--threads=1"], cwd=self.folder,
            env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(job.terminate)
        return job

    def output_of(self, *arguments):
        job = self.launch(*arguments)
        output, errors = job.communicate(timeout=TIMEOUT_SECONDS)
        self.assertEqual(job.returncode, 0, errors)
        return output

    def test_a_job_with_a_killed_rank_resumes_to_the_same_bytes(self):
        command = ("sweep", "dice.yaml", "--seeds=1..30000", "--over=sides=6,8", "--json")
        journal = self.folder / "log"
        # Nobody reads this pipe, so the job cannot end before the rank is killed.
        os.mkfifo(self.folder / "pipe")
        self.addCleanup(os.close, os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK))
        job = self.launch(*command, "--journal=log", "--out=pipe")
        while job.poll() is None and not (journal.exists() and journal.stat().st_size > 1000):
            time.sleep(0.01)
        ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        self.assertEqual(job.communicate(timeout=TIMEOUT_SECONDS)[0], "")
        self.assertNotEqual(job.returncode, 0)

        resumed = self.output_of(*command, "--journal=log", "--out=ranks.csv")
        self.assertEqual(resumed, self.cbp(*command, "--out=runs.csv").stdout)
        self.assertEqual((self.folder / "ranks.csv").read_bytes(), (self.folder / "runs.csv").read_bytes())

    def test_tune_gives_the_same_bytes(self):
        self.write("goal.yaml", """
            include: dice.yaml
            params: {bonus: {default: 0, min: 0, max: 0.9}}
            goals: {mean: total, is: 14, within: 0.5}
        """)
        self.assertEqual(self.output_of("tune", "goal.yaml"), self.cbp("tune", "goal.yaml").stdout)

    def test_an_error_is_told_once(self):
        job = self.launch("sweep", "dice.yaml", "--set=sids=1")
        self.assertEqual(job.communicate(timeout=TIMEOUT_SECONDS)[1].count("did you mean 'sides'"), 1)
        self.assertEqual(job.returncode, 2)
