"""Usage: coverage_report.py BUILD RTL_FILE...

Judges the counts that the runs left in BUILD, and writes BUILD/{rtl,bins,c}.txt.
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

EXCLUSIONS = Path(__file__).with_name("exclusions.txt")
C_PARTS = {"Model": "model/", "Driver": "sw/driver/", "Library": "sw/lib/", "Command": "sw/cli/"}


def rtl_hits(build: Path) -> dict[str, Counter[str]]:
    """By FILE:LINE and KIND@COLUMN, summed over all instances and builds."""
    hits: dict[str, Counter[str]] = defaultdict(Counter)
    for file in (build / "counts").glob("*.dat"):
        for keys, count in re.findall(r"^C '(.*)' (\d+)$", file.read_text(), re.MULTILINE):
            key = dict(re.findall("\x01(\\w+)\x02([^\x01]*)", keys))
            hits[f"{key['f']}:{key['l']}"][f"{key['o']}@{key['n']}"] += int(count)
    return hits


def check_rtl(build: Path, files: list[str]) -> Iterator[str]:
    """A point is a procedural block or one arm of an `if` or `case`. Every point must be hit or
    excluded, and every exclusion must be needed."""
    exclusions = []
    for entry in EXCLUSIONS.read_text().splitlines():
        match entry.split("|"):
            case _ if entry.startswith("#"):
                pass
            case [file, text, reason] if reason:
                exclusions.append((file, text))
            case _:
                yield f"{EXCLUSIONS.name} gives no reason for: {entry}"

    hits = rtl_hits(build)
    listing = []
    needed = set()
    covered = excluded = 0
    for file in files:
        only_in_proofs = False
        for number, line in enumerate(Path(file).read_text().splitlines(), 1):
            place = f"{file}:{number}"
            if "`ifdef SONDE_FORMAL" in line or "`endif" in line:
                only_in_proofs = "`ifdef" in line
            if line.split()[:1] == ["always"] and not hits[place] and not only_in_proofs:
                yield f"{place}: no build has this block"
            for point, count in hits[place].items():
                listing.append(f"{place} {point} {count}\n")
                excuse = next((e for e in exclusions if e[0] == file and e[1] in line), None)
                if count > 0:
                    covered += 1
                elif excuse:
                    excluded += 1
                    needed.add(excuse)
                else:
                    yield f"{place}: no test reaches this {point.partition('@')[0]}"

    for file, text in exclusions:
        if (file, text) not in needed:
            yield f"{EXCLUSIONS.name} need not exclude: {text}"
    if not listing:
        yield "No RTL point was counted"
    (build / "rtl.txt").write_text("".join(listing))
    print(f"{'RTL':10} {covered:5} of {len(listing):5} points, {excluded} excluded")


def check_bins(build: Path) -> Iterator[str]:
    hits: Counter[str] = Counter()
    for line in (build / "counts/bins").read_text().splitlines():
        name, count = line.split()
        hits[name] += int(count)
    (build / "bins.txt").write_text("".join(f"{name} {hits[name]}\n" for name in sorted(hits)))
    missed = [name for name in sorted(hits) if hits[name] == 0]
    yield from (f"The bin {name} was never hit" for name in missed)
    if not hits:
        yield "No bin was counted"
    print(f"{'Bins':10} {len(hits) - len(missed):5} of {len(hits):5} hit")


def c_hits(build: Path) -> Counter[tuple[str, int]]:
    """From the notes and not the counts, so that a file that never ran still weighs in."""
    notes = [note for note in build.rglob("*.gcno") if build / "bench/tb" not in note.parents]
    with (build / "gcov.log").open("w") as log:
        command = ["gcov", "--json-format", "--stdout", *map(str, notes)]
        output = subprocess.run(command, stdout=subprocess.PIPE, stderr=log, text=True).stdout
    hits: Counter[tuple[str, int]] = Counter()
    for unit in output.splitlines():
        for file in json.loads(unit)["files"]:
            for line in file["lines"]:
                hits[file["file"], line["line_number"]] += line["count"]
    return hits


def check_c(build: Path) -> Iterator[str]:
    hits = c_hits(build)
    never_ran = []
    for title, folder in C_PARTS.items():
        lines = [at for at in sorted(hits) if at[0].startswith(folder) and "/tests/" not in at[0]]
        missed = [at for at in lines if hits[at] == 0]
        never_ran += missed
        ran = len(lines) - len(missed)
        if ran == 0:
            yield f"No line of {folder} ran"
        percent = 1000 * ran // max(len(lines), 1) / 10  # rounded down, so that 100 means all
        print(f"{title:10} {ran:5} of {len(lines):5} lines, {percent}%")
    (build / "c.txt").write_text("".join(f"{file}:{line}\n" for file, line in never_ran))


def main(folder: str, *rtl_files: str) -> None:
    build = Path(folder)
    complaints = [*check_rtl(build, list(rtl_files)), *check_bins(build), *check_c(build)]
    print(f"The counts, and the C lines that never ran, are in {build}/{{rtl,bins,c}}.txt")
    if complaints:
        sys.exit("\n".join(complaints))


if __name__ == "__main__":
    main(*sys.argv[1:])
