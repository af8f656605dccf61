"""The priors that models/priors.hpp tabulates, each with a map from the real line to its domain."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.special import expit, log_expit, logit

from benchmarks.calibration.densities import beta_lpdf, gamma_lpdf, normal_lpdf, student_t_lpdf
from benchmarks.targets import Array


class PriorFamily(IntEnum):
    WEAK = 0
    CAUCHY = 1
    VAGUE = 2


class Transform(ABC):
    """An increasing map from an unconstrained coordinate to a parameter's value."""

    @abstractmethod
    def constrain(self, coordinate: Array) -> tuple[Array, Array]:
        """Returns the value, and the log Jacobian up to a constant."""

    @abstractmethod
    def unconstrain(self, value: float) -> float: ...


@dataclass(frozen=True)
class SinhTransform(Transform):
    """Maps to the real line. Polynomial tails decay exponentially in the coordinate."""

    scale: float

    def constrain(self, coordinate: Array) -> tuple[Array, Array]:
        return self.scale * np.sinh(coordinate), np.log(np.cosh(coordinate))

    def unconstrain(self, value: float) -> float:
        return float(np.arcsinh(value / self.scale))


class ExpTransform(Transform):
    def constrain(self, coordinate: Array) -> tuple[Array, Array]:
        return np.exp(coordinate), coordinate

    def unconstrain(self, value: float) -> float:
        return float(np.log(value))


@dataclass(frozen=True)
class LogisticTransform(Transform):
    upper_bound: float

    def constrain(self, coordinate: Array) -> tuple[Array, Array]:
        return self.upper_bound * expit(coordinate), 2 * log_expit(coordinate) - coordinate

    def unconstrain(self, value: float) -> float:
        return float(logit(value / self.upper_bound))


class Parameter(ABC):
    @abstractmethod
    def get_transform(self, family: PriorFamily) -> Transform: ...

    @abstractmethod
    def compute_log_prior(self, family: PriorFamily, value: Array) -> Array:
        """Returns the log prior density up to a constant."""


@dataclass(frozen=True)
class Location(Parameter):
    prior_scale: float

    def get_transform(self, family: PriorFamily) -> Transform:
        return SinhTransform(self.prior_scale)

    def compute_log_prior(self, family: PriorFamily, value: Array) -> Array:
        if family == PriorFamily.CAUCHY:
            return student_t_lpdf(value, 1, 0, self.prior_scale)
        return normal_lpdf(value, 0, 1000 if family == PriorFamily.VAGUE else self.prior_scale)


class Scale(Location):
    def get_transform(self, family: PriorFamily) -> Transform:
        return LogisticTransform(100) if family == PriorFamily.VAGUE else ExpTransform()

    def compute_log_prior(self, family: PriorFamily, value: Array) -> Array:
        return 0 if family == PriorFamily.VAGUE else super().compute_log_prior(family, value)


class Positive(Location):
    def get_transform(self, family: PriorFamily) -> Transform:
        return ExpTransform()

    def compute_log_prior(self, family: PriorFamily, value: Array) -> Array:
        if family == PriorFamily.WEAK:
            return -value / self.prior_scale
        if family == PriorFamily.VAGUE:
            return gamma_lpdf(value, 0.01, 0.01)
        return super().compute_log_prior(family, value)


class Probability(Parameter):
    def get_transform(self, family: PriorFamily) -> Transform:
        return LogisticTransform(1)

    def compute_log_prior(self, family: PriorFamily, value: Array) -> Array:
        shape = {PriorFamily.WEAK: 2, PriorFamily.CAUCHY: 0.5, PriorFamily.VAGUE: 1}[family]
        return beta_lpdf(value, shape, shape)


# The parameters of the linear predictor in a regression on one standardised variable.
COEFFICIENTS: dict[str, Parameter] = {"intercept": Location(5), "slope": Location(2.5)}
