"""Compares default runs of Hastings with reference values. Exits with 1 if a case fails."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import references, suite, targets
from benchmarks.calibration import sections as calibration
from benchmarks.command import Hastings, Json, Problem
from benchmarks.diagnostics import compute_ess
from benchmarks.paths import MODELS_DIRECTORY, SAMPLES_DIRECTORY
from benchmarks.report import (
    CaseSkipped,
    Measurement,
    Row,
    make_range_row,
    make_speedup_row,
    run_case,
)

# The fraction of runs on the ordinary posteriors that report non-convergence must be below this.
MAX_FALSE_POSITIVE_RATE = 0.01
# The minimum ESS per density evaluation that a NumPy prototype of the method reached.
PROTOTYPE_EFFICIENCY = {
    "schools": 0.12,
    "kidiq": 0.71,
    "earnings": 0.75,
    "ark": 0.62,
    "garch": 0.19,
    "gauss_mix": 0.67,
    "sblrc": 0.59,
    "kilpisjarvi": 0.66,
    "diamonds": 0.53,
    "banana": 0.78,
    "funnel": 0.65,
    "normal50": 0.48,
    "logistic": 0.26,
    "two_modes": 0.63,
}
# These values are exact, computed by enumeration over the change point.
COAL_REFERENCE = {
    "s": {"mean": 40.003, "sd": 2.454},
    "early": {"mean": 3.0662},
    "late": {"mean": 0.9361},
}
COAL_LOG_EVIDENCE = -176.866


def _run_seeds(
    hastings: Hastings, problem: Problem, seed_count: int, **options: object
) -> list[Json]:
    return [hastings.run_sample(problem, seed=seed, **options) for seed in range(1, seed_count + 1)]


def _make_pass_count_row(
    name: str, pass_count: int, results: list[Json], criterion: str, failures: list[str]
) -> Row:
    unconverged = [result for result in results if not result["converged"]]
    notes = [
        f"{len(unconverged)} not converged",
        *failures[:1],
        *(result["warnings"][0] for result in unconverged[:1]),
    ]
    return Row(
        name,
        pass_count,
        f"of {len(results)}",
        criterion=criterion,
        passed=pass_count == len(results),
        note="; ".join(notes),
    )


def _check_posterior(
    name: str, hastings: Hastings, options: Namespace, false_positives: list[bool]
) -> Row:
    """For an ordinary posterior, appends to `false_positives` whether each run is unconverged."""
    reference = references.load_reference(options.posteriordb, name)
    results = _run_seeds(
        hastings, references.make_problem(options.posteriordb, name), options.seeds
    )
    is_hard = name in references.HARD_POSTERIORS
    if not is_hard:
        false_positives += [not result["converged"] for result in results]
    checked_results = [result for result in results if result["converged"] or not is_hard]
    failures = [
        f"seed {result['seed']}: {mismatches[0]}"
        for result in checked_results
        if (mismatches := references.find_mismatches(result, reference))
    ]
    criterion = "correct or not converged" if is_hard else "correct"
    return _make_pass_count_row(name, len(results) - len(failures), results, criterion, failures)


def run_posteriors_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """A run is correct if every mean is within 4.5 combined standard errors of the reference and
    every sd is within 8%. A false positive is a report of non-convergence on an ordinary
    posterior."""
    false_positives: list[bool] = []
    for name in (*references.ORDINARY_POSTERIORS, *references.HARD_POSTERIORS):
        yield run_case(name, _check_posterior, hastings, options, false_positives)
    if false_positives:
        yield Row(
            "false positives",
            sum(false_positives),
            f"of {len(false_positives)}",
            criterion=f"< {MAX_FALSE_POSITIVE_RATE:.0%}",
            passed=sum(false_positives) / len(false_positives) < MAX_FALSE_POSITIVE_RATE,
        )


def _measure_coverage(
    name: str, hastings: Hastings, problem: Problem, seed_count: int, true_means: Json
) -> Row:
    summaries = [result["parameters"] for result in _run_seeds(hastings, problem, seed_count)]
    percentages = {
        quantity: 100
        / seed_count
        * sum(
            abs(summary[quantity]["mean"] - true_mean)
            <= 1.96 * (summary[quantity]["mcse_mean"] or 0)
            for summary in summaries
        )
        for quantity, true_mean in true_means.items()
    }
    worst_percentage = max(percentages.values(), key=lambda percentage: abs(percentage - 95))
    note = ", ".join(f"{quantity} {value:.1f}%" for quantity, value in percentages.items())
    return make_range_row(name, worst_percentage, "%", 92, 98, f"{seed_count:,} seeds: {note}")


def run_coverage_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """The percentage of seeds for which mean ± 1.96 MCSE covers the true mean. Each row shows the
    quantity that is furthest from 95%."""
    for target, true_means in (
        (targets.make_gamma(), {"x": 3}),
        (targets.make_banana(), {"x": 0, "y": 0}),
    ):
        yield run_case(
            target.name,
            _measure_coverage,
            hastings,
            target.problem,
            options.coverage_seeds,
            true_means,
        )


def _measure_efficiency(name: str, hastings: Hastings, posteriordb_directory: Path | None) -> Row:
    import h5py

    synthetic_problems = {
        "banana": targets.make_banana().problem,
        "funnel": Problem(MODELS_DIRECTORY / "funnel.hpp"),
        "normal50": targets.make_normal(50).problem,
        "logistic": targets.make_logistic().problem,
        "two_modes": Problem(MODELS_DIRECTORY / "two_modes.hpp"),
    }
    problem = synthetic_problems.get(name) or references.make_problem(posteriordb_directory, name)
    ess_by_variable = {}
    with tempfile.TemporaryDirectory() as temporary_directory:
        output_directory = Path(temporary_directory) / "run"
        result = hastings.run_sample(problem, steps=256, keep="all", output=output_directory)
        with h5py.File(output_directory / "draws.nc") as file:
            for variable in {quantity.partition("[")[0] for quantity in result["parameters"]}:
                dataset = file["posterior"][variable]
                draws = np.atleast_3d(dataset[...]).astype(float)
                ess_by_variable[variable] = min(
                    min(compute_ess(x), compute_ess(x * x)) for x in np.moveaxis(draws, -1, 0)
                )
    worst_variable = min(ess_by_variable, key=ess_by_variable.__getitem__)
    efficiency = ess_by_variable[worst_variable] / result["proposals"]
    baseline = Measurement(PROTOTYPE_EFFICIENCY[name], "prototype")
    return make_speedup_row(name, efficiency, "", baseline, 0.8, f"minimum ESS: {worst_variable}")


def run_efficiency_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """ESS per density evaluation: the minimum over x and x² for every quantity x, computed from
    256 stored steps of every chain."""
    for name in PROTOTYPE_EFFICIENCY:
        yield run_case(name, _measure_efficiency, hastings, options.posteriordb)


def _check_tempering(
    name: str,
    hastings: Hastings,
    problem: Problem,
    seed_count: int,
    reference: Json,
    expected_log_evidence: float,
) -> Row:
    results = _run_seeds(hastings, problem, seed_count, temper=True)
    failures = []
    for result in results:
        mismatches = references.find_mismatches(result, reference)
        if (
            abs(result["log_evidence"] - expected_log_evidence)
            > references.MAX_STANDARD_ERRORS * result["log_evidence_se"]
        ):
            mismatches.append(
                f"the log evidence is {result['log_evidence']:.4f} ± "
                f"{result['log_evidence_se']:.4f}, expected {expected_log_evidence:.4f}"
            )
        if not result["converged"]:
            mismatches.append("not converged")
        failures += [f"seed {result['seed']}: {mismatch}" for mismatch in mismatches[:1]]
    return _make_pass_count_row(
        name, len(results) - len(failures), results, "correct and converged", failures
    )


def _check_coal_change_point(name: str, hastings: Hastings, options: Namespace) -> Row:
    if options.coal is None:
        raise CaseSkipped("requires --coal")
    problem = Problem(SAMPLES_DIRECTORY / "change_point.hpp", options.coal)
    return _check_tempering(
        name, hastings, problem, options.seeds, COAL_REFERENCE, COAL_LOG_EVIDENCE
    )


def run_tempering_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Means, mode weights and the log evidence under `--temper`, compared with exact values."""
    reference = {"in_narrow_mode": {"mean": 0.3}}
    problem = targets.make_mixture().problem
    yield run_case("mixture", _check_tempering, hastings, problem, options.seeds, reference, 0)
    yield run_case("coal", _check_coal_change_point, hastings, options)


SECTIONS: dict[str, suite.Section] = {
    "posteriors": run_posteriors_section,
    "coverage": run_coverage_section,
    "efficiency": run_efficiency_section,
    "tempering": run_tempering_section,
    "everyday": calibration.run_everyday_section,
    "modes": calibration.run_modes_section,
}


def main() -> int:
    parser = suite.make_parser(__doc__, SECTIONS)
    parser.add_argument(
        "--coal", type=Path, metavar="FILE", help="coal-mining disasters by year, 1851 to 1961"
    )
    parser.add_argument("--seeds", type=int, default=10, metavar="N")
    parser.add_argument("--coverage-seeds", type=int, default=1000, metavar="N")
    calibration.add_arguments(parser)
    tables = suite.run_sections("accuracy", SECTIONS, parser.parse_args())
    return int(any(row.passed is False for rows in tables.values() for row in rows))


if __name__ == "__main__":
    sys.exit(main())
