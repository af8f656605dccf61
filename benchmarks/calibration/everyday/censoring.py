"""Models of censored and truncated observations."""

import numpy as np
from numpy.random import Generator
from scipy.special import log_ndtr

from benchmarks.calibration.densities import (
    normal_lpdf,
    poisson_lpmf,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import COEFFICIENTS, Location, Positive, Scale
from benchmarks.targets import Array


def _censor_lifetimes(rng: Generator, lifetimes: Array, max_time: float) -> tuple[Array, Array]:
    """Returns the observed times, and 1 where the lifetime ended before a random censoring time."""
    censoring_times = rng.uniform(max_time / 4, max_time, len(lifetimes))
    return np.minimum(lifetimes, censoring_times), (lifetimes <= censoring_times).astype(int)


def make_weibull_survival(rng: Generator) -> Model:
    time, died = _censor_lifetimes(rng, 400 * rng.weibull(1.5, 40), 730)
    return Model(
        {"time": time, "died": died},
        {"shape": Positive(2), "scale": Positive(500)},
        lambda shape, scale: (
            died * (np.log(shape) + shape * np.log(time / scale)) - (time / scale) ** shape
        ),
    )


def make_proportional_hazards(rng: Generator) -> Model:
    treated = np.arange(50) % 2
    time, died = _censor_lifetimes(rng, rng.exponential(12 * np.exp(0.6 * treated)), 36)
    return Model(
        {"time": time, "died": died, "treated": treated},
        {"baseline": Positive(1), "effect": Location(2.5)},
        lambda baseline, effect: poisson_lpmf(died, baseline * np.exp(effect * treated) * time),
    )


def make_lognormal_survival(rng: Generator) -> Model:
    time, died = _censor_lifetimes(rng, rng.lognormal(3, 0.8, 40), 50)
    return Model(
        {"time": time, "died": died},
        {"mu": Location(10), "sigma": Scale(2.5)},
        lambda mu, sigma: np.where(
            died, normal_lpdf(np.log(time), mu, sigma), log_ndtr((mu - np.log(time)) / sigma)
        ),
    )


def make_tobit(rng: Generator) -> Model:
    x = rng.normal(size=35)
    y = np.maximum(rng.normal(0.7 + x, 1), 0)

    def compute_log_likelihood(intercept: Array, slope: Array, sigma: Array) -> Array:
        mu = intercept + slope * x
        return np.hstack(
            [normal_lpdf(y[y > 0], mu[:, y > 0], sigma), log_ndtr(-mu[:, y == 0] / sigma)]
        )

    return Model({"x": x, "y": y}, {**COEFFICIENTS, "sigma": Scale(2.5)}, compute_log_likelihood)


def make_truncated_normal(rng: Generator) -> Model:
    y = rng.normal(1.5, 1.5, 60)
    y = y[y > 0]
    return Model(
        {"y": y},
        {"mu": Location(5), "sigma": Scale(2.5)},
        lambda mu, sigma: normal_lpdf(y, mu, sigma) - log_ndtr(mu / sigma),
    )


MODEL_FACTORIES = (
    make_weibull_survival,
    make_proportional_hazards,
    make_lognormal_survival,
    make_tobit,
    make_truncated_normal,
)
