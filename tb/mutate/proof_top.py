"""Usage: proof_top.py NETLIST.json TOP PAYLOADS MUTANTS

Writes the module `proof_top` around TOP. It holds the reset for the first cycle, and shows what a
neighbour may rely on: the outputs after that cycle, and a payload only while its valid is high.
PAYLOADS has a line `port valid` for each payload.
"""

import json
import sys
from pathlib import Path


def main(netlist: Path, top: str, payloads: Path, mutants: int) -> None:
    ports = json.loads(netlist.read_text())["modules"][top]["ports"]
    ports |= {f"mutant_{n}_": {"direction": "input", "bits": [0]} for n in range(1, mutants + 1)}
    valid_of = dict(line.split() for line in payloads.read_text().splitlines())

    print(f"module proof_top(proof_clock, {', '.join(ports)});")
    print("  input proof_clock;\n  reg started = 0;\n  always @(posedge proof_clock) started <= 1;")
    for name, port in ports.items():
        bits = f"[{len(port['bits']) - 1}:0]"
        print(f"  {port['direction']} {bits} {name};\n  wire {bits} dut_{name};")
    for name, port in ports.items():
        if port["direction"] == "input":
            print(f"  assign dut_{name} = {name}{' && started' if name == 'aresetn' else ''};")
        else:
            valid = f" && dut_{valid_of[name]}" if name in valid_of else ""
            print(f"  assign {name} = started{valid} ? dut_{name} : 0;")
    print(f"  {top} dut({', '.join(f'.{name}(dut_{name})' for name in ports)});\nendmodule")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]))
