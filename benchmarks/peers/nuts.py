"""Runs NumPyro's NUTS in chunks of steps, to time warm-up and sampling apart from compilation."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.infer.hmc import hmc

from benchmarks import dose_response
from benchmarks.peers import runtime
from benchmarks.targets import Array, Target

STEPS_PER_CHUNK = 250
# The limits in warm-up and in sampling. The lower one in warm-up avoids the long trajectories that
# NUTS takes before it has adapted its mass matrix.
MAX_TREE_DEPTHS = (8, 10)


def _sample_chains(
    log_density: Callable[[Array, Array], Array],
    data: Array,
    initial_points: Array,
    device_count: int,
    warmup_chunk_count: int,
    max_chunks: int,
    max_seconds: float = 2,
    **settings: object,
) -> runtime.TimedRun:
    """Chain i samples `log_density(data[i], x)`, starting from `initial_points[i]`."""
    init_kernel, sample_kernel = hmc(
        potential_fn_gen=lambda chain_data: lambda x: -log_density(chain_data, x), algo="NUTS"
    )

    def initialise_chain(seed: Array, x: Array, chain_data: Array) -> Any:
        key = jax.random.PRNGKey(seed)
        state = init_kernel(
            x,
            warmup_chunk_count * STEPS_PER_CHUNK,
            max_tree_depth=MAX_TREE_DEPTHS,
            model_args=(chain_data,),
            rng_key=key,
            **settings,
        )
        return state, chain_data

    def run_chunk(chain: Any) -> tuple[Any, Array]:
        def run_step(state: Any, _: None) -> tuple[Any, Array]:
            state = sample_kernel(state, model_args=(chain[1],))
            return state, state.z

        state, draws = jax.lax.scan(run_step, chain[0], length=STEPS_PER_CHUNK)
        return (state, chain[1]), draws

    def run_single_chain_chunk(chain: Any) -> tuple[Any, Array]:
        chain, draws = run_chunk(chain)
        return chain, draws[None]

    arguments = (np.arange(len(initial_points)), initial_points, data)
    # With one chain per device, vmap is omitted: its masked loops slow even a single chain.
    if len(initial_points) == device_count:
        state = jax.pmap(initialise_chain)(*arguments)
        return runtime.run_chunks(
            run_single_chain_chunk, state, warmup_chunk_count, max_chunks, max_seconds
        )
    sharded_arguments = [array.reshape(device_count, -1, *array.shape[1:]) for array in arguments]
    state = jax.pmap(jax.vmap(initialise_chain))(*sharded_arguments)
    return runtime.run_chunks(
        jax.vmap(run_chunk), state, warmup_chunk_count, max_chunks, max_seconds
    )


def sample_density(
    log_density: runtime.LogDensity, initial_point: Array, max_chunks: int = 100, **settings: Any
) -> runtime.TimedRun:
    """Runs one chain per core on a CPU, or 1,024 chains on a GPU, all from `initial_point`."""
    device_count = runtime.CORE_COUNT if runtime.is_cpu_backend() else 1
    chain_count = device_count if runtime.is_cpu_backend() else 1024
    initial_points = np.tile(initial_point, (chain_count, 1))
    max_chunks = max_chunks if runtime.is_cpu_backend() else min(max_chunks, 2)
    return _sample_chains(
        lambda _, x: log_density(x),
        np.zeros(chain_count),
        initial_points,
        device_count,
        warmup_chunk_count=4,
        max_chunks=max_chunks,
        **settings,
    )


def sample_target(target: Target, max_chunks: int = 100) -> runtime.TimedRun:
    """Samples `target` in f64 from its mean, with NUTS settings chosen for that target."""
    assert target.compute_moments is not None
    runtime.set_precision("f64")
    return sample_density(
        runtime.make_log_density(target),
        target.compute_moments()[0],
        max_chunks,
        dense_mass=target.name == "corr20",
        target_accept_prob=0.99 if target.name == "banana" else 0.8,
    )


def sample_groups(responses: Array) -> runtime.TimedRun:
    """Runs one f32 chain of the dose-response model for each row of `responses`, vectorised."""
    runtime.set_precision("f32")
    initial_points = np.tile(dose_response.PRIOR_MEAN, (len(responses), 1))
    return _sample_chains(
        lambda response, x: dose_response.compute_log_density(jnp, response, x),
        responses,
        initial_points,
        runtime.get_device_count(),
        warmup_chunk_count=1,
        max_chunks=2,
        max_seconds=10,
        dense_mass=True,
    )
