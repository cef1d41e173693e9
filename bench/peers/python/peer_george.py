"""george, with its exact solver."""

from typing import Any

import george
import numpy as np
from george import kernels
from problem import (
    Array,
    Declined,
    Job,
    Preparer,
    Problem,
    Values,
    no_result,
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


def cov(p: Problem) -> list[Job]:
    k = kernel(p)
    return [Job(lambda: k.get_value(p.x, p.points))]


def fit(p: Problem) -> list[Job]:
    gp = process(p)

    def run() -> Any:
        gp.compute(p.x)
        return gp.log_likelihood(p.y)

    return [Job(run)]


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


def likelihood(p: Problem) -> list[Job]:
    gp = process(p, free=True)
    # A metric is the square of a length.
    scale = [2 if "metric" in name else 1 for name in gp.get_parameter_names()]

    def run() -> tuple[float, Array]:
        gp.compute(p.x)
        return gp.log_likelihood(p.y), gp.grad_log_likelihood(p.y)

    return [Job(run, lambda out: value_and_gradient(out[0], out[1] * scale))]


PREPARERS: dict[str, Preparer] = {
    "cov": cov,
    "fit": fit,
    "predict": predict,
    "at": predict,
    "mean": mean,
    "covariance": covariance,
    "sample": sample,
    "likelihood": likelihood,
}
