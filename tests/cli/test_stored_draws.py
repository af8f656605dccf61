"""Tests that ArviZ's diagnostics of the default stored draws agree with the run's own."""

import arviz
import numpy as np
import pandas as pd
import pytest

from support import (
    COMPLETED_STATUSES,
    LOCATION_MODEL,
    MAX_STANDARD_ERRORS,
    NORMAL10_MODEL,
    SCHOOLS_ARGUMENTS,
    assert_same_results,
    read_draws,
    read_summaries,
    run_command,
    run_sample,
    write_group_data,
    write_model,
)

MAX_RHAT = 1.01
# Chains that are split between two distant modes give 1.5 or more.
MIN_DISAGREEING_RHAT = 1.3
STUCK_ARGUMENTS = ("--proposal", "gaussian", "--scale", 0.5, "--warmup", 200)


def write_bimodal_model(directory):
    """The modes are 75 sd apart, so a walk with STUCK_ARGUMENTS does not move between them."""
    body = """auto x = m.parameter("x");
m += log_mix(0.5, normal_lpdf(x, -1.5, 0.04), normal_lpdf(x, 1.5, 0.04));"""
    return write_model(directory / "bimodal.hpp", body)


def read_posterior(output_directory):
    return arviz.from_netcdf(output_directory / "draws.nc").posterior


def flatten_statistic(dataset):
    return np.concatenate([array.values.ravel() for array in dataset.values()])


def assert_diagnostics_pass(posterior, result):
    assert result["converged"]
    assert flatten_statistic(arviz.rhat(posterior)).max() <= MAX_RHAT
    stored_count = posterior.sizes["chain"] * posterior.sizes["draw"]
    run_ess = np.array([summary["ess"] for summary in result["parameters"].values()])
    ratios = flatten_statistic(arviz.ess(posterior)) / np.minimum(run_ess, stored_count)
    # Thinning loses the most when the two limits are equal: a fifth, for an AR(1) process.
    assert 0.7 < np.median(ratios) < 1.2


def test_eight_schools_passes_in_both_files(tmp_path):
    result = run_sample(*SCHOOLS_ARGUMENTS, "--csv", "--output", tmp_path)
    posterior = read_posterior(tmp_path)
    assert posterior.attrs["chain_layout"] == "concatenated"
    assert_diagnostics_pass(posterior, result)
    table = pd.read_csv(tmp_path / "draws.csv")
    by_chain = table.pivot(index=".chain", columns=".iteration", values="theta[1]")
    np.testing.assert_array_equal(by_chain, posterior.theta[..., 0])


def test_slowly_mixing_run_with_many_quantities_passes(tmp_path):
    body = """auto x = m.parameters("x", 176);
for (int i = 0; i < x.size(); ++i) m += normal_lpdf(x[i], 0, 1);"""
    model_path = write_model(tmp_path / "m.hpp", body)
    arguments = ("--scale", 0.18, "--chains", 1024, "--warmup", 2500, "--ess", 3000)
    result = run_sample(model_path, *arguments, "--output", tmp_path / "out")
    assert_diagnostics_pass(read_posterior(tmp_path / "out"), result)


@pytest.mark.parametrize(
    ("chain_count", "expected_layout"), [(40, "original"), (70_000, "concatenated")]
)
def test_chains_in_different_modes_fail(chain_count, expected_layout, tmp_path):
    arguments = (write_bimodal_model(tmp_path), *STUCK_ARGUMENTS, "--chains", chain_count)
    run_sample(*arguments, "--steps", 64, "--output", tmp_path / "out", status=3)
    posterior = read_posterior(tmp_path / "out")
    assert posterior.attrs["chain_layout"] == expected_layout
    assert arviz.rhat(posterior).x > MIN_DISAGREEING_RHAT


