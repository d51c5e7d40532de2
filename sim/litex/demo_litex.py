"""Usage: demo_litex.py BUILD

Runs CoreMark with every call traced and data-cache misses sampled, and shows what Sonde saw.
"""

import shutil
import sys
from pathlib import Path

from litex_runs import DATA_CACHE_MISSES, Mode, Run

ROWS = 8


def main(build: Path) -> None:
    print("Running CoreMark on VexRiscv, with caches, SDRAM and timer interrupts", flush=True)
    run = Run(
        build,
        "standard",
        "coremark",
        "demo",
        mode=Mode.SONDE_CALLS,
        iterations=1,
        data_bytes=6000,  # more than the data cache holds
        sample_event=DATA_CACHE_MISSES,
        sample_period=2,
    )
    for result in ("capture.bin", "firmware.elf"):
        shutil.copy(run.folder / result, build / "litex")
    print(f"CoreMark checked its results, after {run.printed('Total ticks'):,} cycles.")
    print(f"Left {build}/litex/capture.bin and {build}/litex/firmware.elf.")

    profile = ("profile", "--elf", "firmware.elf")
    for title, arguments, lines in (
        ("The hottest functions", profile, 3 + ROWS),
        ("Most data-cache misses", (*profile, "--by", "data cache misses"), 3 + ROWS),
        ("Memory latency", ("counters", "--histograms"), None),
    ):
        print(f"\n==== {title}", *run.sonde(*arguments).splitlines()[:lines], sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
