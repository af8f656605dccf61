"""Tests the output directory by reading it with ArviZ, pandas and Chromium."""

from html.parser import HTMLParser
from statistics import NormalDist

import arviz
import numpy as np
import pandas as pd
import pytest

from support import (
    COMPLETED_STATUSES,
    LOCATION_MODEL,
    MAX_STANDARD_ERRORS,
    SCHOOLS_ARGUMENTS,
    read_draws,
    read_summaries,
    run_command,
    run_sample,
    write_group_data,
    write_model,
)


def sample_schools(output_directory, chain_count, step_count, *options):
    """Returns (summary, draws[chain, draw]) for each of mu, tau and theta[3]."""
    arguments = (*SCHOOLS_ARGUMENTS, "--chains", chain_count)
    arguments += ("--steps", step_count, "--keep", "all", *options)
    result = run_sample(*arguments, "--output", output_directory, status=COMPLETED_STATUSES)
    draws = read_draws(output_directory)
    series = {"mu": draws["mu"], "tau": draws["tau"], "theta[3]": draws["theta"][..., 3]}
    return [(result["parameters"][name], values) for name, values in series.items()]


def compute_rank_rhat(draws):
    """ArviZ's `rhat` rejects one chain, so this combines its parts as Vehtari et al. (2021) do."""
    halves = draws.reshape(2 * len(draws), -1)
    rhats = []
    for values in (halves, abs(halves - np.median(halves))):
        ranks = pd.Series(values.ravel()).rank().to_numpy().reshape(values.shape)
        scores = np.vectorize(NormalDist().inv_cdf)((ranks - 0.375) / (values.size + 0.25))
        rhats.append(arviz.rhat(scores, method="identity"))
    if len(draws) > 1:
        assert max(rhats) == pytest.approx(arviz.rhat(draws), rel=1e-12)
    return max(rhats)


def assert_quantile_errors_match_arviz(summary, draws):
    # An ESS from k independent visits to a tail has a relative variance of about 2 / k. Hastings
    # counts the visits in a subsample of at most 4,096 draws, which are as correlated as the run's.
    tail_ess = arviz.ess(draws, method="tail")
    visit_count = 0.05 * tail_ess * min(1, 4096 / draws.size)
    tolerance = MAX_STANDARD_ERRORS * np.sqrt(2 / visit_count)
    assert abs(np.log(summary["ess_tail"] / tail_ess)) <= tolerance
    for name, probability in [("q05", 0.05), ("q50", 0.5), ("q95", 0.95)]:
        mcse = arviz.mcse(draws, method="quantile", prob=probability)
        assert abs(np.log(summary[f"mcse_{name}"] / mcse)) <= tolerance


def test_arviz_and_pandas_read_identical_draws(tmp_path):
    arguments = (*SCHOOLS_ARGUMENTS, "--chains", 48, "--steps", 300)
    arguments += ("--thin", 3, "--keep", "all", "--csv", "--output", tmp_path)
    result = run_sample(*arguments, seed=7, status=COMPLETED_STATUSES)
    inference_data = arviz.from_netcdf(tmp_path / "draws.nc")
    posterior = inference_data.posterior
    assert posterior.theta.dims == ("chain", "draw", "theta_dim_0")
    assert posterior.theta.shape == (48, 100, 8)
    assert (posterior.attrs["seed"], posterior.attrs["thin"]) == (7, 3)
    version = run_command("--version").stdout.split()[1]
    assert posterior.attrs["inference_library_version"] == version
    expected = posterior.mu + posterior.tau * posterior.z.rename(z_dim_0="theta_dim_0")
    np.testing.assert_allclose(posterior.theta, expected, atol=1e-12)

    arviz_summary = arviz.summary(inference_data, kind="stats", round_to="none")
    hastings_summary = pd.read_csv(tmp_path / "summary.csv").set_index("name")
    assert list(arviz_summary.index) == list(hastings_summary.index) == list(result["parameters"])
    np.testing.assert_allclose(
        hastings_summary[["mean", "sd"]], arviz_summary[["mean", "sd"]], rtol=1e-9
    )
    probability_sums = pd.read_csv(tmp_path / "histograms.csv").groupby("name").share.sum()
    np.testing.assert_allclose(probability_sums[hastings_summary.index], 1, rtol=1e-9)

    table = pd.read_csv(tmp_path / "draws.csv")
    elements = [f"{name}[{index}]" for name in ("z", "theta") for index in range(1, 9)]
    assert list(table) == [".chain", ".iteration", ".draw", "mu", "tau", *elements, "lp__"]
    for column, array in [
        ("theta[6]", posterior.theta[..., 5]),
        ("lp__", inference_data.sample_stats.lp),
    ]:
        by_chain = table.pivot(index=".chain", columns=".iteration", values=column)
        np.testing.assert_array_equal(by_chain, array)


def test_arviz_reads_groups(tmp_path):
    groups = write_group_data(tmp_path / "rows.csv", 5)
    arguments = (LOCATION_MODEL, "--data", tmp_path / "rows.csv", "--by", "site", "--seed", 1)
    run_command("sample", *arguments, "--output", tmp_path / "out", status=COMPLETED_STATUSES)
    posterior = arviz.from_netcdf(tmp_path / "out/draws.nc").posterior
    assert posterior.mu.dims == ("group", "chain", "draw")
    for label, values in groups.items():
        assert (posterior["first"].sel(group=label) == values[0]).all()
    table = pd.read_csv(tmp_path / "out/summary.csv")
    assert list(zip(table.group, table.name, strict=True)) == [
        (label, name) for label in groups for name in ("mu", "first")
    ]


