"""Usage: mutant_report.py FOLDER...

Lists the mutants that the checks without the model missed, and gives the scores of each design. All
adapters are one design. It fails if, in any design, too few were killed of those that were not
proved equivalent.
"""

import linecache
import sys
from collections import Counter, defaultdict
from pathlib import Path

# In percent.
LEAST_WITHOUT_MODEL, LEAST_WITH_MODEL = 98, 99

# By the start of an instance's name. The first that fits counts.
BLOCKS = {"g_counters.u_bank": "bank", "g_counters.u_dma": "DMA", "g_trace": "trace", "": "shared"}

MISSED = {"unproved": "Survived", "model only": "Only the model noticed"}


def rows(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text().splitlines()]


def fates(folder: Path) -> dict[str, str]:
    proved = {number: verdict for number, verdict in rows(folder / "proofs.txt")}
    return proved | {
        number: how if model == "0" else "model only"
        for number, model, _, how in rows(folder / "killed.txt")
    }


def is_adapter(folder: Path) -> bool:
    return folder.parent.name.startswith("adapters")


def block_of(folder: Path, instance: str) -> str:
    if is_adapter(folder):
        return folder.name
    return next(name for start, name in BLOCKS.items() if instance.startswith(start))


def print_missed(fate: str, block: str, mutant: list[str]) -> None:
    number, instance, place, mode, pin, signal, feeds = mutant
    on = "" if signal == "-" else f" ({signal})"
    print(
        f"{MISSED[fate]}: {block} {number}, {place} in {instance}: {mode} on {pin}{on}, for {feeds}"
    )
    file, _, line = place.partition(":")
    if line:
        print("    " + linecache.getline(file, int(line)).strip())


def score(design: str, folders: list[Path]) -> bool:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for folder in folders:
        fate_of = fates(folder)
        for mutant in rows(folder / "mutants.txt"):
            block, fate = block_of(folder, mutant[1]), fate_of.get(mutant[0], "unproved")
            counts[block][fate] += 1
            if fate in MISSED:
                print_missed(fate, block, mutant)

    total: Counter[str] = sum(counts.values(), Counter())
    row = "{:18} {:>6} {:>6} {:>5} {:>10} {:>10} {:>8}".format
    print(row("Block", "Drawn", "Failed", "Hung", "Model only", "Equivalent", "Survived"))
    columns = ("failed", "hung", "model only", "equivalent", "unproved")
    for block, n in [*sorted(counts.items()), ("all", total)]:
        print(row(block, n.total(), *(n[fate] for fate in columns)))
    killable = max(total.total() - total["equivalent"], 1)
    without_model = total["failed"] + total["hung"]
    with_model = without_model + total["model only"]
    print(
        f"mutate: {design}: of {killable} not proved equivalent, {without_model / killable:.2%} "
        f"were killed without the model, and {with_model / killable:.2%} with it"
    )
    enough = (
        100 * without_model >= LEAST_WITHOUT_MODEL * killable
        and 100 * with_model >= LEAST_WITH_MODEL * killable
    )
    if not enough:
        print(f"FAIL {design}: it needs {LEAST_WITHOUT_MODEL}% and {LEAST_WITH_MODEL}%")
    return enough


def main(folders: list[Path]) -> None:
    designs = defaultdict(list)
    for folder in folders:
        designs[folder.parent.name if is_adapter(folder) else folder.name].append(folder)
    verdicts = [score(design, its_folders) for design, its_folders in designs.items()]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(folder) for folder in sys.argv[1:]])
