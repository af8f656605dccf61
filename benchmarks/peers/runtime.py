"""Configures JAX, and times the warm-up and sampling phases of a JAX sampler."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.targets import Array, Target

CORE_COUNT = len(os.sched_getaffinity(0))
# JAX reads XLA_FLAGS when it first uses a device. With one host device per core, independent chains
# run in parallel. With more devices than cores, the random walk was 40% slower.
os.environ["XLA_FLAGS"] = (
    os.environ.get("XLA_FLAGS", "") + f" --xla_force_host_platform_device_count={CORE_COUNT}"
)
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
jax.config.update("jax_default_matmul_precision", "highest")

LogDensity = Callable[[Array], Array]


def is_cpu_backend() -> bool:
    return bool(jax.default_backend() == "cpu")


def get_device_count() -> int:
    """Returns the number of devices to use: a power of two, so that it divides the chain counts."""
    return 1 << (CORE_COUNT.bit_length() - 1) if is_cpu_backend() else 1


def set_precision(precision: str) -> None:
    jax.config.update("jax_enable_x64", precision == "f64")


def make_log_density(target: Target) -> LogDensity:
    """Binds `target.log_density` to jax.numpy and to the target's data in the current precision."""
    data = {name: jnp.asarray(np.asarray(value, float)) for name, value in target.data.items()}
    return partial(target.log_density, jnp, data)


def compile_parallel(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """Compiles `function` with pmap, for `arguments` whose first axis is the device.

    The returned function blocks until its result is ready.
    """
    compiled = jax.pmap(function).lower(*arguments).compile()
    return lambda *values: jax.block_until_ready(compiled(*values))


@dataclass(frozen=True)
class TimedRun:
    draws: Array  # Indexed [chain, draw, coordinate].
    warmup_seconds: float
    sampling_seconds: float

    def extrapolate_seconds(self, requested_ess: float, measured_ess: float) -> float:
        """Returns the time for one warm-up and sampling to `requested_ess`, without compilation."""
        return self.warmup_seconds + self.sampling_seconds * requested_ess / measured_ess


def run_chunks(
    run_chunk: Callable[[Any], tuple[Any, Array]],
    state: Any,
    warmup_chunk_count: int,
    max_chunks: int,
    max_seconds: float,
) -> TimedRun:
    """Discards `warmup_chunk_count` chunks of steps, then samples until `max_chunks` chunks are
    stored or `max_seconds` have elapsed.

    `run_chunk` maps one device's state to its next state and to draws indexed
    [chain, draw, coordinate].
    """
    compiled = compile_parallel(run_chunk, state)
    start_time = time.perf_counter()
    for _ in range(warmup_chunk_count):
        state, _ = compiled(state)
    warmup_end_time = time.perf_counter()
    chunks: list[Array] = []
    while len(chunks) < max_chunks and time.perf_counter() - warmup_end_time < max_seconds:
        state, draws = compiled(state)
        chunks.append(np.asarray(draws))
    end_time = time.perf_counter()
    draws = np.concatenate(chunks, axis=2)
    return TimedRun(
        draws.reshape(-1, *draws.shape[2:]),
        warmup_end_time - start_time,
        end_time - warmup_end_time,
    )
