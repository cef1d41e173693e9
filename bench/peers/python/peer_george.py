"""george, with its exact solver."""

import math
from typing import Any

import george
import numpy as np
from george import kernels
from peer_tables import curve_jobs, survey_jobs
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
    value_and_gradient,
)

RADIAL = {
    "se": kernels.ExpSquaredKernel,
    "matern12": kernels.ExpKernel,
    "matern32": kernels.Matern32Kernel,
    "matern52": kernels.Matern52Kernel,
}


def kernel(p: Problem, *, free: bool = False) -> Any:
    """Return the kernel. If free, it has each parameter that krige would learn."""

    def shape(name: str, v: Values) -> Any:
        metric: Any = v.get("length", 1.0) ** 2
        if p.op in ("learn", "bayes"):
            metric = 1.0  # the usual start on standardised data
        if free and p.inputs > 1:
            metric = np.full(p.inputs, metric)
        match name:
            case _ if name in RADIAL:
                return RADIAL[name](metric, ndim=p.inputs)
            case "rq":
                return kernels.RationalQuadraticKernel(
                    log_alpha=np.log(v["alpha"]), metric=metric, ndim=p.inputs
                )
            case "periodic" if p.inputs == 1 and not free:
                return kernels.ExpSine2Kernel(2 / metric, np.log(v["period"]))
            case "polynomial":
                offset = kernels.ConstantKernel(
                    np.log(v["offset"] / p.inputs), ndim=p.inputs
                )
                base = offset + kernels.DotProductKernel(ndim=p.inputs)
                return math.prod([base] * (int(v["degree"]) - 1), start=base)
            case "linear":
                return kernels.DotProductKernel(ndim=p.inputs)
        raise Declined

    def leaf(name: str, v: Values) -> Any:
        # george adds its constant once for each input.
        share = np.log(v["variance"] / p.inputs)
        variance = kernels.ConstantKernel(share, ndim=p.inputs)
        if name == "constant":
            return variance
        return (
            variance * shape(name, v) if free or v["variance"] != 1 else shape(name, v)
        )

    return p.kernel(leaf)


def process(p: Problem, *, free: bool = False) -> Any:
    return george.GP(
        kernel(p, free=free), white_noise=np.log(p.noise), fit_white_noise=free
    )


def fitted(p: Problem) -> Any:
    gp = process(p)
    gp.compute(p.x)
    gp.predict(p.y, p.points[:1], return_cov=False)  # which caches the weights
    return gp


def log_likelihood(gp: Any, x: Array, y: Array) -> float:
    gp.compute(x)
    return float(gp.log_likelihood(y))


def cov(p: Problem) -> list[Job]:
    k = kernel(p)
    return [Job(lambda: k.get_value(p.x, p.points))]


def fit(p: Problem) -> list[Job]:
    gp = process(p)
    return [Job(lambda: log_likelihood(gp, p.x, p.y))]


def predict(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: gp.predict(p.y, p.points, return_var=True))]


def mean(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: gp.predict(p.y, p.points, return_cov=False))]


def covariance(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: gp.predict(p.y, p.points)[1])]


def sample(p: Problem) -> list[Job]:
    gp = fitted(p)
    return [Job(lambda: p.sample(*gp.predict(p.y, p.points)), no_result)]


def powers(gp: Any) -> Array:
    """Return the power of krige's value that each parameter is: a metric is a length²."""
    return np.array([2.0 if "metric" in n else 1.0 for n in gp.get_parameter_names()])


def likelihood(p: Problem) -> list[Job]:
    gp = process(p, free=True)
    scale = powers(gp)

    def run() -> tuple[float, Array]:
        return log_likelihood(gp, p.x, p.y), gp.grad_log_likelihood(p.y)

    return [Job(run, lambda out: value_and_gradient(out[0], out[1] * scale))]


def learn(p: Problem) -> list[Job]:
    """Start where scikit-learn does, with its bounds on a length."""
    gp = george.GP(kernel(p, free=True), white_noise=np.log(0.1), fit_white_noise=True)
    x, y, start = standardised(p.x), standardised(p.y), gp.get_parameter_vector()
    reach = np.log(1e5) * powers(gp)

    def loss(logs: Array) -> tuple[float, Array]:
        gp.set_parameter_vector(logs)
        try:
            return -log_likelihood(gp, x, y), -gp.grad_log_likelihood(y)
        except np.linalg.LinAlgError:
            return np.inf, np.zeros_like(logs)

    return [learning(p, loss, x0=start, jac=True, bounds=np.c_[-reach, reach])]


def bayes(p: Problem) -> list[Job]:
    """Sample with emcee, by 32 walkers of 500 steps, under wide normal priors."""
    import emcee  # only a suite that runs on request needs it

    gp = george.GP(kernel(p, free=True), white_noise=np.log(0.1), fit_white_noise=True)
    x, y, start = standardised(p.x), standardised(p.y), gp.get_parameter_vector()
    walkers = start + 0.1 * np.random.default_rng(1).normal(size=(32, len(start)))

    def log_density(logs: Array) -> float:
        gp.set_parameter_vector(logs)
        prior = -float((logs - start) @ (logs - start)) / (2 * 3**2)
        try:
            return log_likelihood(gp, x, y) + prior
        except np.linalg.LinAlgError:
            return -math.inf

    def run() -> None:
        emcee.EnsembleSampler(*walkers.shape, log_density).run_mcmc(walkers, 500)

    return [Job(run, no_result)]


def survey(p: Problem) -> list[Job]:
    gp = process(p)
    return survey_jobs(p, lambda x, y: log_likelihood(gp, x, y))


def curve(p: Problem) -> list[Job]:
    gp = process(p)

    def predict_at(x: Array, y: Array, points: Array) -> tuple[Array, Array]:
        gp.compute(x)
        mean, variance = gp.predict(y, points, return_var=True)
        return mean, np.sqrt(variance)

    return curve_jobs(p, predict_at)


PREPARERS: dict[str, Preparer] = {
    "cov": cov,
    "fit": fit,
    "predict": predict,
    "at": predict,
    "mean": mean,
    "covariance": covariance,
    "sample": sample,
    "likelihood": likelihood,
    "learn": learn,
    "bayes": bayes,
    "survey": survey,
    "curve": curve,
}
