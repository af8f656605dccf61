"""Helpers that run the `hastings` executable and read its output files."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import cbor2
import h5py
import numpy as np

ROOT_DIRECTORY = Path(__file__).resolve().parents[2]
HASTINGS = Path(os.environ.get("HASTINGS", ROOT_DIRECTORY / "build/bin/hastings")).resolve()
BUILD_DIRECTORY = HASTINGS.parents[1]
CACHE_DIRECTORY = Path(os.environ.get("HASTINGS_CACHE", BUILD_DIRECTORY / "model-cache")).resolve()

NORMAL_MODEL, NORMAL10_MODEL, LOCATION_MODEL = (
    Path(__file__).parent / "models" / f"{name}.hpp" for name in ("normal", "normal10", "location")
)
SCHOOLS_ARGUMENTS = (
    ROOT_DIRECTORY / "samples/eight_schools.hpp",
    "--data",
    ROOT_DIRECTORY / "samples/eight_schools.json",
)

# A deliberately short run may exit with status 3, not converged.
COMPLETED_STATUSES = (0, 3)
# No test runs long enough to reach this step count.
MAX_STEPS = 10**10
MAX_STANDARD_ERRORS = 4.5
# Only a hung process reaches this timeout.
TIMEOUT_SECONDS = 180

# Tests run in parallel, so each uses one thread unless it passes --threads, and none uses a GPU.
ENVIRONMENT = {
    **os.environ,
    "HASTINGS_CACHE": CACHE_DIRECTORY,
    "OMP_NUM_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "",
}

MPIRUN_COMMAND = (
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0"),
)
# Open MPI leaks memory, which LeakSanitizer would report.
MPI_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0"}


def get_build_setting(name):
    """Returns the CMake cache variable `name` of the build under test, or "" if it is not set."""
    with contextlib.suppress(FileNotFoundError):
        for line in (BUILD_DIRECTORY / "CMakeCache.txt").read_text().splitlines():
            if line.startswith(f"{name}:"):
                return line.partition("=")[2]
    return ""


WITH_SANITIZERS = get_build_setting("HASTINGS_SANITIZE") == "ON"
WITH_CUDA = b"libnvrtc.so" in HASTINGS.read_bytes()
WITH_MPI = HASTINGS.with_name("hastings-mpi").exists()


@contextlib.contextmanager
def start_process(*arguments, command=(HASTINGS,), env=None, **options):
    """Yields the running process. On exit from the context, terminates its process group."""
    with subprocess.Popen(
        [str(argument) for argument in (*command, *arguments)],
        env=ENVIRONMENT | (env or {}),
        text=True,
        start_new_session=True,
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        | options,
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                # Unlike SIGKILL, SIGTERM lets mpirun terminate its ranks.
                os.killpg(process.pid, signal.SIGTERM)
                try:
                    process.wait(5)
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)


def wait_for_exit(process, status=0, timeout=TIMEOUT_SECONDS):
    """Waits for `process` and asserts its exit status. `status` is an int or a tuple of ints."""
    stdout, stderr = process.communicate(timeout=timeout)
    expected_statuses = (status,) if isinstance(status, int) else status
    assert process.returncode in expected_statuses, (
        f"exit status {process.returncode}, expected {status}\n{stderr}\n{stdout}"
    )
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run_command(*arguments, status=0, timeout=TIMEOUT_SECONDS, **options):
    with start_process(*arguments, **options) as process:
        return wait_for_exit(process, status, timeout)


def parse_json(text):
    """Parses strict JSON. By default, `json.loads` also accepts NaN and Infinity."""

    def reject_constant(constant):
        raise ValueError(f"{constant} is not valid JSON")

    return json.loads(text, parse_constant=reject_constant)


def run_sample(*arguments, seed=1, **options):
    return parse_json(run_command("sample", *arguments, "--seed", seed, "--json", **options).stdout)


def get_error_message(*arguments, status=2, **options):
    """Returns the stderr of a command that must exit with `status` and leave stdout empty."""
    completed = run_command(*arguments, status=status, **options)
    assert completed.stdout == ""
    assert "error: " in completed.stderr
    return completed.stderr


def write_model(path, body, preamble=""):
    """Writes a model file and returns `path`. With no `preamble`, `body` starts on line 4."""
    path.write_text(
        f"#include <hastings/model.hpp>\nusing namespace hastings;{preamble}\n"
        f"void model(auto& m) {{\n{body}\n}}\n"
    )
    return path


def write_group_data(path, group_count):
    """Writes a CSV file of unequal groups for LOCATION_MODEL. Returns each group's values."""
    rng = np.random.default_rng(1)
    groups = {f"g{i}": rng.normal(i % 5, 1, 3 + i % 4).tolist() for i in range(group_count)}
    path.write_text(
        "site,y\n" + "".join(f"{label},{y}\n" for label, values in groups.items() for y in values)
    )
    return groups


def assert_mean(summary, expected_mean):
    tolerance = MAX_STANDARD_ERRORS * summary["mcse_mean"]
    assert abs(summary["mean"] - expected_mean) <= tolerance, summary


def read_checkpoint(output_directory):
    _header, _checksum, body = (output_directory / "checkpoint").read_bytes().split(b"\n", 2)
    return cbor2.loads(body)


def wait_until(condition, process, poll_seconds=0.002):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert process.poll() is None, f"the process exited early: {process.communicate()}"
        assert time.monotonic() < deadline, f"the condition is false after {TIMEOUT_SECONDS} s"
        time.sleep(poll_seconds)


def wait_for_checkpoint(output_directory, process, predicate):
    path = output_directory / "checkpoint"
    wait_until(lambda: path.exists() and predicate(read_checkpoint(output_directory)), process)


def is_sampling(checkpoint):
    return checkpoint["sampler"]["statistics"]["step_count"] > 0


def read_draws(output_directory):
    with h5py.File(output_directory / "draws.nc") as file:
        return {name: array[()] for group in file.values() for name, array in group.items()}


def read_summaries(output_directory):
    """Returns a list with one summary per group (one in total without --by), with no timings."""
    summaries = parse_json((output_directory / "summary.json").read_text())
    return [
        summary | {"seconds": None}
        for summary in (summaries if isinstance(summaries, list) else [summaries])
    ]


def assert_same_results(output_directory, expected_directory):
    """Asserts that the stored draws and summary statistics in both directories are identical."""
    draws, expected = read_draws(output_directory), read_draws(expected_directory)
    assert draws.keys() == expected.keys()
    assert expected["lp"].size > 0
    for name in expected:
        np.testing.assert_array_equal(draws[name], expected[name], err_msg=name, strict=True)
    assert read_summaries(output_directory) == read_summaries(expected_directory)


def read_directory(directory):
    """Returns the content of each file in `directory`, keyed by file name."""
    return {file.name: file.read_bytes() for file in directory.iterdir() if file.is_file()}
