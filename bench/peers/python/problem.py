"""The work that a peer is given, and the job that it makes of it."""

import ast
import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Array: TypeAlias = NDArray[np.float64]
Values = dict[str, float]


class Declined(Exception):
    """The library cannot do this work."""


@dataclass
class Job:
    """Work that is ready to be timed."""

    run: Callable[[], Any]
    # Turns what run returned into the numbers that krige reports. It is not timed.
    result: Callable[[Any], Any] = np.ravel
    # Comes before each run, and is not timed.
    reset: Callable[[], None] | None = None


# A preparer returns each good way that a library has to do the work. The fastest counts.
Preparer = Callable[["Problem"], Sequence[Job]]


class Problem:
    """A case of package bench, with the inputs that krige's worker made for it."""

    def __init__(self, case: dict[str, Any], inputs: dict[str, Any]) -> None:
        def array(name: str) -> Array:
            return np.frombuffer(base64.b64decode(inputs[name]), "<f8").copy()

        self.op: str = case["Op"]
        self.n: int = case["N"]
        self.m: int = case["M"]
        self.inputs: int = case["Inputs"]
        self.x = array("X").reshape(-1, self.inputs)
        self.y = array("Y")
        self.points = array("Points").reshape(-1, self.inputs)
        self.b = array("B").reshape(self.n, -1)
        self.noise: float = inputs["NoiseVar"]
        self.draws: int = inputs["Draws"]
        self.table: str = inputs["Table"]
        # Without the marks of starts, krige's kernel text is a Python expression.
        self._kernel = ast.parse(inputs["Kernel"].replace("~", ""), mode="eval").body

    def kernel(self, leaf: Callable[[str, Values], Any]) -> Any:
        """Build the kernel from a library's own leaves, sums and products."""

        def build(node: ast.expr) -> Any:
            match node:
                case ast.BinOp(left, ast.Add(), right):
                    return build(left) + build(right)
                case ast.BinOp(left, ast.Mult(), right):
                    return build(left) * build(right)
                case ast.Call(ast.Name(name), _, keywords):
                    values = {str(k.arg): ast.literal_eval(k.value) for k in keywords}
                    return leaf(name, {key: float(v) for key, v in values.items()})
            raise ValueError(f"not a kernel: {ast.unparse(node)}")

        return build(self._kernel)

    def sample(self, mean: Array, covariance: Array) -> Array:
        """Draw by Cholesky, which is far quicker than the libraries' own SVD."""
        covariance[np.diag_indices_from(covariance)] += 1e-9
        return np.random.default_rng(1).multivariate_normal(
            mean, covariance, self.draws, check_valid="ignore", method="cholesky"
        )


def learning(p: Problem, loss: Callable[[Array], Any], **options: Any) -> Job:
    """Return the job of minimising minus the log likelihood of standardised data.

    Its result is the log likelihood in the data's own units.
    """
    return Job(
        lambda: minimize(loss, method="L-BFGS-B", **options).fun,
        lambda least: [-least - p.n * np.log(p.y.std())],
    )


def standardised(values: Array) -> Array:
    return np.asarray((values - values.mean(axis=0)) / values.std(axis=0))


def no_result(_: Any) -> list[float]:
    """Random draws cannot be compared."""
    return []


def value_and_gradient(value: float, gradient: Array) -> Array:
    """Libraries order their parameters differently, so the gradient is sorted."""
    return np.append(value, np.sort(gradient))
