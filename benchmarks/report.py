"""Rows of the result tables, and their Markdown formatting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import geometric_mean


@dataclass(frozen=True)
class Measurement:
    """A measured value, labelled with the sampler or configuration that produced it."""

    value: float
    label: str


@dataclass(frozen=True)
class Row:
    """The result of one benchmark case. `passed` is None if no criterion was evaluated."""

    name: str
    value: float | None = None
    unit: str = ""
    baseline: Measurement | None = None
    ratio: float | None = None
    criterion: str = ""
    passed: bool | None = None
    note: str = ""


class CaseSkipped(Exception):
    """A prerequisite of a benchmark case is missing."""


def make_speedup_row(
    name: str, value: float, unit: str, baseline: Measurement, min_speedup: float, note: str = ""
) -> Row:
    """The ratio exceeds 1 if Hastings is faster, whether `unit` is "s" or a rate."""
    ratio = baseline.value / value if unit == "s" else value / baseline.value
    return Row(
        name, value, unit, baseline, ratio, f"≥ {min_speedup:g}x", ratio >= min_speedup, note
    )


def make_overhead_row(
    name: str, value: float, unit: str, baseline: Measurement, max_ratio: float
) -> Row:
    """The ratio is the cost `value` divided by that of `baseline`, another run of Hastings."""
    ratio = value / baseline.value
    return Row(name, value, unit, baseline, ratio, f"≤ {max_ratio:g}x", ratio <= max_ratio)


def make_range_row(
    name: str, value: float, unit: str, min_value: float, max_value: float, note: str = ""
) -> Row:
    """The row passes if `value` is in the closed interval [`min_value`, `max_value`]."""
    criterion = f"{min_value:.5g} to {max_value:.5g}"
    passed = min_value <= value <= max_value
    return Row(name, value, unit, criterion=criterion, passed=passed, note=note)


def run_case(name: str, measure: Callable[..., Row], *arguments: object, **options: object) -> Row:
    """Calls `measure(name, ...)`. An exception becomes a row, so the other cases still run."""
    try:
        return measure(name, *arguments, **options)
    except (CaseSkipped, ImportError) as reason:
        return Row(name, note=f"skipped: {reason}")
    except Exception as error:  # noqa: BLE001
        # scripts/gpu_check.py searches the output for "| failed: ".
        return Row(name, passed=False, note=f"failed: {type(error).__name__}: {str(error)[:300]}")


def append_geometric_mean(rows: Iterator[Row], min_speedup: float) -> Iterator[Row]:
    """Yields `rows`, then the geometric mean of their ratios if every row has one."""
    ratios = []
    for row in rows:
        ratios.append(row.ratio)
        yield row
    measured_ratios = [ratio for ratio in ratios if ratio is not None]
    if len(measured_ratios) == len(ratios):
        mean = geometric_mean(measured_ratios)
        yield Row(
            "geometric mean",
            ratio=mean,
            criterion=f"≥ {min_speedup:g}x",
            passed=mean >= min_speedup,
        )


TABLE_HEADER = (
    "| Case | Hastings | Baseline | Ratio | Criterion | Passed | Note |\n" + "|---" * 7 + "|"
)


def _format_value(value: float, unit: str) -> str:
    for multiplier, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= multiplier and unit.endswith("/s"):
            return f"{value / multiplier:.3g}{prefix} {unit}"
    return f"{value:,.0f} {unit}" if abs(value) >= 1000 else f"{value:.4g} {unit}"


def format_markdown_row(row: Row) -> str:
    baseline = row.baseline
    columns = [
        row.name,
        "" if row.value is None else _format_value(row.value, row.unit).strip(),
        ""
        if baseline is None
        else f"{_format_value(baseline.value, row.unit).strip()} ({baseline.label})",
        "" if row.ratio is None else f"{row.ratio:.3g}x",
        row.criterion,
        {True: "yes", False: "**no**", None: ""}[row.passed],
        " ".join(row.note.replace("|", "/").split()),
    ]
    return "| " + " | ".join(columns) + " |"
