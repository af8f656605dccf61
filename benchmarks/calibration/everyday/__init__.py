"""Each `make_NAME` simulates the data of models/NAME.hpp, and defines its reference likelihood."""

from collections.abc import Callable

from numpy.random import Generator

from benchmarks.calibration.everyday import (
    censoring,
    counts,
    hierarchies,
    mixtures,
    proportions,
    regressions,
    time_series,
)
from benchmarks.calibration.posterior import Model

MODEL_FACTORIES: dict[str, Callable[[Generator], Model]] = {
    factory.__name__.removeprefix("make_"): factory
    for module in (counts, proportions, regressions, mixtures, censoring, hierarchies, time_series)
    for factory in module.MODEL_FACTORIES
}
