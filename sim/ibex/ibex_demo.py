"""Shows what Sonde saw of CoreMark on Ibex, beside Ibex's own counters.

Usage: ibex_demo.py BUILD
"""

import csv
import subprocess
import sys
from pathlib import Path

# Sonde's counter, and the register in which Ibex counts the same.
SAME_COUNTS = {
    "cycles": "mcycle",
    "instructions": "minstret",
    "loads": "mhpmcounter5",
    "stores": "mhpmcounter6",
    "jumps": "mhpmcounter7",
    "branches": "mhpmcounter8",
    "taken branches": "mhpmcounter9",
    "compressed instructions": "mhpmcounter10",
    "bus reads": "mhpmcounter5",
    "bus writes": "mhpmcounter6",
    "bus cycles": "mhpmcounter3",
}
PROFILE_LINES = 14


def sonde(build: Path, *arguments: str) -> str:
    command = [str(build / "bin/sonde"), *arguments, str(build / "ibex/capture.bin")]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def console(build: Path) -> str:
    return (build / "ibex/console.txt").read_text()


def count_pairs(build: Path) -> dict[str, tuple[int, int]]:
    """Sonde's total and Ibex's, by the name of Sonde's counter."""
    last = {
        row["name"]: row for row in csv.DictReader(sonde(build, "counters", "--csv").split("\n"))
    }
    printed = {line.split()[0]: line.split()[-1] for line in console(build).splitlines() if line}
    return {
        name: (int(last[name]["total"]), int(printed[register]))
        for name, register in SAME_COUNTS.items()
    }


def coremark_is_correct(build: Path) -> bool:
    return "Correct operation validated" in console(build)


def show(build: Path, *arguments: str) -> list[str]:
    print(f"\n$ {build}/bin/sonde {' '.join(arguments)} {build}/ibex/capture.bin")
    return sonde(build, *arguments).rstrip().splitlines()


def main(build: Path) -> None:
    if not coremark_is_correct(build):
        sys.exit(f"CoreMark failed its own check:\n{console(build)}")
    print("CoreMark ran on Ibex with timer interrupts, and validated its results.\n")
    print(f"{'':24}{'Sonde':>11}{'Ibex':>11}")
    pairs = count_pairs(build)
    for name, (ours, theirs) in pairs.items():
        print(f"{name:24}{ours:11,}{theirs:11,}  {SAME_COUNTS[name]}")
    if any(ours != theirs for ours, theirs in pairs.values()):
        sys.exit("The counts differ.")
    elf = f"{build}/ibex/firmware.elf"
    print(*show(build, "counters", "--histograms"), sep="\n")
    print(*show(build, "profile", "--elf", elf)[:PROFILE_LINES], "...", sep="\n")
    print(f"\nTry: {build}/bin/sonde report --elf {elf} -o ibex.html {build}/ibex/capture.bin")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
