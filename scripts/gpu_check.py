"""Tests, sanitises, profiles and times the programs of `make gpu-bundle` on a GPU.

It needs no network and builds nothing. It writes report.md, each stage's log and the ncu profiles
to $OUT, or else to build-gpu/. A failed stage does not stop the later ones, and the exit status is
0 only if all passed.
"""

import argparse
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT_DIRECTORY = Path(__file__).resolve().parent.parent
BUNDLE_DIRECTORY = ROOT_DIRECTORY / "gpu-bundle"
BUILD_DIRECTORY = ROOT_DIRECTORY / "build-gpu"
HASTINGS = str(BUNDLE_DIRECTORY / "bin/hastings")
MAX_TEST_SHARDS = 8
SCHOOLS_COMMAND = [
    *(HASTINGS, "sample", "samples/eight_schools.hpp", "--data", "samples/eight_schools.json"),
    *("--backend", "cuda", "--seed", "1"),
]
# A run that is short on purpose may end as "not converged".
COMPLETED_STATUSES = (0, 3)
PROFILE_LINE_PATTERN = re.compile(
    r"^\s+(hastings_\w+ |Duration|Compute \(SM\) Throughput|Memory Throughput|Executed Ipc Active"
    r"|Registers Per Thread|Achieved Occupancy)"
)


class StageError(Exception):
    """The reason that a stage failed, with the output that shows it."""

    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.output = output


class Stage:
    """Runs one stage's commands before its deadline, and appends their output to a log."""

    def __init__(self, name: str, directory: Path, seconds: float) -> None:
        self.directory = directory
        self.log_path = directory / f"{name}.log"
        self.log_path.write_text("")
        self.deadline = time.monotonic() + seconds

    def run(self, command: Sequence[str], expected_statuses: Sequence[int] = (0,)) -> str:
        with self.log_path.open("a") as log:
            print("$", *command, file=log, flush=True)
            start = log.tell()
            try:
                process = subprocess.Popen(
                    command, cwd=ROOT_DIRECTORY, stdout=log, stderr=log, start_new_session=True
                )
            except OSError as error:
                raise StageError(f"cannot run {command[0]}: {error.strerror}") from error
            status = None
            try:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    status = process.wait(max(0, self.deadline - time.monotonic()))
            finally:
                if status is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
        output = self.log_path.read_bytes()[start:].decode(errors="replace")
        if status not in expected_statuses:
            reason = "timed out" if status is None else f"ended with status {status}"
            raise StageError(f"{command[0]} {reason}", output)
        return output


def check_device(stage: Stage) -> str:
    found = json.loads(stage.run([HASTINGS, "devices", "--json"]))
    gpus = [each for each in found if each["backend"] == "cuda"]
    descriptions = "\n".join(gpu["description"] for gpu in gpus)
    if not any(gpu["usable"] for gpu in gpus):
        raise StageError("there is no usable GPU", descriptions)
    return descriptions


def run_tests(stage: Stage) -> str:
    """Runs the CUDA cases in parallel shards, since NVRTC takes most of their time."""
    shard_count = min(os.cpu_count() or 1, MAX_TEST_SHARDS)
    command = [str(BUNDLE_DIRECTORY / "bin/hastings_backend_tests"), "--gtest_filter=*cuda*"]

    def run_shard(index: int) -> str:
        shard = Stage(f"tests-{index}", stage.directory, stage.deadline - time.monotonic())
        variables = [f"GTEST_TOTAL_SHARDS={shard_count}", f"GTEST_SHARD_INDEX={index}"]
        try:
            return shard.run(["env", *variables, "OMP_NUM_THREADS=2", *command])
        finally:
            with stage.log_path.open("a") as log:
                log.write(shard.log_path.read_text())
            shard.log_path.unlink()

    with ThreadPoolExecutor(shard_count) as pool:
        output = "".join(pool.map(run_shard, range(shard_count)))
    passed_count = sum(map(int, re.findall(r"^\[  PASSED  \] (\d+)", output, re.MULTILINE)))
    if "[  SKIPPED ]" in output or passed_count == 0:
        raise StageError("tests were skipped, or none ran", output)
    return f"{passed_count} tests passed"


