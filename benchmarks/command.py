"""Runs the `hastings` command and parses its JSON output."""

import json
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
EXIT_NOT_CONVERGED = 3


class CommandError(RuntimeError):
    """A command exited with an error status, or was ended by a signal."""


def check_exit_status(exit_status: int, stderr: str) -> None:
    """Raises CommandError unless `exit_status` is 0 or EXIT_NOT_CONVERGED."""
    if exit_status not in (0, EXIT_NOT_CONVERGED):
        raise CommandError(f"exit status {exit_status}: {stderr.strip()[-300:]}")


def run_command(
    command: Sequence[object], environment: Mapping[str, str] | None = None
) -> tuple[str, float]:
    """Runs `command`, and returns its standard output and its wall time in seconds."""
    start_time = time.perf_counter()
    completed = subprocess.run(
        [str(argument) for argument in command],
        env={**os.environ, **(environment or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    wall_seconds = time.perf_counter() - start_time
    check_exit_status(completed.returncode, completed.stderr)
    return completed.stdout, wall_seconds


@dataclass(frozen=True)
class Problem:
    """A model file and an optional data file."""

    model_path: Path
    data_path: Path | None = None

    def build_arguments(self, options: Mapping[str, object]) -> list[str]:
        """Converts `max_seconds=2` to `--max-seconds 2` and `temper=True` to `--temper`.

        An option whose value is None is omitted.
        """
        arguments = [str(self.model_path), "--json"]
        for name, value in {"data": self.data_path, **options}.items():
            if value is not None:
                arguments.append("--" + name.replace("_", "-"))
                arguments += [] if value is True else [str(value)]
        return arguments


@dataclass(frozen=True)
class Hastings:
    """The `hastings` executable, with the backend, environment and launcher that it runs under."""

    executable: Path
    backend: str
    environment: Mapping[str, str] = field(default_factory=dict)
    launcher: Sequence[str] = ()

    def build_sample_command(self, problem: Problem, **options: object) -> list[str]:
        arguments = problem.build_arguments({"backend": self.backend, "seed": 1, **options})
        return [*self.launcher, str(self.executable), "sample", *arguments]

    def run_sample(self, problem: Problem, **options: object) -> Json:
        """Returns the result of `hastings sample`, with the process's `wall_seconds` added."""
        command = self.build_sample_command(problem, **options)
        stdout, wall_seconds = run_command(command, self.environment)
        return {**json.loads(stdout), "wall_seconds": wall_seconds}

    def run_check(self, problem: Problem, **options: object) -> Json:
        """Returns the result of `hastings check`."""
        command = [self.executable, "check", *problem.build_arguments(options)]
        return dict(json.loads(run_command(command)[0]))


def require_convergence(result: Json) -> Json:
    """Returns `result`, or raises RuntimeError if it did not converge and so must not be timed."""
    if not result["converged"]:
        raise RuntimeError("not converged: " + " ".join(result["warnings"][:1]))
    return result
