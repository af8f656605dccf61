"""Reports the registers, local memory and instruction count of GPU kernels, without a GPU."""

import re
import shutil
from argparse import Namespace
from collections.abc import Iterator

from benchmarks import targets
from benchmarks.command import Hastings, run_command
from benchmarks.report import Row, run_case
from benchmarks.targets import Target

LABEL_PATTERN = re.compile(r"^\s*(\.L\w+):")
INSTRUCTION_PATTERN = re.compile(r"^\s*/\*[0-9a-f]+\*/\s+(?:@!?\w+\s+)?(.*?)\s*;")
BRANCH_PATTERN = re.compile(r"^BRA\b.*\((\.L\w+)\)")
F64_PATTERN = re.compile(r"^(D(ADD|MUL|FMA|SETP|MNMX)\b|\S*\.F64|MUFU\.\w*64H)")
# Matches one of the Philox multipliers, printed as unsigned or as signed.
PHILOX_PATTERN = re.compile(r"0xd2511f53|-0x2daee0ad")
MAX_INSTRUCTIONS = 280


def find_step_loop(disassembly: str) -> list[str]:
    """Returns the instructions of the smallest loop that contains a complete Philox block."""
    label_indices: dict[str, int] = {}
    instructions: list[str] = []
    loops = []
    for line in disassembly.splitlines():
        if label := LABEL_PATTERN.match(line):
            label_indices[label[1]] = len(instructions)
        elif instruction := INSTRUCTION_PATTERN.match(line):
            instructions.append(instruction[1])
            if (branch := BRANCH_PATTERN.match(instruction[1])) and branch[1] in label_indices:
                loops.append(instructions[label_indices[branch[1]] :])
    # Philox has 10 rounds, but the compiler hoists the loop-invariant multiplications into the
    # enclosing loop, so 7 matches are sufficient.
    return min(
        (loop for loop in loops if sum(bool(PHILOX_PATTERN.search(text)) for text in loop) >= 7),
        key=len,
    )


def _inspect_kernel(
    name: str, hastings: Hastings, target: Target, precision: str, uses_default_proposal: bool
) -> Row:
    result = hastings.run_check(
        target.problem,
        precision=precision,
        scale=None if uses_default_proposal else target.step_scale,
    )
    if result["cubin"] is None:
        return Row(name, note="skipped: requires the CUDA toolkit")
    note = f"{result['registers']} registers, {result['local_bytes']} local bytes"
    criteria = {"no local memory": result["local_bytes"] == 0} if target.dimension <= 10 else {}
    instruction_count = None
    if shutil.which("nvdisasm"):
        loop = find_step_loop(run_command(["nvdisasm", "--print-code", result["cubin"]])[0])
        instruction_count = len(loop)
        f64_count = sum(bool(F64_PATTERN.match(instruction)) for instruction in loop)
        note += f", {f64_count} f64 instructions"
        if precision == "f32":
            criteria["no f64"] = f64_count == 0
            if target is targets.make_normal(10) and not uses_default_proposal:
                criteria[f"< {MAX_INSTRUCTIONS}"] = instruction_count < MAX_INSTRUCTIONS
    else:
        note += "; the instruction count requires nvdisasm on PATH"
    passed = all(criteria.values()) if criteria else None
    criterion = ", ".join(criteria)
    return Row(
        name, instruction_count, "instructions", criterion=criterion, passed=passed, note=note
    )


def run_section(hastings: Hastings, options: Namespace) -> Iterator[Row]:
    """Kernels compiled for sm_90. The value is the number of machine instructions in the step
    loop, with each nested loop counted once."""
    normal10, schools = targets.make_normal(10), targets.make_schools()
    selected_targets = (
        targets.make_normal(1),
        normal10,
        targets.make_normal(50),
        targets.make_banana(),
        schools,
        targets.make_logistic(),
    )
    for target in selected_targets:
        name = f"{target.name}, random walk, f32"
        yield run_case(name, _inspect_kernel, hastings, target, "f32", uses_default_proposal=False)
    name = "normal10, random walk, f64"
    yield run_case(name, _inspect_kernel, hastings, normal10, "f64", uses_default_proposal=False)
    for precision in ("f32", "f64"):
        name = f"schools, auto, {precision}"
        yield run_case(
            name, _inspect_kernel, hastings, schools, precision, uses_default_proposal=True
        )
