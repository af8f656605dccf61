"""Measures effective draws per second, including warm-up and excluding compilation."""

from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks import references, targets
from benchmarks.command import Hastings, Problem, require_convergence
from benchmarks.diagnostics import compute_min_bulk_ess
from benchmarks.report import Measurement, Row, append_geometric_mean, make_speedup_row, run_case
from benchmarks.targets import Target

if TYPE_CHECKING:
    from benchmarks.peers.runtime import TimedRun

MAX_SECONDS = 20


def measure_ess_rate(
    hastings: Hastings, problem: Problem, requested_ess: int, **options: object
) -> tuple[float, str]:
    """Returns Hastings' minimum ESS over the quantities per second, and a note for the table."""
    result = hastings.run_sample(problem, ess=requested_ess, max_seconds=MAX_SECONDS, **options)
    warmup_seconds, sampling_seconds = result["seconds"]["warmup"], result["seconds"]["sampling"]
    total_seconds = warmup_seconds + sampling_seconds
    min_ess = min(summary["ess"] or 0 for summary in result["parameters"].values())
    note = f"ESS {min_ess:,.0f}; warm-up {warmup_seconds:.2f} s, sampling {sampling_seconds:.2f} s"
    if min_ess < requested_ess and total_seconds > MAX_SECONDS / 2:
        return min_ess / total_seconds, f"stopped early at {note}"
    require_convergence(result)
    return min_ess / total_seconds, note


def _extrapolate_ess_rate(run: "TimedRun", requested_ess: int, label: str) -> Measurement:
    seconds = run.extrapolate_seconds(requested_ess, compute_min_bulk_ess(run.draws))
    return Measurement(requested_ess / seconds, label)


@cache
def measure_peer_walk_ess_rate(target: Target, requested_ess: int) -> Measurement:
    from benchmarks.peers import random_walks

    run = random_walks.sample_with_true_covariance(target)
    return _extrapolate_ess_rate(run, requested_ess, "JAX random walk")


def _compare_on_synthetic_target(
    name: str, hastings: Hastings, target: Target, requested_ess: int
) -> Row:
    from benchmarks.peers import nuts

    ess_rate, note = measure_ess_rate(hastings, target.problem, requested_ess)
    peer_rates = [
        measure_peer_walk_ess_rate(target, requested_ess),
        _extrapolate_ess_rate(nuts.sample_target(target), requested_ess, "NumPyro NUTS"),
    ]
    slower_peer, faster_peer = sorted(peer_rates, key=lambda measurement: measurement.value)
    note += f"; {slower_peer.label} {slower_peer.value:,.0f}/s"
    min_speedup = 5 if hastings.backend == "cpu" else 20
    return make_speedup_row(name, ess_rate, "draws/s", faster_peer, min_speedup, note)


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """The minimum ESS over the quantities per second, at ESS 1,000,000, with default settings and
    including warm-up. The peers are a JAX random walk that uses the true covariance, and NumPyro's
    NUTS. Each warms up once and samples for up to 2 s, and its rate is extrapolated to that ESS."""
    selected_targets = (
        targets.make_schools(),
        targets.make_logistic(),
        targets.make_corr20(),
        targets.make_banana(),
    )
    rows = (
        run_case(target.name, _compare_on_synthetic_target, hastings, target, 1_000_000)
        for target in selected_targets
    )
    return append_geometric_mean(rows, 20)


def _compare_on_posterior(
    name: str, hastings: Hastings, directory: Path, requested_ess: int
) -> Row:
    from benchmarks.peers import posteriors

    problem = references.make_problem(directory, name)
    ess_rate, note = measure_ess_rate(hastings, problem, requested_ess)
    run = posteriors.sample_posterior(
        name, references.load_data(directory, name), references.load_reference(directory, name)
    )
    peer_rate = _extrapolate_ess_rate(run, requested_ess, "NumPyro NUTS")
    return make_speedup_row(name, ess_rate, "draws/s", peer_rate, 2, note)


def run_posteriordb_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """The minimum ESS over the quantities per second, at ESS 100,000, including warm-up. NUTS
    starts at the reference means, warms up and samples for up to 2 s, and its rate is extrapolated
    to that ESS."""
    if options.posteriordb is None:
        yield Row("posteriordb", note="skipped: requires --posteriordb")
        return
    rows = (
        run_case(name, _compare_on_posterior, hastings, options.posteriordb, 100_000)
        for name in references.ORDINARY_POSTERIORS
    )
    yield from append_geometric_mean(rows, 10)
