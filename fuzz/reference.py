"""Write testdata/reference.json: what other libraries make of seeded inputs.

    python fuzz/reference.py [MATRIX.mtx ...]

It needs SciPy, scikit-learn, celerite2 and mpmath. The inputs are synthetic, and
are not stored: the Go tests make them again from their seeds.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import celerite2
import mpmath as mp
import numpy as np
import scipy.io
import scipy.linalg
from numpy.typing import NDArray
from sklearn import gaussian_process
from sklearn.gaussian_process import kernels as sk

Array: TypeAlias = NDArray[np.float64]
Record: TypeAlias = dict[str, Any]
Real: TypeAlias = Any  # an mpmath number
Vector: TypeAlias = Sequence[Real]

EPS = 2.0**-53
QUERIES = 3


def stream(seed: int) -> Iterator[float]:
    """Yield multiples of 2^-24 in [0, 1), as stream in reference_test.go does."""
    while True:
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        yield (seed >> 40) / 2**24


def take(numbers: Iterator[float], *shape: int) -> Array:
    return np.fromiter(numbers, np.float64, math.prod(shape)).reshape(shape)


def conditioned(order: int, condition: float) -> Array:
    """Return a matrix with sines for eigenvectors, as lapack_test.go does."""
    powers = take(stream(order), order)
    powers[0], powers[-1] = 0, 1
    k = np.arange(1, order + 1)
    phases = np.outer(np.arange(2 * order + 1), k) % (2 * order + 2)
    c = np.cos(np.pi * phases / (order + 1)) @ condition**-powers / (order + 1)
    return np.asarray(c[abs(k[:, None] - k)] - c[k[:, None] + k])


def lapack(a: Array, exponent: int) -> Record:
    """Return LAPACK's answers and test ratios for a times 2^exponent."""
    n, scale = len(a), 2.0**exponent
    b = a @ (take(stream(1), n, 9) - 0.5)
    factor = scipy.linalg.cholesky(a * scale, lower=True)
    x = scipy.linalg.cho_solve((factor, True), b * scale)

    # Residuals in working precision would be as much their own rounding.
    wide = a.astype(np.longdouble)
    root = factor.astype(np.longdouble) / math.sqrt(scale)
    unit = abs(a).sum(0).max() * EPS
    factor_ratio = abs(root @ root.T - wide).sum(0).max() / (n * unit)
    solve_ratio = (abs(b - wide @ x).sum(0) / (abs(x).sum(0) * unit)).max()
    return {
        "FactorRatio": float(f"{factor_ratio:.2g}"),
        "SolveRatio": float(f"{solve_ratio:.2g}"),
        "LogDet": 2 * math.fsum(np.log(factor.diagonal())),
        "Ends": [x[0, 0], x[-1, -1]],
    }


def matrices(files: Sequence[Path]) -> Iterator[Record]:
    for order in (3, 24, 61, 130, 500):
        for condition in (2.0, 1e7, 1e14):
            for exponent in (0, -972, 972):  # LAPACK's scales near the two limits
                case = {"Order": order, "Condition": condition, "Exponent": exponent}
                yield case | lapack(conditioned(order, condition), exponent)
    for file in files:
        a = scipy.io.mmread(file).toarray()
        condition = float(f"{np.linalg.cond(a):.2g}")
        case = {"Order": len(a), "Condition": condition}
        yield {"File": file.name} | case | lapack(a, 0)


@dataclass(frozen=True)
class Process:
    """A kernel as krige's text with a {} for each value, and the size of its data."""

    text: str
    values: Sequence[float]  # those of the text, then the noise variance
    rows: int
    inputs: int = 1
    span: float = 8  # a power of two, so that the inputs are exact
    bars: bool = False

    def data(self) -> tuple[Array, Array, Array, Array]:
        """Return x, y, the error bars and the query points."""
        numbers = stream(self.rows)
        x = self.span * take(numbers, self.rows, self.inputs)
        y = take(numbers, self.rows) - 0.5
        queries = self.span * take(numbers, QUERIES, self.inputs)
        return x, y, take(numbers, self.rows) / 4 * self.bars, queries

    def record(self, source: str, matrix: Any, **results: Any) -> Record:
        """Return the results as plain lists, with the condition of the matrix."""
        condition = np.linalg.cond(np.array(matrix, dtype=float))
        return {
            "Source": source,
            "Kernel": self.text.format(*(f"{v!r}" for v in self.values)),
            "Values": self.values,
            "Rows": self.rows,
            "Inputs": self.inputs,
            "Span": self.span,
            "Bars": self.bars,
            "Condition": float(f"{condition:.2g}"),
        } | {k: np.array(v, dtype=float).ravel().tolist() for k, v in results.items()}


def distance(a: Vector, b: Vector, *lengths: Real) -> Real:
    return mp.norm([(p - q) / s for p, q, s in zip(a, b, lengths, strict=True)])


def se(r: Real) -> Real:
    return mp.exp(-(r**2) / 2)


def matern12(r: Real) -> Real:
    return mp.exp(-r)


