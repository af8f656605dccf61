"""Measures the steps per second of a Gaussian random walk with a fixed scale."""

from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from math import ceil
from typing import Any

from benchmarks import targets
from benchmarks.command import Hastings, Json
from benchmarks.report import Measurement, Row, make_speedup_row, run_case
from benchmarks.targets import Target

CHAIN_COUNT = 4096
MIN_TIMED_SECONDS = 0.3


def compute_step_rate(result: Json) -> float:
    """Returns the steps per second of the sampling phase, summed over the chains."""
    return float(result["proposals"] / result["seconds"]["sampling"])


def run_fixed_scale_walk(hastings: Hastings, target: Target, **options: Any) -> Json:
    settings = {"chains": CHAIN_COUNT, "scale": target.step_scale, "warmup": 0, **options}
    return hastings.run_sample(target.problem, **settings)


def run_calibrated_walk(
    hastings: Hastings, target: Target, chain_count: int = CHAIN_COUNT, **options: object
) -> Json:
    """Increases the step count until a run is long enough to time, and returns the faster of two
    runs of that length. Every run is thinned to its last step."""

    def run_steps(step_count: int) -> Json:
        return run_fixed_scale_walk(
            hastings, target, chains=chain_count, steps=step_count, thin=step_count, **options
        )

    # Summarising the last step has a fixed cost per chain, which must not dominate the timing.
    min_seconds = MIN_TIMED_SECONDS * max(1, chain_count / 2**17)
    result = run_steps(ceil(1e8 / (max(chain_count, 256) * target.evaluation_cost)))
    while (seconds := result["seconds"]["sampling"]) < min_seconds:
        result = run_steps(ceil(result["steps"] * min(100, 1.5 * min_seconds / seconds)))
    return max(result, run_steps(result["steps"]), key=compute_step_rate)


def measure_peer_step_rate(
    target: Target, chain_count: int = CHAIN_COUNT, precision: str = "f64", exhaustive: bool = False
) -> Measurement:
    from benchmarks.peers import random_walks

    return random_walks.measure_step_rate(target, chain_count, precision, exhaustive)


def compare_step_rates(
    name: str,
    hastings: Hastings,
    target: Target,
    min_speedup: float = 1,
    chain_count: int = CHAIN_COUNT,
    precision: str = "f64",
    exhaustive: bool = False,
    **options: object,
) -> Row:
    """Compares Hastings with the fastest peer configuration. `exhaustive` tries more of them."""

    def measure_step_rate() -> float:
        return compute_step_rate(
            run_calibrated_walk(hastings, target, chain_count, precision=precision, **options)
        )

    first_rate = measure_step_rate()
    peer_rate = measure_peer_step_rate(target, chain_count, precision, exhaustive)
    # An exhaustive search takes seconds, during which the speed of a shared machine drifts, so
    # Hastings is then measured both before and after it.
    step_rate = max(first_rate, measure_step_rate()) if exhaustive else first_rate
    return make_speedup_row(name, step_rate, "steps/s", peer_rate, min_speedup)


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """A fixed-scale random walk on 4,096 chains, thinned to the last step, compared with the
    fastest of several configurations of BlackJAX and of a random walk written directly in JAX."""
    if not find_spec("blackjax"):
        yield Row("BlackJAX", note="skipped: blackjax is not installed")
    low_cost_min_speedup = 10 if hastings.backend == "cpu" else 20
    low_cost_targets = [
        *map(targets.make_normal, (1, 10, 50)),
        targets.make_banana(),
        targets.make_schools(),
    ]
    for precision in ("f32", "f64"):
        for target in (*low_cost_targets, targets.make_logistic()):
            yield run_case(
                f"{target.name}, {precision}",
                compare_step_rates,
                hastings,
                target,
                low_cost_min_speedup if target in low_cost_targets else 2,
                precision=precision,
                exhaustive=True,
            )
