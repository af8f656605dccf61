"""Classifies a default run by its exit status and its agreement with a reference."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from benchmarks.command import CommandError, Hastings, Json, Problem


class Outcome(Enum):
    RIGHT = "right"
    FLAGGED = "flagged"
    ERROR = "error"
    WRONG = "wrong with exit status 0"


@dataclass(frozen=True)
class Case:
    problem: Problem
    # Returns a message for each statistic of a result that disagrees with the reference.
    find_mismatches: Callable[[Json], list[str]]
    description: str = ""


def classify_run(hastings: Hastings, case: Case, seed: int) -> tuple[Outcome, list[str]]:
    """Returns the outcome of a run with default options, and messages that explain it."""
    try:
        result = hastings.run_sample(case.problem, seed=seed)
    except CommandError as error:
        return Outcome.ERROR, [str(error)]
    if not result["converged"]:
        return Outcome.FLAGGED, result["warnings"][:1]
    for summary in result["parameters"].values():
        # Hastings omits the MCSE where it finds the tails too heavy, but the references compare a
        # mean only if the variance is finite.
        if summary["mcse_mean"] is None and summary["ess"]:
            summary["mcse_mean"] = summary["sd"] / summary["ess"] ** 0.5
    mismatches = case.find_mismatches(result)
    return Outcome.WRONG if mismatches else Outcome.RIGHT, mismatches[:2]
