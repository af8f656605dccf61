"""Runs clang-tidy once on each C++ unit of a configured build directory.

Most units are unity sources; the header filter in .clang-tidy covers the files that they include.
"""

import argparse
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT_DIRECTORY = Path(__file__).resolve().parent.parent


def read_units(build: Path) -> dict[str, dict[str, str]]:
    """Returns one compile command for each source file, by its path."""
    units: dict[str, dict[str, str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.suffix not in (".cpp", ".cxx") or source.name == "embedded_headers.cpp":
            continue
        if Path(entry["command"].split()[0]).name == "nvcc":
            continue
        # step_entry.cpp is built for each instruction set, and checking one of them suffices.
        if entry["file"] not in units or "-DHASTINGS_ISA=avx2" in entry["command"]:
            # Clang rejects this GCC flag, whereas it ignores the others.
            units[entry["file"]] = {
                **entry,
                "command": entry["command"].replace("-fno-tree-reassoc", ""),
            }
    return units


def check_unit(database: Path, source: str) -> bool:
    start_time = time.monotonic()
    completed = subprocess.run(
        [
            "clang-tidy-22",
            "--quiet",
            f"-p={database}",
            f"--config-file={ROOT_DIRECTORY / '.clang-tidy'}",
            "--extra-arg=-Wno-unknown-warning-option",
            # Debian's RapidCheck instantiates std::aligned_storage, which C++23 deprecates.
            *(["--extra-arg=-Wno-deprecated-declarations"] if "/tests/" in source else []),
            "--extra-arg=-Wno-ignored-optimization-argument",
            source,
        ],
        capture_output=True,
        text=True,
    )
    diagnostics = completed.stdout + completed.stderr if completed.returncode != 0 else ""
    print(f"{diagnostics}clang-tidy {source} ({time.monotonic() - start_time:.0f} s)", flush=True)
    return completed.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("only", nargs="?", default="", help="only units whose path contains this")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()

    units = read_units(arguments.build)
    # Given the whole database, clang-tidy would check a file once for each of its entries.
    database = arguments.build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(units.values())))

    # Unity sources take longest, so they start first.
    sources = sorted((s for s in units if arguments.only in s), key=lambda s: "Unity" not in s)
    if not sources:
        sys.exit("there is no C++ unit to check")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda source: check_unit(database, source), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
