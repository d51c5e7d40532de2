"""Print the top module that joins a synthesized design to sonde_pnr_harness.

Usage: harness_top.py NETLIST.json

Every input bit that a cell reads gets a stage of the shift register, and every distinct output
net is folded. Unread inputs and constant outputs have no logic to keep alive, and get nothing.
"""

import json
import sys
from pathlib import Path


def main(netlist: str) -> None:
    design = json.loads(Path(netlist).read_text(encoding="utf-8"))["modules"]["sonde_pnr_design"]
    ports = design["ports"]
    users = [bits for cell in design["cells"].values() for bits in cell["connections"].values()]
    users += [port["bits"] for port in ports.values() if port["direction"] == "output"]
    used = {bit for bits in users for bit in bits}

    inputs = 0
    results: dict[int, str] = {}
    connections = []
    for name, port in ports.items():
        if name in ("aclk", "clk"):
            connections.append(f".{name}(clk)")
            continue
        connections.append(f".{name}({name}_w)")
        for index, bit in enumerate(port["bits"]):
            if port["direction"] == "output" and isinstance(bit, int):
                results[bit] = f"{name}_w[{index}]"

    print("module sonde_pnr_top (input wire clk, input wire serial_in, output wire serial_out);")
    drivers = []
    for name, port in ports.items():
        print(f"  wire [{len(port['bits']) - 1}:0] {name}_w;")
        if port["direction"] == "input" and name not in ("aclk", "clk"):
            for index, bit in enumerate(port["bits"]):
                source = f"stimulus[{inputs}]" if bit in used else "1'b0"
                drivers.append(f"  assign {name}_w[{index}] = {source};")
                inputs += bit in used
    print(f"  wire [{inputs - 1}:0] stimulus;", *drivers, sep="\n")
    print(f"  sonde_pnr_design dut ({', '.join(connections)});")
    print(f"  sonde_pnr_harness #({inputs}, {len(results)}) harness (")
    print(f"    clk, serial_in, serial_out, stimulus, {{{', '.join(results.values())}}});")
    print("endmodule")


if __name__ == "__main__":
    main(*sys.argv[1:])
