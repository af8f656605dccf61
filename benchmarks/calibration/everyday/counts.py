"""Models of counts."""

import numpy as np
from numpy.random import Generator

from benchmarks.calibration.densities import (
    log_mix,
    negative_binomial_lpmf,
    poisson_lpmf,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import COEFFICIENTS, Positive, Probability
from benchmarks.targets import Array


def make_poisson_rate(rng: Generator) -> Model:
    exposure = rng.uniform(50, 500, 12)
    y = rng.poisson(0.003 * exposure)
    return Model(
        {"y": y, "exposure": exposure},
        {"rate": Positive(1)},
        lambda rate: poisson_lpmf(y, rate * exposure),
    )


def make_poisson_regression(rng: Generator) -> Model:
    x = rng.normal(size=40)
    y = rng.poisson(np.exp(1.5 + 0.5 * x))
    return Model(
        {"x": x, "y": y},
        COEFFICIENTS,
        lambda intercept, slope: poisson_lpmf(y, np.exp(intercept + slope * x)),
    )


def _simulate_negative_binomial(rng: Generator, means: Array, dispersion: float) -> Array:
    return rng.negative_binomial(dispersion, dispersion / (dispersion + means))


def make_negative_binomial(rng: Generator) -> Model:
    y = _simulate_negative_binomial(rng, np.full(30, 7.0), 3)
    return Model(
        {"y": y},
        {"mu": Positive(10), "phi": Positive(5)},
        lambda mu, phi: negative_binomial_lpmf(y, mu, phi),
    )


def make_negative_binomial_regression(rng: Generator) -> Model:
    x = rng.normal(size=30)
    y = _simulate_negative_binomial(rng, np.exp(2 + 0.5 * x), 2)
    return Model(
        {"x": x, "y": y},
        {**COEFFICIENTS, "phi": Positive(5)},
        lambda intercept, slope, phi: negative_binomial_lpmf(y, np.exp(intercept + slope * x), phi),
    )


def make_zero_inflated_poisson(rng: Generator) -> Model:
    y = rng.poisson(2.5, 60) * (rng.random(60) > 0.3)
    zero_log_likelihood = np.where(y == 0, 0, -np.inf)
    return Model(
        {"y": y},
        {"zero_probability": Probability(), "rate": Positive(5)},
        lambda weight, rate: log_mix(weight, zero_log_likelihood, poisson_lpmf(y, rate)),
    )


def make_zero_truncated_poisson(rng: Generator) -> Model:
    x = rng.normal(size=60)
    y = rng.poisson(np.exp(0.5 + 0.4 * x))
    x, y = x[y > 0], y[y > 0]

    def compute_log_likelihood(intercept: Array, slope: Array) -> Array:
        rate = np.exp(intercept + slope * x)
        return poisson_lpmf(y, rate) - np.log(-np.expm1(-rate))

    return Model({"x": x, "y": y}, COEFFICIENTS, compute_log_likelihood)


MODEL_FACTORIES = (
    make_poisson_rate,
    make_poisson_regression,
    make_negative_binomial,
    make_negative_binomial_regression,
    make_zero_inflated_poisson,
    make_zero_truncated_poisson,
)
