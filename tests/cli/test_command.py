"""Tests the command's stdout, stderr and exit statuses."""

import math
import os
import pty
import re

import numpy as np
import pytest

from support import (
    COMPLETED_STATUSES,
    LOCATION_MODEL,
    MAX_STANDARD_ERRORS,
    NORMAL_MODEL,
    SCHOOLS_ARGUMENTS,
    WITH_CUDA,
    assert_mean,
    get_error_message,
    parse_json,
    run_command,
    run_sample,
    start_process,
    wait_for_exit,
    write_group_data,
)


def compute_posterior_mean(values):
    """Returns the exact posterior mean of `mu` in LOCATION_MODEL, given the data `values`."""
    return sum(values) / (len(values) + 10**-2)


def test_json_has_documented_fields():
    result = run_sample(*SCHOOLS_ARGUMENTS, "--backend", "cpu", "--chains", 1024, "--steps", 500)
    expected = {"backend": "cpu", "seed": 1, "chains": 1024, "steps": 500, "proposals": 512_000}
    expected |= {"nan_rejections": 0, "converged": True, "warnings": []}
    assert {name: result[name] for name in expected} == expected
    assert 0 < result["acceptance_rate"] < 1
    assert {"compile", "warmup", "sampling"} <= result["seconds"].keys()
    element_names = [f"{name}[{j}]" for name in ("z", "theta") for j in range(8)]
    assert list(result["parameters"]) == ["mu", "tau", *element_names]
    for summary in result["parameters"].values():
        assert list(summary) == [
            *("mean", "sd", "q05", "q50", "q95", "mcse_mean", "ess", "rhat"),
            *("ess_tail", "mcse_q05", "mcse_q50", "mcse_q95"),
        ]
        assert summary["q05"] < summary["q50"] < summary["q95"]


def test_default_options_estimate_mean_and_reach_ess():
    x = run_sample(NORMAL_MODEL)["parameters"]["x"]
    assert_mean(x, 3)
    assert x["ess"] >= 10_000


def test_table_is_written_to_stdout_and_stderr_is_empty():
    completed = run_command("sample", NORMAL_MODEL, "--seed", 1)
    assert re.search(r"mean +sd +q05 +q50 +q95", completed.stdout)
    assert re.search(r"^x +[23]\.\d+ ", completed.stdout, re.MULTILINE)
    assert completed.stderr == ""


def test_generated_seed_is_reported_and_reproduces_run():
    short_run_arguments = (NORMAL_MODEL, "--steps", 20)
    first, second = (
        parse_json(
            run_command("sample", *short_run_arguments, "--json", status=COMPLETED_STATUSES).stdout
        )
        for _ in range(2)
    )
    assert first["seed"] != second["seed"]
    repeated = run_sample(
        *short_run_arguments, "--threads", 3, seed=first["seed"], status=COMPLETED_STATUSES
    )
    assert repeated["parameters"] == first["parameters"] != second["parameters"]


def test_failed_diagnostics_exit_with_status_3_and_write_results(tmp_path):
    stuck_arguments = ("--scale", 1e12, "--init", "x=0", "--steps", 200, "--chains", 64)
    completed = run_command(
        *("sample", NORMAL_MODEL, *stuck_arguments, "--seed", 1, "--json", "--output", tmp_path),
        status=3,
    )
    result = parse_json(completed.stdout)
    assert result["converged"] is False
    assert result["parameters"]["x"]["ess"] is None
    assert "stuck" in result["warnings"][0]
    assert result["warnings"][0] in completed.stderr
    assert parse_json((tmp_path / "summary.json").read_text()) == result


def test_warmup_too_short_for_adaptation_warns():
    arguments = ("sample", *SCHOOLS_ARGUMENTS)
    arguments += ("--proposal", "componentwise", "--steps", 10, "--warmup")
    assert "too short to tune" in run_command(*arguments, 44, status=COMPLETED_STATUSES).stderr
    assert "too short to tune" not in run_command(*arguments, 45, status=COMPLETED_STATUSES).stderr


def test_stdout_write_error_exits_with_status_1():
    with open("/dev/full", "w") as full_device:
        completed = run_command("sample", NORMAL_MODEL, stdout=full_device, status=1)
    assert "standard output" in completed.stderr