def matern32(r: Real) -> Real:
    return (1 + mp.sqrt(3) * r) * mp.exp(-mp.sqrt(3) * r)


def matern52(r: Real) -> Real:
    return (1 + mp.sqrt(5) * r + 5 * r**2 / 3) * mp.exp(-mp.sqrt(5) * r)


def spherical(r: Real) -> Real:
    return 1 - 3 * r / 2 + r**3 / 2 if r < 1 else 0


def periodic(d: Real, length: Real, period: Real) -> Real:
    return mp.exp(-2 * (mp.sinpi(d / period) / length) ** 2)


def sho(d: Real, period: Real, quality: Real) -> Real:
    """An imaginary eta gives the overdamped form, and sinc the critical one."""
    a, eta = mp.pi * abs(d) / (period * quality), mp.sqrt(4 * quality**2 - 1)
    return mp.re(mp.exp(-a) * (mp.cos(eta * a) + a * mp.sinc(eta * a)))


Formula: TypeAlias = Callable[[Vector, Vector, Vector], Real]  # values, two points


def radial(profile: Callable[[Real], Real]) -> Formula:
    return lambda v, a, b: v[0] * profile(distance(a, b, *v[1 : 1 + len(a)]))


def symmetric(n: int, element: Callable[[int, int], Real]) -> Real:
    matrix = mp.matrix(n)
    for i in range(n):
        for j in range(i + 1):
            matrix[i, j] = matrix[j, i] = element(i, j)
    return matrix


def invert(c: Real) -> tuple[Real, Real]:
    """Return the inverse and the log determinant, far sooner than c**-1 would."""
    n, root = c.rows, mp.cholesky(c).tolist()
    columns = [[1 / root[j][j]] for j in range(n)]  # of L^-1, from the diagonal down
    for j, column in enumerate(columns):
        for i in range(j + 1, n):
            column.append(-mp.fdot(root[i][j:i], column) / root[i][i])
    inverse = symmetric(n, lambda i, j: mp.fdot(columns[i], columns[j][i - j :]))
    return inverse, 2 * mp.fsum(mp.log(root[i][i]) for i in range(n))


def exact(p: Process, k: Formula) -> Record:
    """Work in 50 digits, where a forward difference keeps about 25."""
    x, y, bars, queries = (mp.matrix(a.tolist()).tolist() for a in p.data())
    values = [mp.mpf(v) for v in p.values]

    def noisy(v: Vector) -> Real:
        noise = mp.diag([v[-1] + bar**2 for (bar,) in bars])
        return symmetric(p.rows, lambda i, j: k(v, x[i], x[j])) + noise

    def slope(i: int) -> Real:
        h = mp.mpf(10) ** -25
        moved = noisy([*values[:i], values[i] * (1 + h), *values[i + 1 :]])
        return mp.fdot(weights, moved - c) / (2 * h)

    c = noisy(values)
    inverse, log_det = invert(c)
    alpha = inverse * mp.matrix(y)
    weights = alpha * alpha.T - inverse
    misfit = mp.fdot(alpha, mp.matrix(y))
    cross = mp.matrix([[k(values, q, row) for row in x] for q in queries])
    prior = symmetric(QUERIES, lambda i, j: k(values, queries[i], queries[j]))
    return p.record(
        "mpmath",
        c.tolist(),
        Prior=prior.tolist(),
        LogLikelihood=-(misfit + log_det + p.rows * mp.log(2 * mp.pi)) / 2,
        Gradient=[slope(i) for i in range(len(values))],
        Mean=(cross * alpha).tolist(),
        Covariance=(prior - cross * inverse * cross.T).tolist(),
    )


def exact_cases() -> Iterator[tuple[Process, Formula]]:
    for profile in (se, matern12, matern32, matern52, spherical):
        text = profile.__name__ + "(variance=~{}, length=~[{}, {}])"
        yield Process(text, [1.5, 3, 7, 0.1], 19, 2), radial(profile)
    text = "se(variance=~{}, length=~{})"
    yield Process(text, [1.5, 2, 1e-8], 19), radial(se)
    text = "rq(variance=~{}, length=~{}, alpha=~{}, isotropic)"
    yield (
        Process(text, [2, 3, 0.7, 0.1], 19, 3),
        lambda v, a, b: (
            v[0] * (1 + distance(a, b, *[v[1]] * 3) ** 2 / (2 * v[2])) ** -v[2]
        ),
    )
    text = "periodic(variance=~{}, length=~{}, period=~{}) * se(variance=1, length=~{})"
    yield (
        Process(text, [1.5, 0.8, 1.3, 5, 0.1], 19, bars=True),
        lambda v, a, b: (
            v[0] * periodic(a[0] - b[0], v[1], v[2]) * se(distance(a, b, v[3]))
        ),
    )
    text = "linear(variance=~{}) + polynomial(variance=~{}, offset=~{}, degree=3)"
    yield (
        Process(text, [0.5, 0.25, 1.5, 0.1], 19, 2, span=1),
        lambda v, a, b: v[0] * mp.fdot(a, b) + v[1] * (v[2] + mp.fdot(a, b)) ** 3,
    )
    yield from series_cases()


