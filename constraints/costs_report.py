"""Usage: costs_report.py SYNTH LIBERTY JSON DESIGNS FEATURES

Prints the results of `make costs` as Markdown tables, and writes them to JSON.
"""

import json
import re
import sys
from pathlib import Path

from cells import Cells, cell_counts, logic_cells, memory_shapes

Costs = dict[str, int]

HEADINGS = {
    "ice40_logic_cells": "iCE40 cells",
    "ice40_rams": "iCE40 RAMs",
    "xilinx_luts": "Xilinx LUTs",
    "xilinx_ffs": "Xilinx FF",
    "xilinx_rams": "RAMB18",
    "nand2": "NAND2",
    "ram_bits": "RAM bits",
}

# The LUTs that each 7-series cell takes, also as a RAM or a shift register.
XILINX_LUTS = {f"LUT{inputs}": 1 for inputs in range(1, 7)} | {
    **dict.fromkeys(["SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"], 1),
    **dict.fromkeys(["RAM32X1D", "RAM64X1D", "RAM128X1S"], 2),
    **dict.fromkeys(["RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"], 4),
}
XILINX_FFS = dict.fromkeys(["FDRE", "FDSE", "FDCE", "FDPE"], 1)
XILINX_RAMS = {"RAMB18E1": 1, "RAMB36E1": 2}
# Yosys keeps inverters as cells, such as one for each reset, where a vendor's mapper folds them in.
XILINX_FREE = {"INV", "CARRY4", "MUXF7", "MUXF8"}


def ice40(stem: Path) -> Costs:
    """Nothing for a design that is far too large for one."""
    if not stem.with_suffix(".fit").exists():
        return {}
    return {
        "ice40_logic_cells": logic_cells(stem.with_suffix(".fit")),
        "ice40_rams": Cells.parse(stem.with_suffix(".cells").read_text()).rams,
    }


def xilinx(stem: Path) -> Costs:
    counts = cell_counts(stem.with_suffix(".stat"))
    if unknown := counts.keys() - {*XILINX_LUTS, *XILINX_FFS, *XILINX_RAMS, *XILINX_FREE}:
        sys.exit(f"{stem}: cells of unknown cost: {', '.join(unknown)}")
    weights = {"xilinx_luts": XILINX_LUTS, "xilinx_ffs": XILINX_FFS, "xilinx_rams": XILINX_RAMS}
    return {
        key: sum(number * weight.get(kind, 0) for kind, number in counts.items())
        for key, weight in weights.items()
    }


def osu018(stem: Path, nand2_area: float) -> Costs:
    stat = stem.with_suffix(".stat")
    if unmapped := {kind for kind in cell_counts(stat) if kind.startswith("$")} - {"$mem_v2"}:
        sys.exit(f"{stem}: cells that the library lacks: {', '.join(unmapped)}")
    area = float(re.findall(r"Chip area for .*: ([\d.]+)", stat.read_text())[-1])
    shapes = memory_shapes(stem.with_suffix(".dump"))
    return {
        "nand2": round(area / nand2_area),
        "ram_bits": sum(words * width for words, width in shapes.values()),
    }


def print_table(title: str, rows: dict[str, Costs], sign: str) -> None:
    lines = [[title, *HEADINGS.values()]]
    for name, costs in rows.items():
        lines.append([name, *(f"{costs[key]:{sign},}" if key in costs else "" for key in HEADINGS)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print()
    for name, *cells in lines:
        print("|", name.ljust(widths[0]), "|", " | ".join(map(str.rjust, cells, widths[1:])), "|")


def main(synth: str, liberty: str, path: str, designs: str, features: str) -> None:
    library = Path(liberty).read_text()
    nand2_area = float(re.findall(r"cell \(NAND2X1\).*?area : ([\d.]+)", library, re.S)[0])

    def costs_of(design: str) -> Costs:
        return (
            ice40(Path(synth, "ice40", design))
            | xilinx(Path(synth, "xilinx", design))
            | osu018(Path(synth, "osu018", design), nand2_area)
        )

    tiny = costs_of("tiny")
    whole = {design.removeprefix("adapter-"): costs_of(design) for design in designs.split()}
    changes = {
        feature: {key: cost - tiny[key] for key, cost in costs_of(f"tiny-{feature}").items()}
        for feature in features.split()
    }
    print_table("Design", whole, "")
    print_table("Change to tiny", changes, "+")
    Path(path).write_text(json.dumps({"designs": whole, "features": changes}, indent=2) + "\n")
    print(f"\nWritten to {path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
