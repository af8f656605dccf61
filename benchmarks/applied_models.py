"""Common applied models, each of which exercises a different part of the math library."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from benchmarks.paths import MODELS_DIRECTORY
from benchmarks.targets import DATA_SEED, Array, Target, make_logistic, simulate_regression


def _import_jax_special() -> Any:
    from jax.scipy import special

    return special


@cache
def make_logistic_loop() -> Target:
    return replace(
        make_logistic(), name="logistic_loop", model_path=MODELS_DIRECTORY / "logistic_loop.hpp"
    )


@cache
def make_robust() -> Target:
    """The state x is (beta, log sigma)."""
    rng, design_matrix, mean = simulate_regression(5, 200)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        z = (data["y"] - x[..., :-1] @ data["X"].T) * xp.exp(-x[..., -1:])
        log_likelihood = -2.5 * xp.log1p(0.25 * z * z).sum(-1) - mean.size * x[..., -1]
        return log_likelihood - 0.5 * (x * x).sum(-1)

    data = {"X": design_matrix, "y": mean + rng.standard_t(4, mean.size)}
    return Target("robust", MODELS_DIRECTORY / "robust.hpp", 6, 0.07, compute_log_density, data)


@cache
def make_poisson() -> Target:
    rng, design_matrix, true_log_rate = simulate_regression(8, 500)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        log_rate = x @ data["X"].T
        return (data["y"] * log_rate - xp.exp(log_rate)).sum(-1) - 0.5 * (x * x).sum(-1)

    data = {"X": design_matrix, "y": rng.poisson(np.exp(true_log_rate))}
    return Target("poisson", MODELS_DIRECTORY / "poisson.hpp", 8, 0.03, compute_log_density, data)


@cache
def make_overdispersed() -> Target:
    """The state x is (beta, log phi)."""
    rng, design_matrix, true_log_mean = simulate_regression(4, 300)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        y, log_mean, log_phi = data["y"], x[..., :-1] @ data["X"].T, x[..., -1:]
        phi = xp.exp(log_phi)
        gammaln = _import_jax_special().gammaln
        log_gamma_ratio = gammaln(y + phi) - gammaln(phi)
        terms = (
            log_gamma_ratio
            + y * log_mean
            + phi * log_phi
            - (y + phi) * xp.log(xp.exp(log_mean) + phi)
        )
        return terms.sum(-1) - 0.5 * (x * x).sum(-1)

    data = {"X": design_matrix, "y": rng.negative_binomial(2, 2 / (2 + np.exp(true_log_mean)))}
    return Target(
        "overdispersed", MODELS_DIRECTORY / "overdispersed.hpp", 5, 0.08, compute_log_density, data
    )


@cache
def make_probit() -> Target:
    rng, design_matrix, mean = simulate_regression(6, 400)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        signed_predictor = (2 * data["y"] - 1) * (x @ data["X"].T)
        erfc = _import_jax_special().erfc
        return xp.log(erfc(signed_predictor * -(0.5**0.5))).sum(-1) - 0.5 * (x * x).sum(-1)

    data = {"X": design_matrix, "y": (mean + rng.standard_normal(mean.size) > 0).astype(int)}
    return Target("probit", MODELS_DIRECTORY / "probit.hpp", 6, 0.07, compute_log_density, data)


@cache
def make_survival() -> Target:
    """The state x is (log shape, log scale)."""
    lifetimes = np.random.default_rng(DATA_SEED).weibull(1.5, 300)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        shape, scale = xp.exp(x[..., :1]), xp.exp(x[..., 1:])
        cumulative_hazard = (data["time"] / scale) ** shape
        terms = data["died"] * xp.log(shape * cumulative_hazard) - cumulative_hazard
        return terms.sum(-1) - 0.5 * (x * x).sum(-1)

    data = {"time": np.minimum(lifetimes, 1.5), "died": (lifetimes < 1.5).astype(int)}
    return Target("survival", MODELS_DIRECTORY / "survival.hpp", 2, 0.08, compute_log_density, data)


@cache
def make_sinusoid() -> Target:
    t = np.linspace(-5, 5, 200)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        residual = data["y"] - x[..., :1] * xp.sin(x[..., 1:2] * data["t"] + x[..., 2:])
        return -0.5 * ((residual * residual).sum(-1) + (x * x).sum(-1))

    data = {"t": t, "y": np.sin(t + 0.5) + np.random.default_rng(DATA_SEED).standard_normal(t.size)}
    return Target("sinusoid", MODELS_DIRECTORY / "sinusoid.hpp", 3, 0.08, compute_log_density, data)


@cache
def make_intercepts() -> Target:
    """The state x is (a, log sigma)."""
    rng = np.random.default_rng(DATA_SEED)
    group_count = 30
    group = rng.integers(group_count, size=1000, dtype=np.int32)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        sum_of_squares = ((data["y"] - x[..., group]) ** 2).sum(-1)
        return (
            -0.5 * (sum_of_squares * xp.exp(-2 * x[..., -1]) + (x * x).sum(-1))
            - group.size * x[..., -1]
        )

    y = rng.standard_normal(group_count)[group] + rng.standard_normal(group.size)
    data = {"y": y, "group": group, "groups": group_count}
    return Target(
        "intercepts",
        MODELS_DIRECTORY / "intercepts.hpp",
        group_count + 1,
        0.04,
        compute_log_density,
        data,
    )


TARGET_FACTORIES = (
    make_logistic_loop,
    make_robust,
    make_poisson,
    make_overdispersed,
    make_probit,
    make_survival,
    make_sinusoid,
    make_intercepts,
)
