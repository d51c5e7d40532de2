"""Usage: soak_report.py LEDGER CYCLES < PARAMETER_SETS

Sums up the ledger of soak.sh. It fails if a run failed, a set has not passed a run, fewer than
CYCLES passed, or a full soak left a row of its table empty.
"""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

# With fewer sets, chance may leave a feature out.
FULL_SOAK_SETS = 50

Parameters = dict[str, int]

# In the order of the ledger's columns.
FORMATS = ("Format 1", "Format 2", "Format 2, compressed")

# A parameter counts only where the set has the half that it acts on.
FEATURES: dict[str, Callable[[Parameters], object]] = {
    "Counters only": lambda p: not p["TRACE_SOURCES"],
    "Trace only": lambda p: not p["COUNTERS"],
    "EXTERNAL_TIME": lambda p: p["EXTERNAL_TIME"],
    "TRACE_COMPRESS": lambda p: p["TRACE_COMPRESS"] and p["TRACE_SOURCES"],
    "NO_FORMAT_1": lambda p: p["NO_FORMAT_1"],
    "NO_RECORDER": lambda p: p["NO_RECORDER"] and p["TRACE_SOURCES"],
    "PLAIN_COUNTERS": lambda p: p["PLAIN_COUNTERS"] and p["COUNTERS"],
    "FIXED_WINDOW_PAGES": lambda p: p["FIXED_WINDOW_PAGES"],
    "No feature left out": lambda p: (
        not any(
            p[name]
            for name in ("NO_FORMAT_1", "NO_RECORDER", "PLAIN_COUNTERS", "FIXED_WINDOW_PAGES")
        )
    ),
}


def parse(line: str) -> Parameters:
    return {name: int(value) for name, value in (word.split("=") for word in line.split())}


def report(sets: list[Parameters], runs: list[list[str]], goal: int) -> list[str]:
    """Prints the table, and returns what falls short."""
    cycles: dict[str, Counter[int]] = {row: Counter() for row in (*FORMATS, *FEATURES, "All")}
    for number, _, _, _, total, *by_format in runs:
        index = int(number) - 1
        for row, amount in zip(FORMATS, by_format, strict=True):
            cycles[row][index] += int(amount)
        for row in ["All", *(name for name, has in FEATURES.items() if has(sets[index]))]:
            cycles[row][index] += int(total)

    print(f"{'':22} {'Sets':>4} {'Cycles':>15}")
    for row, by_set in cycles.items():
        print(f"{row:22} {len(+by_set):4} {by_set.total():15,}")
    passed = +cycles["All"]
    failed = sum(run[3] != "passed" for run in runs)
    minutes = sum(int(run[2]) for run in runs) / 60000
    print(
        f"A set had from {min(passed.values(), default=0):,} to {max(passed.values(), default=0):,}"
        f" cycles. The runs took {minutes:.1f} CPU minutes."
    )
    print(
        f"soak: {passed.total()} cycles passed in {len(runs)} runs on {len(passed)} parameter sets;"
        f" {failed} runs failed"
    )

    faults = [f"{failed} runs failed"] if failed else []
    if len(passed) < len(sets):
        faults.append(f"only {len(passed)} of {len(sets)} sets passed a run")
    if passed.total() < goal:
        faults.append(f"only {passed.total()} of {goal} cycles passed")
    if len(sets) >= FULL_SOAK_SETS:
        faults += [f"no cycle had: {row}" for row, by_set in cycles.items() if not by_set.total()]
    return faults


def main(ledger: Path, goal: int) -> None:
    sets = [parse(line) for line in sys.stdin]
    runs = [line.split() for line in ledger.read_text().splitlines()]
    faults = report(sets, [run for run in runs if int(run[0]) <= len(sets)], goal)
    if faults:
        sys.exit("FAIL soak: " + "; ".join(faults))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]))
