"""Adaptive cubature of a density in up to three dimensions.

The rule is that of Genz and Malik (1980), of degree 7 with an embedded rule of degree 5. Unlike
`scipy.integrate.cubature`, this starts from a partition graded around every maximum, so it cannot
step over a narrow peak, and it refines many cells in each vectorised call.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from benchmarks.calibration.maxima import LogDensity, Maximum, find_maxima
from benchmarks.targets import Array

# By dimension. In few dimensions refinement is cheap, and the error estimate is less reliable
# because it sums over few cells.
RELATIVE_TOLERANCES = {1: 1e-7, 2: 1e-6, 3: 2e-4}
MAX_CELL_COUNT = 200_000


class QuadratureError(Exception):
    """The reference did not converge."""


@dataclass(frozen=True)
class Rule:
    """A cubature rule on [-1, 1]^dimension whose weights sum to 1."""

    nodes: Array
    weights: Array
    error_weights: Array
    # Column k gives the fourth difference along axis k.
    difference_weights: Array


@cache
def _make_rule(dimension: int) -> Rule:
    signs = np.array(list(product((-1, 0, 1), repeat=dimension)))
    nonzero_counts = abs(signs).sum(1)
    d = dimension
    # Each orbit has a count of nonzero coordinates, their square, and weights of degree 7 and 5.
    orbits = [
        (0, 0, (12824 - 9120 * d + 400 * d * d) / 19683, (729 - 950 * d + 50 * d * d) / 729),
        (1, 9 / 70, 980 / 6561, 245 / 486),
        (1, 9 / 10, (1820 - 400 * d) / 19683, (265 - 100 * d) / 1458),
        (2, 9 / 10, 200 / 19683, 25 / 729),
        (d, 9 / 19, 6859 / 19683 / 2**d, 0),
    ]
    orbit_nodes = [signs[nonzero_counts == count] * square**0.5 for count, square, _, _ in orbits]
    orbit_indices = np.repeat(range(len(orbits)), [len(nodes) for nodes in orbit_nodes])
    nodes = np.vstack(orbit_nodes)
    weights, embedded_weights = np.array(orbits)[orbit_indices, 2:].T
    difference_weights = (nodes != 0) * np.array([0, 7, -1, 0, 0])[orbit_indices, None]
    difference_weights[0] = -12
    return Rule(nodes, weights, weights - embedded_weights, difference_weights)


def _make_breakpoints(maxima: list[Maximum], axis: int, limit: float, ratio: float) -> Array:
    """Returns breakpoints whose spacing grows by about `ratio` away from the nearest maximum.

    Within 6 marginal widths of a maximum the spacing is bounded, so that a correlated ridge cannot
    pass between the nodes of a cell.
    """
    centres = np.array([maximum.position[axis] for maximum in maxima])
    widths = np.array([maximum.widths[axis] for maximum in maxima])
    core_radii = 6 * np.array([maximum.marginal_widths[axis] for maximum in maxima])
    breakpoints = [-limit]
    while (position := breakpoints[-1]) < limit:
        steps = np.where(
            centres > position,
            (centres - position) * (1 - 1 / ratio),
            (position - centres) * (ratio - 1),
        )
        core_steps = np.maximum(centres - core_radii - position, 2 * ratio * widths)
        core_steps[position > centres + core_radii] = np.inf
        step = np.minimum(np.maximum(steps, ratio * widths), core_steps).min()
        breakpoints.append(min(position + step, limit))
    return np.array(breakpoints)


class Cubature:
    """A partition of [-limit, limit]^dimension on which the rule integrates the density.

    `grading_ratio` and `seed` determine the initial partition. The probabilities of the `nodes`
    sum to 1; some are negative.
    """

    def __init__(
        self, log_density: LogDensity, dimension: int, limit: float, grading_ratio: float, seed: int
    ) -> None:
        self._log_density = log_density
        self._rule = _make_rule(dimension)
        maxima = find_maxima(log_density, dimension, limit, seed)
        self._highest = maxima[0]
        breakpoints = [_make_breakpoints(maxima, k, limit, grading_ratio) for k in range(dimension)]
        self._lower = np.array(list(product(*(points[:-1] for points in breakpoints))))
        self._upper = np.array(list(product(*(points[1:] for points in breakpoints))))
        self._values = self._evaluate_cells(self._lower, self._upper)
        while len(indices := self._select_inaccurate_cells()):
            if len(self._values) > MAX_CELL_COUNT:
                raise QuadratureError(f"the cubature needs more than {MAX_CELL_COUNT:,} cells")
            self._bisect_cells(indices)
        self._masses = self._values @ self._rule.weights
        self.nodes = self._get_nodes(self._lower, self._upper).reshape(-1, dimension)
        self.probabilities = (self._values * self._rule.weights).ravel() / self._masses.sum()

    def compute_cdf(self, axis: int, coordinate: float) -> float:
        """Returns the marginal probability below `coordinate` on `axis`."""
        is_below = self._upper[:, axis] <= coordinate
        is_cut = (self._lower[:, axis] < coordinate) & ~is_below
        upper = self._upper[is_cut]
        upper[:, axis] = coordinate
        cut_masses = self._evaluate_cells(self._lower[is_cut], upper) @ self._rule.weights
        return float((self._masses[is_below].sum() + cut_masses.sum()) / self._masses.sum())

    def _get_nodes(self, lower: Array, upper: Array) -> Array:
        return lower[:, None] + (upper - lower)[:, None] * (self._rule.nodes + 1) / 2

    def _evaluate_cells(self, lower: Array, upper: Array) -> Array:
        """Returns the density times the cell's volume, indexed [cell, node]."""
        nodes = self._get_nodes(lower, upper)
        log_densities = self._log_density(nodes.reshape(-1, lower.shape[1]))
        densities = np.exp(log_densities - self._highest.log_density).reshape(nodes.shape[:2])
        return densities * (upper - lower).prod(1, keepdims=True)

    def _select_inaccurate_cells(self) -> Array:
        """Returns the cells that contribute most of the error, or none if it is within tolerance.

        The error is the sum of the relative errors of the mass and of a fourth moment, which
        makes the partition resolve the tails too.
        """
        offsets = ((self._lower + self._upper) / 2 - self._highest.position) / self._highest.widths
        fourth_powers = (offsets**2).sum(1) ** 2
        masses = abs(self._values @ self._rule.weights)
        importances = 1 / masses.sum() + 0.1 * fourth_powers / (masses @ fourth_powers)
        errors = abs(self._values @ self._rule.error_weights) * importances
        if errors.sum() < RELATIVE_TOLERANCES[offsets.shape[1]]:
            return np.empty(0, int)
        order = np.argsort(-errors)
        return order[: np.searchsorted(errors[order].cumsum(), 0.8 * errors.sum()) + 1]

    def _bisect_cells(self, indices: Array) -> None:
        """Bisects each cell along the axis with the largest fourth difference."""
        axes = abs(self._values[indices] @ self._rule.difference_weights).argmax(1)
        lower, upper = self._lower[indices], self._upper[indices]
        is_split_axis = axes[:, None] == np.arange(lower.shape[1])
        midpoints = (lower + upper) / 2
        new_lower = np.vstack([lower, np.where(is_split_axis, midpoints, lower)])
        new_upper = np.vstack([np.where(is_split_axis, midpoints, upper), upper])
        new_values = self._evaluate_cells(new_lower, new_upper)
        self._lower = np.vstack([np.delete(self._lower, indices, 0), new_lower])
        self._upper = np.vstack([np.delete(self._upper, indices, 0), new_upper])
        self._values = np.vstack([np.delete(self._values, indices, 0), new_values])
