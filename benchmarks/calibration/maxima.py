"""Finds the local maxima of a log density in a few dimensions, to initialise a cubature."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.stats import qmc

from benchmarks.targets import Array

# Maps points[point, dimension] to values[point].
LogDensity = Callable[[Array], Array]

CANDIDATE_COUNT = 4096
CANDIDATE_RADIUS = 8
START_COUNT = 12
# A maximum whose log density is this far below the highest is discarded.
MAX_LOG_DENSITY_DEFICIT = 30
# Bounds the ratio of a marginal width to a width where the Hessian is singular.
MAX_ELONGATION = 30


@dataclass(frozen=True)
class Maximum:
    position: Array
    log_density: float
    # For each axis, the distance at which the log density has decreased by 0.5.
    widths: Array
    # The sds of the Laplace approximation, which exceed `widths` along a correlated ridge.
    marginal_widths: Array


def _compute_marginal_widths(log_density: LogDensity, position: Array, widths: Array) -> Array:
    relative_step = 0.01
    steps = relative_step * np.diag(widths)
    sums, differences = (
        (steps[:, None] + sign * steps).reshape(-1, len(steps)) for sign in (1, -1)
    )
    stencil = position + np.vstack([sums, -sums, differences, -differences])
    values = np.maximum(log_density(stencil), -1e30).reshape(4, *steps.shape)
    hessian = (values[0] + values[1] - values[2] - values[3]) / (2 * relative_step) ** 2
    curvatures, directions = np.linalg.eigh(-hessian)
    return widths * np.sqrt(directions**2 @ (1 / curvatures.clip(min=MAX_ELONGATION**-2)))


def _optimise_from(log_density: LogDensity, start: Array, limit: float) -> Maximum:
    dimension = len(start)
    axes = np.eye(dimension)
    step = 1e-6

    def compute_loss_and_gradient(point: Array) -> tuple[float, Array]:
        stencil = point + step * np.vstack([np.zeros(dimension), axes, -axes])
        # The line search stalls on huge losses, so arcsinh compresses them.
        losses = np.arcsinh(np.minimum(-log_density(stencil.clip(-limit, limit)), 1e300))
        return losses[0], (losses[1 : dimension + 1] - losses[dimension + 1 :]) / (2 * step)

    optimum = minimize(
        compute_loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-12}
    )
    position, max_log_density = optimum.x.clip(-limit, limit), -np.sinh(optimum.fun)
    distances = np.geomspace(1e-5, 2, 60)
    widths = []
    for axis in axes:
        offsets = np.outer(distances, axis)
        profile = np.minimum(log_density(position + offsets), log_density(position - offsets))
        widths.append(distances[profile < max_log_density - 0.5].min(initial=distances[-1]))
    marginal_widths = _compute_marginal_widths(log_density, position, np.array(widths))
    return Maximum(position, max_log_density, np.array(widths), marginal_widths)


def find_maxima(log_density: LogDensity, dimension: int, limit: float, seed: int) -> list[Maximum]:
    """Returns the distinct maxima within ±`limit`, highest first.

    The optimiser starts from the best points of a Sobol sequence that `seed` scrambles.
    """
    candidates = CANDIDATE_RADIUS * (2 * qmc.Sobol(dimension, rng=seed).random(CANDIDATE_COUNT) - 1)
    starts = candidates[np.argsort(-log_density(candidates))[:START_COUNT]]
    optima = [_optimise_from(log_density, start, limit) for start in starts]
    optima.sort(key=lambda optimum: -optimum.log_density)
    maxima: list[Maximum] = []
    for optimum in optima:
        is_distinct = all(
            (abs(optimum.position - maximum.position) > 2 * maximum.widths).any()
            for maximum in maxima
        )
        if is_distinct and optimum.log_density > optima[0].log_density - MAX_LOG_DENSITY_DEFICIT:
            maxima.append(optimum)
    return maxima
