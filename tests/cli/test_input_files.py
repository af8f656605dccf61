"""Tests that a run never replaces or deletes one of its input files."""

import shutil

import pytest

from support import (
    LOCATION_MODEL,
    get_error_message,
    read_directory,
    run_command,
    run_sample,
    write_group_data,
)


@pytest.fixture
def output_directory(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def assert_rejected_without_changes(output_directory, role, *arguments):
    original_files = read_directory(output_directory)
    message = get_error_message(*arguments, cwd=output_directory.parent)
    assert f"the {role} " in message
    assert "would replace or delete" in message
    assert read_directory(output_directory) == original_files


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("draws.csv", "--output out --overwrite"),
        ("draws.csv", "--output out/new/.. --overwrite"),
        ("summary.csv", "--output out --overwrite --by site"),
        ("summary.csv", "--output out"),
        ("summary.csv.partial", "--output out"),
        ("draws.store", "--output out"),
    ],
)
def test_data_file_with_name_of_output_file_is_rejected(name, options, output_directory):
    write_group_data(output_directory / name, 2)
    arguments = ("sample", LOCATION_MODEL, "--data", f"out/{name}", *options.split())
    assert_rejected_without_changes(output_directory, "data file", *arguments)


@pytest.mark.parametrize("link_method", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize("is_input_the_link", [True, False])
def test_linked_data_file_is_rejected(link_method, is_input_the_link, output_directory, tmp_path):
    paths = (tmp_path / "rows.csv", output_directory / "draws.store")
    link_path, target_path = paths if is_input_the_link else reversed(paths)
    write_group_data(target_path, 2)
    getattr(link_path, link_method)(target_path)
    arguments = ("sample", LOCATION_MODEL, "--data", "rows.csv", "--output", "out", "--overwrite")
    assert_rejected_without_changes(output_directory, "data file", *arguments)


@pytest.mark.parametrize(
    ("model_name", "role"), [("out/report.html", "model file"), ("model.hpp", "included file")]
)
def test_model_source_is_rejected(model_name, role, output_directory, tmp_path):
    shutil.copy(LOCATION_MODEL, output_directory / "report.html")
    (tmp_path / "model.hpp").write_text('#include "out/report.html"\n')
    write_group_data(tmp_path / "rows.csv", 2)
    arguments = ("sample", model_name, "--data", "rows.csv", "--output", "out", "--overwrite")
    assert_rejected_without_changes(output_directory, role, *arguments)


def test_resume_accepts_data_in_output_directory_until_it_is_an_output_file(output_directory):
    data_path = output_directory / "rows.csv"
    write_group_data(data_path, 2)
    run_sample(LOCATION_MODEL, "--data", data_path, "--output", output_directory)
    run_command("resume", output_directory)
    data_path.replace(output_directory / "summary.csv")
    data_path.symlink_to("summary.csv")
    assert_rejected_without_changes(output_directory, "data file", "resume", "out")
