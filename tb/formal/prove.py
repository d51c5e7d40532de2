"""Checks proofs/sonde_prove_PROOF.sv: its assertions hold, and so do those beside the logic that it
contains; its covers are reached; and each of its faults in edits.txt breaks the assertion named
there.

ENGINE may be "induction FROM DEPTH". It proves the assertions together with the invariants, which
are claimed from cycle FROM on: that all hold in the first DEPTH cycles from there, and that they
hold in any cycle that follows DEPTH such cycles.

ENGINE may also be "lemmas; SCRIPT". The script then proves each cycle's assertions from all those
of the cycles before, so that a few invariants can help PDR where it is weak.

A harness may have an input `guided`, to steer the search. It is high there, and free in the proof.
"""

import argparse
import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import edits
from edits import Edit, EditError
from tools import BESIDE_THE_LOGIC, HERE, Circuit, Design, ToolError, later

PROVING = "delete t:$cover"
SEARCHING = "delete -port w:guided; setundef -undriven -one"
COVERING = f"{SEARCHING}; delete t:$assert; techmap -map {HERE}/cover_as_assert.v"
TO_GATES = "techmap; aigmap"
LEMMAS = "lemmas; "
PROVED = "^Property proved|^The miter is proved unreachable"


def bounded(frames: int) -> str:
    return f"scleanup; bmc3 -g -F {frames}"


