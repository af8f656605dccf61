"""Tests interruption, resumption, resource limits and the output directory after a failure."""

import os
import random
import resource
import shutil
import signal
import sys
import time

import pytest

from support import (
    COMPLETED_STATUSES,
    HASTINGS,
    LOCATION_MODEL,
    MAX_STEPS,
    NORMAL10_MODEL,
    NORMAL_MODEL,
    SCHOOLS_ARGUMENTS,
    WITH_SANITIZERS,
    assert_mean,
    assert_same_results,
    get_error_message,
    is_sampling,
    parse_json,
    read_checkpoint,
    read_directory,
    read_draws,
    read_summaries,
    run_command,
    run_sample,
    start_process,
    wait_for_checkpoint,
    wait_for_exit,
    wait_until,
    write_group_data,
    write_model,
)

SHORT_CHECKPOINT_INTERVAL = ("--checkpoint-seconds", 1e-6)


@pytest.mark.parametrize(
    "options",
    [("--chains", 128), ("--chains", 4), ("--chains", 64, "--temper")],
    ids=["many chains", "few chains", "tempered"],
)
def test_resuming_337_steps_to_1000_matches_uninterrupted_run(options, tmp_path):
    arguments = (*SCHOOLS_ARGUMENTS, *options, "--thin", 7, "--keep", 2000)
    uninterrupted, resumed = tmp_path / "uninterrupted", tmp_path / "resumed"
    run_sample(*arguments, "--steps", 1000, "--output", uninterrupted, status=COMPLETED_STATUSES)
    run_sample(*arguments, "--steps", 337, "--output", resumed, status=COMPLETED_STATUSES)
    run_command("resume", resumed, "--steps", 1000, "--threads", 2, status=COMPLETED_STATUSES)
    assert_same_results(resumed, uninterrupted)


def test_resuming_after_interrupt_in_warmup_gives_identical_draws(tmp_path):
    arguments = ("sample", *SCHOOLS_ARGUMENTS, "--seed", 1)
    arguments += ("--chains", 128, "--warmup", 20_000, "--steps", 100)
    output_directory = tmp_path / "resumed"
    with start_process(
        *arguments, "--output", output_directory, *SHORT_CHECKPOINT_INTERVAL
    ) as process:
        wait_for_checkpoint(
            output_directory, process, lambda state: state["sampler"]["warmup"]["step_count"] > 0
        )
        process.send_signal(signal.SIGINT)
        wait_for_exit(process, 130)
    assert 0 < read_checkpoint(output_directory)["sampler"]["warmup"]["step_count"] < 20_000
    assert not (output_directory / "draws.nc").exists()

    run_command("resume", output_directory, status=COMPLETED_STATUSES)
    run_command(*arguments, "--output", tmp_path / "uninterrupted", status=COMPLETED_STATUSES)
    assert_same_results(output_directory, tmp_path / "uninterrupted")


def test_resuming_after_interrupt_between_groups_gives_identical_draws(tmp_path):
    groups = write_group_data(tmp_path / "rows.csv", 600)
    arguments = ("sample", LOCATION_MODEL, "--data", tmp_path / "rows.csv", "--by", "site")
    arguments += ("--seed", 1, "--backend", "cpu", "--json")
    output_directory = tmp_path / "resumed"
    with start_process(
        *arguments, "--output", output_directory, *SHORT_CHECKPOINT_INTERVAL
    ) as process:
        # The test stops reading, so the full pipe blocks the process long before its last group.
        assert parse_json(process.stdout.readline())["group"] == "g0"
        process.send_signal(signal.SIGINT)
        wait_for_exit(process, 130)
    assert 0 < len(read_summaries(output_directory)) < len(groups)

    stdout = run_command("resume", output_directory, "--json", status=COMPLETED_STATUSES).stdout
    assert [parse_json(line)["group"] for line in stdout.splitlines()] == list(groups)
    run_command(*arguments, "--output", tmp_path / "uninterrupted", status=COMPLETED_STATUSES)
    assert_same_results(output_directory, tmp_path / "uninterrupted")


