"""Usage: describe.py PLANT.ys NETLIST.json

Says where each mutant is, a line for each:
    number instance file:line mode pin signal feeds
`pin` is that of a word-level cell, `signal` what the RTL calls the bit on it, and `feeds` the
nearest named signal after that cell. A mode such as cnot1(7) inverts the bit while bit 7 of the
same port is 1.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
# The number of a net, or a constant.
Bit = int | str


def bits_of(cell: Cell, direction: str) -> list[Bit]:
    ports = [port for port, way in cell.get("port_directions", {}).items() if way == direction]
    return [bit for port in ports for bit in cell["connections"][port]]


class Netlist:
    def __init__(self, module: dict[str, Any]) -> None:
        self.cells: dict[str, Cell] = module["cells"]
        self.names: dict[Bit, list[tuple[str, int]]] = defaultdict(list)
        for name, net in module["netnames"].items():
            if "$" not in name:
                for index, bit in enumerate(net["bits"], net.get("offset", 0)):
                    if isinstance(bit, int):
                        self.names[bit].append((name, index))
        self.readers: dict[Bit, list[str]] = defaultdict(list)
        for name, cell in self.cells.items():
            for bit in bits_of(cell, "input"):
                if isinstance(bit, int):
                    self.readers[bit].append(name)

    def name_of(self, bit: Bit, instance: str) -> tuple[str, int] | None:
        """A name within the instance if there is one, and there the least deep."""
        return min(
            self.names.get(bit, []),
            key=lambda name: (not name[0].startswith(instance), name[0].count("."), name),
            default=None,
        )

    def feeds(self, first: str, instance: str) -> str:
        queue = [first]
        for cell in queue:
            outputs = bits_of(self.cells[cell], "output")
            if not outputs or not self.cells[cell]["type"].startswith("$"):
                return cell.removeprefix(instance)
            for bit in outputs:
                if name := self.name_of(bit, instance):
                    return name[0].removeprefix(instance)
                queue += [reader for reader in self.readers[bit] if reader not in queue]
        return "-"


def place_of(cell: Cell) -> str:
    """Of the places that Yosys gives for a cell, the shortest is the most telling."""
    places = re.findall(r"([^|:]+):([1-9]\d*)\.\d+-(\d+)", cell["attributes"].get("src", ""))
    if not places:
        return "-"
    file, line, _ = min(places, key=lambda place: int(place[2]) - int(place[1]))
    return f"{file}:{line}"


def description(command: str, netlist: Netlist) -> str:
    option = dict(re.findall(r" -(\w+) (\S+)", command))
    name = option["cell"].removeprefix("\\")
    cell = netlist.cells[name]
    # As in $flatten\g_trace.u_trace.\u_regs.$and$rtl/trace/sonde_trace_regs.v:83$1045, or for a RAM
    # g_trace.u_trace.u_sweep.u_words
    path = name.removeprefix("$flatten").replace("\\", "").split("$")[0]
    instance = path[: path.rfind(".") + 1]
    mode = option["mode"] + (f"({option['ctrlbit']})" if "ctrlbit" in option else "")
    kind = (
        cell["type"][1:] if cell["type"].startswith("$") and "sonde" not in cell["type"] else "cell"
    )
    pin = f"{kind}.{option['port']}[{option['portbit']}]"
    bit = cell["connections"][option["port"]][int(option["portbit"])]
    signal = f"1'b{bit}" if isinstance(bit, str) else "-"
    if wire := netlist.name_of(bit, instance):
        signal = f"{wire[0].removeprefix(instance)}[{wire[1]}]"
    feeds = netlist.feeds(name, instance)
    return f"{instance.removesuffix('.') or 'top'} {place_of(cell)} {mode} {pin} {signal} {feeds}"


def main(script: Path, netlist_file: Path) -> None:
    modules = json.loads(netlist_file.read_text())["modules"].values()
    netlist = Netlist(next(module for module in modules if module["cells"]))
    for number, command in enumerate(script.read_text().splitlines(), 1):
        print(number, description(command, netlist))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