class Check:
    def __init__(self, folder: Path, proof: str, engine: str, search: str, words: list[str]):
        self.name = f"formal/{folder.name}"
        self.engine = engine
        self.search = f"scleanup; {search}"
        self.failed = False
        self.design = Design(
            folder / "design",
            f"sonde_prove_{proof}",
            parameters=tuple(word for word in words if "=" in word),
            free_modules=tuple(word for word in words if word.isidentifier()),
            unproved=tuple(word[4:] for word in words if word.startswith("not:")),
            several_clocks="several-clocks" in words,
            harness_only="harness-only" in words,
        )
        induction = re.fullmatch(r"induction (\d+) (\d+)", engine)
        # Without an induction, the RTL's assertions are claimed once the reset is over.
        self.start, self.depth = map(int, induction.groups()) if induction else (1, 0)
        self.step = (
            f"{PROVING}; setattr -unset init; {later(self.depth, assume=True)}; {TO_GATES}"
            if induction
            else None
        )
        own = [edit for edit in edits.read() if edit.proof in (proof, folder.name)]
        self.reductions = [edit for edit in own if edit.name == "reduction"]
        self.faults = [edit for edit in own if edit.name != "reduction"]

    def report(self, test: str, failure: str | None = None) -> None:
        self.failed |= failure is not None
        line = (
            f"PASS {self.name}/{test}" if failure is None else f"FAIL {self.name}/{test}: {failure}"
        )
        print(line, flush=True)

    def copy_rtl(self) -> None:
        shutil.rmtree(self.design.stem.parent, ignore_errors=True)
        shutil.copytree(os.environ.get("FORMAL_RTL", "rtl"), self.design.rtl)
        for edit in self.reductions:
            edit.apply(self.design.rtl)

    def planted(self, fault: Edit) -> Design:
        design = replace(self.design, stem=self.design.stem.with_name(fault.name))
        shutil.copytree(self.design.rtl, design.rtl)
        fault.apply(design.rtl)
        return design

    def require_labels(self, names: list[str]) -> None:
        for label in re.findall(
            r"^ *(\w+) :(?: |$)", self.design.harness.read_text(), re.MULTILINE
        ):
            if label not in names:
                self.report(label, "Yosys dropped it")
        if not self.faults:
            self.report("catches", f"the proof has no fault in {edits.TABLE.name}")

    def elaborate(self) -> None:
        """All but the solving: every peek finds its wire, and every fault its place."""
        names = self.design.elaborate()
        self.report("elaborates")
        self.require_labels(names)
        for fault in self.faults:
            test = f"takes_the_fault_{fault.name}"
            try:
                self.planted(fault).compile()
                known = any(name.endswith(fault.assertion) for name in names)
                self.report(test, None if known else f"there is no assertion {fault.assertion}")
            except (EditError, ToolError) as error:
                self.report(test, str(error))

    def prove(self) -> None:
        claims = later(self.start, f"c:*invariants.* {BESIDE_THE_LOGIC}")
        stem = self.design.stem
        variants = {
            "cover": COVERING,
            "assert": f"{PROVING}; {claims}; {TO_GATES}; write_rtlil {stem}.assert.il",
        }
        if self.step:
            variants["step"] = f"{self.step}; write_rtlil {stem}.step.il"
        circuits = self.design.circuits(variants)

        if self.step:
            cycles = self.start + self.depth
            self.holds(f"holds_for_{cycles}_cycles", circuits["assert"], bounded(cycles))
            self.holds("holds_by_induction", circuits["step"], bounded(self.depth + 1))
        elif self.engine.startswith(LEMMAS):
            whole = circuits["assert"]
            self.holds("holds_at_first", whole, "bmc3 -g -F 1")
            self.holds("holds", whole.one_step_ahead(), self.engine.removeprefix(LEMMAS), whole)
        else:
            self.holds("holds", circuits["assert"], self.engine)
        self.require_labels(circuits["assert"].names() + circuits["cover"].names())
        self.reaches(circuits["cover"])
        for fault in self.faults:
            try:
                self.report(f"catches_{fault.name}", self.escape(fault))
            except (EditError, ToolError) as error:
                self.report(f"catches_{fault.name}", str(error))

    def holds(self, test: str, circuit: Circuit, script: str, whole: Circuit | None = None) -> None:
        """`whole` gives the waves, if the circuit was derived from it."""
        whole = whole or circuit
        frames = re.search(r"bmc.*-F (\d+)", script)
        verdict = f"^No output asserted in {frames[1]} frames" if frames else PROVED
        if broken := circuit.solve(script):
            broken = whole.write_waves() or broken
            self.report(test, f"{', '.join(broken)} is broken; see {whole.stem}.vcd")
        elif re.search(verdict, circuit.log.read_text(), re.MULTILINE):
            self.report(test)
        else:
            self.report(test, f"no verdict; see {circuit.log}")

    def reaches(self, circuit: Circuit) -> None:
        reached = circuit.solve(f"{self.search} -a")
        if not circuit.names():
            self.report("reaches", "the proof has no cover")
        for cover in circuit.names():
            failure = None if cover in reached else f"not reached; see {circuit.log}"
            self.report(f"reaches_{cover.removeprefix('u_')}", failure)

    def escape(self, fault: Edit) -> str | None:
        """How the fault got past the proof, if it did."""
        only = f"delete t:$cover t:$assert c:*{fault.assertion} %d"
        variants = {
            "assert": f"{SEARCHING}; {only}; {later(self.start, BESIDE_THE_LOGIC)}; {TO_GATES}"
        }
        if self.step:
            variants["step"] = self.step
        circuits = self.planted(fault).circuits(variants)
        if not any(
            name.endswith(fault.assertion) for name in circuits["assert"].solve(self.search)
        ):
            return f"{fault.assertion} was not broken; see {circuits['assert'].log}"
        if self.step and not circuits["step"].solve(bounded(self.depth + 1)):
            return f"the induction did not notice; see {circuits['step'].log}"
        return None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--elaborate", action="store_true", help="do all but the solving")
    parser.add_argument("folder", type=Path, help="is emptied, and gets the logs and waves")
    parser.add_argument("proof")
    parser.add_argument("engine", help="the ABC script that proves the assertions")
    parser.add_argument("search", help="the ABC command that searches for covers and faults")
    parser.add_argument(
        "words",
        nargs="*",
        help="PARAMETER=VALUE; a module whose outputs take any value; several-clocks; "
        "not:LABEL, an assertion of the RTL that rests on surroundings which this harness lacks; "
        "or harness-only, which leaves out all assertions of the RTL",
    )
    args = parser.parse_args()
    try:
        check = Check(args.folder, args.proof, args.engine, args.search, args.words)
        check.copy_rtl()
        if args.elaborate:
            check.elaborate()
        else:
            check.prove()
    except (EditError, ToolError) as error:
        print(f"FAIL formal/{args.folder.name}/elaborates: {error}")
        return 1
    return 1 if check.failed else 0


if __name__ == "__main__":
    sys.exit(main())