def series_cases() -> Iterator[tuple[Process, Formula]]:
    """These have rows enough for the state-space solver."""
    for profile in (matern12, matern32, matern52):
        text = profile.__name__ + "(variance=~{}, length=~{}, inputs=[1])"
        yield Process(text, [1.5, 0.7, 0.1], 130), radial(profile)
    text = "sho(variance=~{}, period=~{}, quality=~{}, inputs=[1])"
    for quality in (0.2, 0.5, 6):
        yield (
            Process(text, [1.5, 1.3, quality, 0.1], 130, bars=True),
            lambda v, a, b: v[0] * sho(a[0] - b[0], v[1], v[2]),
        )
    text += " * matern12(variance=1, length=~{}, inputs=[1]) + constant(variance=~{})"
    yield (
        Process(text, [1.5, 1.3, 3, 4, 0.5, 0.1], 130),
        lambda v, a, b: (
            v[0] * sho(a[0] - b[0], v[1], v[2]) * matern12(distance(a, b, v[3])) + v[4]
        ),
    )


def scikit_learn(p: Process, kernel: Any) -> Record:
    """The kernel's hyperparameters must come in the order of the text."""
    x, y, bars, queries = p.data()
    noisy = kernel + sk.WhiteKernel(p.values[-1])
    model = gaussian_process.GaussianProcessRegressor(
        noisy, alpha=bars**2, optimizer=None
    ).fit(x, y)
    likelihood, gradient = model.log_marginal_likelihood(noisy.theta, True)
    mean, covariance = model.predict(queries, return_cov=True)
    return p.record(
        "scikit-learn",
        noisy(x) + np.diag(bars**2),
        Prior=kernel(queries),
        LogLikelihood=likelihood,
        Gradient=gradient,
        Mean=mean,
        Covariance=covariance - p.values[-1] * np.eye(QUERIES),
    )


def scikit_learn_cases() -> Iterator[tuple[Process, Any]]:
    scale = sk.ConstantKernel
    yield (
        Process("se(variance=~{}, length=~[{}, {}, {}])", [2, 1, 2, 4, 0.1], 201, 3),
        scale(2) * sk.RBF([1, 2, 4]),
    )
    text = "matern52(variance=~{}, length=~{}, isotropic) + constant(variance=~{})"
    yield (
        Process(text, [2, 9, 0.5, 0.1], 105, 10, bars=True),
        scale(2) * sk.Matern(9, nu=2.5) + scale(0.5),
    )
    text = "matern32(variance=~{}, length=~{}, inputs=[1])"
    text += " + matern52(variance=~{}, length=~{}, inputs=[1])"
    yield (
        Process(text, [2, 9, 0.5, 0.25, 0.1], 400, span=64),
        scale(2) * sk.Matern(9, nu=1.5) + scale(0.5) * sk.Matern(0.25, nu=2.5),
    )


def celerite(p: Process) -> Record:
    """The process must be a sum of oscillators. celerite2 gives no gradient."""
    x, y, bars, queries = (a.ravel() for a in p.data())
    kernel = celerite2.terms.TermSum(
        *(
            celerite2.terms.SHOTerm(sigma=math.sqrt(variance), rho=period, Q=quality)
            for variance, period, quality in np.reshape(p.values[:-1], (-1, 3))
        )
    )
    order, noise = np.argsort(x), bars**2 + p.values[-1]
    model = celerite2.GaussianProcess(kernel, t=x[order], diag=noise[order])
    posterior = model.condition(y[order], np.sort(queries))
    back = np.argsort(np.argsort(queries))
    return p.record(
        "celerite2",
        kernel.get_value(x[:, None] - x) + np.diag(noise),
        Prior=kernel.get_value(queries[:, None] - queries),
        LogLikelihood=model.log_likelihood(y[order]),
        Mean=posterior.mean[back],
        Covariance=posterior.covariance[back][:, back],
    )


def processes() -> Iterator[Record]:
    with mp.workdps(50):
        yield from (exact(*case) for case in exact_cases())
    yield from (scikit_learn(*case) for case in scikit_learn_cases())
    text = "sho(variance=~{}, period=~{}, quality=~{}, inputs=[1])"
    yield celerite(Process(text, [1.5, 7, 12, 0.1], 3000, span=256, bars=True))
    values = [1.5, 7, 3, 0.5, 20, 0.3, 0.1]
    yield celerite(Process(f"{text} + {text}", values, 1500, span=256))


def main() -> None:
    names = ("scipy", "scikit-learn", "celerite2", "mpmath")
    results = {
        "Versions": [f"{name} {version(name)}" for name in names],
        "Matrices": list(matrices([Path(name) for name in sys.argv[1:]])),
        "Processes": list(processes()),
    }
    text = json.dumps(results, separators=(",", ":")).replace("},{", "},\n{")
    (Path(__file__).parent / "testdata" / "reference.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
