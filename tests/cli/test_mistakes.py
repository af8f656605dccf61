"""Tests that a mistake in a model or its data is an error, and that similar valid models run."""

import json
import math
import re
from pathlib import Path

import pytest

from support import (
    COMPLETED_STATUSES,
    assert_mean,
    get_error_message,
    parse_json,
    run_command,
    run_sample,
    write_model,
)

RUNTIME_MODEL, DATA_MODEL = (
    Path(__file__).parent / "models" / f"{name}.hpp"
    for name in ("runtime_mistakes", "invalid_data")
)
SHORT_RUN = ("--backend", "cpu", "--warmup", 0, "--scale", 0.1, "--steps", 2)


def find_case(model_path, name):
    """Returns the index and the "file:line" of the case whose trailing comment is `name`."""
    lines = enumerate(model_path.read_text().splitlines(), 1)
    cases = [(line.split()[-1], number) for number, line in lines if "(is_selected())" in line]
    index = [case_name for case_name, _ in cases].index(name)
    return index, f"{model_path.name}:{cases[index][1]}:"


def write_data(tmp_path, **arrays):
    """Writes a JSON file, and returns the arguments that read it."""
    path = tmp_path / "data.json"
    path.write_text(json.dumps(arrays))
    return "--data", path


@pytest.mark.parametrize(
    "expected_by_line",
    [
        {
            "normal_lpdf(x, 0, 1);": "never used",
            'm += m.data("X")[2, 1];': "X(i, j)",
            "m += select(0 < x < 1, 0, -infinity);": "a < x && x < b",
        },
        {
            "double half = 0.5; auto sum = 0; sum += half; m += sum;": "truncate",
            "std::array terms{0.5}; m += std::accumulate(terms.begin(), terms.end(), 0);": "0.0",
            "const auto f = [](auto v) { return -v * v; }; f(x);": "never used",
        },
        {
            "real<decltype(m)> total = 0; total += normal_lpdf(x, 0, 1);": "m += total",
            "m += -1 / 2 * x * x;": "1 / 2 is an integer division",
            "constexpr int n = 4; m += normal_lpdf(x, 1 / n, 1);": "1 / n is an integer division",
        },
    ],
    ids=["operators", "conversions", "source_text"],
)
def test_mistake_in_source_is_compile_error(expected_by_line, tmp_path):
    body = "\n".join(['auto x = m.parameter("x");', *expected_by_line])
    model_path = write_model(tmp_path / "m.hpp", body, "\n#include <array>\n#include <numeric>")
    errors = dict(re.findall(r"m\.hpp:(\d+): (.*)", get_error_message("check", model_path)))
    assert errors.keys() == {"7", "8", "9"}
    for line_number, expected in enumerate(expected_by_line.values(), 7):
        assert expected in errors[str(line_number)]


@pytest.mark.parametrize(
    ("name", "y", "expected"),
    [
        ("int_sum", [1.5, 1], "y[0] = 1.5 (row 1)"),
        ("int_from_data", [1, 2.5], "2.5 is truncated"),
        ("data_index", [0, 0.9], "x at 0.9, which is not an integer"),
        ("parameter_index", [0, 2], "y[1] = 2 (row 2)"),
        ("local_read", [0, 2], "index 2 is outside a local array"),
        ("local_read", [0, -1], "index -1 is outside a local array"),
        ("local_term", [0, 2], "a local array"),
        ("local_write", [0, 2], "a local array"),
        ("local_update", [0, 2], "a local array"),
        ("double_update", [0, 2], "a local array"),
        ("std_array", [0, 2], "a local array of size 2"),
        ("std_vector", [0, 2], "a local array of size 2"),
        ("remainder", [0, 1], "6 is divided by zero"),
        ("reciprocal", [0, 1], "1 / 2 is an integer division"),
        ("half_count", [0, 1, 2], "-3 / 2 is an integer division"),
        ("assigned_quotient", [0, 1, 2], "5 / 2 is an integer division"),
    ],
)
def test_fault_at_inspection_names_its_line(name, y, expected, tmp_path):
    index, location = find_case(RUNTIME_MODEL, name)
    data = write_data(tmp_path, y=y, case=index)
    # A fault skips the destructor of the model's vector, which LeakSanitizer would report.
    environment = {"ASAN_OPTIONS": "detect_leaks=0"}
    message = get_error_message("check", RUNTIME_MODEL, *data, env=environment)
    assert location in message
    assert expected in message


@pytest.mark.parametrize(
    ("name", "y"),
    [
        ("int_from_data", [0.5, 2]),
        ("data_index", [0, 1]),
        ("local_update", [0, 1.5]),
        ("half_count", [0, 1]),
        ("intended_division", [0, 1, 2]),
    ],
)
def test_valid_integer_arithmetic_runs(name, y, tmp_path):
    data = write_data(tmp_path, y=y, case=find_case(RUNTIME_MODEL, name)[0])
    assert run_sample(RUNTIME_MODEL, *data, *SHORT_RUN, status=COMPLETED_STATUSES)["steps"] == 2


