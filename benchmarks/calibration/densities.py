"""Log densities for the references, in Stan's parameterisation.

These omit the argument checks of `scipy.stats`, which would dominate the cost of the quadrature.
"""

import numpy as np
from scipy.special import betaln, gammaln, log_expit, xlog1py, xlogy

from benchmarks.targets import Array


def normal_lpdf(y: Array, mu: Array, sigma: Array) -> Array:
    return -0.5 * ((y - mu) / sigma) ** 2 - np.log(sigma * np.sqrt(2 * np.pi))


def student_t_lpdf(y: Array, nu: Array, mu: Array, sigma: Array) -> Array:
    log_normaliser = betaln(0.5, nu / 2) + np.log(sigma * np.sqrt(nu))
    return -(nu + 1) / 2 * np.log1p(((y - mu) / sigma) ** 2 / nu) - log_normaliser


def gamma_lpdf(y: Array, shape: Array, rate: Array) -> Array:
    return shape * np.log(rate) - gammaln(shape) + (shape - 1) * np.log(y) - rate * y


def beta_lpdf(y: Array, a: Array, b: Array) -> Array:
    return (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - betaln(a, b)


def poisson_lpmf(count: Array, rate: Array) -> Array:
    return count * np.log(rate) - rate - gammaln(count + 1)


def negative_binomial_lpmf(count: Array, mean: Array, dispersion: Array) -> Array:
    log_coefficient = -betaln(dispersion, count + 1) - np.log(dispersion + count)
    return (
        log_coefficient
        - dispersion * np.log1p(mean / dispersion)
        - xlog1py(count, dispersion / mean)
    )


def binomial_lupmf(successes: Array, trials: Array, probability: Array) -> Array:
    """Omits the binomial coefficient."""
    return xlogy(successes, probability) + xlog1py(trials - successes, -probability)


def binomial_logit_lupmf(successes: Array, trials: Array, log_odds: Array) -> Array:
    """Omits the binomial coefficient."""
    return trials * log_expit(log_odds) - (trials - successes) * log_odds


def log_mix(weight: Array, first: Array, second: Array) -> Array:
    return np.logaddexp(np.log(weight) + first, np.log1p(-weight) + second)
