"""The command-line options and the section runner that `bench` and `accuracy` both use."""

import argparse
import json
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from benchmarks.command import Hastings, run_command
from benchmarks.paths import RESULTS_DIRECTORY, ROOT_DIRECTORY
from benchmarks.report import TABLE_HEADER, Row, format_markdown_row

# A section yields the rows of one table. Its docstring is printed as the table's caption.
Section = Callable[[Hastings, argparse.Namespace], Iterator[Row]]
Tables = dict[str, list[Row]]


def make_parser(
    description: str | None, sections: Mapping[str, Section]
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--hastings", type=Path, default=ROOT_DIRECTORY / "build/bin/hastings", metavar="PATH"
    )
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--only", nargs="+", choices=list(sections), default=list(sections))
    parser.add_argument(
        "--posteriordb",
        type=Path,
        metavar="DIR",
        help="directory that contains NAME/data.json and NAME/reference.json for each posterior",
    )
    return parser


def run_sections(
    suite_name: str, sections: Mapping[str, Section], options: argparse.Namespace
) -> Tables:
    """Runs the sections in `options.only`, printing each row and writing one JSON file each."""
    hastings = Hastings(options.hastings.resolve(), options.backend)
    if not hastings.executable.is_file():
        raise SystemExit(f"{hastings.executable} does not exist; run make, or pass --hastings PATH")
    devices = run_command([hastings.executable, "devices"])[0].strip()
    print(f"# {suite_name}, on {hastings.backend}\n\n```\n{devices}\n```")
    RESULTS_DIRECTORY.mkdir(parents=True, exist_ok=True)
    tables: Tables = {}
    for name in options.only:
        start_time = time.perf_counter()
        caption = " ".join((sections[name].__doc__ or "").split())
        print(f"\n## {name}\n\n{caption}\n\n{TABLE_HEADER}")
        rows = tables[name] = []
        for row in sections[name](hastings, options):
            rows.append(row)
            print(format_markdown_row(row), flush=True)
        seconds = time.perf_counter() - start_time
        record = {"devices": devices, "seconds": seconds, "rows": [asdict(row) for row in rows]}
        result_path = RESULTS_DIRECTORY / f"{suite_name}-{hastings.backend}-{name}.json"
        result_path.write_text(json.dumps(record, indent=1) + "\n")
    outcomes = [row.passed for rows in tables.values() for row in rows if row.passed is not None]
    print(f"\n{sum(outcomes)} of {len(outcomes)} cases passed.")
    return tables
