"""Tests the code that a GPU host compiles with its own, older g++ and CUDA toolkit."""

import re
import shutil
from pathlib import Path

import pytest

from support import (
    ROOT_DIRECTORY,
    SCHOOLS_ARGUMENTS,
    WITH_CUDA,
    assert_mean,
    get_build_setting,
    parse_json,
    run_command,
    run_sample,
    write_model,
)

OLDER_COMPILER = "g++-12"
BUILD_NVCC = get_build_setting("CUDAToolkit_NVCC_EXECUTABLE")
INSTALLED_NVCC = shutil.which("nvcc") or BUILD_NVCC
MATHS_MODEL = ROOT_DIRECTORY / "tests/kernels/documented_maths.hpp"

needs_cuda = pytest.mark.skipif(not WITH_CUDA, reason="Hastings was built without CUDA")
with_each_toolkit = pytest.mark.parametrize("nvcc", sorted({INSTALLED_NVCC, BUILD_NVCC}))
with_each_precision = pytest.mark.parametrize("precision", ["f32", "f64"])


def run_check(nvcc, *arguments):
    """Returns the report of `hastings check` under the NVRTC of the toolkit that has `nvcc`."""
    environment = {"CUDA_HOME": Path(nvcc).resolve().parents[1]}
    process = run_command("check", *arguments, "--json", env=environment)
    report = parse_json(process.stdout)
    assert report["cubin"] is not None, process.stderr
    return report


def list_documented_maths():
    """Returns the names in the first table of the Maths section of docs/models.md."""
    section = (ROOT_DIRECTORY / "docs/models.md").read_text().split("\n## Maths\n")[1]
    names = []
    for kind, cell in re.findall(r"^\| (.*?) \| (.*) \|$", section.split("\n#")[0], re.MULTILINE):
        suffixes = re.findall(r"`(_\w+)`", kind) or [""]
        names += [name + suffix for name in re.findall(r"`(\w+)[`(]", cell) for suffix in suffixes]
    return names


def test_older_compiler_builds_a_model_and_its_proposal(tmp_path):
    proposal = """
void propose(auto& to, const auto& from, auto& rng) { to[0] = from[0] + 3 * rng.normal(); }
constexpr bool symmetric_proposal = true;"""
    body = 'm += gamma_lpdf(m.parameter("x", positive), 3, 1);'
    model_path = write_model(tmp_path / "model.hpp", body, proposal)
    result = run_sample(model_path, env={"CXX": OLDER_COMPILER})
    assert result["proposal"] == "model"
    assert_mean(result["parameters"]["x"], 3)


@needs_cuda
def test_installed_nvcc_compiles_every_cuda_source(tmp_path):
    sources = [path for top in ("kernels", "host") for path in (ROOT_DIRECTORY / top).rglob("*.cu")]
    assert sources
    unit = tmp_path / "all.cu"
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    flags = ("-std=c++20", "-arch=sm_90", "-ccbin", OLDER_COMPILER, "--Werror=all-warnings")
    includes = ("-I", ROOT_DIRECTORY, "-I", ROOT_DIRECTORY / "include")
    run_command(*flags, *includes, "-c", unit, "-o", tmp_path / "all.o", command=[INSTALLED_NVCC])
    assert b"advance_chains" in (tmp_path / "all.o").read_bytes()


@needs_cuda
@with_each_toolkit
@with_each_precision
def test_default_kernel_fits_in_128_registers(nvcc, precision):
    report = run_check(nvcc, *SCHOOLS_ARGUMENTS, "--precision", precision)
    assert f"hastings_transport_mixture_{precision}".encode() in Path(report["cubin"]).read_bytes()
    assert report["registers"] <= 128
    assert report["local_bytes"] == 0


@needs_cuda
def test_kernel_that_would_spill_has_no_register_limit(tmp_path):
    data_path = tmp_path / "counts.json"
    data_path.write_text(f'{{"y": {list(range(100))}}}')
    model_path = ROOT_DIRECTORY / "tests/models/neg_binomial.hpp"
    report = run_check(BUILD_NVCC, model_path, "--data", data_path)
    assert report["registers"] > 128
    assert report["local_bytes"] == 0


def test_maths_model_calls_every_documented_name():
    names = list_documented_maths()
    assert {"exp", "cholesky", "normal_lccdf"} <= set(names)
    assert set(names) - set(re.findall(r"\w+", MATHS_MODEL.read_text())) == set()


@needs_cuda
@with_each_toolkit
@with_each_precision
def test_nvrtc_compiles_all_documented_maths(nvcc, precision):
    report = run_check(nvcc, MATHS_MODEL, "--scale", "1", "--precision", precision)
    assert report["registers"] > 0
