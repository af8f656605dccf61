"""The `everyday` and `modes` sections of `benchmarks.accuracy`."""

import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial

import numpy as np

from benchmarks import references
from benchmarks.calibration.everyday import MODEL_FACTORIES
from benchmarks.calibration.outcomes import Case, Outcome, classify_run
from benchmarks.calibration.posterior import ReferencePosterior
from benchmarks.calibration.priors import PriorFamily
from benchmarks.calibration.random_modes import draw_mixture
from benchmarks.command import Hastings, Json, Problem
from benchmarks.paths import CALIBRATION_MODELS_DIRECTORY, write_data_file
from benchmarks.report import Row, make_range_row, run_case

MODE_TARGET_COUNT = 100
MAX_WRONG_MODE_PERCENTAGE = 2
MIN_RIGHT_MODE_PERCENTAGE = 85

# Maps a data seed to a case.
CaseFactory = Callable[[int], Case]


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("options of the everyday and modes sections")
    group.add_argument("--seed", type=int, default=1, metavar="N", help="seed of the sampler")
    group.add_argument(
        "--data-seed", type=int, default=1, metavar="N", help="seed of the data and the targets"
    )
    group.add_argument(
        "--case",
        nargs="+",
        metavar="PATTERN",
        help="run only these cases, such as tobit-vague, 'tobit-*' or modes-07, and print commands",
    )


def _make_generator(data_seed: int, name: str) -> np.random.Generator:
    """The stream depends on `name`, so adding or omitting a case does not change the others."""
    return np.random.default_rng([data_seed, *name.encode()])


def _write_problem(model_name: str, case_name: str, data_seed: int, data: Json) -> Problem:
    data_path = write_data_file(f"{case_name}-seed{data_seed}.json", data)
    return Problem(CALIBRATION_MODELS_DIRECTORY / f"{model_name}.hpp", data_path)


def _format_everyday_name(model_name: str, family: PriorFamily) -> str:
    return f"{model_name}-{family.name.lower()}"


def _make_everyday_case(model_name: str, family: PriorFamily, data_seed: int) -> Case:
    model = MODEL_FACTORIES[model_name](_make_generator(data_seed, model_name))
    data = {**model.data, "prior_family": family.value}
    problem = _write_problem(model_name, _format_everyday_name(model_name, family), data_seed, data)
    return Case(problem, lambda result: ReferencePosterior(model, family).find_mismatches(result))


def _make_modes_case(name: str, data_seed: int) -> Case:
    rng = _make_generator(data_seed, name)
    mixture = draw_mixture(rng)
    return Case(
        _write_problem("random_modes", name, data_seed, mixture.make_data()),
        partial(references.find_mismatches, reference=mixture.compute_reference(rng)),
        mixture.format_description(),
    )


def _run_cases(
    hastings: Hastings,
    options: Namespace,
    factories: Mapping[str, CaseFactory],
    max_wrong_percentage: int,
    min_right_percentage: int | None = None,
) -> Iterator[Row]:
    """Yields a row for each case that is not right or that `--case` names, and then the totals."""
    patterns = options.case or ["*"]
    names = [name for name in factories if any(fnmatchcase(name, p) for p in patterns)]
    if not names:
        yield Row("no cases", note=f"skipped: no case matches --case {shlex.join(patterns)}")
        return
    outcomes: dict[str, Outcome] = {}

    def check_case(name: str) -> Row:
        case = factories[name](options.data_seed)
        outcomes[name], messages = classify_run(hastings, case, options.seed)
        notes = [outcomes[name].value, case.description, *messages]
        if options.case:
            command = hastings.build_sample_command(case.problem, seed=options.seed)
            notes.append(f"`{shlex.join(command)}`")
        return Row(name, note="; ".join(filter(None, notes)))

    for name in names:
        row = run_case(name, check_case)
        if options.case or outcomes.get(name) != Outcome.RIGHT:
            yield row

    counts, unit = Counter(outcomes.values()), f"of {len(names)}"
    right_count = counts[Outcome.RIGHT]
    note = (
        f"{counts[Outcome.FLAGGED]} flagged, {counts[Outcome.ERROR]} errors; "
        f"--seed {options.seed} --data-seed {options.data_seed}"
    )
    if min_right_percentage is None:
        yield Row(Outcome.RIGHT.value, right_count, unit, note=note)
    else:
        min_count = min_right_percentage * len(names) / 100
        yield make_range_row(Outcome.RIGHT.value, right_count, unit, min_count, len(names), note)
    wrong_names = [name for name, outcome in outcomes.items() if outcome == Outcome.WRONG]
    max_count = max_wrong_percentage * len(names) // 100
    yield make_range_row(
        Outcome.WRONG.value, len(wrong_names), unit, 0, max_count, " ".join(wrong_names)
    )


def run_everyday_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Everyday models under weakly informative, Cauchy and vague priors, compared with adaptive
    cubature. A run that exits with status 0 is wrong if a mean is more than 4.5 standard errors
    out, or an sd is out by more than both 8% and 4.5 standard errors. A parameter whose kurtosis
    exceeds 30 is judged by three quantiles instead."""
    factories = {
        _format_everyday_name(model_name, family): partial(_make_everyday_case, model_name, family)
        for model_name in MODEL_FACTORIES
        for family in PriorFamily
    }
    return _run_cases(hastings, options, factories, max_wrong_percentage=0)


def run_modes_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Random mixtures with two or three modes in 1 to 20 dimensions. A run that exits with status 0
    is wrong if a mode's weight or a mean is more than 4.5 standard errors out."""
    names = [f"modes-{index:02}" for index in range(MODE_TARGET_COUNT)]
    factories = {name: partial(_make_modes_case, name) for name in names}
    return _run_cases(
        hastings, options, factories, MAX_WRONG_MODE_PERCENTAGE, MIN_RIGHT_MODE_PERCENTAGE
    )
