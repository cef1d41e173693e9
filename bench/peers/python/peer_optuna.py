"""Serves Optuna's samplers to the program in ../tuning, one JSON value to a line.

A request starts a study. For each of its trials this writes the point and the
seconds that the sampler took, and reads the objective's value.
"""

import json
import sys
import time
import warnings
from typing import Any

import optuna
import torch

SAMPLERS = {"gp": optuna.samplers.GPSampler, "tpe": optuna.samplers.TPESampler}


def distribution(param: dict[str, Any]) -> Any:
    """Return Optuna's form of an optimize.Param."""
    kinds = optuna.distributions
    if param["Choices"]:
        return kinds.CategoricalDistribution(range(param["Choices"]))
    kind = kinds.IntDistribution if param["Integer"] else kinds.FloatDistribution
    return kind(param["Lo"], param["Hi"], log=param["Log"])


def serve(request: dict[str, Any]) -> None:
    """Run one study, with the sampler's default settings."""
    space = {f"x{i:03}": distribution(p) for i, p in enumerate(request["Space"])}
    sampler = SAMPLERS[request["Sampler"]](seed=request["Seed"])
    study = optuna.create_study(sampler=sampler)
    for known in request["Known"] or []:
        params = dict(zip(space, known["X"], strict=True))
        study.add_trial(
            optuna.create_trial(params=params, distributions=space, value=known["Y"])
        )
    for _ in range(request["Asks"]):
        start = time.perf_counter()
        trial = study.ask(space)
        seconds = time.perf_counter() - start
        point = [trial.params[name] for name in space]
        print(json.dumps({"X": point, "Seconds": seconds}), flush=True)
        study.tell(trial, json.loads(sys.stdin.readline()))


def main() -> None:
    """Name the versions, then serve requests until the input ends."""
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    torch.set_num_threads(1)
    versions = f"Optuna {optuna.__version__}, PyTorch {torch.__version__}"
    print(json.dumps(versions), flush=True)
    while line := sys.stdin.readline():
        serve(json.loads(line))


if __name__ == "__main__":
    main()
