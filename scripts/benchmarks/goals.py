"""Judges a tuner's answer, in the same way whoever's it is."""
import json
import subprocess
from pathlib import Path
from typing import Any

from .process import BenchError

FRESH_SEED = 5 * 10**14  # far from those of any tuner
GLANCE_RUNS = 300
CHECK_RUNS = 6_000


def goals_at(binary: Path, scenario: Path, params: dict[str, Any], first_seed: int, runs: int) -> list[dict[str, Any]]:
    settings = [f"--set={name}={value}" for name, value in params.items()]
    process = subprocess.run(
        [str(binary), "sweep", str(scenario), "--json", f"--seeds={first_seed}..{first_seed + runs - 1}", *settings],
        capture_output=True, text=True)
    if process.returncode not in (0, 1, 4):
        raise BenchError(process.stderr)
    return list(json.loads(process.stdout)["points"][0]["goals"])


def meets_goals(binary: Path, scenario: Path, params: dict[str, Any], runs: int = CHECK_RUNS) -> bool:
    """Whether every goal's statistic is on target over many fresh seeds. A glance rules out what is far off."""
    if any(goal["verdict"] == "fail" for goal in goals_at(binary, scenario, params, FRESH_SEED, GLANCE_RUNS)):
        return False
    return all(goal["value"] is not None and goal["min"] <= goal["value"] <= goal["max"]
               for goal in goals_at(binary, scenario, params, FRESH_SEED, runs))
