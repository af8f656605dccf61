"""Two Gaussian random-walk samplers: one written directly in JAX, and BlackJAX's."""

import time
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, random

from benchmarks.peers import runtime
from benchmarks.report import Measurement
from benchmarks.targets import Array, Target

# Maps (key, x[chain, coordinate], block_count) to the final x and each chain's acceptance count.
# A block is a sequence of steps whose random numbers are generated together.
RandomWalk = Callable[[Array, Array, Any], tuple[Array, Array]]
MIN_TIMED_SECONDS = 0.15
THREEFRY = "threefry2x32"


def make_jax_walk(log_density: runtime.LogDensity, scale: Array, block_size: int) -> RandomWalk:
    """`scale` is a scalar or a Cholesky factor. A block has `block_size` steps."""

    def run_step(state: Any, noise: Any) -> tuple[Any, None]:
        (x, log_p, acceptance_count), (increment, log_u) = state, noise
        candidate = x + increment
        candidate_log_p = log_density(candidate.T)
        is_accepted = log_u < candidate_log_p - log_p
        next_state = (
            jnp.where(is_accepted, candidate, x),
            jnp.where(is_accepted, candidate_log_p, log_p),
            acceptance_count + is_accepted,
        )
        return next_state, None

    def run_walk(key: Array, x: Array, block_count: Any) -> tuple[Array, Array]:
        def run_block(_: Array, carry: Any) -> Any:
            key, state = carry
            key, proposal_key, acceptance_key = random.split(key, 3)
            z = random.normal(proposal_key, (block_size, *x.T.shape), x.dtype)
            increments = jnp.asarray(scale, x.dtype) @ z if np.ndim(scale) else scale * z
            log_u = jnp.log(random.uniform(acceptance_key, (block_size, len(x)), x.dtype))
            return key, lax.scan(run_step, state, (increments, log_u))[0]

        # With the chain as the last axis, XLA vectorises across chains.
        initial_state = (x.T, log_density(x), jnp.zeros(len(x), jnp.int32))
        final_state = lax.fori_loop(0, block_count, run_block, (key, initial_state))[1]
        final_x, _, acceptance_count = final_state
        return final_x.T, acceptance_count

    return run_walk


def make_blackjax_walk(log_density: runtime.LogDensity, scale: float) -> RandomWalk:
    """A block has one step."""
    import blackjax

    def run_walk(key: Array, x: Array, step_count: Any) -> tuple[Array, Array]:
        kernel = blackjax.normal_random_walk(log_density, jnp.full(x.shape[1], scale, x.dtype))

        def run_step(step_index: Array, carry: Any) -> Any:
            keys = random.split(random.fold_in(key, step_index), len(x))
            chain_states, info = jax.vmap(kernel.step)(keys, carry[0])
            return chain_states, carry[1] + info.is_accepted

        initial_carry = (jax.vmap(kernel.init)(x), jnp.zeros(len(x), jnp.int32))
        chain_states, acceptance_count = lax.fori_loop(0, step_count, run_step, initial_carry)
        return chain_states.position, acceptance_count

    return run_walk


