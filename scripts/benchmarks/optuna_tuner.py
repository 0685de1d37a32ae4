"""Tunes a scenario with Optuna, each trial being one `cbp-sim sweep`. It runs in Optuna's own environment.

Prints, for each of its seeds, the runs after which its best trial first met the goals on fresh seeds, or null if it
had not by `--cap`. Those checks are free: they are not counted, and Optuna need not know that it has arrived.
"""
import argparse
import json
from pathlib import Path
from typing import Any

import optuna  # type: ignore
import yaml  # type: ignore

from .goals import goals_at, meets_goals

MISSING_LOSS = 1e4  # of a goal that no run gave a value


def number(value: Any) -> float:
    return float(str(value).removesuffix("s"))


def suggest(trial: Any, name: str, param: dict[str, Any]) -> Any:
    # CMA-ES leaves categories to chance, so choices are given to it as the ordered values that they are.
    if "choices" in param:
        return param["choices"][trial.suggest_int(name, 0, len(param["choices"]) - 1)]
    return trial.suggest_float(name, number(param["min"]), number(param["max"]), step=param.get("step"))


def default(param: dict[str, Any]) -> Any:
    return param["choices"].index(param["default"]) if "choices" in param else number(param["default"])


def loss(goals: list[dict[str, Any]]) -> float:
    """The sum of the squared misses, each in its goal's tolerances."""
    return float(sum(
        MISSING_LOSS if goal["value"] is None
        else ((2 * goal["value"] - goal["min"] - goal["max"]) / (goal["max"] - goal["min"])) ** 2
        for goal in goals))


def runs_needed(arguments: argparse.Namespace, params: dict[str, Any], seed: int) -> int | None:
    sampler = {"tpe": optuna.samplers.TPESampler, "cma-es": optuna.samplers.CmaEsSampler}[arguments.sampler]
    study = optuna.create_study(sampler=sampler(seed=seed))
    study.enqueue_trial({name: default(param) for name, param in params.items()})
    least = float("inf")
    for spent in range(0, arguments.cap, arguments.runs):
        trial = study.ask()
        values = {name: suggest(trial, name, param) for name, param in params.items()}
        found = loss(goals_at(arguments.binary, arguments.scenario, values, seed * 10**7 + spent, arguments.runs))
        study.tell(trial, found)
        if found < least and meets_goals(arguments.binary, arguments.scenario, values):
            return int(spent + arguments.runs)
        least = min(least, found)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("scenario", type=Path)
    parser.add_argument("--sampler", choices=["tpe", "cma-es"], required=True)
    for name in ("--runs", "--cap", "--seeds"):
        parser.add_argument(name, type=int, required=True)
    arguments = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    declared = yaml.safe_load(arguments.scenario.read_text())["params"]
    params = {name: param for name, param in declared.items()
              if isinstance(param, dict) and ("min" in param or "choices" in param)}
    print(json.dumps([runs_needed(arguments, params, seed) for seed in range(1, arguments.seeds + 1)]))


if __name__ == "__main__":
    main()
