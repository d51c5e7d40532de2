"""Usage: bench_systems.py BUILD

Measures what profiling costs CoreMark and how right it is, with Sonde and with software, and writes
BUILD/reports/systems.json. It fails if a target is missed. docs/performance.md gives the method.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from litex_runs import DATA_CACHE_MISSES, Mode, Run, largest_error

ITERATIONS = 6  # enough for FEWEST_SAMPLES
FEWEST_SAMPLES = 10_000
SAMPLE_PERIOD = 251
# CoreMark's usual 2,000 bytes fit in the data cache.
MISSING = {"data_bytes": 15000, "iterations": 1, "sample_period": 2}

# The keys in their order, each with the most that it may be.
TARGETS = {
    "calls_slowdown": 0.003,
    "calls_dropped": 0,
    "instrumented_slowdown": None,
    "shared_bus_sampled_slowdown": 0.02,
    "interrupt_sampled_slowdown": None,
    "calls_error": 0.002,
    "sampled_error": 0.015,
    "miss_error": 0.03,
}


def sampled_error(run: Run, event: str, truth: str) -> float:
    samples = run.profile("samples", "--by", event).total()
    print(f"  {samples:,} samples of {event}", flush=True)
    if samples < FEWEST_SAMPLES or run.fate("dropped") != 0:
        sys.exit(f"{run.folder}: samples are missing")
    return largest_error(run.profile("self", "--by", event), run.truth(truth))


def measure(build: Path) -> Iterator[tuple[str, float]]:
    def coremark(system: str, name: str, **settings: int) -> Run:
        program = "instrumented" if name == "instrumented" else "coremark"
        run = Run(build, system, program, name, **{"iterations": ITERATIONS} | settings)
        print(f"{system}, {name}: {run.printed('Total ticks'):,} cycles", flush=True)
        return run

    def slowdown(run: Run, base: Run) -> float:
        return run.printed("Total ticks") / base.printed("Total ticks") - 1

    off = coremark("standard", "off", mode=Mode.SONDE_OFF)
    calls = coremark("standard", "calls", mode=Mode.SONDE_CALLS)
    print(f"  {calls.fate('decoded'):,} events")
    yield "calls_slowdown", slowdown(calls, off)
    yield "calls_dropped", calls.fate("dropped")
    yield "calls_error", largest_error(calls.profile("self"), calls.truth("cycles"))

    instrumented = coremark("standard", "instrumented", mode=Mode.SONDE_OFF)
    print(f"  {instrumented.printed('Software records'):,} entries and exits")
    yield "instrumented_slowdown", slowdown(instrumented, off)

    interrupted = coremark(
        "standard", "interrupted", mode=Mode.INTERRUPT_SAMPLES, sample_period=SAMPLE_PERIOD
    )
    print(f"  {interrupted.printed('Software records'):,} samples")
    yield "interrupt_sampled_slowdown", slowdown(interrupted, off)

    shared_off = coremark("shared", "off", mode=Mode.SONDE_OFF)
    sampled = coremark("shared", "sampled", mode=Mode.SONDE_SAMPLES, sample_period=SAMPLE_PERIOD)
    yield "shared_bus_sampled_slowdown", slowdown(sampled, shared_off)
    yield "sampled_error", sampled_error(sampled, "cycles", "cycles")

    misses = coremark(
        "standard", "misses", mode=Mode.SONDE_SAMPLES, sample_event=DATA_CACHE_MISSES, **MISSING
    )
    yield "miss_error", sampled_error(misses, "data cache misses", "misses")


def main(build: Path) -> bool:
    figures = dict(measure(build))
    print(f"\n{'Figure':32} {'Measured':>10} {'Target':>10}")
    missed = [key for key, most in TARGETS.items() if most is not None and figures[key] > most]
    for key, most in TARGETS.items():
        target = "none" if most is None else f"<= {most}"
        verdict = "" if most is None else "  MISSED" if key in missed else "  met"
        print(f"{key:32} {round(figures[key], 5):>10} {target:>10}{verdict}")

    report = build / "reports/systems.json"
    report.parent.mkdir(exist_ok=True)
    report.write_text(json.dumps({key: round(figures[key], 5) for key in TARGETS}, indent=2) + "\n")
    print(f"\nWritten to {report}")
    return not missed


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
