"""Measures strong scaling over MPI ranks."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from benchmarks import targets
from benchmarks.command import Hastings
from benchmarks.report import CaseSkipped, Measurement, Row, make_speedup_row, run_case
from benchmarks.sections import walk


def _measure_two_rank_speedup(name: str, hastings: Hastings, **options: object) -> Row:
    if hastings.backend != "cpu":
        raise CaseSkipped("requires --backend cpu")
    if not shutil.which("mpirun") or not hastings.executable.with_name("hastings-mpi").exists():
        raise CaseSkipped("requires mpirun and hastings-mpi")
    root_flags = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    launcher = ["mpirun", *root_flags, "--oversubscribe", "--bind-to", "none", "-n", "2"]

    def measure_step_rate(runner: Hastings) -> float:
        problem = targets.make_schools().problem
        results = (
            runner.run_sample(problem, threads=1, chains=walk.CHAIN_COUNT, **options)
            for _ in range(2)
        )
        return max(map(walk.compute_step_rate, results))

    baseline = Measurement(measure_step_rate(hastings), "one rank")
    step_rate = measure_step_rate(replace(hastings, launcher=launcher))
    return make_speedup_row(name, step_rate, "steps/s", baseline, 1.8)


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Two single-threaded ranks compared with one, sampling eight schools on 4,096 chains."""
    scale = targets.make_schools().step_scale
    yield run_case(
        "fixed-scale random walk",
        _measure_two_rank_speedup,
        hastings,
        scale=scale,
        warmup=0,
        steps=10_000,
        thin=10_000,
    )
    yield run_case("default proposal", _measure_two_rank_speedup, hastings, steps=2000)