def test_attributes_give_each_draws_source_chain_and_step(tmp_path):
    # The concatenated chains begin and end within source chains, because their number is odd.
    arguments = (NORMAL10_MODEL, "--chains", 301, "--steps", 700, "--thin", 2)
    run_sample(*arguments, "--output", tmp_path / "default")
    run_sample(*arguments, "--keep", "all", "--output", tmp_path / "all")
    posterior, all_draws = read_posterior(tmp_path / "default"), read_posterior(tmp_path / "all")
    assert posterior.sizes["chain"] == 4
    assert all_draws.attrs["chain_layout"] == "original"

    indices = (posterior.chain * posterior.sizes["draw"] + posterior.draw).values
    source_chains, source_draws = divmod(indices, int(posterior.attrs["draws_per_source_chain"]))
    steps = (source_draws + 1) * int(posterior.attrs["steps_per_draw"])
    assert source_chains.max() == 300
    np.testing.assert_array_equal(posterior.x, all_draws.x.values[source_chains, steps // 2 - 1])


def test_resumed_run_has_the_same_concatenated_draws(tmp_path):
    arguments = (*SCHOOLS_ARGUMENTS, "--chains", 500, "--output")
    run_sample(*arguments, tmp_path / "uninterrupted", "--steps", 300)
    run_sample(*arguments, tmp_path / "resumed", "--steps", 130, status=COMPLETED_STATUSES)
    run_command("resume", tmp_path / "resumed", "--steps", 300)
    assert_same_results(tmp_path / "resumed", tmp_path / "uninterrupted")


def sample_groups(model_path, group_count, output_directory, *options):
    data_path = output_directory.with_suffix(".csv")
    write_group_data(data_path, group_count)
    arguments = (model_path, "--data", data_path, "--by", "site", "--seed", 1, *options)
    run_command("sample", *arguments, "--output", output_directory, status=COMPLETED_STATUSES)
    return read_draws(output_directory)


def test_groups_pass_as_often_as_independent_draws(tmp_path):
    group_count = 200
    draws = sample_groups(LOCATION_MODEL, group_count, tmp_path / "out", "--proposal", "gaussian")
    is_converged = [summary["converged"] for summary in read_summaries(tmp_path / "out")]
    stored = draws["mu"][is_converged]
    assert stored.shape[1:] == (2, 64)
    assert len(stored) > 0.9 * group_count
    independent = np.random.default_rng(1).normal(size=stored.shape)
    for compute_statistic in (arviz.rhat, arviz.ess):
        actual, expected = (
            np.log([compute_statistic(group) for group in groups])
            for groups in (stored, independent)
        )
        standard_error = np.sqrt((actual.var() + expected.var()) / len(stored))
        assert abs(actual.mean() - expected.mean()) <= MAX_STANDARD_ERRORS * standard_error


def test_groups_in_different_modes_fail_and_record_their_sources(tmp_path):
    model_path = write_bimodal_model(tmp_path)
    options = (*STUCK_ARGUMENTS, "--steps", 100)
    draws = sample_groups(model_path, 10, tmp_path / "default", *options)
    all_draws = sample_groups(model_path, 10, tmp_path / "all", *options, "--keep", "all")
    assert "source_chain" not in all_draws
    for group, values in enumerate(draws["x"]):
        assert arviz.rhat(values) > MIN_DISAGREEING_RHAT
        chains, steps = (draws[name][group].astype(int) for name in ("source_chain", "step"))
        assert set(chains.ravel()) == set(range(32))
        np.testing.assert_array_equal(values, all_draws["x"][group, chains, steps - 1])


def test_csv_has_separate_columns_for_each_group(tmp_path):
    draws = sample_groups(LOCATION_MODEL, 3, tmp_path / "out", "--csv")
    table = pd.read_csv(tmp_path / "out/draws.csv")
    assert not table.duplicated([".chain", ".iteration"]).any()
    for group in range(3):
        for column, name in [("mu", "mu"), ("lp__", "lp")]:
            values = table[f"{column}[group=g{group}]"]
            np.testing.assert_array_equal(values, draws[name][group].ravel())
