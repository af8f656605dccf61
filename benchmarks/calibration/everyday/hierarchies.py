"""Hierarchical models. Hastings samples the group effects, and the references marginalise them."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from benchmarks.calibration.densities import (
    binomial_logit_lupmf,
    negative_binomial_lpmf,
    normal_lpdf,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import Location, Positive, Scale
from benchmarks.targets import Array

HERMITE_NODE_COUNT = 16


def make_meta_analysis(rng: Generator) -> Model:
    standard_error = rng.uniform(0.1, 0.4, 10)
    y = rng.normal(0.3, np.hypot(0.2, standard_error))
    return Model(
        {"y": y, "standard_error": standard_error},
        {"mu": Location(1), "tau": Scale(1)},
        lambda mu, tau: normal_lpdf(y, mu, np.hypot(tau, standard_error)),
    )


def make_random_intercepts(rng: Generator) -> Model:
    group_count, group_size = 10, 6
    y = rng.normal(rng.normal(8, 2, (group_count, 1)), 1, (group_count, group_size))
    means, variances = y.mean(1), y.var(1)

    def compute_log_likelihood(mu: Array, tau: Array, sigma: Array) -> Array:
        within_groups = -(group_size - 1) * np.log(sigma) - group_size * variances / (2 * sigma**2)
        return within_groups + normal_lpdf(means, mu, np.sqrt(tau**2 + sigma**2 / group_size))

    return Model(
        {"y": y}, {"mu": Location(10), "tau": Scale(5), "sigma": Scale(5)}, compute_log_likelihood
    )


def make_poisson_gamma(rng: Generator) -> Model:
    exposure = rng.uniform(5, 100, 10)
    y = rng.poisson(rng.gamma(1.5, 0.5, 10) * exposure)
    return Model(
        {"y": y, "exposure": exposure},
        {"alpha": Positive(1), "beta": Positive(1)},
        lambda alpha, beta: negative_binomial_lpmf(y, alpha / beta * exposure, alpha),
    )


def make_binomial_hierarchy(rng: Generator) -> Model:
    trials = rng.integers(30, 80, 12)
    y = rng.binomial(trials, expit(rng.normal(-0.7, 0.5, 12)))
    nodes, weights = np.polynomial.hermite_e.hermegauss(HERMITE_NODE_COUNT)
    nodes, weights = nodes[:, None, None], weights[:, None, None]
    empirical_log_odds = np.log((y + 0.5) / (trials - y + 0.5))
    empirical_variance = 1 / (y + 0.5) + 1 / (trials - y + 0.5)

    def compute_log_likelihood(mu: Array, tau: Array) -> Array:
        # Gauss-Hermite quadrature around a normal approximation to each group's z given mu and tau.
        total_variance = tau**2 + empirical_variance
        z_sd = np.sqrt(empirical_variance / total_variance)
        z = tau * (empirical_log_odds - mu) / total_variance + z_sd * nodes
        log_terms = binomial_logit_lupmf(y, trials, mu + tau * z) + (nodes**2 - z**2) / 2
        return np.logaddexp.reduce(log_terms + np.log(weights)) + np.log(z_sd)

    return Model(
        {"trials": trials, "y": y}, {"mu": Location(5), "tau": Scale(1)}, compute_log_likelihood
    )


MODEL_FACTORIES = (
    make_meta_analysis,
    make_random_intercepts,
    make_poisson_gamma,
    make_binomial_hierarchy,
)
