"""scikit-learn, with its checks and copies switched off where it allows that."""

from typing import Any

import numpy as np
import sklearn
from peer_tables import curve_jobs, survey_jobs
from problem import (
    Declined,
    Job,
    Preparer,
    Problem,
    Values,
    no_result,
    standardised,
    value_and_gradient,
)
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

sklearn.set_config(assume_finite=True, skip_parameter_validation=True)

SMOOTHNESS = {"matern12": 0.5, "matern32": 1.5, "matern52": 2.5}


def kernel(p: Problem, *, free: bool = False) -> Any:
    """Return the kernel. If free, it has each parameter that krige would learn."""

    def shape(name: str, v: Values) -> Any:
        length: Any = v.get("length", 1.0)
        if p.op == "learn":
            length = 1.0  # the usual start on standardised data
        if free and p.inputs > 1:
            length = np.full(p.inputs, length)
        match name:
            case "se":
                return kernels.RBF(length)
            case _ if name in SMOOTHNESS:
                return kernels.Matern(length, nu=SMOOTHNESS[name])
            case "rq" if np.isscalar(length):
                return kernels.RationalQuadratic(length, v["alpha"])
            case "periodic" if p.inputs == 1:
                return kernels.ExpSineSquared(length, v["period"])
            case "linear":
                return kernels.DotProduct(0.0, "fixed")
            case "polynomial":
                return kernels.DotProduct(v["offset"] ** 0.5) ** int(v["degree"])
        raise Declined

    def leaf(name: str, v: Values) -> Any:
        variance = kernels.ConstantKernel(v["variance"])
        if name == "constant":
            return variance
        return (
            variance * shape(name, v) if free or v["variance"] != 1 else shape(name, v)
        )

    return p.kernel(leaf)


def regressor(k: Any, noise: float) -> Any:
    return GaussianProcessRegressor(k, alpha=noise, optimizer=None, copy_X_train=False)


def fitted(p: Problem) -> Any:
    return regressor(kernel(p), p.noise).fit(p.x, p.y)


def cov(p: Problem) -> list[Job]:
    k = kernel(p)
    return [Job(lambda: k(p.x, p.points))]


def fit(p: Problem) -> list[Job]:
    model = regressor(kernel(p), p.noise)
    return [Job(lambda: model.fit(p.x, p.y).log_marginal_likelihood_value_)]


def predict(p: Problem) -> list[Job]:
    model = fitted(p)
    return [
        Job(
            lambda: model.predict(p.points, return_std=True),
            lambda out: np.append(out[0], out[1] ** 2),
        )
    ]


def mean(p: Problem) -> list[Job]:
    model = fitted(p)
    return [Job(lambda: model.predict(p.points))]


def covariance(p: Problem) -> list[Job]:
    model = fitted(p)
    return [Job(lambda: model.predict(p.points, return_cov=True)[1])]


def sample(p: Problem) -> list[Job]:
    model = fitted(p)
    return [Job(lambda: p.sample(*model.predict(p.points, return_cov=True)), no_result)]


def likelihood(p: Problem) -> list[Job]:
    k = kernel(p, free=True) + kernels.WhiteKernel(p.noise)
    model, theta = regressor(k, 0).fit(p.x, p.y), k.theta
    return [
        Job(
            lambda: model.log_marginal_likelihood(
                theta, eval_gradient=True, clone_kernel=False
            ),
            lambda out: value_and_gradient(*out),
        )
    ]


def learn(p: Problem) -> list[Job]:
    """Make one start on standardised data, and give its likelihood in the data's units."""
    k = kernel(p, free=True) + kernels.WhiteKernel(0.1)
    model = GaussianProcessRegressor(k, normalize_y=True, copy_X_train=False)
    x = standardised(p.x)
    units = p.n * np.log(p.y.std())
    return [Job(lambda: model.fit(x, p.y).log_marginal_likelihood_value_ - units)]


def survey(p: Problem) -> list[Job]:
    model = regressor(kernel(p), p.noise)
    return survey_jobs(p, lambda x, y: model.fit(x, y).log_marginal_likelihood_value_)


def curve(p: Problem) -> list[Job]:
    model = regressor(kernel(p), p.noise)
    return curve_jobs(p, lambda x, y, at: model.fit(x, y).predict(at, return_std=True))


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
    "survey": survey,
    "curve": curve,
}