def test_model_that_is_ambiguous_under_conversion_checks_stays_vectorised(tmp_path):
    body = 'm += normal_lpdf(m.parameter("x"), std::abs(m.scalar("y")), 1);'
    arguments = (write_model(tmp_path / "m.hpp", body), *write_data(tmp_path, y=-3))
    completed = run_command("sample", *arguments, "--backend", "cpu", "--seed", 1, "--json")
    assert completed.stderr == ""
    assert_mean(parse_json(completed.stdout)["parameters"]["x"], 3)


@pytest.mark.parametrize(
    ("name", "y", "z", "expected"),
    [
        ("poisson", [3, 1.234], [1, 1], "poisson_lpmf is y[1] = 1.234 (row 2), but must be an int"),
        ("poisson", [3, -1], [1, 1], "y[1] = -1 (row 2)"),
        ("shifted", [3, 0], [1, 1], "y[1] = 0 (row 2)"),
        ("binomial", [3, 21], [20, 20], "z[1] = 20 (row 2), but must be at least the number of"),
        ("bernoulli", [1, 2], [1, 1], "y[1] = 2 (row 2), but must be 0 or 1"),
        ("normal", [1, math.inf], [1, 1], "y[1] = inf (row 2), but must be finite"),
        ("normal", [1, 2], [0, 1], "z[0] = 0 (row 1), but must be positive"),
        ("lognormal", [1, -2], [1, 1], "lognormal_lpdf is y[1] = -2 (row 2)"),
        ("unused_arm", [0.5, 1.5], [1, 0], "y[1] = 1.5 (row 2)"),
    ],
)
def test_invalid_data_names_row_and_value(name, y, z, expected, tmp_path):
    index, location = find_case(DATA_MODEL, name)
    message = get_error_message("check", DATA_MODEL, *write_data(tmp_path, y=y, z=z, case=[index]))
    assert location in message
    assert expected in message


@pytest.mark.parametrize(
    ("name", "z", "expected"),
    [("regression", [1, 1, -math.inf], "z[2] = -inf"), ("exposure", [0, 1, 0], "z[2] = 0")],
)
def test_invalid_covariate_names_row(name, z, expected, tmp_path):
    data = write_data(tmp_path, y=[0, 2, 3], z=z, case=[find_case(DATA_MODEL, name)[0]])
    assert f"{expected} (row 3)" in get_error_message("sample", DATA_MODEL, *data)


def test_invalid_data_is_found_in_a_model_of_plain_doubles(tmp_path):
    body = """const double rate = m.parameter("rate", positive);
for (const double count : m.data("y")) m += poisson_lpmf(count, rate);"""
    arguments = (write_model(tmp_path / "m.hpp", body), *write_data(tmp_path, y=[1, 2.5]))
    assert "y[1] = 2.5 (row 2)" in get_error_message("check", *arguments)


@pytest.mark.parametrize(
    ("name", "y", "z"),
    [
        ("hurdle", [0, 2], [1, 1]),
        ("mixture", [-1, 2], [1, 1]),
        ("censored", [0, 1], [1, math.inf]),
        ("unused_arm", [0.5, 1], [1, 0]),
    ],
)
def test_data_outside_the_support_of_an_unused_term_runs(name, y, z, tmp_path):
    data = write_data(tmp_path, y=y, z=z, case=[find_case(DATA_MODEL, name)[0]])
    assert run_sample(DATA_MODEL, *data, *SHORT_RUN, status=COMPLETED_STATUSES)["steps"] == 2


def test_invalid_data_fails_only_its_group(tmp_path):
    data_path = tmp_path / "groups.csv"
    data_path.write_text("g,y,z,case\na,1,0,0\na,2.5,0,0\nb,1,0,0\nb,2,0,0\n")
    arguments = (DATA_MODEL, "--data", data_path, "--by", "g")
    output = run_command("sample", *arguments, "--seed", 1, "--json", status=3).stdout
    invalid, valid = map(parse_json, output.splitlines())
    assert "y[1] = 2.5 (row 2)" in invalid["error"]
    assert valid["converged"]
    assert "group a: " in run_command("check", *arguments, status=2).stderr


PROPOSALS_SOURCE = """
void propose(auto& to, const auto& from, auto& rng) {
  const int kind = int(from.scalar("kind"));
  const auto z = rng.normal();
  to[1] = from[1] + rng.normal();
  if (kind == 0) to[0] = from[0] * exp(0.5 * z);
  if (kind == 1) to[0] = from[0] * exp(0.1 * z);
  if (kind == 2) to[0] = from[0] + z + 0.1;
  if (kind == 3) to[1] = 0.8 * from[1] + z;
  if (kind == 4) to[0] = abs(from[0] + 3 * z);
  if (kind == 5) to[1] = abs(from[1] + z);
}
constexpr bool symmetric_proposal = true;"""