def test_tempering_reports_log_evidence(tmp_path):
    (tmp_path / "y.json").write_text('{"y": [1.5]}')
    result = run_sample(LOCATION_MODEL, "--data", tmp_path / "y.json", "--temper")
    expected_log_evidence = -0.5 * (math.log(2 * math.pi * 101) + 1.5**2 / 101)
    assert (
        abs(result["log_evidence"] - expected_log_evidence)
        <= MAX_STANDARD_ERRORS * result["log_evidence_se"]
    )
    assert_mean(result["parameters"]["mu"], compute_posterior_mean([1.5]))


def test_by_prints_json_lines_and_isolates_invalid_group(tmp_path):
    data_path = tmp_path / "rows.csv"
    groups = write_group_data(data_path, 6)
    data_path.write_text(data_path.read_text() + "broken,NA\n")
    completed = run_command(
        *("sample", LOCATION_MODEL, "--data", data_path, "--by", "site", "--seed", 1, "--json"),
        status=3,
    )
    *valid_results, invalid_result = map(parse_json, completed.stdout.splitlines())
    assert [result["group"] for result in valid_results] == list(groups)
    for result in valid_results:
        assert_mean(result["parameters"]["mu"], compute_posterior_mean(groups[result["group"]]))
    assert (invalid_result["group"], invalid_result["converged"]) == ("broken", False)
    assert invalid_result["error"] in completed.stderr


@pytest.mark.parametrize(
    ("command", "expected_substrings"),
    [
        ([], ["sample", "finite", "check", "resume", "devices", "Exit status"]),
        (["sample"], ["--data", "--ess", "--temper", "--by", "--split", "--output", "Example"]),
        (["finite"], ["--target", "--rule"]),
        (["check"], ["--arch", "--by", "--split"]),
        (["resume"], ["--steps"]),
    ],
)
def test_help_lists_commands_and_options(command, expected_substrings):
    text = run_command(*command, "--help").stdout
    assert [substring for substring in expected_substrings if substring not in text] == []


def test_version_has_expected_format():
    assert re.fullmatch(r"hastings \d+\.\d+\.\d+\n", run_command("--version").stdout)


def test_missing_gpu_is_reported_and_only_cuda_backend_fails():
    devices = parse_json(run_command("devices", "--json").stdout)
    assert {device["backend"]: device["usable"] for device in devices} == {
        "cpu": True,
        "cuda": False,
    }
    assert re.search(r"^cuda +none: ", run_command("devices").stdout, re.MULTILINE)
    assert run_sample(NORMAL_MODEL)["backend"] == "cpu"
    message = get_error_message("sample", NORMAL_MODEL, "--backend", "cuda", status=(1, 2))
    assert re.search("CUDA|GPU", message)


def test_check_reports_kernel_resources_without_gpu():
    result = parse_json(run_command("check", NORMAL_MODEL, "--json").stdout)
    assert (result["dimension"], result["vectorised"]) == (1, True)
    if WITH_CUDA:
        assert 0 < result["registers"] <= 255
        assert result["local_bytes"] >= 0
    else:
        assert result["registers"] is None


@pytest.mark.parametrize(
    ("options", "expected_substring"),
    [
        ("--chains 0", "--chains"),
        ("--chains -4", "--chains"),
        ("--steps 1.5", "--steps"),
        ("--steps 99999999999999999999999", "--steps"),
        ("--steps 10 --ess 10", "--ess"),
        ("--steps 10 --thin 11", "--thin"),
        ("--ess nan", "--ess"),
        ("--scale 0", "--scale"),
        ("--scale 1 --proposal auto", "--scale"),
        ("--proposal model", "propose"),
        ("--precision f16", "f64|f32"),
        ("--init x", "NAME=VALUE"),
        ("--init y=1", "the parameters are x"),
        ("--init x=1 --init x=2", "twice"),
        ("--keep 100", "--output"),
        ("--keep 100 --by site", "--output"),
        ("--output out --checkpoint-seconds nan", "--checkpoint-seconds"),
        ("--output out --checkpoint-seconds -1", "--checkpoint-seconds"),
        ("--csv", "--output"),
        ("--stpes 10", "--stpes"),
    ],
)
def test_error_message_names_invalid_option(options, expected_substring, tmp_path):
    assert expected_substring in get_error_message(
        "sample", NORMAL_MODEL, *options.split(), cwd=tmp_path
    )


