"""Turns a harness and a copy of the RTL into circuits with Yosys, and solves them with ABC."""

import os
import re
import resource
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import aiger

HERE = Path(os.path.relpath(Path(__file__).parent))
# The RTL is read as for synthesis, but with its assertions, and with an x for a RAM's collision.
DEFINES = "-DSYNTHESIS -DSONDE_FORMAL -DSONDE_RAM_COLLISIONS"
# Selects the assertions under SONDE_FORMAL.
BESIDE_THE_LOGIC = "a:beside_the_logic"


class ToolError(Exception):
    pass


def run(command: list[str], log: Path) -> bool:
    # The limit is on CPU time, so that a busy machine does not change the result.
    seconds = int(os.environ.get("FORMAL_SECONDS", "600"))
    with log.open("w") as output:
        done = subprocess.run(
            command,
            stdout=output,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )
    return done.returncode == 0


def yosys(script: list[str], log: Path) -> None:
    strict = ["-w", "Treating .*undriven bit", "-e", "."]
    if not run(["yosys", "-q", *strict, "-p", "; ".join(script)], log):
        said = [line for line in log.read_text().splitlines() if "Return value" not in line]
        raise ToolError("\n    ".join([f"Yosys failed; see {log}", *said[:40]]))


@cache
def lowering() -> list[str]:
    """A later Yosys reads assertions as $check cells, which must become the older kinds."""
    manual = subprocess.run(["yosys", "-h", "chformal"], capture_output=True, text=True).stdout
    return ["async2sync", "chformal -lower"] if "-lower" in manual else []


def later(cycles: int, selection: str = "", assume: bool = False) -> str:
    """Makes assertions only after so many cycles."""
    options = f"-D CYCLES={cycles}" + (" -D ASSUME" if assume else "")
    return f"techmap -max_iter 1 -map {HERE}/assert_later.v {options} {selection}"


@dataclass(frozen=True)
class Circuit:
    """The files STEM.aig, .map, .names and .il. Each assertion is an output."""

    stem: str

    @property
    def log(self) -> Path:
        return Path(f"{self.stem}.log")

    def names(self) -> list[str]:
        lines = Path(f"{self.stem}.names").read_text().splitlines()
        return [line.partition("/")[2] for line in lines]

    def solve(self, script: str) -> list[str]:
        """Gives the assertions that ABC broke."""
        run(["yosys-abc", "-c", f"read {self.stem}.aig; fold; strash; {script}"], self.log)
        outputs = re.findall(r"Output *(\d+) .*was asserted in frame", self.log.read_text())
        names = self.names()
        return [names[int(output)] for output in outputs]

    def one_step_ahead(self) -> "Circuit":
        ahead = Circuit(f"{self.stem}.ahead")
        aiger.write_one_step_ahead(Path(f"{self.stem}.aig"), Path(f"{ahead.stem}.aig"))
        shutil.copy(f"{self.stem}.names", f"{ahead.stem}.names")
        return ahead

    def write_waves(self) -> list[str]:
        # The engine may have merged registers, so find the waves again on the design as it was.
        stem = self.stem
        broken = self.solve(f"bmc3 -g; write_cex -a {stem}.aiw")
        if broken:
            # ABC leaves out the registers that no assertion needs, and Yosys wants them all.
            registers = int(Path(f"{stem}.aig").read_bytes().split()[3])
            inputs = Path(f"{stem}.aiw").read_text().partition("\n")[2]
            Path(f"{stem}.aiw").write_text("0" * registers + "\n" + inputs)
        replay = (
            f"read_rtlil {stem}.il; sim -clock clk -r {stem}.aiw -map {stem}.map -vcd {stem}.vcd"
        )
        run(["yosys", "-q", "-p", replay], Path(f"{stem}.replay.log"))
        return broken


@dataclass(frozen=True)
class Design:
    """A harness around the RTL in STEM.rtl."""

    stem: Path
    top: str
    parameters: tuple[str, ...]
    free_modules: tuple[str, ...]
    unproved: tuple[str, ...]
    several_clocks: bool
    harness_only: bool

    @property
    def rtl(self) -> Path:
        return self.stem.with_suffix(".rtl")

    @property
    def harness(self) -> Path:
        return HERE / "proofs" / f"{self.top}.sv"

    def reading(self) -> list[str]:
        files = (self.rtl / "sonde.f").read_text().split()
        files += [f"adapters/{path.name}" for path in sorted(self.rtl.glob("adapters/*.v"))]
        parts = [*sorted(HERE.glob("rules/*.sv")), *sorted(HERE.glob("invariants/*.sv"))]
        read = f"read_verilog -defer -formal {DEFINES} -I{self.rtl}"
        changes = "".join(f" -chparam {each.replace('=', ' ')}" for each in self.parameters)
        return [
            f"{read} " + " ".join(str(self.rtl / name) for name in files),
            f"{read} -sv -I{HERE}/proofs {' '.join(map(str, parts))} {self.harness}",
            f"hierarchy -check -top {self.top}{changes}",
        ]

    def joining(self) -> list[str]:
        """Flattens the design, and connects its peeks."""
        stem = self.stem
        return [
            "proc",
            *lowering(),
            "setattr -set beside_the_logic 1 t:$assert a:src=*.v:* %i",
            *([f"delete {BESIDE_THE_LOGIC}"] if self.harness_only else []),
            *(f"select -assert-any c:{label}; delete c:{label}" for label in self.unproved),
            *(f"select -assert-any t:*{name}*; cutpoint t:*{name}*" for name in self.free_modules),
            "flatten; memory_collect; memory_map",
            *([f"techmap -map {HERE}/clock_as_enable.v"] if self.several_clocks else []),
            f"dump -o {stem}.wires w:* w:$* %d",
            f"exec -expect-return 0 -- {sys.executable} {HERE}/peeks.py {stem}.wires {stem}.ys",
            f"script {stem}.ys",
        ]

    def compile(self) -> None:
        yosys(self.reading(), self.stem.with_suffix(".log"))

    def elaborate(self) -> list[str]:
        """Gives the names of the assertions and covers."""
        labels = self.stem.with_suffix(".labels")
        listing = f"select -write {labels} t:$assert t:$cover"
        yosys([*self.reading(), *self.joining(), listing], self.stem.with_suffix(".log"))
        return [line.partition("/")[2] for line in labels.read_text().splitlines()]

    def circuits(self, variants: dict[str, str]) -> dict[str, Circuit]:
        """A circuit for each variant, which Yosys commands derive from the whole design.

        Registers and RAMs start with any value, and an x is any value. Those become ports, which
        a replay can drive.
        """
        script = [
            *self.reading(),
            *self.joining(),
            "opt_expr -keepdc; wreduce -keepdc; opt_clean",
            "techmap; opt_clean; opt_expr -keepdc; opt_clean",
            "setundef -undriven -anyseq; dffunmap; aigmap",
            "rename -enumerate -pattern any_% t:$anyseq; expose -evert t:$anyseq",
            "design -save whole",
        ]
        made = {name: Circuit(f"{self.stem}.{name}") for name in variants}
        for name, commands in variants.items():
            stem = made[name].stem
            script += [
                f"design -load whole; {commands}",
                f"select -write {stem}.names t:$assert",
                f"write_aiger -I -zinit -map {stem}.map {stem}.aig",
            ]
        yosys(script, self.stem.with_suffix(".log"))
        return made
