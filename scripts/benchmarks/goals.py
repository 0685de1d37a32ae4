"""Judges a tuner's answer, in the same way whoever's it is."""
import json
import subprocess
from pathlib import Path
from typing import Any

from .process import BenchError

FRESH_SEED = 5 * 10**14  # far from those of any tuner
GLANCES = (200, 1_500)  # runs
CHECK_RUNS = 6_000


def goals_at(binary: Path, scenario: Path, params: dict[str, Any], first_seed: int, runs: int) -> list[dict[str, Any]]:
    settings = [f"--set={name}={value}" for name, value in params.items()]
    process = subprocess.run(
        [str(binary), "sweep", str(scenario), "--json", f"--seeds={first_seed}..{first_seed + runs - 1}", *settings],
        capture_output=True, text=True)
    if process.returncode not in (0, 1, 4):
        raise BenchError(process.stderr)
    return list(json.loads(process.stdout)["points"][0]["goals"])


def is_far_off(goal: dict[str, Any]) -> bool:
    """By twice its interval. Every check has the same seeds, so one unlucky glance would wrong every answer."""
    if goal["verdict"] != "fail" or None in goal["ci95"]:
        return False
    low, high = (2 * end - goal["value"] for end in goal["ci95"])
    return bool(high < goal["min"] or low > goal["max"])


def meets_goals(binary: Path, scenario: Path, params: dict[str, Any], runs: int = CHECK_RUNS) -> bool:
    """Whether every goal's statistic is on target over many fresh seeds. Glances rule out what is far off."""
    if any(is_far_off(goal) for glance in GLANCES for goal in goals_at(binary, scenario, params, FRESH_SEED, glance)):
        return False
    return all(goal["value"] is not None and goal["min"] <= goal["value"] <= goal["max"]
               for goal in goals_at(binary, scenario, params, FRESH_SEED, runs))
