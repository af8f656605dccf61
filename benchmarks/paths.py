"""Input and output directories of the benchmarks."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

ROOT_DIRECTORY = Path(__file__).resolve().parent.parent
SAMPLES_DIRECTORY = ROOT_DIRECTORY / "samples"
MODELS_DIRECTORY = ROOT_DIRECTORY / "benchmarks" / "models"
POSTERIORDB_MODELS_DIRECTORY = ROOT_DIRECTORY / "benchmarks" / "posteriordb"
CALIBRATION_MODELS_DIRECTORY = ROOT_DIRECTORY / "benchmarks" / "calibration" / "models"
RESULTS_DIRECTORY = ROOT_DIRECTORY / "build" / "benchmarks"


def make_data_path(file_name: str) -> Path:
    """Returns the path for a synthetic data file, and creates its parent directory."""
    directory = RESULTS_DIRECTORY / "data"
    directory.mkdir(parents=True, exist_ok=True)
    return directory / file_name


def write_data_file(file_name: str, data: Mapping[str, object]) -> Path:
    """Writes `data`, which may contain NumPy arrays, as JSON, and returns the file's path."""
    data_path = make_data_path(file_name)
    data_path.write_text(json.dumps(data, default=np.ndarray.tolist))
    return data_path
