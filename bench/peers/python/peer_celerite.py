"""celerite2 on NumPy, with sorted times that it does not check."""

from typing import Any

import celerite2
import numpy as np
from celerite2 import terms
from problem import (
    Array,
    Declined,
    Job,
    Preparer,
    Problem,
    Values,
    learning,
    no_result,
    standardised,
)

# Variances take several arrays of n×m numbers.
MOST_PAIRS = 10**7


def kernel(p: Problem) -> Any:
    def leaf(name: str, v: Values) -> Any:
        sigma = v["variance"] ** 0.5
        match name:
            case "matern12":
                return terms.RealTerm(a=v["variance"], c=1 / v["length"])
            case "matern32":
                # The term is an approximation. A smaller eps loses more to rounding
                # than it gains, and takes the same time.
                eps = 5e-4 / v["length"]
                return terms.Matern32Term(sigma=sigma, rho=v["length"], eps=eps)
            case "sho":
                return terms.SHOTerm(sigma=sigma, rho=v["period"], Q=v["quality"])
        raise Declined

    if p.inputs > 1:
        raise Declined
    return p.kernel(leaf)


def log_likelihood(gp: Any, t: Array, y: Array, noise: float) -> float:
    gp.compute(t, diag=noise, check_sorted=False, quiet=True)
    return float(gp.log_likelihood(y))


def fitted(p: Problem) -> Any:
    if p.op != "mean" and p.n * len(p.points) > MOST_PAIRS:
        raise Declined
    return celerite2.GaussianProcess(kernel(p), p.x[:, 0], diag=p.noise)


def cov(p: Problem) -> list[Job]:
    k = kernel(p)
    return [Job(lambda: k.get_value(p.x - p.points.T))]


def fit(p: Problem) -> list[Job]:
    gp = celerite2.GaussianProcess(kernel(p))  # which keeps its arrays between runs
    return [Job(lambda: log_likelihood(gp, p.x[:, 0], p.y, p.noise))]


def predict(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: gp.predict(p.y, p.points[:, 0], return_var=True))]


def mean(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: gp.predict(p.y, p.points[:, 0]))]


def covariance(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: gp.condition(p.y, p.points[:, 0]).covariance)]


def sample(p: Problem) -> list[Job]:
    gp, t = fitted(p), p.points[:, 0]
    return [Job(lambda: p.sample(*gp.predict(p.y, t, return_cov=True)), no_result)]


def learn(p: Problem) -> list[Job]:
    """Learn Matérn 3/2 and the noise from one start on standardised data.

    The NumPy interface has no gradient, so SciPy takes differences.
    """
    t, y = standardised(p.x[:, 0]), standardised(p.y)
    gp = celerite2.GaussianProcess(kernel(p))

    def loss(logs: Array) -> float:
        sigma, rho, noise = np.exp(logs)
        gp.kernel = terms.Matern32Term(sigma=sigma, rho=rho)
        return -log_likelihood(gp, t, y, noise)

    return [learning(p, loss, x0=np.log([1, 0.1, 0.1]), bounds=[(-12, 12)] * 3)]


PREPARERS: dict[str, Preparer] = {
    "cov": cov,
    "fit": fit,
    "predict": predict,
    "at": predict,
    "mean": mean,
    "covariance": covariance,
    "sample": sample,
    "learn": learn,
}
