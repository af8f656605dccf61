"""The reference posterior of an everyday model, and its comparison with a run."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np

from benchmarks import references
from benchmarks.calibration.cubature import Cubature, QuadratureError
from benchmarks.calibration.priors import Parameter, PriorFamily
from benchmarks.command import Json
from benchmarks.targets import Array

# Above this kurtosis a parameter is judged by its quantiles: its moments are infinite, or depend
# on regions too improbable for a run to visit.
MAX_KURTOSIS = 30
QUANTILE_PROBABILITIES = {"q05": 0.05, "q50": 0.5, "q95": 0.95}
# The largest difference between two cubatures in a mean or an sd, in units of the sd, and in a CDF.
# Each is about a fifth of the standard error at an ESS of 10,000.
MOMENT_TOLERANCE = 2e-3
CDF_TOLERANCE = 5e-4
# The number of points in one call of a likelihood, which keeps its temporaries in the cache.
BATCH_SIZE = 1024


@dataclass(frozen=True)
class Model:
    """The data and the reference implementation of a file in models/."""

    data: dict[str, Array]
    # Latent variables are omitted, because the likelihood marginalises them.
    parameters: dict[str, Parameter]
    # Maps one array[point, 1] for each parameter to terms[point, term], which are summed.
    compute_log_likelihood: Callable[..., Array]


class ReferencePosterior:
    """Integrates twice, with different ranges, starting points and partitions.

    Raises QuadratureError if the two integrations disagree on a value that a run is compared with.
    """

    def __init__(self, model: Model, family: PriorFamily) -> None:
        self._model = model
        self._family = family
        self._transforms = [
            parameter.get_transform(family) for parameter in model.parameters.values()
        ]
        dimension = len(model.parameters)
        self._cubatures = [
            Cubature(self._compute_log_density, dimension, limit=30, grading_ratio=4, seed=1),
            Cubature(self._compute_log_density, dimension, limit=25, grading_ratio=5, seed=2),
        ]

    def find_mismatches(self, result: Json) -> list[str]:
        """Returns a message for each statistic in `result` that disagrees with the reference."""
        mismatches = []
        for axis, name in enumerate(self._model.parameters):
            if moments := self._compute_moments(axis, name):
                mismatches += references.find_mismatches(result, {name: moments})
            else:
                mismatches += self._find_quantile_mismatches(axis, name, result["parameters"][name])
        return mismatches

    def _compute_log_density(self, points: Array) -> Array:
        batches = np.array_split(points, len(points) // BATCH_SIZE + 1)
        # Far from the posterior, an overflow can give NaN where the density is 0.
        with np.errstate(all="ignore"):
            log_densities = np.concatenate([self._evaluate_batch(batch) for batch in batches])
        return np.where(np.isfinite(log_densities), log_densities, -np.inf)

    def _evaluate_batch(self, points: Array) -> Array:
        values, log_prior = [], 0
        for parameter, transform, coordinates in zip(
            self._model.parameters.values(), self._transforms, points.T, strict=True
        ):
            value, log_jacobian = transform.constrain(coordinates)
            log_prior += parameter.compute_log_prior(self._family, value) + log_jacobian
            values.append(value[:, None])
        return log_prior + self._model.compute_log_likelihood(*values).sum(1)

    def _compute_moments(self, axis: int, name: str) -> Json | None:
        """Returns the mean, sd and kurtosis, or None if the kurtosis exceeds MAX_KURTOSIS."""
        estimates = []
        for cubature in self._cubatures:
            values = self._transforms[axis].constrain(cubature.nodes[:, axis])[0]
            mean = cubature.probabilities @ values
            squares = (values - mean) ** 2
            variance = cubature.probabilities @ squares
            kurtosis = cubature.probabilities @ squares**2 / variance**2
            # The rule has negative weights, so an unresolved far tail can give a negative moment.
            if not (variance > 0 and 1 <= kurtosis <= MAX_KURTOSIS):
                return None
            estimates.append({"mean": mean, "sd": sqrt(variance), "kurtosis": kurtosis})
        first, second = estimates
        for statistic in ("mean", "sd"):
            description = f"the {statistic} of {name}"
            tolerance = MOMENT_TOLERANCE * first["sd"]
            _check_agreement(description, first[statistic], second[statistic], tolerance)
        return first

    def _find_quantile_mismatches(self, axis: int, name: str, summary: Json) -> list[str]:
        """Compares the reference CDF at each quantile in `summary` with its nominal probability."""
        ess = min(summary.get("ess_tail") or np.inf, summary["ess"] or np.inf)
        mismatches = []
        for statistic, probability in QUANTILE_PROBABILITIES.items():
            coordinate = self._transforms[axis].unconstrain(summary[statistic])
            first, second = (cubature.compute_cdf(axis, coordinate) for cubature in self._cubatures)
            _check_agreement(f"the CDF of {name} at {statistic}", first, second, CDF_TOLERANCE)
            standard_error = sqrt(probability * (1 - probability) / ess + CDF_TOLERANCE**2)
            if abs(first - probability) > references.MAX_STANDARD_ERRORS * standard_error:
                mismatches.append(
                    f"{statistic} of {name} is {summary[statistic]:.5g}, where the CDF is "
                    f"{first:.4f}, expected {probability} ± {standard_error:.2g}"
                )
        return mismatches


def _check_agreement(description: str, first: float, second: float, tolerance: float) -> None:
    if not abs(first - second) <= tolerance:
        raise QuadratureError(
            f"two cubatures give {first:.6g} and {second:.6g} for {description}, "
            f"which differ by more than {tolerance:.2g}"
        )
