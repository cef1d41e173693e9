"""OpenBLAS through SciPy's thinnest wrappers, and SciPy's periodogram.

Routines work in place on Fortran arrays, which are filled before the clock starts.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from peer_sklearn import kernel
from problem import Array, Job, Preparer, Problem
from scipy.linalg import blas, lapack
from scipy.signal import lombscargle


def system(p: Problem) -> Array:
    a: Array = kernel(p)(p.x)
    a[np.diag_indices_from(a)] += p.noise
    return a.T  # symmetric, and now in Fortran order


def factor(p: Problem) -> Array:
    return np.asarray(lapack.dpotrf(system(p), lower=1, overwrite_a=1)[0])


def in_place(
    source: Array, run: Callable[[Array], Any], result: Callable[[Any], Any] = np.ravel
) -> Job:
    scratch = source.copy(order="F")
    return Job(lambda: run(scratch), result, lambda: np.copyto(scratch, source))


def factorize(p: Problem) -> list[Job]:
    a = system(p)

    def triangle(lower: int) -> Job:
        return in_place(
            a,
            lambda a: lapack.dpotrf(a, lower, 0, 1),  # do not clean; overwrite
            lambda out: [2 * np.log(out[0].diagonal()).sum()],
        )

    return [triangle(1), triangle(0)]


def solve(p: Problem) -> list[Job]:
    low = factor(p)

    def by_vector(b: Array) -> Any:
        half = blas.dtrsv(low, b, lower=1, overwrite_x=1)
        return blas.dtrsv(low, half, lower=1, trans=1, overwrite_x=1)

    ways = [in_place(p.b, lambda b: lapack.dpotrs(low, b, 1, 1)[0])]
    if p.m == 1:
        ways.append(in_place(p.b[:, 0], by_vector))
    return ways


def leave_one_out(p: Problem) -> list[Job]:
    """Rasmussen and Williams's equation 5.12, from a factor and weights at hand."""
    low = factor(p)
    alpha = lapack.dpotrs(low, p.y, 1)[0]

    def run(low: Array) -> tuple[Array, Array]:
        inverse = lapack.dtrtri(low, lower=1, overwrite_c=1)[0]
        variance = 1 / np.einsum("ij,ij->j", inverse, inverse)
        return p.y - alpha * variance, variance

    return [in_place(low, run)]


def period(p: Problem) -> list[Job]:
    """Scan in pieces that fit the cache; all at once takes longer, and gigabytes."""
    frequencies = p.points[:, 0]
    pieces = np.array_split(2 * np.pi * frequencies, p.m * p.n // 100_000 + 1)

    def run() -> Any:
        power = [lombscargle(p.x[:, 0], p.y, piece) for piece in pieces]
        return frequencies[np.concatenate(power).argmax()]

    return [Job(run)]


OPENBLAS: dict[str, Preparer] = {
    "factorize": factorize,
    "solve": solve,
    "leaveoneout": leave_one_out,
}
LOMBSCARGLE: dict[str, Preparer] = {"period": period}
