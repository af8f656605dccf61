"""Measures the speed, interval coverage and scaling of `--by` on many small data sets."""

import json
import re
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import dose_response
from benchmarks.command import Hastings, check_exit_status
from benchmarks.diagnostics import compute_min_bulk_ess
from benchmarks.report import (
    Measurement,
    Row,
    make_overhead_row,
    make_range_row,
    make_speedup_row,
    run_case,
)

GROUP_COUNT = 10_000
REQUESTED_ESS = 400
# Cost may exceed linear scaling in the group count by this factor, which allows for timing noise.
SCALING_TOLERANCE = 1.1


@dataclass(frozen=True)
class GroupRunStatistics:
    wall_seconds: float
    peak_megabytes: float
    converged_count: int
    # For each parameter, the percentage of groups whose 90% interval contains the true value.
    coverage_percentages: dict[str, float]


# Maps a group count to the statistics of a run with that many groups.
GroupRunner = Callable[[int], GroupRunStatistics]


def _measure_peak_megabytes(command: list[str], stdout_path: Path) -> float:
    """Runs `command`, and returns its peak resident set size.

    It polls /proc, because the child's `ru_maxrss` would include the memory of this process.
    """
    peak_kilobytes = 0.0
    with stdout_path.open("w") as stdout, tempfile.TemporaryFile("w+") as stderr:
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak_kilobytes = max(
                [peak_kilobytes, *map(float, re.findall(r"Vm(?:HWM|RSS):\s*(\d+)", status))]
            )
            time.sleep(0.01)
        stderr.seek(0)
        check_exit_status(process.returncode, stderr.read())
    return peak_kilobytes / 1024


def _run_groups(hastings: Hastings, group_count: int) -> GroupRunStatistics:
    true_parameters, responses = dose_response.simulate_groups(group_count)
    options = {"by": "subject", "ess": REQUESTED_ESS}
    # A run on one group compiles the model, which excludes compilation from the timed run.
    hastings.run_sample(dose_response.make_problem(responses[:1]), **options)
    command = hastings.build_sample_command(dose_response.make_problem(responses), **options)
    converged_count, covered_counts = 0, dict.fromkeys(dose_response.PARAMETER_NAMES, 0)
    with tempfile.NamedTemporaryFile("r") as stdout:
        start_time = time.perf_counter()
        peak_megabytes = _measure_peak_megabytes(command, Path(stdout.name))
        wall_seconds = time.perf_counter() - start_time
        for result in map(json.loads, stdout):
            converged_count += result["converged"]
            true_values = true_parameters[int(result["group"])].tolist()
            for name, true_value in zip(dose_response.PARAMETER_NAMES, true_values, strict=True):
                if summary := result["parameters"].get(name):
                    covered_counts[name] += summary["q05"] <= true_value <= summary["q95"]
    percentages = {name: 100 * count / group_count for name, count in covered_counts.items()}
    return GroupRunStatistics(wall_seconds, peak_megabytes, converged_count, percentages)


def _compare_with_nuts(name: str, run_groups: GroupRunner) -> Row:
    from benchmarks.peers import nuts, runtime

    statistics = run_groups(GROUP_COUNT)
    peer_group_count = 256 * runtime.get_device_count() if runtime.is_cpu_backend() else GROUP_COUNT
    run = nuts.sample_groups(dose_response.simulate_groups(peer_group_count)[1])
    median_ess = float(np.median([compute_min_bulk_ess(chain[None]) for chain in run.draws[:256]]))
    peer_seconds = Measurement(
        run.extrapolate_seconds(REQUESTED_ESS, median_ess) * GROUP_COUNT / peer_group_count,
        "NumPyro NUTS",
    )
    note = (
        f"{statistics.converged_count:,} converged; "
        f"the NUTS time is extrapolated from {peer_group_count:,} groups"
    )
    return make_speedup_row(name, statistics.wall_seconds, "s", peer_seconds, 5, note)


def _measure_coverage(name: str, run_groups: GroupRunner, parameter: str) -> Row:
    percentage = run_groups(GROUP_COUNT).coverage_percentages[parameter]
    return make_range_row(name, percentage, "%", 88, 92)


def _measure_scaling(
    name: str, run_groups: GroupRunner, group_count: int, field_name: str, unit: str
) -> Row:
    """Compares a field of GroupRunStatistics with its value at a tenth of `group_count`."""
    baseline = Measurement(
        getattr(run_groups(group_count // 10), field_name), f"{group_count // 10:,} groups"
    )
    value = getattr(run_groups(group_count), field_name)
    return make_overhead_row(name, value, unit, baseline, 10 * SCALING_TOLERANCE)


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Wall time to fit a four-parameter curve to groups of 50 points, each to ESS 400. NUTS is
    vectorised over the groups, and only its median group must reach that ESS."""
    run_groups = cache(partial(_run_groups, hastings))
    yield run_case(f"{GROUP_COUNT:,} groups", _compare_with_nuts, run_groups)
    for parameter in dose_response.PARAMETER_NAMES:
        name = f"90% interval coverage of {parameter}"
        yield run_case(name, _measure_coverage, run_groups, parameter)
    for group_count in (GROUP_COUNT, 10 * GROUP_COUNT) if options.full else (GROUP_COUNT,):
        name = f"wall time, {group_count:,} groups"
        yield run_case(name, _measure_scaling, run_groups, group_count, "wall_seconds", "s")
        name = f"peak memory, {group_count:,} groups"
        yield run_case(name, _measure_scaling, run_groups, group_count, "peak_megabytes", "MB")