@pytest.fixture(scope="module")
def proposals_model(tmp_path_factory):
    body = """m += gamma_lpdf(m.parameter("x", positive), 3, 1);
auto y = m.parameter("y");
m += select(m.scalar("kind") == 5, exponential_lpdf(y, 1), std_normal_lpdf(y));"""
    return write_model(tmp_path_factory.mktemp("proposals") / "m.hpp", body, PROPOSALS_SOURCE)


def test_false_symmetry_is_an_error_unless_the_proposal_is_unused(proposals_model, tmp_path):
    for kind, name in enumerate("xxxy"):
        arguments = (proposals_model, *write_data(tmp_path, kind=kind))
        assert f"not symmetric: its moves of {name}" in get_error_message("sample", *arguments)
    assert_mean(run_sample(*arguments, "--proposal", "auto")["parameters"]["x"], 3)
    # A reflection is symmetric within the domain (4), and within the support (5).
    for kind in (4, 5):
        result = run_sample(
            proposals_model,
            *write_data(tmp_path, kind=kind),
            "--steps",
            2,
            status=COMPLETED_STATUSES,
        )
        assert result["proposal"] == "model"


def test_proposal_density_without_its_jacobian_is_an_error(tmp_path):
    preamble = """
void propose(auto& to, const auto& from, auto& rng) { to[0] = from[0] * exp(0.5 * rng.normal()); }
auto proposal_lpdf(const auto& to, const auto& from) {
  return normal_lpdf(log(to[0]), log(from[0]), 0.5);
}"""
    model_path = write_model(tmp_path / "m.hpp", 'm += -m.parameter("x", positive);', preamble)
    assert "proposal_lpdf is not the log density" in get_error_message("check", model_path)


def test_crash_is_reported_with_the_model_and_a_cause(tmp_path):
    preamble = """
#include <csignal>
int recurse(volatile int* depth) { volatile int next = *depth + 1; return recurse(&next) + next; }
"""
    # Only the sampling code crashes, because its number type is wider than the inspection's.
    body = """auto x = m.parameter("x");
m += -square(x);
const int signal_number = m.scalar("signal");
volatile int depth = 0;
if (sizeof(x) > sizeof(double)) m += signal_number == 0 ? recurse(&depth) : raise(signal_number);"""
    model_path = write_model(tmp_path / "crash.hpp", body, preamble)
    for signal_number, name in [(0, "SEGV"), (8, "FPE"), (6, "ABRT"), (4, "ILL")]:
        data = write_data(tmp_path, signal=signal_number)
        message = get_error_message("sample", model_path, *data, "--threads", 2)
        assert f"crash.hpp crashed with SIG{name}; the likely cause" in message


LARGE_ARRAY_BODY = """auto x = m.parameter("x");
real<decltype(m)> a[{0}][{0}];
const int n = m.scalar("n");
for (int i = 0; i < n; ++i) a[i][n - 1 - i] = x;
m += normal_lpdf(a[n - 1][0], 3, 1);"""


def test_local_array_larger_than_a_thread_stack_runs(tmp_path):
    # The array takes 10 MB even for one chain.
    model_path = write_model(tmp_path / "m.hpp", LARGE_ARRAY_BODY.format(1100))
    arguments = (model_path, *write_data(tmp_path, n=1100), "--threads", 2, "--chains", 64)
    result = run_sample(*arguments, *SHORT_RUN, "--init", "x=3", status=COMPLETED_STATUSES)
    assert result["parameters"]["x"]["mean"] == pytest.approx(3, abs=0.1)
    assert result["acceptance_rate"] > 0.8


def test_local_array_over_the_limit_is_an_error(tmp_path):
    model_path = write_model(tmp_path / "m.hpp", LARGE_ARRAY_BODY.format(6000))
    assert "the limit is 1024 MiB" in get_error_message("check", model_path)


def test_standard_algorithms_iterate_over_data(tmp_path):
    model_path = tmp_path / "model.hpp"
    model_path.write_text(
        "#include <hastings/model.hpp>\n#include <numeric>\nusing namespace hastings;\n"
        'void model(auto& m) {\n  auto y = m.data("y");\n'
        '  m += normal_lpdf(m.parameter("x"), std::accumulate(y.begin(), y.end(), 0.0), 1);\n}\n'
    )
    result = run_sample(model_path, *write_data(tmp_path, y=[1.5, 2.25]))
    assert_mean(result["parameters"]["x"], 3.75)
