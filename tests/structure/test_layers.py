"""Tests that no source includes a header from a later layer."""

import re

from support import ROOT_DIRECTORY

INCLUDE_PATTERN = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
HOST_LAYERS = re.findall(
    r"^add_subdirectory\((\w+)\)$",
    (ROOT_DIRECTORY / "host/CMakeLists.txt").read_text(),
    re.MULTILINE,
)
LAYERS = ["math", "kernels", *(f"host/{name}" for name in HOST_LAYERS), "tests"]


def get_layer_index(path):
    """Returns the index in LAYERS of a path as it is included, or None if it is in no layer."""
    path = path.removeprefix("include/").removeprefix("hastings/")
    return next((i for i, layer in enumerate(LAYERS) if path.startswith(f"{layer}/")), None)


def find_forbidden_includes(path, text):
    """Returns the includes in `text` that the source file at `path` may not have."""
    # The public headers may include the kernels, but nothing of the host.
    is_public = path.startswith("include/") and get_layer_index(path) is None
    own_index = LAYERS.index("kernels") if is_public else get_layer_index(path)
    return [
        included
        for included in INCLUDE_PATTERN.findall(text)
        if ".." in included or (get_layer_index(included) or 0) > own_index
    ]


def test_every_host_directory_is_a_layer():
    directories = {path.name for path in (ROOT_DIRECTORY / "host").iterdir() if path.is_dir()}
    assert directories == set(HOST_LAYERS)


def test_no_source_includes_a_later_layer():
    sources = {
        str(path.relative_to(ROOT_DIRECTORY)): path.read_text()
        for directory in ("include", "kernels", "host")
        for path in (ROOT_DIRECTORY / directory).rglob("*")
        if path.suffix in (".hpp", ".cpp", ".cu")
    }
    assert "host/sampler/driver.cpp" in sources
    forbidden = {path: find_forbidden_includes(path, text) for path, text in sources.items()}
    assert {path: includes for path, includes in forbidden.items() if includes} == {}


def test_includes_of_later_layers_are_detected():
    for path, included in [
        ("host/state/a.hpp", "host/backends/engine.hpp"),
        ("host/state/a.hpp", "../backends/engine.hpp"),
        ("kernels/cpu/a.cpp", "host/support/types.hpp"),
        ("include/hastings/a.hpp", "host/support/types.hpp"),
        ("include/hastings/math/a.hpp", "hastings/kernels/chain_state.hpp"),
    ]:
        assert find_forbidden_includes(path, f'#include "{included}"') == [included]
    assert find_forbidden_includes("host/backends/a.hpp", '#include "host/state/b.hpp"') == []
