"""astropy's Lomb-Scargle periodogram, by its fast approximations."""

from typing import Any

from astropy.timeseries import LombScargle
from problem import Job, Preparer, Problem


def period(p: Problem) -> list[Job]:
    """Time the scan alone, without a mean, since krige's model has none."""
    frequencies = p.points[:, 0]

    def scan(algorithm: str) -> Any:
        model = LombScargle(p.x[:, 0], p.y, fit_mean=False, center_data=False)
        power = model.power(
            frequencies,
            method="fast",
            assume_regular_frequency=True,
            method_kwds={"algorithm": algorithm},
        )
        return frequencies[power.argmax()]

    return [Job(lambda: scan("fasper")), Job(lambda: scan("lra"))]


PREPARERS: dict[str, Preparer] = {"period": period}
