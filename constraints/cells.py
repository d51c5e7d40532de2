"""Usage: cells.py count NAME STAT        a netlist's line of cell counts, from Yosys's `stat`
cells.py memories DUMP LOG      where each memory went; fails on a large one outside block RAM
cells.py check RECORD CELLS...  fails if a count has grown since RECORD was made
cells.py fit NAME NETLIST.json  what the packed netlist takes of an HX8K, whether or not it fits
"""

import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# An ECP5 carry cell holds two LUT4, and a LUT RAM cell takes six.
LUTS_IN = {"SB_LUT4": 1, "LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6}
FLIP_FLOPS = ("SB_DFF", "TRELLIS_FF")
BLOCK_RAMS = ("SB_RAM40_4K", "DP16KD", "PDPW16KD")

# LUT mapping moves a little with any change of names.
LUT_TOLERANCE = 1.02
# A memory is large if it has more bits than a quarter of the smallest block RAM, and is not
# shallow enough for the LUT RAM that the ECP5 has for that purpose.
SMALL_MEMORY_BITS, LUT_RAM_WORDS = 1024, 64


@dataclass(frozen=True)
class Cells:
    name: str
    luts: int
    ffs: int
    rams: int

    @classmethod
    def parse(cls, line: str) -> "Cells":
        name, luts, _, ffs, _, rams, _ = line.split()
        return cls(name, int(luts), int(ffs), int(rams))

    def __str__(self) -> str:
        return f"{self.name:16} {self.luts:6} LUT4 {self.ffs:6} FF {self.rams:4} RAM"

    def within(self, old: "Cells") -> bool:
        return (
            self.luts <= old.luts * LUT_TOLERANCE and self.ffs <= old.ffs and self.rams <= old.rams
        )


def cell_counts(stat: Path) -> dict[str, int]:
    counts = {}
    for line in stat.read_text().splitlines():
        # Later versions of Yosys put the count before the name, and have such lines for totals.
        match sorted(line.split(), key=str.isdigit):
            case [kind, number] if number.isdigit() and not (kind.isalpha() and kind.islower()):
                counts[kind] = int(number)
    return counts


def memory_shapes(dump: Path) -> dict[str, tuple[int, int]]:
    """The words and width of each memory, by its name."""
    shapes = {}
    for name, body in re.findall(r"cell \S+ .(\S+)\n(.*?)\n *end", dump.read_text(), re.S):
        words, width = (int(re.findall(rf"\\{key} (\d+)", body)[0]) for key in ("SIZE", "WIDTH"))
        shapes[name] = words, width
    return shapes


def count(name: str, stat: str) -> None:
    luts = ffs = rams = 0
    for kind, number in cell_counts(Path(stat)).items():
        luts += number * LUTS_IN.get(kind, 0)
        ffs += number * kind.startswith(FLIP_FLOPS)
        rams += number * kind.startswith(BLOCK_RAMS)
    if luts + ffs + rams == 0:
        sys.exit(f"no cell was found in {stat}")
    print(Cells(name, luts, ffs, rams))


def memories(dump: str, log: str) -> None:
    mapped = re.findall(r"^mapping memory [^.]*\.(\S+) via (\S+)", Path(log).read_text(), re.M)
    places = {name: "LUT RAM" if "DPR16X4" in cell else "block RAM" for name, cell in mapped}
    lines, large = [], []
    for name, (words, width) in memory_shapes(Path(dump)).items():
        place = places.get(name, "flip-flops")
        lines.append(f"{words:5} x {width:3}  {place:10}  {name}\n")
        suits = place == "block RAM" or (place == "LUT RAM" and words <= LUT_RAM_WORDS)
        if not suits and words * width > SMALL_MEMORY_BITS:
            large.append(f"a large memory is outside block RAM:{lines[-1].rstrip()}")
    print(*sorted(lines), sep="", end="")
    if large:
        sys.exit("\n".join(large))


def check(record: str, *files: str) -> None:
    measured = [Cells.parse(Path(file).read_text()) for file in files]
    print(*measured, sep="\n", flush=True)
    if not Path(record).is_file():
        sys.exit(f"{record} is missing; run: make record-cells")
    version, *lines = Path(record).read_text().splitlines()
    if subprocess.check_output(["yosys", "-V"], text=True).strip() != version:
        print(f"These counts are not compared with {record}, which holds those of {version}.")
        return
    recorded = {cells.name: cells for cells in map(Cells.parse, lines)}
    grown = []
    for new in measured:
        old = recorded.get(new.name, Cells(new.name, 0, 0, 0))
        if not new.within(old):
            grown.append(f"{new.name} has grown from {old.luts}, {old.ffs} and {old.rams}")
    if grown:
        sys.exit("\n".join([*grown, "If that is intended, run `make record-cells`."]))


def fit(name: str, netlist: str) -> None:
    command = ["nextpnr-ice40", "--hx8k", "--package", "ct256", "--pack-only", "--json", netlist]
    log = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    uses = re.findall(r"ICESTORM_(?:LC|RAM): *(\d+)/ *(\d+)", log)
    if len(uses) != 2:
        sys.exit(f"{log}nextpnr-ice40 did not pack {netlist}")
    (cells, all_cells), (rams, all_rams) = uses
    verdict = "fits" if all(int(used) <= int(room) for used, room in uses) else "does not fit"
    print(
        f"{name} {verdict} the HX8K: {cells} of {all_cells} logic cells, "
        f"{rams} of {all_rams} block RAMs"
    )


def logic_cells(fit_line: Path) -> int:
    return int(re.findall(r"(\d+) of \d+ logic cells", fit_line.read_text())[0])


if __name__ == "__main__":
    commands: list[Callable[..., None]] = [count, memories, check, fit]
    {command.__name__: command for command in commands}[sys.argv[1]](*sys.argv[2:])
