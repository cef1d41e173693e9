"""Write testdata/algebra.json: LAPACK's results for the rest of package linalg.

    python fuzz/algebra.py

It needs what reference.py does. The matrices are synthetic, and are not stored.
"""

import json
from pathlib import Path

import numpy as np
from reference import Array, Record, conditioned, stream, take
from scipy.linalg import blas, lapack

SAMPLES = 4


def sample(m: Array) -> list[float]:
    """Return evenly spaced elements, up to the last, as algebra_test.go does."""
    return [m.flat[(m.size - 1) * (k + 1) // SAMPLES] for k in range(SAMPLES)]


def factor(a: Array) -> Array:
    low, info = lapack.dpotrf(a, lower=1)
    if info != 0:
        raise ValueError("not positive definite")
    return np.asarray(low)


def results(order: int, condition: float) -> Record:
    """LAPACK has no update of a factor, so it factorises the changed matrix."""
    a, b = conditioned(order, condition), (take(stream(1), order, 9) - 0.5) / 3
    low = factor(a)
    inverse = lapack.dpotri(low, lower=1)[0]
    inverse += np.tril(inverse, -1).T
    x = low @ b[:, 0] / np.sqrt(order)  # so that |L⁻¹x|² is under 1
    matrices = {
        "Append": low,
        "MulL": blas.dtrmm(1, low, b, lower=1),
        "Inverse": inverse,
        "Update": factor(a + np.outer(x, x)),
        "Downdate": factor(a - np.outer(x, x)),
        "Mul": blas.dgemm(1, a, b),
        "Gram": blas.dgemm(1, b, b, trans_a=1),
    }
    return {
        "Order": order,
        "Condition": condition,
        "Estimate": 1 / lapack.dpocon(low, lapack.dlange("1", a), "L")[0],
        "Samples": {name: sample(m) for name, m in matrices.items()},
    }


def main() -> None:
    records = [results(n, c) for n in (3, 24, 61, 130) for c in (2.0, 1e7, 1e12)]
    text = json.dumps(records, separators=(",", ":")).replace("},{", "},\n{")
    (Path(__file__).parent / "testdata" / "algebra.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
