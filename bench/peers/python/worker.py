"""Times the Python peers, as package wire of the comparison asks on standard input."""

import base64
import json
import sys
import time
import traceback
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import peer_astropy
import peer_celerite
import peer_george
import peer_scipy
import peer_sklearn
import peer_tables
from problem import Declined, Job, Problem
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info

LIBRARIES = {
    "OpenBLAS": peer_scipy.PREPARERS,
    "astropy": peer_astropy.PREPARERS,
    "scikit-learn": peer_sklearn.PREPARERS,
    "george": peer_george.PREPARERS,
    "celerite2": peer_celerite.PREPARERS,
    "pandas": peer_tables.PANDAS,
    "pyarrow": peer_tables.PYARROW,
}
PACKAGES = ["numpy", "scipy", *(name for name in LIBRARIES if name != "OpenBLAS")]

Message = dict[str, Any]


def describe() -> str:
    blas = [i for i in threadpool_info() if i["internal_api"] == "openblas"]
    if not blas:
        raise RuntimeError("NumPy and SciPy do not use OpenBLAS")
    names = [f"OpenBLAS {blas[0]['version']} ({blas[0]['architecture']} kernels)"]
    return ", ".join(names + [f"{name} {version(name)}" for name in PACKAGES])


def time_round(job: Job, least: float) -> tuple[float, Any]:
    """Time as Job.Time of package bench does. Return the mean and the last output."""
    clock, run = time.perf_counter, job.run
    start, timed, runs, output = clock(), 0.0, 0, None
    while timed == 0 or clock() - start < least:
        batch = range(1 if job.reset else 1 + runs // 4)
        if job.reset:
            job.reset()
        began = clock()
        for _ in batch:
            output = None  # so that its memory can serve the next
            output = run()
        timed += clock() - began
        runs += len(batch)
    return timed / runs, output


class Worker:
    """Holds a prepared piece of work for each library."""

    def __init__(self) -> None:
        self.inputs: Message = {}
        self.ways: dict[str, Sequence[Job]] = {}
        self.fastest: dict[str, tuple[float, Job, Any]] = {}

    def prepare(self, library: str, case: Message) -> None:
        if case["Op"] not in LIBRARIES[library]:
            raise Declined
        self.ways[library] = LIBRARIES[library][case["Op"]](Problem(case, self.inputs))
        if not self.ways[library]:
            raise Declined

    def time(self, library: str, least: float) -> float:
        self.fastest.pop(library, None)
        rounds = []
        for job in self.ways[library]:
            seconds, output = time_round(job, least)
            rounds.append((seconds, job, output))
        best = self.fastest[library] = min(rounds, key=lambda r: r[0])
        # A way that is far behind gets no more rounds.
        self.ways[library] = [job for took, job, _ in rounds if took < 3 * best[0]]
        return best[0]

    def finish(self, library: str) -> str:
        del self.ways[library]
        _, job, output = self.fastest.pop(library)
        values = np.asarray(job.result(output), "<f8")
        thinned = values[:: len(values) // 2000 + 1]  # as wire.Thin does
        return base64.b64encode(thinned.tobytes()).decode()

    def answer(self, request: Message) -> Message:
        library = request["Library"]
        match request["Do"]:
            case "describe":
                return {"About": describe()}
            case "prepare":
                self.inputs = request["Inputs"] or self.inputs
                self.prepare(library, request["Case"])
                return {}
            case "time":
                return {"Seconds": self.time(library, request["Least"])}
            case "finish":
                return {"Values": self.finish(library)}
        raise ValueError(f"unknown request {request['Do']}")


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    worker = Worker()
    for line in sys.stdin:
        try:
            reply = worker.answer(json.loads(line))
        except Declined:
            reply = {"Declined": True}
        except Exception:  # noqa: BLE001 - the row fails, and the others go on
            reply = {"Error": traceback.format_exc()}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
