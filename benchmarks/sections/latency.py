"""Measures end-to-end latency: the wall time from process start to exit."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median

from benchmarks import targets
from benchmarks.command import Hastings, require_convergence, run_command
from benchmarks.report import Measurement, Row, make_range_row, make_speedup_row, run_case


def _measure_short_run(name: str, hastings: Hastings) -> Row:
    target = targets.make_schools()
    results = [
        hastings.run_sample(
            target.problem, chains=256, warmup=100, steps=100, scale=target.step_scale
        )
        for _ in range(9)
    ]
    milliseconds = 1000 * median(result["wall_seconds"] for result in results)
    return make_range_row(name, milliseconds, "ms", 0, 50)


def _measure_default_run(name: str, hastings: Hastings) -> Row:
    results = [
        require_convergence(hastings.run_sample(targets.make_schools().problem)) for _ in range(3)
    ]
    return Row(name, median(result["wall_seconds"] for result in results), "s")


@cache
def _measure_cache_miss_seconds(executable: Path, backend: str) -> tuple[float, float]:
    """Returns the wall time with an empty cache, then that of an edited model in the same cache."""
    problem = targets.make_schools().problem
    with tempfile.TemporaryDirectory() as directory:
        hastings = Hastings(executable, backend, {"HASTINGS_CACHE": f"{directory}/cache"})
        edited_path = Path(directory) / "edited.hpp"
        edited_path.write_text(
            problem.model_path.read_text().replace("(mu, 0, 5)", "(mu, 0, 5.001)")
        )
        first = require_convergence(hastings.run_sample(problem))
        second = require_convergence(hastings.run_sample(replace(problem, model_path=edited_path)))
    return first["wall_seconds"], second["wall_seconds"]


def _compare_cold_start(name: str, hastings: Hastings, peer_name: str, min_speedup: float) -> Row:
    empty_cache_seconds, new_model_seconds = _measure_cache_miss_seconds(
        hastings.executable, hastings.backend
    )
    command = [sys.executable, "-m", "benchmarks.peers.cold_start", peer_name]
    peer_seconds = Measurement(min(run_command(command)[1] for _ in range(2)), peer_name)
    note = f"{empty_cache_seconds:.2f} s with an empty cache"
    return make_speedup_row(name, new_model_seconds, "s", peer_seconds, min_speedup, note)


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Wall time on eight schools, from process start to exit. The time for a new model includes
    compilation. Each peer runs in a new process to the same ESS, about 10,000."""
    yield run_case("cached, 256 chains of 200 steps", _measure_short_run, hastings)
    yield run_case("cached, default settings", _measure_default_run, hastings)
    if hastings.backend != "cpu":
        yield Row("new model", note="skipped: the peers' GPU chain counts give an ESS above 10,000")
        return
    yield run_case(
        "new model, against the JAX random walk", _compare_cold_start, hastings, "jax", 1
    )
    yield run_case("new model, against NumPyro", _compare_cold_start, hastings, "numpyro", 2)
