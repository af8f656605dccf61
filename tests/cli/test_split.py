"""Tests which arrays `--by` splits, in `sample`, `resume` and `check`."""

import json
from pathlib import Path

import pytest

from support import (
    LOCATION_MODEL,
    assert_mean,
    get_error_message,
    parse_json,
    read_summaries,
    run_command,
    write_group_data,
)

SERIES_MODEL = Path(__file__).parent / "models/series.hpp"


@pytest.fixture
def series_arguments(tmp_path):
    """Returns arguments for three series that share `x`, whose length is also three."""
    data = {"id": [0, 1, 2], "x": [1, 2, 3], "y": [[1, 2, 3], [2, 4, 6], [3, 6, 9]]}
    (tmp_path / "series.json").write_text(json.dumps(data))
    return (SERIES_MODEL, "--data", tmp_path / "series.json", "--by", "id")


@pytest.mark.parametrize("command", ["sample", "check"])
def test_json_column_without_split_is_rejected_with_candidates(command, series_arguments):
    assert "--split x,y" in get_error_message(command, *series_arguments)


def test_split_without_by_is_rejected():
    assert "--by" in get_error_message("sample", SERIES_MODEL, "--split", "y")


def test_unnamed_array_is_shared_in_new_and_resumed_run(series_arguments, tmp_path):
    output_directory = tmp_path / "run"
    for arguments in (
        ("sample", *series_arguments, "--split", "id,y", "--seed", 1, "--output", output_directory),
        ("resume", output_directory, "--ess", 1000),
    ):
        run_command(*arguments)
        for slope, summary in zip((1, 2, 3), read_summaries(output_directory), strict=True):
            # The likelihood's precision is 1400, and the prior's is 0.01.
            assert_mean(summary["parameters"]["slope"], slope * 1400 / 1400.01)


def test_check_counts_groups(series_arguments):
    report = parse_json(run_command("check", *series_arguments, "--split", "y", "--json").stdout)
    assert (report["groups"], report["parameters"]) == (3, {"slope": 1})


def test_check_names_invalid_group(tmp_path):
    data_path = tmp_path / "rows.csv"
    write_group_data(data_path, 2)
    data_path.write_text(data_path.read_text() + "broken,NA\n")
    completed = run_command("check", LOCATION_MODEL, "--data", data_path, "--by", "site", status=2)
    assert "groups      3" in completed.stdout
    assert "group broken: " in completed.stderr
    assert "1 of 3 groups" in completed.stderr
