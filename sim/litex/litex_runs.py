"""Runs the simulated LiteX SoCs, and reads what Sonde and the simulator each recorded."""

import bisect
import csv
import re
import shutil
import subprocess
from collections import Counter
from enum import IntEnum
from pathlib import Path

DATA_CACHE_MISSES = 1  # the sampler's event


class Mode(IntEnum):
    """Of firmware/coremark_port.c."""

    SONDE_OFF = 0
    SONDE_CALLS = 1
    SONDE_SAMPLES = 2
    INTERRUPT_SAMPLES = 3
    FOREVER = 4


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} gave {done.returncode}: {done.stdout}{done.stderr}")
    return done.stdout


def prepare(build: Path, system: str, program: str, name: str) -> Path:
    """A folder in which that system's simulator runs that program."""
    home = build / "litex" / system
    folder = home / "runs" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for memory in (home / "gateware").glob("*.init"):
        shutil.copy(memory, folder)
    shutil.copy(home / "firmware" / f"{program}.init", folder / "sim_rom.init")
    shutil.copy(home / "firmware" / f"{program}.elf", folder / "firmware.elf")
    return folder


class Run:
    """One simulation, to its end. The settings are the plusargs of sonde_litex_top.sv."""

    def __init__(self, build: Path, system: str, program: str, name: str, **settings: int) -> None:
        self.build = build.resolve()
        self.folder = prepare(self.build, system, program, name)
        self.console = output_of(
            self.build / "litex" / system / "simulator",
            *(f"+{setting}={value:d}" for setting, value in settings.items()),
            folder=self.folder,
        )
        # CoreMark knows its results only for its usual sizes.
        is_unchecked = program == "checks" or settings.get("data_bytes", 2000) not in (2000, 6000)
        is_right = is_unchecked or "Correct operation validated" in self.console
        if "ended with status 0" not in self.console or not is_right:
            raise RuntimeError(f"{self.folder}: firmware failed: {self.console}")

    def printed(self, label: str) -> int:
        """The number on one of the console's lines `label : number`."""
        (number,) = re.findall(rf"^{label} *: (\d+)$", self.console, re.MULTILINE)
        return int(number)

    def sonde(self, *arguments: str) -> str:
        return output_of(self.build / "bin/sonde", *arguments, "capture.bin", folder=self.folder)

    def table(self, *arguments: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.sonde(*arguments, "--csv").splitlines()))

    def profile(self, column: str, *options: str) -> Counter[str]:
        """Sonde's figure for each function."""
        figures: Counter[str] = Counter()
        for row in self.table("profile", "--elf", "firmware.elf", *options):
            figures[row["function"]] += int(row[column] or 0)
        return figures

    def totals(self) -> dict[str, int]:
        rows = self.table("counters")
        return {row["name"]: int(row["total"]) for row in rows if row["counter"] and row["name"]}

    def fate(self, name: str) -> int:
        """How many events `sonde info` counts as decoded, dropped, and so on."""
        (number,) = re.findall(rf"^ *{name} +([\d,]+)\b", self.sonde("info"), re.MULTILINE)
        return int(number.replace(",", ""))

    def functions(self) -> dict[int, str]:
        """By address, from binutils and not from Sonde's reader of ELF files."""
        listing = output_of("riscv64-unknown-elf-nm", self.folder / "firmware.elf")
        symbols = re.findall(r"^(\w+) [tT] (?!_fdata)(\S+)$", listing, re.MULTILINE)
        return {int(address, 16): name for address, name in symbols}

    def truth_by_address(self, column: str) -> dict[int, int]:
        rows = csv.DictReader((self.folder / "truth.csv").read_text().splitlines())
        return {int(row["pc"]): int(row[column]) for row in rows}

    def truth(self, column: str) -> Counter[str]:
        """The simulator's cycles, retired instructions or misses for each function."""
        functions = self.functions()
        starts = sorted(functions)
        figures: Counter[str] = Counter()
        for address, figure in self.truth_by_address(column).items():
            figures[functions[starts[bisect.bisect(starts, address) - 1]]] += figure
        return figures


def largest_error(measured: Counter[str], truth: Counter[str]) -> float:
    """Of any function's share."""
    return max(
        abs(measured[name] / measured.total() - truth[name] / truth.total())
        for name in measured | truth
    )