def test_keep_limit_subsamples_draws_and_preserves_summary(tmp_path):
    arguments = (*SCHOOLS_ARGUMENTS, "--chains", 64, "--steps", 1000)
    run_sample(*arguments, "--keep", "all", "--output", tmp_path / "all", status=COMPLETED_STATUSES)
    run_sample(
        *arguments, "--keep", 1024, "--output", tmp_path / "limited", status=COMPLETED_STATUSES
    )
    assert read_summaries(tmp_path / "limited") == read_summaries(tmp_path / "all")
    all_draws, stored_draws = (read_draws(tmp_path / name)["mu"] for name in ("all", "limited"))
    np.testing.assert_array_equal(stored_draws, all_draws[:8, 7::8])


@pytest.mark.parametrize("chain_count", [1, 4])
def test_diagnostics_of_few_short_chains_match_arviz(chain_count, tmp_path):
    # At this length the batch size is 1, so only the truncation of the autocorrelation sum differs.
    for summary, draws in sample_schools(tmp_path, chain_count, 1000):
        assert summary["rhat"] == pytest.approx(compute_rank_rhat(draws), rel=1e-8)
        assert_quantile_errors_match_arviz(summary, draws)
        assert summary["ess"] == pytest.approx(arviz.ess(draws, method="mean"), rel=0.02)
        assert summary["mcse_mean"] == pytest.approx(arviz.mcse(draws, method="mean"), rel=0.01)


@pytest.mark.parametrize("chain_count", [1, 4])
def test_diagnostics_of_few_long_chains_match_arviz_within_batching_error(chain_count, tmp_path):
    for summary, draws in sample_schools(
        tmp_path, chain_count, 32_768 // chain_count, "--proposal", "gaussian"
    ):
        # R-hat uses a subsample of 4,096 draws.
        assert summary["rhat"] == pytest.approx(compute_rank_rhat(draws[:, 7::8]), rel=1e-8)
        assert_quantile_errors_match_arviz(summary, draws)
        # Geyer's sum over m lags of n draws has a relative variance of about 4 m / n, and it is
        # truncated at about twice the autocorrelation time.
        arviz_ess = arviz.ess(draws, method="mean")
        tolerance = MAX_STANDARD_ERRORS * np.sqrt(8 / arviz_ess)
        assert abs(np.log(summary["ess"] / arviz_ess)) <= tolerance


def test_many_chains_use_nested_rhat_and_superchain_mcse(tmp_path):
    chain_count, chains_per_superchain = 1024, 16
    for summary, draws in sample_schools(tmp_path, chain_count, 200):
        # This is the nested R-hat of Margossian et al. (2024), with axes [superchain, chain, draw].
        nested = draws.reshape(chain_count // chains_per_superchain, chains_per_superchain, -1)
        means = nested.mean(axis=2)
        between_variance = means.mean(axis=1).var(ddof=1)
        within_variance = (
            means.var(axis=1, ddof=1) + nested.var(axis=2, ddof=1).mean(axis=1)
        ).mean()
        assert summary["rhat"] ** 2 - 1 == pytest.approx(
            between_variance / within_variance, rel=1e-6
        )
        # In the worst case, the MCSE is a standard deviation estimated only from superchain means.
        tolerance = MAX_STANDARD_ERRORS / np.sqrt(2 * (chain_count // chains_per_superchain - 1))
        assert abs(np.log(summary["mcse_mean"] / arviz.mcse(draws, method="mean"))) <= tolerance
        assert abs(np.log(summary["ess"] / arviz.ess(draws, method="mean"))) <= 2 * tolerance
        assert_quantile_errors_match_arviz(summary, draws)


class RenderedPage(HTMLParser):
    """The tags, attributes and text nodes of a report's DOM after Chromium has loaded it."""

    def __init__(self, report_path, profile_directory):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        browser_command = ("chromium", "--headless", "--no-sandbox", "--disable-gpu")
        offline_flags = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND")
        dump_flags = (f"--user-data-dir={profile_directory}", "--dump-dom", report_path.as_uri())
        self.feed(run_command(*offline_flags, *dump_flags, command=browser_command).stdout)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)


def test_report_loads_in_chromium_and_names_are_escaped(tmp_path):
    markup = "</td></text></svg><img src=x onerror=document.write(6*7)><script>a&b</script>"
    formula = '=1+1,"x"'
    body = "\n".join(
        f'm += normal_lpdf(m.parameter(R"~({name})~"), 0, 1);' for name in (markup, formula, "mu")
    )
    output_directory = tmp_path / "out"
    model_path = write_model(tmp_path / "m.hpp", body)
    result = run_sample(model_path, "--keep", 4096, "--csv", "--output", output_directory)
    assert list(result["parameters"]) == [markup, formula, "mu"]

    page = RenderedPage(output_directory / "report.html", tmp_path / "profile")
    assert markup in page.texts
    assert formula in page.texts
    assert {"table", "svg"} <= set(page.tags)
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    for name, value in page.attributes:
        assert not name.startswith("on")
        assert name not in ("src", "href") or value.startswith(("#", "data:"))
    text = " ".join(page.texts).lower()
    assert [word for word in ("converged", "warm-up", "autocorrelation") if word not in text] == []

    # A leading apostrophe makes a spreadsheet treat the cell as text instead of a formula.
    names = [markup, f"'{formula}", "mu"]
    assert list(pd.read_csv(output_directory / "draws.csv"))[3:-1] == names
    assert list(pd.read_csv(output_directory / "summary.csv").name) == names
