"""Tests that every C++ snippet in the documentation compiles and every relative link resolves."""

import re
import subprocess

import pytest

from support import ROOT_DIRECTORY, run_command

PAGES = [ROOT_DIRECTORY / "README.md", *sorted((ROOT_DIRECTORY / "docs").glob("*.md"))]
SNIPPETS = [
    pytest.param(code, id=f"{page.name}-{index}")
    for page in PAGES
    for index, code in enumerate(re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL))
]


@pytest.mark.parametrize("code", SNIPPETS)
def test_snippet_compiles(code, tmp_path):
    source_path = tmp_path / "snippet.cpp"
    source_path.write_text(code)
    if "void model(" in code:
        data_path = ROOT_DIRECTORY / "samples/eight_schools.json"
        assert (
            "Converged"
            in run_command("sample", source_path, "--data", data_path, "--seed", 1).stdout
        )
    else:
        command = [
            "g++",
            "-std=c++20",
            "-fsyntax-only",
            "-I",
            ROOT_DIRECTORY / "include",
            source_path,
        ]
        completed = subprocess.run(command, capture_output=True, text=True, check=False)
        assert completed.returncode == 0, completed.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for link_target in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (page.parent / link_target).exists(), link_target
