"""Programs, made-up captures and the runner for the tests in this folder.

Usage of each test file: python3 FILE BUILD [TEST...]
"""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
ROOT = Path(__file__).resolve().parents[4]
RISCV = "riscv64-unknown-elf-"
RV32 = ["-march=rv32imc", "-mabi=ilp32"]
RV64 = ["-march=rv64imac", "-mabi=lp64", "-mcmodel=medany"]
NAMES = """kind,class,number,name,definition
class,,0,program,calls tasks samples log spans
id,0,0xC1,misses
id,0,1,frame
task,,7,network
counter,,0,cycles
counter,,1,instructions
ratio,,,speed,instructions / cycles
"""
CALL, RETURN, TRAP, JUMP, INTERRUPT, EXCEPTION, TRAP_RETURN, CAUSE, FAULT, MISSED = range(10)
SWITCH, TASK_END, SETTINGS, SAMPLES_MISSED, LOG, MORE = 0x10, 0x11, 0x18, 0x19, 0x20, 0x30
SAMPLE = 0xC0
CALLS, SOFTWARE, SAMPLER = range(3)  # sources


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


class Program:
    """A linked ELF. `program["f"]` is where f begins, and `program["f+"]` lies within it."""

    def __init__(self, sources, *flags, path="program.elf"):
        self.path = path
        for name, text in sources.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        common = ["-O2", "-g", "-nostdlib", "-ffreestanding", "-Wl,-e,0", f"-I{ROOT}/sw/driver"]
        run(RISCV + "gcc", *RV32, *common, *flags, *sources, "-o", path)
        listed = run(RISCV + "nm", "-n", path).splitlines()
        fields = [line.split(" ", 2) for line in listed]
        self.symbols = [(name, int(address, 16)) for address, _, name in fields]
        self.address = {name: address % 2**32 for name, address in self.symbols}

    def __getitem__(self, name):
        return self.address[name] if name in self.address else self.address[name[:-1]] + 2


def functions(*names, flags=(), path="program.elf"):
    quoted = ['"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' for name in names]
    text = "".join(f".type {q},@function\n{q}: .skip 64\n.size {q},64\n" for q in quoted)
    return Program({"functions.s": text}, *flags, path=path)


class Trace:
    """The script of a capture. Words that are strings are places in the program."""

    def __init__(self, program=None):
        self.program = program
        self.lines = []

    def add(self, *fields):
        self.lines.append(" ".join(str(field) for field in fields))

    def event(self, time, event_id, *words, source=CALLS, core=0):
        numbers = [self.program[word] if isinstance(word, str) else word for word in words]
        self.add("e", time, source, core, 0, event_id, *(number % 2**32 for number in numbers))

    def call(self, time, caller, callee, **where):
        self.event(time, CALL, callee, caller + "+", **where)

    def back(self, time, callee, caller, **where):
        self.event(time, RETURN, caller + "+", callee + "+", **where)

    def switch(self, time, task):
        self.event(time, SWITCH, task, source=SOFTWARE)

    def settings(self, time, period, series=0):
        self.event(time, SETTINGS, 1 << 31 | series << 24 | period, source=SAMPLER)

    def sample(self, time, place, series=0):
        self.event(time, SAMPLE + series, place, source=SAMPLER)

    def message(self, time, *words):
        for index, word in enumerate(words):
            first = MORE if index else LOG
            self.event(time + index, first + len(words) - 1 - index, word, source=SOFTWARE)

    def drop(self, first, last, source, events=5):
        """Events within the gap go between this and `report_drop(last)`."""
        self.add("d", first, source, events)
        if last:
            self.report_drop(last)

    def report_drop(self, time):
        self.add("p", time - 1, 1)

    def write(self, path="capture.bin"):
        run(BUILD / "cli/scripted_capture", path, input="".join(f"{s}\n" for s in self.lines))
        return path

    def sonde(self, command, *options, **checks):
        return sonde(command, "--elf", self.program.path, *options, self.write(), **checks)

    def profile(self, *options):
        return table(self.sonde("profile", "--csv", *options))

    def costs(self, *options):
        rows = self.profile(*options)
        return {r["function"]: (int(r["self"]), int(r["total"]), int(r["calls"])) for r in rows}

    def stacks(self, *options):
        return folded(self.sonde("profile", "--folded", *options))


def sonde(*arguments, status=0, says="", names="names.csv", **options):
    """Returns the output, after checking the exit status and what the messages hold."""
    command = [BUILD / "bin/sonde", *(["--names", names] if names else []), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, f"status {result.returncode}: {result.stderr}"
    assert says in result.stderr, result.stderr
    assert "warning" in says or status or "warning" not in result.stderr, result.stderr
    return result.stdout


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def folded(text):
    pairs = [line.rsplit(" ", 1) for line in text.splitlines()]
    assert len({stack for stack, _ in pairs}) == len(pairs)
    return {stack: int(cost) for stack, cost in pairs}


def equal(actual, expected):
    assert actual == expected, f"{actual} is not {expected}"


def run_tests(module):
    """Runs each function test_NAME in an empty folder of its own."""
    failed = False
    for name, test in list(module.items()):
        if not name.startswith("test_") or (sys.argv[2:] and name not in sys.argv[2:]):
            continue
        folder = BUILD / "cli/profile" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        os.chdir(folder)
        Path("names.csv").write_text(NAMES)
        try:
            test()
            print(f"PASS {name[5:]}")
        except Exception as error:  # any fault fails this test alone
            frames = traceback.extract_tb(error.__traceback__)
            print(f"FAIL {name[5:]}: line {frames[1].lineno}: {error!r:.900}; see {folder}")
            failed = True
    sys.exit(failed)