def _make_initial_points(target: Target, chain_count: int, device_count: int) -> Array:
    shape = (device_count, chain_count // device_count, target.dimension)
    return np.random.default_rng(1).uniform(-2, 2, shape).astype(jnp.result_type(float))


def _measure_block_rate(run_walk: RandomWalk, x: Array, prng_name: str) -> float:
    """Returns blocks per second. `x` is indexed [device, chain, coordinate]."""

    def run_from_seed(seed: Array, x: Array, block_count: Array) -> tuple[Array, Array]:
        return run_walk(random.key(seed, impl=prng_name), x, block_count)

    seeds = np.arange(len(x), dtype=np.int32)
    compiled = runtime.compile_parallel(run_from_seed, seeds, x, seeds)
    x = compiled(seeds, x, np.zeros_like(seeds))[0]

    def measure_seconds(block_count: int) -> float:
        start_time = time.perf_counter()
        compiled(seeds, x, np.full_like(seeds, block_count))
        return time.perf_counter() - start_time

    # Each call also evaluates the density at the initial point. That time is subtracted.
    setup_seconds, block_count = measure_seconds(0), 1
    while (seconds := measure_seconds(block_count)) < MIN_TIMED_SECONDS + 2 * setup_seconds:
        growth_factor = min(30, 1.3 * MIN_TIMED_SECONDS / seconds)
        block_count = int(block_count * growth_factor) + block_count // 4 + 1
    return block_count / (min(seconds, measure_seconds(block_count)) - setup_seconds)


@cache
def measure_step_rate(
    target: Target, chain_count: int, precision: str, exhaustive: bool
) -> Measurement:
    """Returns the steps per second of the fastest configuration.

    If `exhaustive` is true, the configurations include a larger block size and BlackJAX.
    """
    runtime.set_precision(precision)
    log_density = runtime.make_log_density(target)
    max_devices = min(runtime.get_device_count(), chain_count)
    block_size = max(
        1,
        min(256, 4096 // chain_count)
        if runtime.is_cpu_backend()
        else min(32, 2**17 // chain_count),
    )
    jax_walk = make_jax_walk(log_density, target.step_scale, block_size)
    configurations = [
        ("JAX", jax_walk, block_size, device_count, THREEFRY) for device_count in {1, max_devices}
    ]
    if not runtime.is_cpu_backend():  # On a CPU, rbg is several times slower than threefry.
        configurations.append(("JAX", jax_walk, block_size, 1, "rbg"))
    if exhaustive:
        large_block_walk = make_jax_walk(log_density, target.step_scale, 8 * block_size)
        configurations.append(("JAX", large_block_walk, 8 * block_size, max_devices, THREEFRY))
    if exhaustive and find_spec("blackjax"):
        blackjax_walk = make_blackjax_walk(log_density, target.step_scale)
        configurations.append(("BlackJAX", blackjax_walk, 1, max_devices, THREEFRY))
    measurements = []
    for name, run_walk, steps_per_block, device_count, prng_name in configurations:
        initial_points = _make_initial_points(target, chain_count, device_count)
        block_rate = _measure_block_rate(run_walk, initial_points, prng_name)
        device_label = f"{device_count} device{'s' * (device_count > 1)}"
        label = f"{name}, {device_label}, {prng_name}, block size {steps_per_block}"
        measurements.append(Measurement(chain_count * steps_per_block * block_rate, label))
    return max(measurements, key=lambda measurement: measurement.value)


def sample_with_true_covariance(target: Target, max_chunks: int = 50) -> runtime.TimedRun:
    """Runs an f32 random walk scaled by the true covariance of `target`, with thinning 25."""
    assert target.compute_moments is not None
    runtime.set_precision("f32")
    cholesky_factor = 2.38 * np.linalg.cholesky(target.compute_moments()[1] / target.dimension)
    run_walk = make_jax_walk(runtime.make_log_density(target), cholesky_factor, block_size=25)

    def run_chunk(state: Any) -> tuple[Any, Array]:
        def generate_draw(x: Array, key: Array) -> tuple[Array, Array]:
            x = run_walk(key, x, 1)[0]
            return x, x

        seed, x = state
        x, draws = lax.scan(generate_draw, x, random.split(random.key(seed), 40))
        return (seed + device_count, x), draws.swapaxes(0, 1)

    chain_count = 128 if runtime.is_cpu_backend() else 16384
    device_count = min(runtime.get_device_count(), chain_count)
    seeds = np.arange(device_count, dtype=np.int32)
    state = (seeds, _make_initial_points(target, chain_count, device_count))
    max_chunks = max_chunks if runtime.is_cpu_backend() else min(max_chunks, 4)
    return runtime.run_chunks(run_chunk, state, 2, max_chunks, max_seconds=2)
