"""Usage: pnr_report.py gather SYNTH PNR REPORTS BANK_SIZES PLAIN_SIZES
pnr_report.py show JSON

Gathers the results of `make pnr` into REPORTS/pnr.json, and the sweeps into bank.tsv and plain.tsv
beside it; or prints that file beside the targets. Area and clock rate are those of one netlist.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from cells import Cells, logic_cells

Figures = dict[str, float]

AT_MOST = {
    "tiny_ice40_logic_cells": 3500,
    "tiny_ice40_rams": 14,
    "small_ice40_logic_cells": 5800,
    "small_ice40_luts": 4200,
    "small_ice40_rams": 26,
    "default_ecp5_luts": 12500,
    "default_ecp5_ffs": 7700,
    "default_ecp5_rams": 54,
    "bank_cells_per_counter": 52.4,
    "lean_bank_cells_per_counter": 42,
    "compressor_ice40_logic_cells": 900,
}
AT_LEAST = {"small_ice40_mhz": 95, "default_ecp5_mhz": 125, "hx8k_clock_ratio": 0.9}


class Results:
    """A design is named FAMILY/NAME."""

    def __init__(self, synth: Path, pnr: Path) -> None:
        self.synth, self.pnr = synth, pnr

    def synthesized(self, design: str) -> Cells:
        return Cells.parse((self.synth / f"{design}.cells").read_text())

    def mhz(self, design: str) -> float:
        return float((self.pnr / f"{design}.mhz").read_text())

    def logic_cells(self, design: str) -> int:
        return logic_cells(self.synth / f"{design}.fit")

    def cells_per_counter(self, kind: str, counters: int) -> float:
        cells = self.synthesized(f"ice40/{kind}-{counters}")
        return round((cells.luts + cells.ffs) / counters, 2)

    def sweep(self, kind: str, sizes: list[int]) -> str:
        heading = "counters luts ffs rams cells_per_counter mhz logic_cells"
        rows: list[list[object]] = [list(heading.split())]
        for size in sizes:
            design = f"ice40/{kind}-{size}"
            cells = self.synthesized(design)
            row: list[object] = [size, cells.luts, cells.ffs, cells.rams]
            row.append(self.cells_per_counter(kind, size))
            if (self.pnr / f"{design}.mhz").exists():
                row += [self.mhz(design), self.logic_cells(design)]
            else:
                row += ["NaN"] * 2
            rows.append(row)
        return "".join("\t".join(map(str, row)) + "\n" for row in rows)

    def area_and_rate(self, design: str) -> Figures:
        cells = self.synthesized(design)
        return keyed(design, luts=cells.luts, ffs=cells.ffs, rams=cells.rams, mhz=self.mhz(design))

    def whole(self, design: str) -> Figures:
        return self.area_and_rate(design) | keyed(design, logic_cells=self.logic_cells(design))

    def figures(self) -> Figures:
        """Add keys only at the end."""
        small, core = "ice40/small", "ice40/picorv32"
        return {
            "bank_cells_per_counter": self.cells_per_counter("bank", 256),
            **self.area_and_rate(small),
            **self.area_and_rate("ecp5/default"),
            "plain_16_ice40_mhz": self.mhz("ice40/plain-16"),
            "plain_cells_per_counter": self.cells_per_counter("plain", 256),
            **self.area_and_rate(core),
            **self.area_and_rate("ecp5/picorv32"),
            **keyed(small, logic_cells=self.logic_cells(small)),
            **keyed(core, logic_cells=self.logic_cells(core)),
            **self.whole("ice40/tiny"),
            **self.whole("ice40/hx8k"),
            "hx8k_clock_ratio": round(self.mhz("ice40/hx8k") / self.mhz(core), 3),
            "lean_bank_cells_per_counter": self.cells_per_counter("lean", 256),
            **self.whole("ice40/compressor"),
            "small_ice40_stock_luts": self.synthesized(f"{small}-stock").luts,
            "small_ice40_stock_logic_cells": self.logic_cells(f"{small}-stock"),
        }


def keyed(design: str, **figures: float) -> Figures:
    family, name = design.split("/")
    return {f"{name}_{family}_{key}": value for key, value in figures.items()}


def gather(synth: str, pnr: str, reports: str, bank_sizes: str, plain_sizes: str) -> None:
    results = Results(Path(synth), Path(pnr))
    for kind, sizes in (("bank", bank_sizes), ("plain", plain_sizes)):
        table = results.sweep(kind, [int(size) for size in sizes.split()])
        Path(reports, f"{kind}.tsv").write_text(table)
    Path(reports, "pnr.json").write_text(json.dumps(results.figures(), indent=2) + "\n")


def show(path: str) -> None:
    for key, value in json.loads(Path(path).read_text()).items():
        target = ""
        if key in AT_MOST:
            target = f"<= {AT_MOST[key]:<6} {'met' if value <= AT_MOST[key] else 'MISSED'}"
        if key in AT_LEAST:
            target = f">= {AT_LEAST[key]:<6} {'met' if value >= AT_LEAST[key] else 'MISSED'}"
        print(f"{key:32} {value:>8}  {target}".rstrip())
    print(f"\nWritten to {path}")


if __name__ == "__main__":
    commands: list[Callable[..., None]] = [gather, show]
    {command.__name__: command for command in commands}[sys.argv[1]](*sys.argv[2:])
