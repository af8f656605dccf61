"""Simulates subjects from the prior of samples/dose_response.hpp, and evaluates its density."""

from typing import Any

import numpy as np

from benchmarks.command import Problem
from benchmarks.paths import SAMPLES_DIRECTORY, make_data_path
from benchmarks.targets import DATA_SEED, Array

PARAMETER_NAMES = ("bottom", "top", "log_ec50", "log_slope")
PRIOR_MEAN = np.array([0.0, 1.0, 0.0, 0.0])
PRIOR_SD = np.array([0.2, 0.2, 1.0, 0.3])
NOISE_SD = 0.1
LOG_DOSE = np.linspace(-4, 4, 50).round(3)


def compute_mean_response(xp: Any, x: Array) -> Array:
    """Evaluates the curve with parameters `x` at each LOG_DOSE. `xp` is numpy or jax.numpy."""
    bottom, top, log_ec50, log_slope = (x[..., i, None] for i in range(len(PARAMETER_NAMES)))
    return bottom + (top - bottom) / (1 + xp.exp(xp.exp(log_slope) * (log_ec50 - LOG_DOSE)))


def compute_log_density(xp: Any, response: Array, x: Array) -> Array:
    residual = (response - compute_mean_response(xp, x)) / NOISE_SD
    z_score = (x - PRIOR_MEAN) / PRIOR_SD
    return -0.5 * ((residual * residual).sum(-1) + (z_score * z_score).sum(-1))


def simulate_groups(group_count: int) -> tuple[Array, Array]:
    """Returns the true parameters and the responses, each with one row per group."""
    rng = np.random.default_rng(DATA_SEED)
    true_parameters = rng.normal(PRIOR_MEAN, PRIOR_SD, (group_count, len(PARAMETER_NAMES)))
    responses = np.round(rng.normal(compute_mean_response(np, true_parameters), NOISE_SD), 4)
    return true_parameters, responses


def make_problem(responses: Array) -> Problem:
    """Writes `responses` to a CSV file whose `subject` column is the group index."""
    data_path = make_data_path(f"dose_response{len(responses)}.csv")
    dose_fields = [f",{dose}," for dose in LOG_DOSE]
    with data_path.open("w") as file:
        file.write("subject,log_dose,response\n")
        for group_index, row in enumerate(responses):
            file.writelines(
                f"{group_index}{dose_field}{response}\n"
                for dose_field, response in zip(dose_fields, row.tolist(), strict=True)
            )
    return Problem(SAMPLES_DIRECTORY / "dose_response.hpp", data_path)
