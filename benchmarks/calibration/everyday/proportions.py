"""Models of binary outcomes and proportions."""

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, expit, ndtr

from benchmarks.calibration.densities import (
    beta_lpdf,
    binomial_logit_lupmf,
    binomial_lupmf,
    log_mix,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import COEFFICIENTS, Location, Positive, Probability
from benchmarks.targets import Array


def make_logistic_regression(rng: Generator) -> Model:
    x, z = rng.normal(size=60), rng.integers(2, size=60)
    y = rng.binomial(1, expit(-0.5 + x + 0.7 * z))
    return Model(
        {"x": x, "z": z, "y": y},
        {"intercept": Location(5), "x_slope": Location(2.5), "z_slope": Location(2.5)},
        lambda intercept, x_slope, z_slope: binomial_logit_lupmf(
            y, 1, intercept + x_slope * x + z_slope * z
        ),
    )


def make_separated_logistic(rng: Generator) -> Model:
    treated, trials = np.array([0, 1]), np.array([40, 40])
    y = rng.binomial(trials, [0.25, 0])
    return Model(
        {"treated": treated, "trials": trials, "y": y},
        {"intercept": Location(5), "effect": Location(2.5)},
        lambda intercept, effect: binomial_logit_lupmf(y, trials, intercept + effect * treated),
    )


def make_probit_bioassay(rng: Generator) -> Model:
    x, trials = np.linspace(-1.5, 1.5, 6), np.full(6, 12)
    y = rng.binomial(trials, ndtr(0.2 + x))
    return Model(
        {"x": x, "trials": trials, "y": y},
        COEFFICIENTS,
        lambda intercept, slope: binomial_lupmf(y, trials, ndtr(intercept + slope * x)),
    )


def make_beta_proportions(rng: Generator) -> Model:
    y = rng.beta(2, 6, 30)
    return Model(
        {"y": y},
        {"mu": Probability(), "concentration": Positive(10)},
        lambda mu, concentration: beta_lpdf(y, mu * concentration, (1 - mu) * concentration),
    )


def make_beta_binomial(rng: Generator) -> Model:
    trials = rng.integers(15, 50, 30)
    y = rng.binomial(trials, rng.beta(2, 10, 30))

    def compute_log_likelihood(mu: Array, concentration: Array) -> Array:
        a, b = mu * concentration, (1 - mu) * concentration
        return betaln(a + y, b + trials - y) - betaln(a, b)

    return Model(
        {"trials": trials, "y": y},
        {"mu": Probability(), "concentration": Positive(10)},
        compute_log_likelihood,
    )


def make_occupancy(rng: Generator) -> Model:
    visits = np.full(50, 4)
    y = rng.binomial(visits, 0.3) * (rng.random(50) < 0.6)
    unoccupied_log_likelihood = np.where(y == 0, 0, -np.inf)
    return Model(
        {"visits": visits, "y": y},
        {"occupancy": Probability(), "detection": Probability()},
        lambda occupancy, detection: log_mix(
            occupancy, binomial_lupmf(y, visits, detection), unoccupied_log_likelihood
        ),
    )


MODEL_FACTORIES = (
    make_logistic_regression,
    make_separated_logistic,
    make_probit_bioassay,
    make_beta_proportions,
    make_beta_binomial,
    make_occupancy,
)
