"""Linear, robust and nonlinear models of continuous measurements."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from benchmarks.calibration.densities import (
    gamma_lpdf,
    normal_lpdf,
    student_t_lpdf,
)
from benchmarks.calibration.posterior import Model
from benchmarks.calibration.priors import COEFFICIENTS, Location, Positive, Scale


def make_linear_regression(rng: Generator) -> Model:
    x = rng.normal(170, 10, 30)
    y = rng.normal(-60 + 0.75 * x, 6)
    return Model(
        {"x": x, "y": y},
        {"intercept": Location(100), "slope": Location(2.5), "precision": Positive(1)},
        lambda intercept, slope, precision: normal_lpdf(y, intercept + slope * x, precision**-0.5),
    )


def make_robust_regression(rng: Generator) -> Model:
    x = rng.normal(size=30)
    y = 1 + 2 * x + 0.7 * rng.standard_t(2, 30)
    return Model(
        {"x": x, "y": y},
        {**COEFFICIENTS, "sigma": Scale(2.5)},
        lambda intercept, slope, sigma: student_t_lpdf(y, 4, intercept + slope * x, sigma),
    )


def make_student_t(rng: Generator) -> Model:
    y = 3 + 1.5 * rng.standard_t(4, 40)
    return Model(
        {"y": y},
        {"mu": Location(10), "sigma": Scale(5), "nu": Positive(10)},
        lambda mu, sigma, nu: student_t_lpdf(y, nu, mu, sigma),
    )


def make_laplace(rng: Generator) -> Model:
    y = rng.laplace(4, 2, 25)
    return Model(
        {"y": y},
        {"mu": Location(10), "sigma": Scale(5)},
        lambda mu, sigma: -abs(y - mu) / sigma - np.log(sigma),
    )


def make_gamma_regression(rng: Generator) -> Model:
    x = rng.normal(size=30)
    y = rng.gamma(3, np.exp(2 + 0.6 * x) / 3)
    return Model(
        {"x": x, "y": y},
        {**COEFFICIENTS, "shape": Positive(5)},
        lambda intercept, slope, shape: gamma_lpdf(y, shape, shape / np.exp(intercept + slope * x)),
    )


def make_gumbel_maxima(rng: Generator) -> Model:
    y = rng.gumbel(85, 20, 40)
    return Model(
        {"y": y},
        {"mu": Location(100), "sigma": Scale(25)},
        lambda mu, sigma: (mu - y) / sigma - np.exp((mu - y) / sigma) - np.log(sigma),
    )


def make_michaelis_menten(rng: Generator) -> Model:
    x = np.repeat(np.geomspace(0.02, 1.1, 6), 2)
    y = rng.normal(210 * x / (0.07 + x), 10)
    return Model(
        {"x": x, "y": y},
        {"max_rate": Positive(200), "half_saturation": Positive(1), "sigma": Scale(20)},
        lambda max_rate, half_saturation, sigma: normal_lpdf(
            y, max_rate * x / (half_saturation + x), sigma
        ),
    )


def make_exponential_decay(rng: Generator) -> Model:
    x = np.linspace(0, 10, 25)
    y = rng.normal(8 * np.exp(-0.4 * x), 0.4)
    return Model(
        {"x": x, "y": y},
        {"amplitude": Location(10), "rate": Positive(1), "sigma": Scale(2.5)},
        lambda amplitude, rate, sigma: normal_lpdf(y, amplitude * np.exp(-rate * x), sigma),
    )


def make_logistic_growth(rng: Generator) -> Model:
    x, sigma = np.linspace(0, 30, 16), np.full(16, 4.0)
    y = rng.normal(80 * expit(0.35 * (x - 14)), sigma)
    return Model(
        {"x": x, "y": y, "sigma": sigma},
        {"capacity": Positive(100), "rate": Positive(1), "midpoint": Location(20)},
        lambda capacity, rate, midpoint: normal_lpdf(
            y, capacity * expit(rate * (x - midpoint)), sigma
        ),
    )


MODEL_FACTORIES = (
    make_linear_regression,
    make_robust_regression,
    make_student_t,
    make_laplace,
    make_gamma_regression,
    make_gumbel_maxima,
    make_michaelis_menten,
    make_exponential_decay,
    make_logistic_growth,
)
