"""Times Hastings and its peers (JAX, BlackJAX and NumPyro), and prints Markdown tables."""

import os
from importlib.util import find_spec
from pathlib import Path

from benchmarks import chart, suite
from benchmarks.sections import ess, groups, kernels, latency, matrix, mpi, walk

SECTIONS: dict[str, suite.Section] = {
    "walk": walk.run_section,
    "ess": ess.run_section,
    "latency": latency.run_section,
    "matrix": matrix.run_section,
    "models": matrix.run_models_section,
    "groups": groups.run_section,
    "mpi": mpi.run_section,
    "posteriordb": ess.run_posteriordb_section,
    "kernels": kernels.run_section,
}


def main() -> None:
    parser = suite.make_parser(__doc__, SECTIONS)
    parser.add_argument("--full", action="store_true", help="also fit 100,000 groups")
    parser.add_argument(
        "--chart", type=Path, metavar="SVG", help="write a bar chart of the speedups to this file"
    )
    options = parser.parse_args()
    os.environ["JAX_PLATFORMS"] = options.backend  # The peers must never fall back to the CPU.
    tables = suite.run_sections("bench", SECTIONS, options)
    if options.chart and find_spec("matplotlib"):
        chart.write_chart(tables, options.chart)
    elif options.chart:
        print(f"{options.chart} was not written: matplotlib is not installed.")


if __name__ == "__main__":
    main()
