"""Tests the command under mpirun."""

import shutil

import pytest

from support import (
    COMPLETED_STATUSES,
    HASTINGS,
    LOCATION_MODEL,
    MAX_STEPS,
    MPI_ENVIRONMENT,
    MPIRUN_COMMAND,
    NORMAL_MODEL,
    SCHOOLS_ARGUMENTS,
    WITH_MPI,
    assert_same_results,
    parse_json,
    run_command,
    write_group_data,
)

pytestmark = pytest.mark.skipif(not WITH_MPI, reason="Hastings was built without MPI")


def make_mpi_options(rank_count):
    return {
        "command": (*MPIRUN_COMMAND, "-n", rank_count, HASTINGS),
        "env": MPI_ENVIRONMENT,
        "status": COMPLETED_STATUSES,
    }


@pytest.fixture(params=["plain", "tempered", "by"])
def sample_arguments(request, tmp_path):
    """Returns a command line whose chains or groups do not divide evenly among the ranks."""
    write_group_data(tmp_path / "rows.csv", 7)
    location_arguments = (LOCATION_MODEL, "--data", tmp_path / "rows.csv")
    model_arguments = {
        "plain": (*SCHOOLS_ARGUMENTS, "--chains", 200, "--keep", 20_000),
        "tempered": (*location_arguments, "--chains", 150, "--temper"),
        "by": (*location_arguments, "--by", "site"),
    }[request.param]
    return ("sample", *model_arguments, "--seed", 1, "--json", "--csv")


def parse_without_timings(stdout):
    return [parse_json(line) | {"seconds": None} for line in stdout.splitlines()]


def test_draws_are_independent_of_rank_count(sample_arguments, tmp_path):
    expected_directory = tmp_path / "single_process"
    expected = run_command(
        *sample_arguments, "--steps", 150, "--output", expected_directory, status=COMPLETED_STATUSES
    )
    for rank_count in (1, 2, 3):
        output_directory = tmp_path / str(rank_count)
        completed = run_command(
            *(*sample_arguments, "--steps", 150, "--output", output_directory),
            **make_mpi_options(rank_count),
        )
        assert completed.returncode == expected.returncode
        assert parse_without_timings(completed.stdout) == parse_without_timings(expected.stdout)
        assert_same_results(output_directory, expected_directory)
        expected_csv = (expected_directory / "draws.csv").read_bytes()
        assert (output_directory / "draws.csv").read_bytes() == expected_csv


def test_run_resumes_with_different_rank_count(sample_arguments, tmp_path):
    run_command(
        *(*sample_arguments, "--steps", 150, "--output", tmp_path / "single_process"),
        status=COMPLETED_STATUSES,
    )
    run_command(
        *sample_arguments, "--steps", 47, "--output", tmp_path / "resumed", **make_mpi_options(3)
    )
    run_command("resume", tmp_path / "resumed", "--steps", 150, **make_mpi_options(2))
    assert_same_results(tmp_path / "resumed", tmp_path / "single_process")


def test_ranks_overwrite_earlier_results(sample_arguments, tmp_path):
    for name, step_count in (("expected", 150), ("replaced", 20)):
        arguments = (*sample_arguments, "--steps", step_count, "--output", tmp_path / name)
        run_command(*arguments, status=COMPLETED_STATUSES)
    run_command(
        *(*sample_arguments, "--steps", 150, "--output", tmp_path / "replaced", "--overwrite"),
        **make_mpi_options(2),
    )
    assert_same_results(tmp_path / "replaced", tmp_path / "expected")


def test_ranks_use_same_seed_and_stopping_step():
    result = parse_json(run_command("sample", NORMAL_MODEL, "--json", **make_mpi_options(2)).stdout)
    single_process = run_command(
        "sample", NORMAL_MODEL, "--json", "--seed", result["seed"], status=COMPLETED_STATUSES
    )
    assert parse_without_timings(single_process.stdout) == [result | {"seconds": None}]


@pytest.mark.parametrize("failing_rank", [0, 2])
def test_error_on_one_rank_terminates_all_ranks_with_its_message(failing_rank, tmp_path):
    arguments = []
    for rank in range(3):
        data_path = tmp_path / "absent.json" if rank == failing_rank else SCHOOLS_ARGUMENTS[2]
        arguments += [":", "-n", 1, HASTINGS, "sample", SCHOOLS_ARGUMENTS[0]]
        arguments += ["--data", data_path, "--steps", MAX_STEPS]
    completed = run_command(*arguments[1:], command=MPIRUN_COMMAND, env=MPI_ENVIRONMENT, status=2)
    (error,) = (line for line in completed.stderr.splitlines() if line.startswith("error: "))
    assert "absent.json" in error
    assert ("on rank 2" in error) == (failing_rank == 2)
    assert completed.stdout == ""


@pytest.mark.parametrize(
    ("second_rank_arguments", "common_arguments", "subject"),
    [
        ((LOCATION_MODEL, "--data", "other.csv"), (), "the data"),
        ((LOCATION_MODEL, "--data", "other.csv"), ("--by", "site"), "the data"),
        ((NORMAL_MODEL, "--data", "rows.csv"), (), "the model"),
        ((NORMAL_MODEL, "--data", "rows.csv"), ("--by", "site"), "the model"),
        ((LOCATION_MODEL, "--data", "rows.csv", "--seed", 1), (), "the option --seed"),
        ((LOCATION_MODEL, "--data", "rows.csv", "--ess", 9), ("--by", "site"), "the option --ess"),
        ((LOCATION_MODEL, "--data", "rows.csv", "--by", "site"), (), "the option --by"),
    ],
)
def test_ranks_with_different_inputs_are_rejected(
    second_rank_arguments, common_arguments, subject, tmp_path
):
    (tmp_path / "rows.csv").write_text("site,y\na,1\nb,2\n")
    (tmp_path / "other.csv").write_text("site,y\na,1\nb,3\n")
    prefix = ("-n", 1, HASTINGS, "sample", "--output", "run", *common_arguments)
    completed = run_command(
        *(*prefix, LOCATION_MODEL, "--data", "rows.csv", ":", *prefix, *second_rank_arguments),
        command=MPIRUN_COMMAND,
        env=MPI_ENVIRONMENT,
        cwd=tmp_path,
        status=2,
    )
    assert f"{subject} differs between rank 0 and rank 1" in completed.stderr
    assert not (tmp_path / "run").exists()


def test_only_mpi_executable_links_libmpi(tmp_path):
    assert "libmpi" not in run_command(HASTINGS, command=["ldd"]).stdout
    copied_executable = shutil.copy(HASTINGS, tmp_path)
    completed = run_command(
        "--version", command=[copied_executable], env={"OMPI_COMM_WORLD_SIZE": "2"}, status=1
    )
    assert "hastings-mpi" in completed.stderr
