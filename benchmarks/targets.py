"""Synthetic targets, each defined as a model file for Hastings and a log density for the peers."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.command import Problem
from benchmarks.paths import MODELS_DIRECTORY, SAMPLES_DIRECTORY, write_data_file

Array = Any  # A NumPy or JAX array.
DATA_SEED = 20240101


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    model_path: Path
    dimension: int
    # A random-walk scale that gives a moderate acceptance rate.
    step_scale: float
    # Maps (numpy or jax.numpy, data, x[..., dimension]) to the unconstrained log density[...].
    log_density: Callable[[Any, dict[str, Array], Array], Array]
    data: dict[str, Array] = field(default_factory=dict)
    # Returns the posterior mean and covariance. The peers use them, and this call is not timed.
    compute_moments: Callable[[], tuple[Array, Array]] | None = None

    @cached_property
    def problem(self) -> Problem:
        """The model and data files for Hastings. The first access writes the data file."""
        if not self.data:
            return Problem(self.model_path)
        return Problem(self.model_path, write_data_file(f"{self.name}.json", self.data))

    @property
    def evaluation_cost(self) -> int:
        """The approximate number of values that one evaluation of the density reads."""
        return self.dimension + sum(int(np.size(array)) for array in self.data.values())


@cache
def make_normal(dimension: int) -> Target:
    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        return -0.5 * (x * x).sum(-1)

    step_scale = 2.38 / dimension**0.5
    return Target(
        f"normal{dimension}",
        MODELS_DIRECTORY / "normal.hpp",
        dimension,
        step_scale,
        compute_log_density,
        {"D": dimension},
    )


@cache
def make_branching() -> Target:
    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        return xp.where(abs(x) < 1, -0.5 * x * x, 0.5 - abs(x)).sum(-1)

    return Target(
        "branching", MODELS_DIRECTORY / "branching.hpp", 10, 1.0, compute_log_density, {"D": 10}
    )


@cache
def make_banana() -> Target:
    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        square = x[..., 0] ** 2
        return -0.005 * square - 0.5 * (x[..., 1] + 0.03 * (square - 100)) ** 2

    return Target(
        "banana",
        SAMPLES_DIRECTORY / "banana.hpp",
        2,
        2.0,
        compute_log_density,
        compute_moments=lambda: (np.zeros(2), np.diag([100.0, 19.0])),
    )


@cache
def make_gamma() -> Target:
    """The model's user-defined proposal is a random walk with scale 0.5 on the log of x."""

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        return 3 * x[..., 0] - xp.exp(x[..., 0])

    return Target("gamma", SAMPLES_DIRECTORY / "gamma_proposal.hpp", 1, 0.5, compute_log_density)


@cache
def make_mixture() -> Target:
    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        centre = 10 / 5**0.5
        narrow_log_density = -12.5 * ((x + centre) ** 2).sum(-1) + float(np.log(0.3 / 0.2**5))
        wide_log_density = -0.5 * ((x - centre) ** 2).sum(-1) + float(np.log(0.7))
        return xp.logaddexp(narrow_log_density, wide_log_density)

    return Target("mixture", SAMPLES_DIRECTORY / "mixture.hpp", 5, 1.0, compute_log_density)


@cache
def make_schools() -> Target:
    """The state x is (mu, log tau, z)."""
    json_data = json.loads((SAMPLES_DIRECTORY / "eight_schools.json").read_text())
    y, sigma = np.array(json_data["y"], float), np.array(json_data["sigma"], float)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        mu, log_tau, z = x[..., 0], x[..., 1], x[..., 2:]
        tau = xp.exp(log_tau)
        residual = (data["y"] - mu[..., None] - tau[..., None] * z) * (1 / data["sigma"])
        log_prior = log_tau - 0.02 * mu * mu - xp.log1p(0.04 * tau * tau)
        return log_prior - 0.5 * (z * z + residual * residual).sum(-1)

    def compute_moments() -> tuple[Array, Array]:
        # The likelihood is weak, so importance sampling from the prior is accurate.
        rng = np.random.default_rng(DATA_SEED)
        draw_count = 50_000
        mu, tau = rng.normal(0, 5, (draw_count, 1)), abs(5 * rng.standard_cauchy((draw_count, 1)))
        z = rng.standard_normal((draw_count, 8))
        log_weights = -0.5 * (((y - mu - tau * z) / sigma) ** 2).sum(1)
        draws, weights = np.hstack([mu, np.log(tau), z]), np.exp(log_weights)
        return np.average(draws, 0, weights), np.cov(draws.T, aweights=weights)

    data = {"y": y, "sigma": sigma}
    return Target(
        "schools",
        SAMPLES_DIRECTORY / "eight_schools.hpp",
        10,
        0.75,
        compute_log_density,
        data,
        compute_moments,
    )


@cache
def make_corr20() -> Target:
    """A randomly rotated normal, with variances from 0.01 to 100."""
    rotation = np.linalg.qr(np.random.default_rng(DATA_SEED).standard_normal((20, 20)))[0]
    variances = np.logspace(-2, 2, 20)

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        return -0.5 * ((x @ data["W"].T) ** 2).sum(-1)

    def compute_moments() -> tuple[Array, Array]:
        return np.zeros(20), (rotation * variances) @ rotation.T

    data = {"W": (rotation / np.sqrt(variances)).T}
    return Target(
        "corr20",
        MODELS_DIRECTORY / "corr20.hpp",
        20,
        0.1,
        compute_log_density,
        data,
        compute_moments,
    )


def simulate_regression(
    column_count: int, row_count: int
) -> tuple[np.random.Generator, Array, Array]:
    """Returns the generator, a design matrix with an intercept, and the true linear predictor."""
    rng = np.random.default_rng(DATA_SEED)
    design_matrix = np.column_stack(
        [np.ones(row_count), rng.standard_normal((row_count, column_count - 1))]
    )
    return rng, design_matrix, design_matrix @ (0.4 * rng.standard_normal(column_count))


@cache
def make_logistic(column_count: int = 25, row_count: int = 1000) -> Target:
    rng, design_matrix, log_odds = simulate_regression(column_count, row_count)
    y = (rng.random(row_count) < 1 / (1 + np.exp(-log_odds))).astype(int)
    signed_design = np.ascontiguousarray(design_matrix.T * (2 * y - 1))

    def compute_log_density(xp: Any, data: dict[str, Array], x: Array) -> Array:
        z = x @ xp.asarray(signed_design, x.dtype)
        return (xp.minimum(z, 0) - xp.log1p(xp.exp(-abs(z)))).sum(-1) - 0.5 * (x * x).sum(-1)

    def compute_moments() -> tuple[Array, Array]:
        # The moments are those of the Laplace approximation, whose mode Newton's method finds.
        mode = np.zeros(column_count)
        for _ in range(12):
            p = 1 / (1 + np.exp(-design_matrix @ mode))
            covariance = np.linalg.inv(
                (design_matrix.T * p * (1 - p)) @ design_matrix + np.eye(column_count)
            )
            mode += covariance @ (design_matrix.T @ (y - p) - mode)
        return mode, covariance

    name, step_scale = f"logistic{column_count}x{row_count}", 5 / (column_count * row_count) ** 0.5
    return Target(
        name,
        SAMPLES_DIRECTORY / "logistic.hpp",
        column_count,
        step_scale,
        compute_log_density,
        {"X": design_matrix, "y": y},
        compute_moments,
    )
