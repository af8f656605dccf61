"""Measures each feature at the extremes of its parameter range."""

import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import applied_models, targets
from benchmarks.command import Hastings, run_command
from benchmarks.report import (
    CaseSkipped,
    Measurement,
    Row,
    make_overhead_row,
    make_speedup_row,
    run_case,
)
from benchmarks.sections import ess, walk
from benchmarks.targets import Target

# Maps each value of HASTINGS_SIMD to the /proc/cpuinfo flag that it requires.
SIMD_CPU_FLAGS = {"baseline": "", "avx2": "avx2", "avx512": "avx512f"}


def _measure_proposal(name: str, hastings: Hastings, proposal: str) -> Row:
    target, requested_ess = targets.make_schools(), 300_000
    ess_rate, note = ess.measure_ess_rate(
        hastings, target.problem, requested_ess, proposal=proposal
    )
    peer_rate = ess.measure_peer_walk_ess_rate(target, requested_ess)
    return make_speedup_row(name, ess_rate, "draws/s", peer_rate, 1, note)


def _measure_tempering(name: str, hastings: Hastings) -> Row:
    target = targets.make_mixture()
    result = hastings.run_sample(target.problem, temper=True, steps=2000)
    level_count = len(result["betas"])
    step_rate = result["chains"] * level_count * result["steps"] / result["seconds"]["sampling"]
    note = (
        f"counts the steps of all {level_count} temperature levels; "
        "the baseline is an untempered random walk, which cannot estimate the mode weights"
    )
    return make_speedup_row(
        name, step_rate, "steps/s", walk.measure_peer_step_rate(target), 1, note
    )


def _measure_summary_overhead(name: str, hastings: Hastings, target: Target, precision: str) -> Row:
    step_count = walk.run_calibrated_walk(hastings, target, precision=precision)["steps"]

    def measure_seconds(thin: int) -> float:
        result = walk.run_fixed_scale_walk(
            hastings, target, precision=precision, steps=step_count, thin=thin
        )
        return float(result["seconds"]["sampling"])

    timings = [(measure_seconds(step_count), measure_seconds(1)) for _ in range(3)]
    thinned_seconds, unthinned_seconds = map(min, zip(*timings, strict=True))
    baseline = Measurement(thinned_seconds, "last step only")
    return make_overhead_row(name, unthinned_seconds, "s", baseline, 2)


def _measure_peak_throughput(name: str, hastings: Hastings) -> Row:
    result = walk.run_calibrated_walk(hastings, targets.make_normal(10), 2**20, precision="f32")
    baseline = Measurement(50e9, "required on an H100")
    return make_speedup_row(name, walk.compute_step_rate(result), "steps/s", baseline, 1)


def _measure_output_overhead(name: str, hastings: Hastings) -> Row:
    problem = targets.make_schools().problem
    pilot = hastings.run_sample(problem, steps=1000)
    step_count = int(1000 * 3 / pilot["seconds"]["sampling"])
    baseline = Measurement(
        hastings.run_sample(problem, steps=step_count)["wall_seconds"], "no output"
    )
    with tempfile.TemporaryDirectory() as directory:
        result = hastings.run_sample(problem, steps=step_count, output=Path(directory) / "run")
    return make_overhead_row(name, result["wall_seconds"], "s", baseline, 1.2)


def _measure_simd_level(name: str, hastings: Hastings, simd_level: str) -> Row:
    if SIMD_CPU_FLAGS[simd_level] not in ["", *Path("/proc/cpuinfo").read_text().split()]:
        raise CaseSkipped(f"this processor does not support {simd_level}")
    row = walk.compare_step_rates(
        name, replace(hastings, environment={"HASTINGS_SIMD": simd_level}), targets.make_normal(10)
    )
    return replace(row, note="the peer still uses the widest available instruction set")


def _measure_library(name: str, hastings: Hastings, target: Target, precision: str) -> Row:
    """Runs library_bench.cpp, whose executable is in the same directory as the command."""
    executable = hastings.executable.with_name(f"hastings_library_bench_{hastings.backend}")
    if not executable.exists():
        raise CaseSkipped(f"{executable} does not exist")
    step_rate = float(run_command([executable, target.name, precision])[0])
    peer_rate = walk.measure_peer_step_rate(target, precision=precision)
    return make_speedup_row(name, step_rate, "steps/s", peer_rate, 1)


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """A fixed-scale f64 random walk on 4,096 chains, compared with one written directly in JAX,
    unless the case name specifies otherwise."""
    normal10, schools = targets.make_normal(10), targets.make_schools()
    is_cpu = hastings.backend == "cpu"
    if not is_cpu:
        yield run_case("normal10, 2^20 chains, f32, peak", _measure_peak_throughput, hastings)
    for precision in ("f32", "f64"):
        for chain_count in (4, 256, 2**20):
            min_speedup = 5 if chain_count == 2**20 and not is_cpu else 1
            name = f"normal10, {chain_count:,} chains, {precision}"
            yield run_case(
                name,
                walk.compare_step_rates,
                hastings,
                normal10,
                min_speedup,
                chain_count,
                precision,
            )
        for target in (normal10, schools):
            name = f"{target.name}, library, {precision}"
            yield run_case(name, _measure_library, hastings, target, precision)
            name = f"{target.name}, no thinning, {precision}"
            yield run_case(name, _measure_summary_overhead, hastings, target, precision)
    for target in (
        targets.make_normal(200),
        targets.make_logistic(5, 10),
        targets.make_branching(),
    ):
        yield run_case(target.name, walk.compare_step_rates, hastings, target)
    large_target = targets.make_logistic(5, 100_000)
    chain_count = 256 if is_cpu else walk.CHAIN_COUNT
    name = f"{large_target.name}, {chain_count} chains"
    yield run_case(name, walk.compare_step_rates, hastings, large_target, chain_count=chain_count)

    for proposal in ("auto", "gaussian", "componentwise"):
        yield run_case(f"schools, --proposal {proposal}", _measure_proposal, hastings, proposal)
    name = "gamma, --proposal model"
    yield run_case(name, walk.compare_step_rates, hastings, targets.make_gamma(), scale=None)
    yield run_case("mixture, --temper", _measure_tempering, hastings)
    yield run_case("schools, default settings, --output", _measure_output_overhead, hastings)

    if is_cpu:
        for simd_level in SIMD_CPU_FLAGS:
            yield run_case(f"normal10, {simd_level}", _measure_simd_level, hastings, simd_level)


def run_models_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """A fixed-scale random walk on 4,096 chains, compared with one written directly in JAX, on
    common applied models."""
    for precision in ("f32", "f64"):
        for make_target in applied_models.TARGET_FACTORIES:
            # Hastings rejects f32 if the log density is large in magnitude, as it is at the random
            # initial points, so these runs warm up first.
            name = f"{make_target().name}, {precision}"
            yield run_case(
                name,
                walk.compare_step_rates,
                hastings,
                make_target(),
                warmup=200,
                precision=precision,
            )
