"""Sums and statistics of f64 and of 64-bit integers with gaps, against Python's fractions."""

import itertools
from fractions import Fraction
from pathlib import Path

import numpy as np
from checker import Array, Checker

Number = Fraction | None


def trimmed(samples: list[Number], statistic: str) -> Number:
    """`statistic` is the flags for a median, or for a cut of 0.2."""
    present = sorted(sample for sample in samples if sample is not None)
    if not present:
        return None
    cut = (len(present) - 1) // 2 if statistic == "--median" else int(0.2 * len(present))
    kept = present[cut : len(present) - cut]
    if "--winsorize" in statistic:
        kept += [kept[0], kept[-1]] * cut
    return sum(kept, Fraction()) / len(kept)


def floats(numbers: list[Number]) -> Array:
    return np.array([np.nan if number is None else float(number) for number in numbers])


def integers(numbers: list[Number]) -> Array:
    return np.array([round(number or 0) for number in numbers], np.int64)


def compare_column(checker: Checker, name: str, source: Path | Array, column: list[Number]) -> None:
    offsets = [0, 1, 1, 3, 10, 90, len(column)]
    segments = [column[start:end] for start, end in itertools.pairwise(offsets)]
    windows = [[*[Fraction(5)] * 7, *column][at : at + 8] for at in range(len(column))]
    commands: list[tuple[list[object], list[list[Number]]]] = [
        (["stack", source], [column]),
        (["rolling", source, "--window", 8, "--edge", "constant=5"], windows),
        (["segments", np.array(offsets), source], segments),
    ]
    is_whole = all(number is None or abs(number) < 2**63 for number in column)

    def check(label: str, arguments: list[object], expected: list[Number]) -> None:
        for dtype, rounded in [("f64", floats), ("i64", integers)][: 1 + is_whole]:
            actual = checker.run(*arguments, "--dtype", dtype).ravel()
            checker.same(f"{label} of {name} as {dtype}", actual, rounded(expected))

    for (command, groups), statistic in itertools.product(
        commands, ["--median", "--trim 0.2", "--trim 0.2 --winsorize"]
    ):
        expected = [trimmed(group, statistic) for group in groups]
        check(
            f"{command[0]} {statistic}", [*command, *statistic.split(), "--min-count", 1], expected
        )

    index = np.repeat(np.arange(len(segments)), np.diff(offsets))
    present = [[number for number in group if number is not None] for group in segments]
    totals = [sum(group, Fraction()) for group in present]
    means = [sum(group, Fraction()) / len(group) if group else None for group in present]
    for sums, groups_by in [("segments", np.array(offsets)), ("index-sum", index)]:
        arguments = [sums, groups_by, source, "--skip-missing"]
        actual = checker.run(*arguments, "--dtype", "f64")
        checker.same(f"{sums} of {name}", actual, floats([*totals]))
        check(f"{sums} --op mean", [*arguments, "--op", "mean"], means)


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(1)
    doubles = rng.standard_normal(300) * 10.0 ** rng.integers(-300, 300, 300)
    compare_column(checker, "f64", doubles, [Fraction(value) for value in doubles.tolist()])
    long = rng.integers(-(2**63), 2**63, 300) >> rng.choice([0, 0, 11, 40], 300)
    compare_column(checker, "i64", long, [Fraction(value) for value in long.tolist()])

    column = [None if rng.random() < 0.2 else Fraction(value) for value in long.tolist()]
    table = checker.scratch / "gaps.txt"
    table.write_text("".join(f"{'NA' if number is None else number}\n" for number in column))
    compare_column(checker, "a table of i64 with gaps", table, column)
