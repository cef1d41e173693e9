"""pandas and pyarrow, alone and as the readers of a script that fits a table."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import celerite2
import numpy as np
import pandas as pd
import peer_celerite
import pyarrow as pa
from problem import Array, Job, Preparer, Problem
from pyarrow import csv

pa.set_cpu_count(1)

# A reader returns a table whose columns are found by name.
Reader: TypeAlias = Callable[[str], Any]


def read_exactly(path: str) -> Any:
    return pd.read_csv(path, float_precision="round_trip")


def read_with_pyarrow(path: str) -> Any:
    return csv.read_csv(path, csv.ReadOptions(use_threads=False))


def numbers(table: Any) -> tuple[Array, Array]:
    """Return x, as a matrix of one column, and y."""
    return np.array(table["x"].to_numpy())[:, None], np.array(table["y"].to_numpy())


def faithful(p: Problem, *readers: Reader) -> list[Reader]:
    """Return the readers that get every bit of this table right, as krige does."""
    x, y = numbers(read_exactly(p.table))

    def same(reader: Reader) -> bool:
        other_x, other_y = numbers(reader(p.table))
        return bool(np.array_equal(other_x, x) and np.array_equal(other_y, y))

    return [reader for reader in readers if reader is read_exactly or same(reader)]


def fitter(p: Problem) -> Callable[[Any], list[float]]:
    """Return a function from a table to its log likelihood, by celerite2."""
    gp = celerite2.GaussianProcess(peer_celerite.kernel(p))

    def fit(table: Any) -> list[float]:
        x, y = table["x"].to_numpy(), table["y"].to_numpy()
        return [peer_celerite.log_likelihood(gp, x, y, p.noise)]

    return fit


def preparers(*readers: Reader) -> dict[str, Preparer]:
    def read(p: Problem) -> list[Job]:
        """Time the reading alone. A fit afterwards shows that the numbers are right."""
        return [Job(partial(r, p.table), fitter(p)) for r in faithful(p, *readers)]

    def read_and_fit(p: Problem) -> list[Job]:
        fit = fitter(p)

        def run(reader: Reader) -> list[float]:
            return fit(reader(p.table))

        return [Job(partial(run, r)) for r in faithful(p, *readers)]

    return {"read": read, "read-fit": read_and_fit}


def survey_jobs(p: Problem, fit: Callable[[Array, Array], float]) -> list[Job]:
    """Fit each star of the table, given a function for its log likelihood."""

    def run() -> list[float]:
        table = read_with_pyarrow(p.table)
        x, y = numbers(table)
        stars = table["star"].combine_chunks().dictionary_encode().indices.to_numpy()
        order, ends = np.argsort(stars, kind="stable"), np.bincount(stars).cumsum()
        return [fit(x[rows], y[rows]) for rows in np.split(order, ends[:-1])]

    return [Job(run)]


def curve_jobs(
    p: Problem, predict: Callable[[Array, Array, Array], tuple[Array, Array]]
) -> list[Job]:
    """Print the curve, given a function from x, y and points to the mean and sd."""

    def run() -> Array:
        grid = np.linspace(0, 1, p.m)
        mean, sd = predict(*numbers(read_with_pyarrow(p.table)), grid[:, None])
        observed = np.sqrt(sd**2 + p.noise)
        columns = {"x": grid, "mean": mean, "sd": sd, "sd_obs": observed}
        csv.write_csv(pa.table(columns), io.BytesIO())
        return mean

    return [Job(run)]


PANDAS = preparers(pd.read_csv, read_exactly)
PYARROW = preparers(read_with_pyarrow)
