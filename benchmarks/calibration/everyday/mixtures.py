"""Two-component mixtures."""

import numpy as np
from numpy.random import Generator

from benchmarks.calibration.densities import (
    log_mix,
    normal_lpdf,
    poisson_lpmf,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import Location, Positive, Probability, Scale


def make_unordered_mixture(rng: Generator) -> Model:
    y = rng.normal(np.where(rng.random(40) < 0.35, -1, 3), 1)
    return Model(
        {"y": y},
        {"weight": Probability(), "mu_a": Location(5), "mu_b": Location(5)},
        lambda weight, mu_a, mu_b: log_mix(
            weight, normal_lpdf(y, mu_a, 1), normal_lpdf(y, mu_b, 1)
        ),
    )


def make_ordered_mixture(rng: Generator) -> Model:
    unordered = make_unordered_mixture(rng)
    return Model(
        unordered.data,
        {"weight": Probability(), "mu[0]": Location(5), "mu[1]": Location(5)},
        lambda weight, lower, upper: np.where(
            lower < upper, unordered.compute_log_likelihood(weight, lower, upper), -np.inf
        ),
    )


def make_poisson_mixture(rng: Generator) -> Model:
    y = rng.poisson(np.where(rng.random(40) < 0.6, 3, 12))
    return Model(
        {"y": y},
        {"weight": Probability(), "rate_a": Positive(10), "rate_b": Positive(10)},
        lambda weight, rate_a, rate_b: log_mix(
            weight, poisson_lpmf(y, rate_a), poisson_lpmf(y, rate_b)
        ),
    )


def make_outlier_mixture(rng: Generator) -> Model:
    y = rng.normal(5, np.where(rng.random(30) < 0.15, 10, 1))
    return Model(
        {"y": y},
        {"outlier_probability": Probability(), "mu": Location(10), "sigma": Scale(5)},
        lambda weight, mu, sigma: log_mix(
            weight, normal_lpdf(y, mu, 10 * sigma), normal_lpdf(y, mu, sigma)
        ),
    )


MODEL_FACTORIES = (
    make_unordered_mixture,
    make_ordered_mixture,
    make_poisson_mixture,
    make_outlier_mixture,
)
