"""Tests the compilation of model files and the cache of compiled models."""

import contextlib
import os

import pytest

from support import (
    CACHE_DIRECTORY,
    HASTINGS,
    NORMAL_MODEL,
    assert_mean,
    get_error_message,
    parse_json,
    run_command,
    run_sample,
    start_process,
    wait_for_exit,
    write_model,
)

# Root bypasses file permissions unless it drops the CAP_DAC_OVERRIDE capability.
UNPRIVILEGED_PREFIX = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()


def test_compile_error_is_concise_and_shows_source_line(tmp_path):
    line = "m += normal_lpdf(x, 0);"
    model_path = write_model(tmp_path / "wrong.hpp", f'auto x = m.parameter("x");\n{line}')
    message = get_error_message("sample", model_path)
    assert "wrong.hpp:5" in message
    assert line in message
    assert len(message.splitlines()) <= 8
    assert len(message) < 1000


def test_accumulating_into_int_is_compile_error(tmp_path):
    body = 'auto x = m.parameter("x");\nauto s = 0;\ns += x;\nm += -0.5 * s * s;'
    message = get_error_message("sample", write_model(tmp_path / "sum.hpp", body))
    assert "sum.hpp:6" in message
    assert "real<decltype(m)>" in message


@pytest.mark.parametrize(
    ("preamble", "line", "expected_mean", "expected_advice"),
    [
        ("", "if (x > 0) m += -x; else m += -infinity;", 1, "select("),
        ("double f(double x) { return -(x - 2) * (x - 2); }", "m += f(x);", 2, "plain double"),
    ],
    ids=["if", "double"],
)
def test_non_vectorisable_model_runs_and_reports_scalar_fallback(
    preamble, line, expected_mean, expected_advice, tmp_path
):
    model_path = write_model(tmp_path / "slow.hpp", f'auto x = m.parameter("x");\n{line}', preamble)
    completed = run_command("sample", model_path, "--backend", "cpu", "--seed", 1, "--json")
    assert_mean(parse_json(completed.stdout)["parameters"]["x"], expected_mean)
    (note,) = completed.stderr.splitlines()
    assert "slow.hpp:5" in note
    assert expected_advice in note


def test_model_is_limited_to_1000_names(tmp_path):
    body = """m += -square(m.parameter("x"));
for (int i = 0; i < m.scalar("n"); ++i) m.report("y" + std::to_string(i), 1.0);"""
    model_path = write_model(tmp_path / "m.hpp", body, "\n#include <string>")
    data_path = tmp_path / "n.json"
    data_path.write_text('{"n": 998}')
    result = parse_json(run_command("check", model_path, "--data", data_path, "--json").stdout)
    assert len(result["reports"]) == 998
    data_path.write_text('{"n": 999}')
    assert "m.report(name, i, value)" in get_error_message("check", model_path, "--data", data_path)


def test_cache_tracks_includes_in_paths_with_special_characters(tmp_path):
    directory = tmp_path / "my models: $HOME #1 (é's) `id`;"
    directory.mkdir()
    header_path = directory / "the centre.hpp"
    body = 'm += normal_lpdf(m.parameter("x"), centre, 1);'
    model_path = write_model(directory / "a b.hpp", body, f'\n#include "{header_path.name}"')
    for centre in (5, 7):
        header_path.write_text(f"constexpr double centre = {centre};\n")
        # The file size and modification time are unchanged, so only the content differs.
        os.utime(header_path, (0, 0))
        assert_mean(run_sample(model_path)["parameters"]["x"], centre)


def test_cache_tracks_relative_include_path_and_sibling_header(tmp_path):
    (tmp_path / "inc").mkdir()
    includes = '\n#include "a.hpp"\n#include "b.hpp"'
    model_path = write_model(
        tmp_path / "m.hpp", 'm += normal_lpdf(m.parameter("x"), a + b, 1);', includes
    )
    env = {"CXX": "g++ -Iinc", "HASTINGS_CACHE": tmp_path}
    for a, b in [(1, 10), (2, 10), (2, 20)]:
        (tmp_path / "inc/a.hpp").write_text(f"constexpr double a = {a};\n")
        (tmp_path / "b.hpp").write_text(f"constexpr double b = {b};\n")
        assert_mean(run_sample(model_path, env=env, cwd=tmp_path)["parameters"]["x"], a + b)


def test_concurrent_runs_share_cache_entry_and_corrupt_entry_is_rebuilt(tmp_path):
    # Cache entries are keyed by content, so a name derived from tmp_path makes this entry unique.
    name = f"x{abs(hash(tmp_path))}"
    model_path = write_model(
        tmp_path / "new.hpp", f'm += normal_lpdf(m.parameter("{name}"), 4, 1);'
    )
    with contextlib.ExitStack() as stack:
        processes = [
            stack.enter_context(start_process("sample", model_path, "--seed", 1, "--json"))
            for _ in range(3)
        ]
        first, *others = (
            parse_json(wait_for_exit(process).stdout)["parameters"] for process in processes
        )
    assert_mean(first[name], 4)
    assert others == [first, first]

    (inspection,) = (
        file for file in CACHE_DIRECTORY.glob("*.inspection") if name.encode() in file.read_bytes()
    )
    (manifest,) = (
        file for file in CACHE_DIRECTORY.glob("*.manifest") if inspection.stem in file.read_text()
    )
    library = CACHE_DIRECTORY / f"{manifest.read_text().split()[1]}.so"
    for file in (library, inspection, manifest):
        os.truncate(file, 40)
        assert run_sample(model_path)["parameters"] == first


def test_read_only_cache_serves_hit_and_reports_error_on_miss(tmp_path):
    expected = run_sample(NORMAL_MODEL)["parameters"]
    cache_directory = tmp_path / "cache"
    cache_directory.mkdir()
    for entry in CACHE_DIRECTORY.iterdir():
        (cache_directory / entry.name).symlink_to(entry)
    cache_directory.chmod(0o555)
    read_only_options = {
        "command": (*UNPRIVILEGED_PREFIX, HASTINGS),
        "env": {"HASTINGS_CACHE": cache_directory},
    }
    assert run_sample(NORMAL_MODEL, **read_only_options)["parameters"] == expected

    model_path = write_model(tmp_path / "new.hpp", 'm += -square(m.parameter("x"));')
    message = get_error_message("sample", model_path, status=1, **read_only_options)
    assert f"{cache_directory}: Permission denied" in message
    assert "HASTINGS_CACHE" in message


def test_error_message_names_invalid_cache_directory(tmp_path):
    (tmp_path / "file").touch()
    message = get_error_message(
        "sample", NORMAL_MODEL, status=1, env={"HASTINGS_CACHE": tmp_path / "file/cache"}
    )
    assert "file/cache" in message
    assert "HASTINGS_CACHE" in message


def test_error_message_names_missing_compiler(tmp_path):
    message = get_error_message("sample", NORMAL_MODEL, status=1, env={"PATH": tmp_path, "CXX": ""})
    assert "install g++" in message
    assert "no-such-c++" in get_error_message(
        "sample", NORMAL_MODEL, status=1, env={"CXX": "no-such-c++"}
    )
