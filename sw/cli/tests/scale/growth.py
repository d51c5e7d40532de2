"""Usage: growth.py BUILD [SHAPE...]

Runs the commands on 100 MB and on 1 GB of capture, checks their results, and fails if time or
memory grows too fast. Writes BUILD/reports/scale.json. docs/performance.md gives the method.
"""

import filecmp
import functools
import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from capped import MB, capped, refused, serial_port
from inputs import long_capture, program_of_many_units, program_of_one_unit
from support import BUILD, equal, table

CAPTURE_BYTES, TIMES = 100 * MB, 10
# Of the smaller program, which has 10 MB. One unit has 1 MB, since GCC needs over 5 GB for 100 MB.
FUNCTIONS = {program_of_many_units: 8700, program_of_one_unit: 1350}
# Linear time gives 10, and quadratic time 100. The rest is for sorting, and for tables that outgrow
# the processor's caches.
MOST_TIME_GROWTH = 25
MOST_MEMORY_GROWTH = 12  # where the number of functions or tasks grows too
MOST_MEGABYTES_MORE = 10  # where it does not: the index of the capture
MOST_GROWTH_BY_SAMPLES = 1.5  # and a longer run samples more of the same program's addresses
CAPS = {"megabytes": 4000, "seconds": 600}


@dataclass
class Shape:
    capture: str
    commands: tuple = ("profile", "spans", "diff", "report")
    program: object = program_of_many_units
    program_grows: bool = False
    tasks_grow: bool = False
    capture_bytes: int = CAPTURE_BYTES


SHAPES = {
    "program": Shape("program", (*Shape.commands, "record"), program_grows=True),
    "compressed": Shape("program-compressed", (*Shape.commands, "record")),
    "one-unit": Shape(
        "program",
        ("profile", "report"),
        program_of_one_unit,
        program_grows=True,
        capture_bytes=10 * MB,
    ),
    "samples": Shape("samples", ("lines",), program_grows=True),
    "recursion": Shape("recursion"),
    "tasks": Shape("tasks", tasks_grow=True),
}


@functools.cache
def elf(build, times):
    return build(f"{build.__name__}_{times}.elf", times * FUNCTIONS[build])


def measure(*arguments):
    """Returns the output, and the figures. The notes of `spans` count as output."""
    outcome = capped(*arguments, wrapper=("time", "-o", "peak", "-f", "%M"), **CAPS)
    assert outcome.status == 0, (arguments, outcome.status, outcome.err)
    peak = 1024 * int(Path("peak").read_text()) / MB
    out = outcome.out + (outcome.err if arguments[0] == "spans" else "")
    return out, {"seconds": round(outcome.seconds, 2), "megabytes": round(peak, 1)}


def total(text, column):
    return sum(int(row[column]) for row in table(text))


def spans_in(text):
    """Those that began: whole, without an end, or left out."""
    counts = re.findall(r"(?m)^span \d+ +software +\S+ +([\d,]+)", text)
    counts += re.findall(r"([\d,]+) (?:no_end|spans of further names)", text)
    return sum(int(count.replace(",", "")) for count in counts)


def run_command(command, program, truth):
    """Returns the figures, once the result agrees with what was written into the capture."""
    if command == "profile":
        out, figures = measure("profile", "--csv", "--elf", program, "capture")
        equal(total(out, "calls"), truth["calls"])
    elif command == "lines":
        out, figures = measure("profile", "--lines", "--csv", "--elf", program, "capture")
        equal(total(out, "samples"), truth["samples"])
    elif command == "spans":
        out, figures = measure("spans", "capture")
        equal(spans_in(out), truth["spans"])
    elif command == "diff":
        out, figures = measure("diff", "--csv", "--elf", program, "capture", "capture")
        calls = [row for row in table(out) if row["measure"] == "calls"]
        equal(sum(int(row["new"]) for row in calls), truth["calls"])
    elif command == "report":
        out, figures = measure("report", "-o", "-", "--elf", program, "capture")
        assert "Flame graph" in out and out.endswith("</html>\n") and len(out) < 5 * MB
    else:
        with serial_port("capture") as port:
            _, figures = measure("record", "--serial", port, "--timeout", "2s", "-o", "recorded")
        assert filecmp.cmp("capture", "recorded", shallow=False)
        Path("recorded").unlink()
    return figures


def run_size(shape, times):
    program = elf(shape.program, times if shape.program_grows else 1)
    truth = long_capture("capture", shape.capture, times * shape.capture_bytes, program)
    return {command: run_command(command, program, truth) for command in shape.commands}


def grows_as_it_may(shape, command, small, large):
    profiles = command not in ("spans", "record")
    if shape.tasks_grow or (profiles and shape.program_grows):
        most = MOST_MEMORY_GROWTH * small["megabytes"]
    else:
        factor = MOST_GROWTH_BY_SAMPLES if profiles and shape.capture.startswith("program") else 1
        most = factor * small["megabytes"] + MOST_MEGABYTES_MORE
    return large["seconds"] <= MOST_TIME_GROWTH * small["seconds"] and large["megabytes"] <= most


def check_shape(name):
    small, large = (run_size(SHAPES[name], times) for times in (1, TIMES))
    for command in small:
        sizes = small[command], large[command]
        passed = grows_as_it_may(SHAPES[name], command, *sizes)
        told = " to ".join("{seconds} s and {megabytes} MB".format(**size) for size in sizes)
        print(f"{'PASS' if passed else 'FAIL'} {name} {command}: {told}", flush=True)
        yield f"{name} {command}", {"small": sizes[0], "large": sizes[1], "passed": passed}


def check_refusal():
    program = elf(program_of_many_units, 1)
    long_capture("capture", "stacks", TIMES * CAPTURE_BYTES, program)
    command = ("profile", "--elf", program, "capture")
    outcome = refused("more than 8,000,000 distinct stacks", *command, megabytes=1000, seconds=20)
    print(f"PASS stacks: refused after {outcome.seconds:.1f} s, within 1,000 MB", flush=True)
    yield "stacks", {"seconds": round(outcome.seconds, 2), "passed": True}


def main(names):
    if unknown := set(names) - {*SHAPES, "stacks"}:
        sys.exit(f"no such shape: {' '.join(unknown)}; there are {', '.join(SHAPES)} and stacks")
    figures = {}
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        os.chdir(folder)
        for name in names or [*SHAPES, "stacks"]:
            figures.update(check_shape(name) if name in SHAPES else check_refusal())
    report = BUILD / "reports/scale.json"
    report.parent.mkdir(exist_ok=True)
    report.write_text(json.dumps(figures, indent=2) + "\n")
    sys.exit(not all(entry["passed"] for entry in figures.values()))


main(sys.argv[2:])