def test_completed_run_resumes_to_higher_ess(tmp_path):
    first = run_sample(NORMAL_MODEL, "--chains", 64, "--ess", 1000, "--output", tmp_path)
    assert 1000 <= first["parameters"]["x"]["ess"] < 100_000
    second = parse_json(run_command("resume", tmp_path, "--ess", 100_000, "--json").stdout)
    assert second["steps"] > first["steps"]
    assert second["parameters"]["x"]["ess"] >= 100_000
    assert_mean(second["parameters"]["x"], 3)
    assert "new total" in get_error_message("resume", tmp_path, "--steps", first["steps"])


@pytest.mark.parametrize(
    "signal_number", [signal.SIGINT, signal.SIGTERM], ids=lambda signal_number: signal_number.name
)
def test_signal_leaves_readable_partial_results(signal_number, tmp_path):
    arguments = ("sample", NORMAL_MODEL, "--seed", 1)
    arguments += ("--steps", MAX_STEPS, "--json", "--output", tmp_path)
    with start_process(*arguments, *SHORT_CHECKPOINT_INTERVAL) as process:
        wait_for_checkpoint(tmp_path, process, is_sampling)
        assert "another run is using" in get_error_message("resume", tmp_path)
        process.send_signal(signal_number)
        completed = wait_for_exit(process, 130)
    result = parse_json(completed.stdout)
    assert result["interrupted"] is True
    assert result["steps"] == read_checkpoint(tmp_path)["sampler"]["statistics"]["step_count"]
    assert_mean(result["parameters"]["x"], 3)
    assert parse_json((tmp_path / "summary.json").read_text()) == result
    assert read_draws(tmp_path)["x"].std() > 0
    assert f"hastings resume {tmp_path}" in completed.stderr


def test_checkpointed_state_survives_100_sigkills(tmp_path):
    output_directory = tmp_path / "killed"
    arguments = ("sample", NORMAL_MODEL, "--seed", 1)
    arguments += ("--chains", 64, "--warmup", 2000, "--keep", 4096)
    checkpoint_path = output_directory / "checkpoint"
    partial_path = output_directory / "checkpoint.partial"
    delay_rng = random.Random(1)
    step_indices = []
    for kill_index in range(100):
        partial_path.unlink(missing_ok=True)
        previous_mtime = checkpoint_path.stat().st_mtime_ns if kill_index > 0 else None
        initial_arguments = (*arguments, "--steps", MAX_STEPS)
        initial_arguments += ("--output", output_directory, *SHORT_CHECKPOINT_INTERVAL)
        with start_process(
            *(("resume", output_directory) if kill_index > 0 else initial_arguments)
        ) as process:

            def has_new_checkpoint(previous_mtime=previous_mtime):
                return (
                    checkpoint_path.exists()
                    and checkpoint_path.stat().st_mtime_ns != previous_mtime
                )

            # The kill time cycles: after a checkpoint write, during one, and during start-up.
            if kill_index % 3 == 0:
                wait_until(has_new_checkpoint, process)
                time.sleep(delay_rng.uniform(0, 0.2))
            elif kill_index % 3 == 1:
                wait_until(
                    lambda: partial_path.exists() or has_new_checkpoint(), process, poll_seconds=0
                )
            else:
                time.sleep(delay_rng.uniform(0, 0.05))
            process.kill()
            wait_for_exit(process, -signal.SIGKILL)
        step_indices.append(read_checkpoint(output_directory)["sampler"]["step_index"])
    assert step_indices == sorted(step_indices)
    assert step_indices[-1] > step_indices[0]

    step_count = read_checkpoint(output_directory)["sampler"]["statistics"]["step_count"] + 1000
    run_command("resume", output_directory, "--steps", step_count, status=COMPLETED_STATUSES)
    run_command(
        *(*arguments, "--steps", step_count, "--output", tmp_path / "uninterrupted"),
        status=COMPLETED_STATUSES,
    )
    assert_same_results(output_directory, tmp_path / "uninterrupted")


