"""Random mixtures with separated modes, for models/random_modes.hpp.

The distribution of the targets was fixed before any was sampled, and is not tuned to results:

- The dimension is uniform on 1 to 20. There are 2 or 3 components, with equal probability.
- The weights are uniform on the part of the simplex where each is at least 0.1.
- The target's unit is log-uniform on 0.1 to 10. Each component's scale is that unit times a factor
  that is log-uniform on 1 to 3.
- The first centre is normal, with an sd of 3 units in each coordinate. Each other centre lies in a
  uniformly random direction from it, at a distance that is log-uniform on 6 to 50 times the larger
  of the two scales. The centres are redrawn if any two are less than 6 such scales apart.
- In half of the targets, each component has correlation rho^|i - j|, with its own rho uniform on
  -0.9 to 0.9.
- In a quarter of the targets, the components are Student t with nu uniform on 5 to 10.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.random import Generator
from scipy.stats import multivariate_normal, multivariate_t

from benchmarks.command import Json
from benchmarks.targets import Array

MIN_WEIGHT = 0.1
MIN_SEPARATION = 6
MAX_SEPARATION = 50
OVERLAP_DRAW_COUNT = 20_000


@dataclass(frozen=True)
class Mixture:
    weights: Array
    centres: Array
    shape_matrices: Array
    # The degrees of freedom, or 0 for normal components.
    nu: float

    def format_description(self) -> str:
        kind = f"Student t({self.nu:.1f})" if self.nu else "normal"
        weights = ", ".join(f"{weight:.2f}" for weight in self.weights)
        return f"{self.centres.shape[1]}-dimensional {kind} with weights {weights}"

    def make_data(self) -> dict[str, Array]:
        whitening = np.linalg.inv(np.linalg.cholesky(self.shape_matrices))
        return {
            "centres": self.centres,
            "whitening": whitening.reshape(len(self.weights), -1),
            "log_coefficients": np.log(self.weights) + np.linalg.slogdet(whitening)[1],
            "nu": self.nu,
        }

    def compute_reference(self, rng: Generator) -> Json:
        """Returns the means of `x`, and of the indicators of the most probable component.

        An indicator's mean is the component's weight, corrected for the overlap of the components.
        Independent draws estimate that small correction, and `mcse_mean` is their standard error.
        """
        components = [
            multivariate_t(centre, shape, self.nu)
            if self.nu
            else multivariate_normal(centre, shape)
            for centre, shape in zip(self.centres, self.shape_matrices, strict=True)
        ]
        # Element [j, k] is the probability that a draw of component j is assigned to component k.
        confusion = np.zeros((len(components), len(components)))
        for index, component in enumerate(components):
            draws = component.rvs(OVERLAP_DRAW_COUNT, random_state=rng)
            log_densities = np.column_stack([other.logpdf(draws) for other in components])
            assignments = (np.log(self.weights) + log_densities).argmax(1)
            confusion[index] = np.bincount(assignments, minlength=len(components)) / len(draws)
        variances = self.weights**2 @ (confusion * (1 - confusion)) / OVERLAP_DRAW_COUNT
        return {
            **{
                f"in_mode[{k}]": {"mean": probability, "mcse_mean": variances[k] ** 0.5}
                for k, probability in enumerate(self.weights @ confusion)
            },
            **{f"x[{i}]": {"mean": mean} for i, mean in enumerate(self.weights @ self.centres)},
        }


def _draw_log_uniform(rng: Generator, lower: float, upper: float, count: int) -> Array:
    return np.exp(rng.uniform(np.log(lower), np.log(upper), count))


def _draw_offsets(rng: Generator, scales: Array, dimension: int) -> Array:
    """Returns each component's centre relative to that of the first."""
    while True:
        directions = rng.normal(size=(len(scales), dimension))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        separations = _draw_log_uniform(rng, MIN_SEPARATION, MAX_SEPARATION, len(scales))
        offsets = directions * (separations * np.maximum(scales, scales[0]))[:, None]
        offsets[0] = 0
        if all(
            np.linalg.norm(offsets[j] - offsets[k]) >= MIN_SEPARATION * max(scales[j], scales[k])
            for j, k in combinations(range(len(scales)), 2)
        ):
            return offsets


def draw_mixture(rng: Generator) -> Mixture:
    dimension, component_count = int(rng.integers(1, 21)), int(rng.integers(2, 4))
    free_weight = 1 - MIN_WEIGHT * component_count
    weights = MIN_WEIGHT + free_weight * rng.dirichlet(np.ones(component_count))
    unit = _draw_log_uniform(rng, 0.1, 10, 1)
    scales = unit * _draw_log_uniform(rng, 1, 3, component_count)
    centres = rng.normal(0, 3 * unit, dimension) + _draw_offsets(rng, scales, dimension)
    rho = rng.uniform(-0.9, 0.9, component_count) * (rng.random() < 0.5)
    lags = abs(np.subtract.outer(np.arange(dimension), np.arange(dimension)))
    shape_matrices = scales[:, None, None] ** 2 * rho[:, None, None] ** lags
    nu = rng.uniform(5, 10) if rng.random() < 0.25 else 0
    return Mixture(weights, centres, shape_matrices, nu)
