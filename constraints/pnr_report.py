"""Usage: pnr_report.py SYNTH PNR REPORTS BANK_SIZES PLAIN_SIZES

Gathers the results of `make pnr` into REPORTS/pnr.json, and the sweeps into bank.tsv and plain.tsv
beside it. The area that stands beside a clock rate is that of the netlist that was routed.
"""

import json
import re
import sys
from pathlib import Path

from cells import Cells

Figures = dict[str, float]


class Results:
    """A design is named FAMILY/NAME."""

    def __init__(self, synth: Path, pnr: Path) -> None:
        self.synth, self.pnr = synth, pnr

    def synthesized(self, design: str) -> Cells:
        return Cells.parse((self.synth / f"{design}.cells").read_text())

    def routed(self, design: str) -> Cells:
        return Cells.parse((self.pnr / f"{design}.cells").read_text())

    def mhz(self, design: str) -> float:
        return float((self.pnr / f"{design}.mhz").read_text())

    def logic_cells(self, design: str) -> int:
        text = (self.pnr / f"{design}.fit").read_text()
        return int(re.findall(r"(\d+) of \d+ logic cells", text)[0])

    def cells_per_counter(self, kind: str, counters: int) -> float:
        cells = self.synthesized(f"ice40/{kind}-{counters}")
        return round((cells.luts + cells.ffs) / counters, 2)

    def sweep(self, kind: str, sizes: list[int]) -> str:
        heading = "counters luts ffs rams cells_per_counter mhz routed_luts routed_logic_cells"
        rows: list[list[object]] = [list(heading.split())]
        for size in sizes:
            design = f"ice40/{kind}-{size}"
            cells = self.synthesized(design)
            row: list[object] = [size, cells.luts, cells.ffs, cells.rams]
            row.append(self.cells_per_counter(kind, size))
            if (self.pnr / f"{design}.mhz").exists():
                row += [self.mhz(design), self.routed(design).luts, self.logic_cells(design)]
            else:
                row += ["NaN"] * 3
            rows.append(row)
        return "".join("\t".join(map(str, row)) + "\n" for row in rows)

    def area_and_rate(self, design: str) -> Figures:
        cells = self.routed(design)
        return keyed(design, luts=cells.luts, ffs=cells.ffs, rams=cells.rams, mhz=self.mhz(design))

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
            **keyed(small, synthesized_luts=self.synthesized(small).luts),
            **keyed(core, logic_cells=self.logic_cells(core)),
        }


def keyed(design: str, **figures: float) -> Figures:
    family, name = design.split("/")
    return {f"{name}_{family}_{key}": value for key, value in figures.items()}


def main(synth: str, pnr: str, reports: str, bank_sizes: str, plain_sizes: str) -> None:
    results = Results(Path(synth), Path(pnr))
    for kind, sizes in (("bank", bank_sizes), ("plain", plain_sizes)):
        table = results.sweep(kind, [int(size) for size in sizes.split()])
        Path(reports, f"{kind}.tsv").write_text(table)
    Path(reports, "pnr.json").write_text(json.dumps(results.figures(), indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
