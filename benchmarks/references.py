"""Loads twelve posteriors from posteriordb (github.com/stan-dev/posteriordb).

Their data is not in this repository. The `--posteriordb` directory has a subdirectory for each,
with a `data.json`, and a `reference.json` whose `parameters` give each quantity's `mean`, `sd` and
`mcse_mean`. Posteriors are loaded by name, so any other entry of that directory is ignored.
"""

import json
from math import hypot, sqrt
from pathlib import Path

from benchmarks.command import Json, Problem
from benchmarks.paths import POSTERIORDB_MODELS_DIRECTORY
from benchmarks.report import CaseSkipped

ORDINARY_POSTERIORS = (
    "schools",
    "kidiq",
    "earnings",
    "ark",
    "garch",
    "gauss_mix",
    "sblrc",
    "kilpisjarvi",
    "lynx_hare",
    "diamonds",
)
# On these, a run that reports non-convergence also passes.
HARD_POSTERIORS = ("schools_centred", "gp_poisson")
MAX_STANDARD_ERRORS = 4.5
SD_RELATIVE_TOLERANCE = 0.08


def _get_path(directory: Path | None, name: str, file_name: str) -> Path:
    if directory is None:
        raise CaseSkipped("requires --posteriordb")
    return directory / name / file_name


def make_problem(directory: Path | None, name: str) -> Problem:
    model_path = POSTERIORDB_MODELS_DIRECTORY / f"{name}.hpp"
    return Problem(model_path, _get_path(directory, name, "data.json"))


def load_data(directory: Path | None, name: str) -> Json:
    return dict(json.loads(_get_path(directory, name, "data.json").read_text()))


def load_reference(directory: Path | None, name: str) -> Json:
    return dict(json.loads(_get_path(directory, name, "reference.json").read_text())["parameters"])


def _compute_sd_tolerance(actual: Json, expected: Json) -> float:
    """Returns a relative tolerance that allows for Monte Carlo error if the kurtosis is known."""
    if "kurtosis" not in expected or not actual["ess"]:
        return SD_RELATIVE_TOLERANCE
    relative_standard_error = sqrt((expected["kurtosis"] - 1) / (4 * actual["ess"]))
    return max(SD_RELATIVE_TOLERANCE, MAX_STANDARD_ERRORS * relative_standard_error)


def find_mismatches(result: Json, reference: Json) -> list[str]:
    """Returns a message for each mean and sd in `result` that disagrees with `reference`."""
    mismatches = []
    for name, expected in reference.items():
        actual = result["parameters"][name]
        standard_error = hypot(actual["mcse_mean"] or 0, expected.get("mcse_mean", 0))
        if abs(actual["mean"] - expected["mean"]) > MAX_STANDARD_ERRORS * standard_error:
            mismatches.append(
                f"the mean of {name} is {actual['mean']:.5g} ± {standard_error:.2g}, "
                f"expected {expected['mean']:.5g}"
            )
        sd_tolerance = _compute_sd_tolerance(actual, expected)
        if "sd" in expected and abs(actual["sd"] / expected["sd"] - 1) > sd_tolerance:
            mismatches.append(
                f"the sd of {name} is {actual['sd']:.4g}, expected {expected['sd']:.4g}"
            )
    return mismatches
