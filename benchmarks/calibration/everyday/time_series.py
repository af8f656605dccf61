"""Time series. The references marginalise the latent states and the change point."""

import numpy as np
from numpy.random import Generator

from benchmarks.calibration.densities import (
    normal_lpdf,
    poisson_lpmf,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import Location, Positive, Probability, Scale
from benchmarks.targets import Array


def make_autoregression(rng: Generator) -> Model:
    y = 5 + rng.normal(size=50)
    for i in range(1, len(y)):
        y[i] += 0.6 * (y[i - 1] - 5)

    def compute_log_likelihood(mu: Array, rho: Array, sigma: Array) -> Array:
        initial = normal_lpdf(y[0], mu, sigma / np.sqrt(1 - rho**2))
        return np.hstack([initial, normal_lpdf(y[1:], mu + rho * (y[:-1] - mu), sigma)])

    return Model(
        {"y": y},
        {"mu": Location(10), "rho": Probability(), "sigma": Scale(2.5)},
        compute_log_likelihood,
    )


def make_local_level(rng: Generator) -> Model:
    sigma = np.full(15, 1.0)
    y = rng.normal(rng.normal(0.3, 0.6, 15).cumsum(), sigma)

    def compute_log_likelihood(drift: Array, tau: Array) -> Array:
        # A Kalman filter.
        level, level_variance, terms = 0, 0, []
        for observation, error_variance in zip(y, sigma**2, strict=True):
            level, level_variance = level + drift, level_variance + tau**2
            total_variance = level_variance + error_variance
            terms.append(normal_lpdf(observation, level, np.sqrt(total_variance)))
            gain = level_variance / total_variance
            level, level_variance = level + gain * (observation - level), gain * error_variance
        return np.hstack(terms)

    return Model(
        {"y": y, "sigma": sigma}, {"drift": Location(1), "tau": Scale(1)}, compute_log_likelihood
    )


def make_change_point(rng: Generator) -> Model:
    y = rng.poisson(np.where(np.arange(50) < 20, 5, 2))

    def compute_log_likelihood(early: Array, late: Array) -> Array:
        before = poisson_lpmf(y[:-1], early).cumsum(1)
        after = poisson_lpmf(y[:0:-1], late).cumsum(1)[:, ::-1]
        return np.logaddexp.reduce(before + after, 1, keepdims=True)

    return Model({"y": y}, {"early": Positive(5), "late": Positive(5)}, compute_log_likelihood)


MODEL_FACTORIES = (
    make_autoregression,
    make_local_level,
    make_change_point,
)
