"""Usage: mutant_report.py describe PLANT.ys | score FOLDER...

`describe` gives each mutant's number, instance, place in the RTL, mode, pin and wire. `score` lists
the mutants that the checks without the model missed, and each block's score.

The score fails if too few were killed of those that were not proved equivalent.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

# The shares below which `score` fails.
LEAST_WITHOUT_MODEL, LEAST_WITH_MODEL = 0.95, 0.97

# By the start of an instance's name. The first that fits counts.
BLOCKS = {"g_counters.u_bank": "bank", "g_counters.u_dma": "DMA", "g_trace": "trace", "": "shared"}


def shortest_place(command: str) -> str:
    """Of the places that Yosys gives for a cell, the shortest is the most telling."""
    places = re.findall(r"-src (\S+):([1-9]\d*)\.\d+-(\d+)", command)
    if not places:
        return "-"
    file, line, _ = min(places, key=lambda place: int(place[2]) - int(place[1]))
    return f"{file}:{line}"


def description(command: str) -> str:
    option = dict(re.findall(r" -(\w+) (\S+)", command))
    # As in $flatten\g_trace.u_trace.\u_regs.$and$rtl/trace/sonde_trace_regs.v:83$1045
    cell = option["cell"].removeprefix("$flatten").replace("\\", "")
    instance, kind, place = f"{cell}$$".split("$")[:3]
    if not re.match(r"rtl.*:[1-9]", place):
        place = shortest_place(command)
    mode = option["mode"] + (f"({option['ctrlbit']})" if "ctrlbit" in option else "")
    pin = f"{kind.removeprefix('proc') or 'ram'}.{option['port']}[{option['portbit']}]"
    wire = f"{option['wire']}[{option['wirebit']}]" if "wire" in option else "-"
    return f"{instance.removesuffix('.') or 'top'} {place} {mode} {pin} {wire}"


def describe(script: Path) -> None:
    for number, command in enumerate(script.read_text().splitlines(), 1):
        print(number, description(command))


def rows(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text().splitlines()]


def fates(folder: Path) -> dict[str, str]:
    proved = {number: verdict for number, verdict in rows(folder / "proofs.txt")}
    return proved | {
        number: "killed" if model == "0" else "model only"
        for number, model, _ in rows(folder / "killed.txt")
    }


def block_of(folder: Path, instance: str) -> str:
    if folder.parent.name.startswith("adapters"):
        return folder.name
    return next(name for start, name in BLOCKS.items() if instance.startswith(start))


def score(folders: list[Path]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for folder in folders:
        fate_of = fates(folder)
        for number, instance, *rest in rows(folder / "mutants.txt"):
            block, fate = block_of(folder, instance), fate_of.get(number, "unproved")
            counts[block][fate] += 1
            if fate in ("unproved", "model only"):
                verdict = "Survived:" if fate == "unproved" else "Only the model noticed:"
                print(verdict, block, number, instance, *rest)

    total: Counter[str] = sum(counts.values(), Counter())
    row = "{:18} {:>6} {:>6} {:>10} {:>10} {:>8}".format
    print(row("Block", "Drawn", "Killed", "Model only", "Equivalent", "Survived"))
    for block, n in [*sorted(counts.items()), ("all", total)]:
        print(row(block, n.total(), n["killed"], n["model only"], n["equivalent"], n["unproved"]))
    killable = max(total.total() - total["equivalent"], 1)
    without_model = total["killed"] / killable
    with_model = (total["killed"] + total["model only"]) / killable
    print(
        f"mutate: of {killable} not proved equivalent, {without_model:.1%} were killed "
        f"without the model, and {with_model:.1%} with it"
    )
    sys.exit(without_model < LEAST_WITHOUT_MODEL or with_model < LEAST_WITH_MODEL)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["describe", script]:
            describe(Path(script))
        case ["score", *folders] if folders:
            score([Path(folder) for folder in folders])
        case _:
            sys.exit(__doc__)
