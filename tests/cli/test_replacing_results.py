"""Tests that the results in an output directory are replaced all at once or not at all."""

import resource
import signal

import pytest

from support import (
    COMPLETED_STATUSES,
    LOCATION_MODEL,
    MAX_STEPS,
    NORMAL_MODEL,
    assert_same_results,
    get_error_message,
    is_sampling,
    read_directory,
    read_summaries,
    run_command,
    run_sample,
    start_process,
    wait_for_checkpoint,
    wait_for_exit,
    write_group_data,
    write_model,
)

SHORT_RUN = (NORMAL_MODEL, "--chains", 64, "--steps", 500)
STAGING_NAME = "run.partial"


@pytest.fixture
def output_directory(tmp_path):
    """Returns a directory with the results of a run with seed 1."""
    run_sample(*SHORT_RUN, "--csv", "--keep", "all", "--output", tmp_path / "out")
    return tmp_path / "out"


def test_overwrite_that_fails_in_warmup_changes_nothing(output_directory, tmp_path):
    original_files = read_directory(output_directory)
    body = 'auto x = m.parameter("x");\nm += select(x > 100, infinity, x);'
    assert "+infinity" in get_error_message(
        *("sample", write_model(tmp_path / "m.hpp", body), "--init", "x=0"),
        *("--output", output_directory, "--overwrite"),
    )
    assert read_directory(output_directory) == original_files
    assert not (output_directory / STAGING_NAME).exists()


def test_overwrite_in_which_every_group_fails_changes_nothing(output_directory, tmp_path):
    original_files = read_directory(output_directory)
    (tmp_path / "rows.csv").write_text("site,y\na,Inf\nb,Inf\n")
    run_command(
        *("sample", LOCATION_MODEL, "--data", tmp_path / "rows.csv", "--by", "site"),
        *("--output", output_directory, "--overwrite"),
        status=(2, 3),
    )
    assert read_directory(output_directory) == original_files
    assert not (output_directory / STAGING_NAME).exists()


@pytest.mark.parametrize(
    ("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]
)
def test_stopped_overwrite_keeps_results_until_resumed(signal_number, status, output_directory):
    original_files = read_directory(output_directory)
    with start_process(
        *("sample", NORMAL_MODEL, "--seed", 2, "--steps", MAX_STEPS, "--checkpoint-seconds", 0),
        *("--output", output_directory, "--overwrite"),
    ) as process:
        wait_for_checkpoint(output_directory / STAGING_NAME, process, is_sampling)
        assert "another run is using" in get_error_message("resume", output_directory)
        process.send_signal(signal_number)
        wait_for_exit(process, status)
    assert read_directory(output_directory) == original_files

    run_command("resume", output_directory, "--ess", 1000)
    assert read_summaries(output_directory)[0]["seed"] == 2
    names = {path.name for path in output_directory.iterdir()}
    assert names == original_files.keys() - {"draws.csv"}


def test_stopped_refit_keeps_every_group_until_resumed(tmp_path):
    write_group_data(tmp_path / "rows.csv", 5)
    arguments = ("sample", LOCATION_MODEL, "--data", tmp_path / "rows.csv", "--by", "site")
    arguments += ("--seed", 1)
    output_directory = tmp_path / "out"
    run_command(*arguments, "--output", output_directory, status=COMPLETED_STATUSES)
    original_files = read_directory(output_directory)
    stopped = run_command(
        "resume", output_directory, "--ess", 2000, "--max-seconds", 1e-9, status=3
    )
    assert "still has the earlier run's results" in stopped.stderr
    assert read_directory(output_directory) == original_files

    run_command("resume", output_directory, status=COMPLETED_STATUSES)
    run_command(*arguments, "--ess", 2000, "--output", tmp_path / "new", status=COMPLETED_STATUSES)
    assert_same_results(output_directory, tmp_path / "new")


def test_resume_completes_interrupted_promotion(output_directory):
    expected_summaries = read_summaries(output_directory)
    # This is the state after a kill between moving draws.store and moving the checkpoint.
    (output_directory / STAGING_NAME).mkdir()
    (output_directory / "checkpoint").rename(output_directory / STAGING_NAME / "checkpoint")
    run_command("resume", output_directory)
    assert read_summaries(output_directory) == expected_summaries
    assert not (output_directory / STAGING_NAME).exists()


def test_full_disk_during_resume_keeps_every_earlier_result(output_directory):
    def read_results():
        files = read_directory(output_directory)
        return {name: files[name] for name in files.keys() - {"checkpoint", "draws.store"}}

    original_results = read_results()
    # draws.csv is the largest file, and is written after draws.nc.
    max_file_bytes = len(original_results["draws.csv"])
    assert "draws.csv" in get_error_message(
        *("resume", output_directory, "--steps", 550),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_bytes,) * 2),
    )
    assert read_results() == original_results