def run_sanitizer(stage: Stage) -> str:
    tool = ["compute-sanitizer", "--error-exitcode", "99"]
    short = [*SCHOOLS_COMMAND, "--chains", "100", "--warmup", "200", "--steps", "50"]
    lines = []
    for extra in ([], ["--temper", "--precision", "f32"]):
        output = stage.run([*tool, *short, *extra], COMPLETED_STATUSES)
        if "ERROR SUMMARY: 0 errors" not in output:
            raise StageError("compute-sanitizer gave no clean summary", output)
        lines.append(" ".join(["eight schools", *extra]) + ": 0 errors")
    return "\n".join(lines)


def profile_kernels(stage: Stage) -> str:
    tool = ["ncu", "--kernel-name", "regex:^hastings_", "--launch-count", "1", "--set", "full"]
    tool += ["--nvtx", "--nvtx-include", "sampling/", "--clock-control", "none", "-f"]
    walk = ["--precision", "f32", "--scale", "0.3", "--chains", "1048576", "--warmup", "1000"]
    runs = {"mixture": ["--steps", "256"], "walk": [*walk, "--steps", "1000", "--thin", "1000"]}
    lines = []
    for name, extra in runs.items():
        file = stage.directory / f"{name}.ncu-rep"
        file.unlink(missing_ok=True)
        output = stage.run([*tool, "-o", str(file), *SCHOOLS_COMMAND, *extra], COMPLETED_STATUSES)
        if not file.exists():
            raise StageError("ncu profiled no kernel", output)
        details = stage.run(["ncu", "--import", str(file), "--page", "details"])
        lines += [line for line in details.splitlines() if PROFILE_LINE_PATTERN.match(line)]
    return "\n".join(lines)


def run_benchmarks(stage: Stage) -> str:
    # The headline sections come first, in case time runs out.
    sections = ["walk", "ess", "matrix", "groups", "models"]
    module = [sys.executable, "-u", "-m", "benchmarks.bench", "--only", *sections]
    output = stage.run([*module, "--backend", "cuda", "--hastings", HASTINGS])
    if failures := [line for line in output.splitlines() if "| failed: " in line]:
        raise StageError("some cells failed", "\n".join(failures))
    return output


# Each stage has a timeout in seconds. The benchmark is last, and has all the remaining time.
STAGES: dict[str, tuple[Callable[[Stage], str], float]] = {
    "device": (check_device, 15),
    "tests": (run_tests, 120),
    "sanitizer": (run_sanitizer, 90),
    "profile": (profile_kernels, 60),
    "bench": (run_benchmarks, float("inf")),
}


def describe_gpu() -> str:
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    try:
        found = subprocess.run(query, capture_output=True, text=True, check=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return "a machine where nvidia-smi lists no GPU"
    return found.stdout.partition("\n")[0].replace(",", ", driver")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"default: {' '.join(STAGES)}")
    parser.add_argument("--seconds", type=float, default=470, help="the timeout of all stages")
    arguments = parser.parse_args()
    if unknown := set(arguments.stages) - set(STAGES):
        parser.error(f"there is no stage {unknown.pop()}")

    if not Path(HASTINGS).is_file():
        parser.error(f"{HASTINGS} does not exist; run `make gpu-bundle` on a machine with GCC 16")

    deadline = time.monotonic() + arguments.seconds
    directory = Path(os.environ.get("OUT") or BUILD_DIRECTORY).resolve()
    directory.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("HASTINGS_CACHE", str(BUILD_DIRECTORY / "model-cache"))
    os.environ["HASTINGS_SOURCE_DIR"] = str(ROOT_DIRECTORY)
    table = f"# GPU check on {describe_gpu()}\n\n| Stage | Seconds | Result |\n|---|---:|---|\n"
    sections = ""
    failed = False
    for name in arguments.stages or STAGES:
        run_stage, seconds = STAGES[name]
        start_time = time.monotonic()
        try:
            outcome, text = (
                "passed",
                run_stage(Stage(name, directory, min(seconds, deadline - start_time))),
            )
        except StageError as error:
            failed = True
            outcome, text = f"FAILED: {error}", "\n".join(error.output.splitlines()[-40:])
        print(f"{name}: {outcome}", flush=True)
        table += f"| {name} | {time.monotonic() - start_time:.0f} | {outcome} |\n"
        if text.strip():
            sections += f"\n## {name}\n\n```\n{text.rstrip()}\n```\n"
        # Written after each stage, so that a check that is killed still leaves a report.
        (directory / "report.md").write_text(table + sections)
    print(f"\n{table}{sections}\nThe report and the logs are in {directory}.")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
