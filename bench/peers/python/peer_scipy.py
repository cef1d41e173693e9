"""OpenBLAS through SciPy's thinnest wrappers.

Routines work in place on Fortran arrays, which are filled before the clock starts.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from peer_sklearn import kernel
from problem import Array, Job, Preparer, Problem
from scipy.linalg import blas, lapack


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


def batch(p: Problem) -> list[Job]:
    """NumPy loops over dpotrf in C, but also copies each matrix in and out."""
    stack = p.b.reshape(p.n, p.m, p.m)

    def log_det(factors: Array) -> list[float]:
        return [2 * np.log(factors[-1].diagonal()).sum()]

    scratch = stack.copy()
    matrices = [a.T for a in scratch]

    def loop() -> Array:
        for a in matrices:
            lapack.dpotrf(a, 1, 0, 1)  # lower; do not clean; overwrite
        return scratch

    return [
        Job(lambda: np.linalg.cholesky(stack), log_det),
        Job(loop, log_det, lambda: np.copyto(scratch, stack)),
    ]


def solve(p: Problem) -> list[Job]:
    low = factor(p)

    def by_vector(b: Array) -> Any:
        half = blas.dtrsv(low, b, lower=1, overwrite_x=1)
        return blas.dtrsv(low, half, lower=1, trans=1, overwrite_x=1)

    ways = [in_place(p.b, lambda b: lapack.dpotrs(low, b, 1, 1)[0])]
    if p.m == 1:
        ways.append(in_place(p.b[:, 0], by_vector))
    return ways


def multiply_by_factor(p: Problem) -> list[Job]:
    low = factor(p)
    ways = [in_place(p.b, lambda b: blas.dtrmm(1, low, b, lower=1, overwrite_b=1))]
    if p.m == 1:
        ways.append(
            in_place(p.b[:, 0], lambda b: blas.dtrmv(low, b, lower=1, overwrite_x=1))
        )
    return ways


def mirrored(lower: Array) -> Array:
    """Complete a symmetric matrix. krige's time includes this, but LAPACK's does not."""
    return np.ravel(np.tril(lower) + np.tril(lower, -1).T)


def inverse(p: Problem) -> list[Job]:
    return [in_place(factor(p), lambda low: lapack.dpotri(low, 1, 1)[0], mirrored)]


def condition(p: Problem) -> list[Job]:
    a, low = system(p), factor(p)
    return [Job(lambda: 1 / lapack.dpocon(low, lapack.dlange("1", a), "L")[0])]


def append(p: Problem) -> list[Job]:
    """Only solve for the new row. LAPACK has no routine that changes a factor."""
    a = system(p)
    low = lapack.dpotrf(a[:-1, :-1], lower=1)[0]

    def run(row: Array) -> Any:
        row = blas.dtrsv(low, row, lower=1, overwrite_x=1)
        return a[-1, -1] - blas.ddot(row, row)

    def log_det(square: float) -> list[float]:
        return [2 * np.log(low.diagonal()).sum() + np.log(square)]

    return [in_place(a[-1, :-1], run, log_det)]


def multiply(p: Problem) -> list[Job]:
    a, b, c = system(p), np.asfortranarray(p.b), np.empty(p.b.shape, order="F")
    ways = [Job(lambda: blas.dgemm(1, a, b, 0, c, 0, 0, 1))]  # overwrite c
    if p.m == 1:
        x, y = b[:, 0], c[:, 0]
        ways.append(Job(lambda: np.dot(a.T, x, y)))
    return ways


def gram(p: Problem) -> list[Job]:
    a, c = p.b.T, np.zeros((p.m, p.m), order="F")
    return [
        Job(lambda: blas.dsyrk(1, a, 0, c, 0, 1, 1), mirrored),  # lower; overwrite c
        Job(lambda: blas.dgemm(1, a, a, 0, c, 0, 1, 1), mirrored),
    ]


def leave_one_out(p: Problem) -> list[Job]:
    """Rasmussen and Williams's equation 5.12, from a factor and weights at hand."""
    low = factor(p)
    alpha = lapack.dpotrs(low, p.y, 1)[0]

    def run(low: Array) -> tuple[Array, Array]:
        root = lapack.dtrtri(low, lower=1, overwrite_c=1)[0]
        variance = 1 / np.einsum("ij,ij->j", root, root)
        return p.y - alpha * variance, variance

    return [in_place(low, run)]


PREPARERS: dict[str, Preparer] = {
    "factorize": factorize,
    "batch": batch,
    "solve": solve,
    "mull": multiply_by_factor,
    "inverse": inverse,
    "cond": condition,
    "append": append,
    "mul": multiply,
    "gram": gram,
    "leaveoneout": leave_one_out,
}