def test_resume_rejects_modified_model_or_data_until_restored(tmp_path):
    data_path, output_directory = tmp_path / "y.json", tmp_path / "out"
    data_path.write_text('{"y": 1}')
    model_path = write_model(
        tmp_path / "m.hpp", 'm += normal_lpdf(m.parameter("x"), m.scalar("y"), 1);'
    )
    run_sample("m.hpp", "--data", "y.json", "--steps", 200, "--output", "out", cwd=tmp_path)
    original_files = read_directory(output_directory)
    for file, expected_message in [
        (data_path, "the data has changed"),
        (model_path, "m.hpp has changed"),
    ]:
        original_text = file.read_text()
        file.write_text(original_text.replace("1", "2"))
        assert expected_message in get_error_message("resume", output_directory, "--steps", 300)
        assert read_directory(output_directory) == original_files
        file.write_text(original_text)
    result = parse_json(run_command("resume", output_directory, "--steps", 300, "--json").stdout)
    assert result["steps"] == 300


def flip_middle_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize("name", ["checkpoint", "draws.store"])
@pytest.mark.parametrize(
    "corrupt_content",
    [flip_middle_bit, lambda content: content[:-1], lambda _: b""],
    ids=["bit flip", "truncated", "empty"],
)
def test_error_message_names_corrupt_file(name, corrupt_content, tmp_path):
    run_sample(
        *(NORMAL_MODEL, "--chains", 64, "--steps", 100, "--output", tmp_path),
        status=COMPLETED_STATUSES,
    )
    (tmp_path / name).write_bytes(corrupt_content((tmp_path / name).read_bytes()))
    assert f"{tmp_path / name} is damaged" in get_error_message("resume", tmp_path, "--steps", 200)


