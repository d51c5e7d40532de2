"""What the board's UART sent in simulation, against the simulator's own record of each instruction.

Usage: test_hx8k.py SONDE FOLDER
"""

import bisect
import csv
import math
import subprocess
import sys
from collections import Counter
from pathlib import Path

SONDE, FOLDER = sys.argv[1], Path(sys.argv[2])
ELF = FOLDER / "firmware.elf"
SIGMAS = 4
# The driver's calls between the start of the counters and that of the record, and at the end.
INSTRUCTIONS_OF_THE_DRIVER, MOST_CYCLES_OF_AN_INSTRUCTION = 200, 300


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.splitlines()


def table(*options):
    return list(csv.DictReader(output_of(SONDE, *options, "--csv", FOLDER / "capture.bin")))


def retired():
    rows = map(str.split, (FOLDER / "truth.txt").read_text().splitlines())
    return [(int(pc, 16), int(cycles)) for pc, cycles in rows]


def the_profile_agrees_with_the_simulator():
    symbols = [line.split() for line in output_of("riscv64-unknown-elf-nm", "-n", ELF)]
    address_of = {name: int(address, 16) for address, kind, name in symbols if kind in "tT"}
    starts = sorted(address_of.values())
    truth = Counter()
    for pc, cycles in retired():
        truth[starts[bisect.bisect(starts, pc) - 1]] += cycles
    rows = table("profile", "--elf", ELF)
    samples = Counter({address_of[row["function"]]: int(row["samples"]) for row in rows})
    assert {row["status"] for row in rows} == {"sampled"} and samples.total() > 200, rows
    assert abs(sum(int(row["self"]) for row in rows) / truth.total() - 1) < 0.05, rows
    assert len(truth) > 3
    for start, cycles in truth.items():
        share = cycles / truth.total()
        allowed = SIGMAS * math.sqrt(share * (1 - share) / samples.total()) + 1 / samples.total()
        assert abs(samples[start] / samples.total() - share) <= allowed, hex(start)


def the_counters_agree_with_the_simulator():
    totals = {row["name"]: int(row["total"]) for row in table("counters") if row["counter"]}
    more = totals["instructions"] - len(retired())
    assert 0 < more < INSTRUCTIONS_OF_THE_DRIVER, more
    more_cycles = totals["cycles"] - sum(cycles for _, cycles in retired())
    assert 0 < more_cycles < more * MOST_CYCLES_OF_AN_INSTRUCTION, more_cycles
    assert totals["trace events"] == len(table("events")), totals


def main():
    failed = False
    for test in (the_profile_agrees_with_the_simulator, the_counters_agree_with_the_simulator):
        try:
            test()
            print(f"PASS {test.__name__}/hx8k")
        except AssertionError as error:
            print(f"FAIL {test.__name__}/hx8k: {error!r:.900}")
            failed = True
    sys.exit(failed)


main()
