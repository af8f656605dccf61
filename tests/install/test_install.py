"""Tests Hastings outside its source tree: cmake --install, CPack, find_package and FetchContent."""

import os
import shutil
from pathlib import Path

import pytest

from support import (
    BUILD_DIRECTORY,
    MPI_ENVIRONMENT,
    MPIRUN_COMMAND,
    ROOT_DIRECTORY,
    WITH_CUDA,
    WITH_MPI,
    assert_mean,
    get_build_setting,
    parse_json,
    run_command,
    run_sample,
    write_model,
)

TEST_DIRECTORY = Path(__file__).parent
requires_cuda = pytest.mark.skipif(not WITH_CUDA, reason="Hastings was built without CUDA")
NVCC_SETTINGS = (
    "-DWITH_NVCC=ON",
    f"-DCMAKE_CUDA_COMPILER={get_build_setting('CUDAToolkit_NVCC_EXECUTABLE')}",
    # Only PTX is generated, because it is the fastest to build and runs on any supported GPU.
    "-DCMAKE_CUDA_ARCHITECTURES=75-virtual",
)


def run_program(*command, **options):
    """Runs `command`, asserts that it exits with status 0, and returns its stdout."""
    return run_command(command=command, timeout=3600, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installs Hastings, renames the installation prefix, and returns the new path."""
    directory = tmp_path_factory.mktemp("install")
    run_program("cmake", "--install", BUILD_DIRECTORY, "--prefix", directory / "first")
    return (directory / "first").rename(directory / "moved here")


def list_files(prefix):
    return {path.relative_to(prefix) for path in prefix.rglob("*") if not path.is_dir()}


def assert_prefix_samples_model(prefix, directory):
    directory.mkdir()
    write_model(directory / "user_model.hpp", 'm += normal_lpdf(m.parameter("x"), 3, 2);')
    cache_directory = directory / "a fresh cache"
    command = [prefix / "bin/hastings"]
    result = run_sample(
        "user_model.hpp", command=command, cwd=directory, env={"HASTINGS_CACHE": cache_directory}
    )
    assert_mean(result["parameters"]["x"], 3)
    assert list(cache_directory.glob("*.so"))


def test_prefix_is_self_contained(prefix):
    files = list_files(prefix)
    assert Path("include/hastings/kernels/metropolis_hastings.hpp") in files
    assert Path("include/hastings/third_party/xsimd/LICENSE") in files
    assert (Path("bin/hastings-mpi") in files) == WITH_MPI
    assert [path for path in prefix.rglob("*") if path.is_symlink()] == []
    assert [file for file in files if "curand" in file.name] == []

    cmake_files = [prefix / file for file in files if file.suffix == ".cmake"]
    assert "hastingsConfig.cmake" in {file.name for file in cmake_files}
    for file in cmake_files:
        text = file.read_text()
        build_machine_paths = (
            ROOT_DIRECTORY,
            BUILD_DIRECTORY,
            prefix.parent,
            "/usr/include",
            "/usr/lib/",
            "/usr/local/",
        )
        assert [path for path in build_machine_paths if str(path) in text] == [], file
    assert str(BUILD_DIRECTORY) not in run_program("readelf", "--dynamic", prefix / "bin/hastings")


def test_relocated_prefix_samples_user_model(prefix, tmp_path):
    assert_prefix_samples_model(prefix, tmp_path / "work")


def test_archive_matches_prefix_and_samples_user_model(prefix, tmp_path):
    run_program(
        "cpack", "--config", BUILD_DIRECTORY / "CPackConfig.cmake", "-B", tmp_path / "package"
    )
    (archive,) = (tmp_path / "package").glob("hastings-*.tar.gz")
    run_program("tar", "--extract", "--file", archive, cwd=tmp_path)
    shutil.rmtree(tmp_path / "package")
    unpacked_prefix = tmp_path / archive.name.removesuffix(".tar.gz")
    assert list_files(unpacked_prefix) == list_files(prefix)
    assert_prefix_samples_model(unpacked_prefix, tmp_path / "work")


def build_consumer(directory, programs, *settings):
    """Builds `programs` of the consumer project. Returns the stdout of the configure step."""
    log = run_program(
        "cmake", "-G", "Ninja", "-S", TEST_DIRECTORY / "consumer", "-B", directory, *settings
    )
    run_program("cmake", "--build", directory, "--parallel", os.cpu_count(), "--target", *programs)
    return log


def assert_program_estimates_mean(*command, **options):
    (summary,) = parse_json(run_program(*command, **options))["parameters"].values()
    assert_mean(summary, 3)


def test_find_package_with_gxx(prefix, tmp_path):
    programs = ["ahead_of_time", "with_mpi"] if WITH_MPI else ["ahead_of_time"]
    build_consumer(tmp_path, programs, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert_program_estimates_mean(tmp_path / "ahead_of_time")
    if WITH_MPI:
        assert_program_estimates_mean(
            *MPIRUN_COMMAND, "-n", 2, tmp_path / "with_mpi", env=MPI_ENVIRONMENT
        )
    header_dependencies = run_program("ninja", "-C", tmp_path, "-t", "deps")
    assert f"{prefix}/include/hastings/third_party/xsimd/xsimd.hpp" in header_dependencies
    assert f"{ROOT_DIRECTORY}/include" not in header_dependencies


@requires_cuda
def test_find_package_with_nvcc_and_without_mpi(prefix, tmp_path):
    settings = (
        f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
        *NVCC_SETTINGS,
    )
    build_consumer(tmp_path, ["ahead_of_time"], *settings)
    assert_program_estimates_mean(tmp_path / "ahead_of_time")
    assert b"advance_chains" in (tmp_path / "ahead_of_time").read_bytes()


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """Returns the URL of a new repository with the current sources, including uncommitted edits."""
    directory = tmp_path_factory.mktemp("repository")
    source_paths = ("CMakeLists.txt", "LICENSE", "cmake", "host", "include", "kernels")
    run_program("cp", "--archive", *source_paths, directory, cwd=ROOT_DIRECTORY)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run_program("git", "init", "--initial-branch", "main", cwd=directory)
    run_program("git", "add", ".", cwd=directory)
    run_program("git", *identity, "commit", "--no-gpg-sign", "--message", "Hastings", cwd=directory)
    return directory.as_uri()


@pytest.mark.parametrize(
    "object_mode", ["reused", pytest.param("compiled", marks=pytest.mark.slow)], ids=str
)
@pytest.mark.parametrize(
    ("settings", "expected_cuda_status"),
    [
        pytest.param(("-DHASTINGS_CUDA=OFF",), "OFF", id="no CUDA"),
        pytest.param((), "ON", id="CUDA in Hastings only", marks=requires_cuda),
        pytest.param(NVCC_SETTINGS, "ON", id="CUDA in both", marks=requires_cuda),
    ],
)
def test_fetch_content(settings, expected_cuda_status, object_mode, git_url, tmp_path):
    settings += (f"-DGIT_URL={git_url}", "-DHASTINGS_MPI=OFF")
    settings += (f"-DHASTINGS_NETCDF={get_build_setting('HASTINGS_NETCDF')}",)
    programs = ["from_function"]
    if object_mode == "reused":
        launcher = f"{TEST_DIRECTORY / 'reuse_objects.sh'};{BUILD_DIRECTORY}"
        settings += tuple(
            f"-DCMAKE_{language}_COMPILER_LAUNCHER={launcher}" for language in ("CXX", "CUDA")
        )
    else:
        programs.append("ahead_of_time")
    assert f"Hastings: CUDA {expected_cuda_status}" in build_consumer(tmp_path, programs, *settings)
    for program in programs:
        assert_program_estimates_mean(tmp_path / program)
    assert not (tmp_path / "CPackConfig.cmake").exists()
