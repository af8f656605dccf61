"""Tests the NVTX ranges through the injection interface that Nsight uses."""

import shutil
from pathlib import Path

import pytest

from support import NORMAL_MODEL, WITH_CUDA, get_build_setting, run_command


@pytest.mark.skipif(not WITH_CUDA, reason="NVTX requires the CUDA toolkit")
def test_every_phase_has_nvtx_range_and_ranges_nest(tmp_path):
    nvcc = get_build_setting("CUDAToolkit_NVCC_EXECUTABLE") or shutil.which("nvcc")
    hook_library = tmp_path / "hook.so"
    source_path = Path(__file__).with_name("nvtx_hook.c")
    run_command(
        *("--shared", "-Xcompiler=-fPIC", "--cudart=none", source_path, "-o", hook_library),
        command=[nvcc],
    )
    arguments = ("sample", NORMAL_MODEL, "--backend", "cpu")
    arguments += ("--seed", 1, "--output", tmp_path / "out")
    log = run_command(*arguments, env={"NVTX_INJECTION64_PATH": hook_library}).stderr

    stack, range_paths = [], []
    for line in log.splitlines():
        if line.startswith("nvtx push "):
            stack.append(line.removeprefix("nvtx push "))
            range_paths.append("/".join(stack))
        elif line == "nvtx pop":
            stack.pop()
    assert stack == []
    phases = ["compile", "warm-up", "sampling", "write results"]
    assert [name for name in dict.fromkeys(range_paths) if name in phases] == phases
    nested_paths = {
        "warm-up/advance",
        "warm-up/fit proposal",
        "sampling/advance",
        "sampling/diagnose",
    }
    assert nested_paths <= set(range_paths)
    assert {"checkpoint", "summarise"} <= {path.rpartition("/")[2] for path in range_paths}