@pytest.mark.parametrize(
    ("arguments", "expected_substring"),
    [
        ([], "give a command"),
        (["sample"], "model"),
        (["sample", "absent.hpp"], "absent.hpp"),
        (["sample", SCHOOLS_ARGUMENTS[2]], "--data"),
        (["check", NORMAL_MODEL, "--arch", "90"], "sm_90"),
        (["resume", "absent"], "no checkpoint"),
        (["finite", "--target", "2,x"], "--target"),
    ],
)
def test_error_message_explains_invalid_command(arguments, expected_substring, tmp_path):
    assert expected_substring in get_error_message(*arguments, cwd=tmp_path)


def test_large_data_values_are_parsed_exactly(tmp_path):
    for text, value in [("3000000000", 3_000_000_000), ("1e+06", 1_000_000)]:
        (tmp_path / "y.csv").write_text(f"y\n{text}\n")
        short_run_arguments = ("--scale", 1, "--warmup", 0, "--steps", 10, "--chains", 32)
        result = run_sample(
            LOCATION_MODEL,
            "--data",
            tmp_path / "y.csv",
            *short_run_arguments,
            status=COMPLETED_STATUSES,
        )
        assert result["parameters"]["first"]["mean"] == value


@pytest.mark.parametrize(
    ("text", "expected_substrings"),
    [
        (None, ["No such file"]),
        ("height,weight\n1,2\n", ['"y"', "height", "weight"]),
        ("x,y\n1,2\n3,NA\n", ["line 3", "column", '"y"', "missing"]),
    ],
)
def test_error_message_locates_invalid_data(text, expected_substrings, tmp_path):
    if text is not None:
        (tmp_path / "rows.csv").write_text(text)
    message = get_error_message("sample", LOCATION_MODEL, "--data", "rows.csv", cwd=tmp_path)
    for substring in ["rows.csv", *expected_substrings]:
        assert substring in message, message


@pytest.mark.parametrize(
    "text",
    ["0.2,0.8\n0.4,0.6\n", "\ufeffMy matrix\r\n0,2;0,8\r\n0,4;0,6\r\n"],
    ids=["plain", "spreadsheet export"],
)
def test_finite_reads_proposal_matrix_file(text, tmp_path):
    (tmp_path / "q.csv").write_bytes(text.encode())
    options = ("--proposal", tmp_path / "q.csv", "--seed", 1, "--json")
    result = parse_json(run_command("finite", "--target", "2,1", *options).stdout)
    np.testing.assert_allclose(result["transition"], [[0.8, 0.2], [0.4, 0.6]], rtol=1e-12)
    # The second eigenvalue, 0.4, sets the autocorrelation time.
    variance = (2 / 9) * (1.4 / 0.6) / (result["chains"] * result["steps"])
    assert abs(result["frequencies"][0] - 2 / 3) <= MAX_STANDARD_ERRORS * math.sqrt(variance)


def test_finite_fails_if_high_probability_state_is_never_visited(tmp_path):
    (tmp_path / "q.json").write_text("[[1, 1e-12], [1e-12, 1]]")
    options = ("--proposal", tmp_path / "q.json", "--init", "state=0", "--seed", 1)
    assert "visited state 1" in run_command("finite", "--target", "1,1", *options, status=3).stderr


def test_progress_bar_is_drawn_on_terminal_and_cleared():
    master_fd, slave_fd = pty.openpty()
    arguments = ("sample", NORMAL_MODEL, "--ess", 1e12, "--max-seconds", 600, "--json")
    progress_pattern = rb"\rsampling \[[# ]{20}\] \d+ steps, ESS \d+, \d+ s left"
    terminal_output = b""
    with start_process(*arguments, stderr=slave_fd) as process, open(master_fd, "rb", 0) as reader:
        os.close(slave_fd)
        while not re.search(progress_pattern, terminal_output):
            terminal_output += reader.read(4096)
        process.terminate()
        stdout = wait_for_exit(process, 130).stdout
        with pytest.raises(OSError, match="Input/output"):
            while True:
                terminal_output += reader.read(4096)
    assert parse_json(stdout)["steps"] > 0
    assert b"\r\x1b[K" in terminal_output.rpartition(b" s left")[2]