def test_replacing_results_requires_overwrite_flag(tmp_path):
    arguments = (NORMAL_MODEL, "--chains", 64, "--steps", 500, "--output", tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    run_sample(*arguments, "--csv")
    original_files = read_directory(tmp_path)
    assert "--overwrite" in get_error_message("sample", *arguments)
    assert "is a file" in get_error_message(
        "sample", NORMAL_MODEL, "--output", tmp_path / "notes.txt"
    )
    assert read_directory(tmp_path) == original_files

    run_sample(*arguments, "--overwrite", seed=2)
    assert read_summaries(tmp_path)[0]["seed"] == 2
    assert read_directory(tmp_path).keys() == original_files.keys() - {"draws.csv"}


def test_initialisation_failure_preserves_existing_output(tmp_path):
    output_directory = tmp_path / "out"
    run_sample(
        *(NORMAL_MODEL, "--chains", 64, "--steps", 100, "--output", output_directory),
        status=COMPLETED_STATUSES,
    )
    original_files = read_directory(output_directory)
    (tmp_path / "y.json").write_text('{"y": [1e200]}')
    for arguments, expected_message in [
        ((*SCHOOLS_ARGUMENTS, "--init", "tau=-1"), "outside"),
        ((LOCATION_MODEL, "--data", tmp_path / "y.json"), "no start"),
    ]:
        assert expected_message in get_error_message(
            "sample", *arguments, "--output", output_directory, "--overwrite"
        )
        assert read_directory(output_directory) == original_files


def test_output_directory_is_reusable_after_warmup_failure(tmp_path):
    body = 'auto x = m.parameter("x");\nm += select(x > 100, infinity, x);'
    arguments = ("--init", "x=0", "--output", tmp_path / "out")
    assert "+infinity" in get_error_message(
        "sample", write_model(tmp_path / "m.hpp", body), *arguments
    )
    run_sample(NORMAL_MODEL, *arguments)


def test_full_disk_leaves_no_truncated_output_file(tmp_path):
    # The three files increase in size, so each RLIMIT_FSIZE value makes a different write fail.
    arguments = (NORMAL_MODEL, "--chains", 64, "--steps", 2000, "--keep", "all", "--csv")
    expected_directory, output_directory = tmp_path / "uninterrupted", tmp_path / "full"
    run_sample(*arguments, "--output", expected_directory)
    for name in ("draws.store", "draws.nc", "draws.csv"):
        max_file_bytes = (expected_directory / name).stat().st_size - 1
        limit_options = {
            "preexec_fn": lambda n=max_file_bytes: resource.setrlimit(resource.RLIMIT_FSIZE, (n, n))
        }
        message = get_error_message(
            *("sample", *arguments, "--seed", 1, "--output", output_directory),
            status=1,
            **limit_options,
        )
        assert name in message
        assert read_directory(output_directory).keys() == {"checkpoint", "draws.store"}

        run_command("resume", output_directory)
        assert_same_results(output_directory, expected_directory)
        shutil.rmtree(output_directory)


@pytest.mark.parametrize("output_arguments", [(), ("--output", "out")], ids=["memory", "disk"])
def test_storing_5_terabytes_is_rejected_before_sampling(output_arguments, tmp_path):
    if output_arguments and shutil.disk_usage(tmp_path).free > 5e12:
        pytest.skip("the file system has more than 5 TB free")
    arguments = (NORMAL10_MODEL, "--chains", 65_536)
    arguments += ("--steps", "1e6", "--keep", "all", *output_arguments)
    assert "5.2 TB" in get_error_message("sample", *arguments, cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


# A stored draw of NORMAL_MODEL is two doubles: x and the log density.
BYTES_PER_DRAW = 16
# A run with this deadline stops immediately after the disk space check, and writes little data.
IMMEDIATE_DEADLINE = ("--max-seconds", 1e-9)


def test_disk_space_check_counts_reusable_working_files_as_available(tmp_path):
    arguments = (NORMAL_MODEL, "--chains", 4096, "--keep", "all", "--output", tmp_path)
    run_sample(*arguments, "--steps", 1, status=COMPLETED_STATUSES)
    free_bytes = shutil.disk_usage(tmp_path).free
    step_count = int(0.7 * free_bytes / BYTES_PER_DRAW / 4096)
    resume_command = ("resume", tmp_path, "--steps", step_count, *IMMEDIATE_DEADLINE)
    overwrite_command = ("sample", *arguments, "--overwrite", *resume_command[2:])
    assert "of disk" in get_error_message(*resume_command)
    # A sparse file simulates the stored draws of a killed run.
    os.truncate(tmp_path / "draws.store", free_bytes)
    run_command(*resume_command, status=COMPLETED_STATUSES)

    # The working files of existing results remain until the new results are complete.
    os.truncate(tmp_path / "draws.store", free_bytes)
    assert "of disk" in get_error_message(*overwrite_command)
    for path in tmp_path.iterdir():
        if path.name != "draws.store":
            path.unlink()
    run_command(*overwrite_command, status=COMPLETED_STATUSES)


def test_disk_space_check_includes_csv_and_discarded_draws(tmp_path):
    step_count = int(0.35 * shutil.disk_usage(tmp_path).free / BYTES_PER_DRAW / 65_536)
    arguments = ("sample", NORMAL_MODEL, "--chains", 65_536)
    arguments += ("--keep", step_count * 65_536, *IMMEDIATE_DEADLINE, "--output", tmp_path)
    assert "of disk" in get_error_message(*arguments, "--steps", step_count, "--csv")
    assert "of disk" in get_error_message(*arguments, "--steps", 64 * step_count)
    run_command(*arguments, "--steps", step_count, status=COMPLETED_STATUSES)


# A child's ru_maxrss includes the memory of its parent at the fork, so a minimal Python process
# spawns the command instead of pytest.
PRINT_PEAK_RSS_SCRIPT = """
import os, sys
child_pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child_pid, 0)
print(usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@pytest.mark.skipif(WITH_SANITIZERS, reason="AddressSanitizer quarantines freed memory")
@pytest.mark.parametrize(
    ("chain_count", "step_count", "output_arguments"),
    [(65_536, 64, ()), (1024, 2000, ("--output", "out", "--overwrite"))],
    ids=["many chains", "with output"],
)
def test_peak_memory_is_independent_of_step_count(
    chain_count, step_count, output_arguments, tmp_path
):
    def measure_peak_rss(run_step_count):
        arguments = (NORMAL10_MODEL, "--chains", chain_count)
        arguments += ("--steps", run_step_count, "--scale", 0.7, "--warmup", 50)
        command = (sys.executable, "-IS", "-c", PRINT_PEAK_RSS_SCRIPT)
        command += (HASTINGS, "sample", "--seed", 1)
        completed = run_command(
            *arguments, *output_arguments, command=command, cwd=tmp_path, status=COMPLETED_STATUSES
        )
        return int(completed.stdout.splitlines()[-1])

    # The first run may compile the model, which would add the compiler's memory to the peak.
    measure_peak_rss(1)
    assert measure_peak_rss(10 * step_count) <= 1.1 * measure_peak_rss(step_count)
