"""Usage: bench.py cycles RUN COMPRESSING_RUN WORKLOAD   the figures that depend on no clock
       bench.py speed RUN          lockstep_speed_ratio
       bench.py report JSON        figures on standard input to a table and a JSON file
       bench.py compare RECORDED   PASS or FAIL for each recorded figure, against standard input

Figures are lines `key value`. targets.txt lists those of the report.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SCENARIOS = ("trace", "trace_mixed", "trace_thrash", "copy", "copy_queue", "sampling")
SLOW_MEMORY = "LATENCY=64"


@dataclass(frozen=True)
class Target:
    sense: str
    limit: str | None

    def as_good(self, value: str, other: str) -> bool:
        return float(value) >= float(other) if self.sense == ">=" else float(value) <= float(other)

    def verdict(self, value: str) -> str:
        if self.limit is None:
            return f"{'none':>10}"
        met = self.as_good(value, self.limit)
        return f"{self.sense + ' ' + self.limit:>10}  {'met' if met else 'MISSED'}"


def targets() -> dict[str, Target]:
    lines = Path(__file__).with_name("targets.txt").read_text().splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return {key: Target(sense, None if limit == "-" else limit) for key, sense, limit in rows}


def figures_in(text: str) -> dict[str, str]:
    return dict(re.findall(r"^(\w+) (-?[\d.]+)$", text, re.MULTILINE))


def simulate(run: str, *settings: str) -> str:
    done = subprocess.run([run, *settings], stdout=subprocess.PIPE, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(done.stdout)
    return done.stdout


def bytes_per_event(run: str, workload: str) -> str:
    output = simulate(run, "SCENARIO=replay", f"EVENTS={workload}", SLOW_MEMORY)
    found = re.search(r"Bytes an event\W+([\d.]+)", output)
    if found is None:
        sys.exit(f"{output}The replay gave no bytes an event")
    return found[1]


def compression(run: str, workload: str) -> None:
    def figure(key: str, scenario: str, *settings: str) -> str:
        return figures_in(simulate(run, f"SCENARIO=bench_{scenario}", *settings))[key]

    print("compressed_bytes_per_event", bytes_per_event(run, workload))
    print("compressed_events_per_cycle", figure("trace_events_per_cycle", "trace"))
    plain, packed = (int(figure("ring_bytes", "trace_random", f"FORMAT={n}")) for n in (1, 2))
    print(f"compressed_worst_growth {packed / plain:.3f}")


def cycles(run: str, compressing_run: str, workload: str) -> None:
    for scenario in SCENARIOS:
        for key, value in figures_in(simulate(run, f"SCENARIO=bench_{scenario}")).items():
            print(key, value)
    print("trace_bytes_per_event", bytes_per_event(run, workload))
    compression(compressing_run, workload)


def speed(run: str) -> None:
    """The best of five runs each, taking turns, since other work only slows a run."""

    def rate(checks: int) -> int:
        output = simulate(run, "SCENARIO=bench_speed", f"CHECKS={checks}")
        return int(figures_in(output)["cycles_per_second"])

    pairs = [(rate(1), rate(0)) for _ in range(5)]
    checked, bare = (max(rates) for rates in zip(*pairs, strict=True))
    print(f"Cycles a second: {checked} with model and checks, {bare} without", file=sys.stderr)
    print(f"lockstep_speed_ratio {checked / bare:.2f}")


def report(path: str) -> None:
    measured, wanted = figures_in(sys.stdin.read()), targets()
    if missing := [key for key in wanted if key not in measured]:
        sys.exit(f"Not measured: {', '.join(missing)}")
    print(f"\n{'Figure':32} {'Measured':>10} {'Target':>10}")
    for key, target in wanted.items():
        print(f"{key:32} {measured[key]:>10} {target.verdict(measured[key])}")
    numbers = {key: json.loads(measured[key]) for key in wanted}
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(numbers, indent=2) + "\n")
    print(f"\nWritten to {path}")


def compare(path: str) -> None:
    measured, recorded = figures_in(sys.stdin.read()), figures_in(Path(path).read_text())
    wanted = targets()
    failed = not recorded
    for key, was in recorded.items():
        if key in measured and wanted[key].as_good(measured[key], was):
            print(f"PASS {key}_has_not_regressed")
        else:
            print(
                f"FAIL {key}_has_not_regressed: it is {measured.get(key, 'missing')}, and was {was}"
            )
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    commands: list[Callable[..., None]] = [cycles, speed, report, compare]
    {command.__name__: command for command in commands}[sys.argv[1]](*sys.argv[2:])
