"""Usage: mutant_report.py describe PLANT.ys | score FOLDER LEAST_PERCENT

`describe` gives each mutant's number, instance, place in the RTL, mode, pin and wire. `score` lists
the survivors and each block's score.

The score fails if too few were killed of those that were not proved equivalent.
"""

import re
import sys
from collections import Counter
from pathlib import Path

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
    return f"{instance.removesuffix('.') or 'sonde'} {place} {mode} {pin} {wire}"


def describe(script: Path) -> None:
    for number, command in enumerate(script.read_text().splitlines(), 1):
        print(number, description(command))


def score(folder: Path, least_percent: float) -> None:
    def rows(name: str) -> list[list[str]]:
        return [line.split() for line in (folder / name).read_text().splitlines()]

    fate = {number: verdict for number, verdict in rows("proofs.txt")}
    fate |= {number: "killed" for number, *_ in rows("killed.txt")}
    counts: dict[str, Counter[str]] = {block: Counter() for block in [*BLOCKS.values(), "all"]}
    for number, instance, *rest in rows("mutants.txt"):
        block = next(name for start, name in BLOCKS.items() if instance.startswith(start))
        own = fate.get(number, "unproved")
        counts[block][own] += 1
        counts["all"][own] += 1
        if own == "unproved":
            print("Survived:", number, instance, *rest)

    row = "{:10} {:>6} {:>6} {:>10} {:>8}".format
    print(row("Block", "Drawn", "Killed", "Equivalent", "Survived"))
    for block, n in counts.items():
        print(row(block, n.total(), n["killed"], n["equivalent"], n["unproved"]))
    killed, drawn = counts["all"]["killed"], counts["all"].total()
    killable = drawn - counts["all"]["equivalent"]
    print(
        f"mutate: {killed / drawn:.1%} of all were killed, "
        f"and {killed / max(killable, 1):.1%} of those not proved equivalent"
    )
    sys.exit(100 * killed < least_percent * killable)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["describe", script]:
            describe(Path(script))
        case ["score", folder, least]:
            score(Path(folder), float(least))
        case _:
            sys.exit(__doc__)
