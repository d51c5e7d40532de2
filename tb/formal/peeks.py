"""Usage: peeks.py WIRES SCRIPT

Reads the wires of a flattened design as RTLIL, and writes the Yosys command that joins each wire
with a `peek` attribute to the one that it names. Yosys has no hierarchical names. In a path,
* stands for the wire's own name, and [] for all indices, the lowest in the lowest bits.
"""

import difflib
import re
import sys
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path


@dataclass(frozen=True)
class Peek:
    wire: str
    path: str
    source: str


class Wires:
    def __init__(self, rtlil: str) -> None:
        self.width: dict[str, int] = {}
        self.peeks: list[Peek] = []
        attributes: dict[str, str] = {}
        for line in rtlil.splitlines():
            words = line.split()
            if words[:1] == ["attribute"]:
                attributes[words[1][1:]] = words[2].strip('"')
            elif words[:1] == ["wire"]:
                self.add(words[-1][1:], int(words[2]) if words[1] == "width" else 1, attributes)
                attributes = {}
        self.indexed = {name[: end.end()] for name in self.width for end in re.finditer("]", name)}

    def add(self, name: str, width: int, attributes: dict[str, str]) -> None:
        self.width[name] = width
        if "peek" in attributes:
            path = attributes["peek"].replace("*", name.rpartition(".")[2])
            # After flattening, `src` also names the instances above the wire.
            place = attributes.get("src", "").rpartition("|")[2]
            self.peeks.append(Peek(name, path, re.sub(r"\.\d+-.*", "", place)))

    def expand(self, path: str) -> list[str]:
        """The wires of a path, highest bits first."""
        before, brackets, after = path.partition("[]")
        if not brackets:
            return [path]
        stems = list(takewhile(self.indexed.__contains__, (f"{before}[{i}]" for i in count())))
        return [wire for stem in reversed(stems) for wire in self.expand(stem + after)] or [path]

    def complaint(self, peek: Peek) -> str | None:
        wires = self.expand(peek.path)
        for wire in wires:
            if wire not in self.width:
                return f"there is no wire {wire}{self.suggestion(wire)}"
        bits = sum(self.width[wire] for wire in wires)
        if bits != self.width[peek.wire]:
            return f"{peek.path} has {bits} bits, not {self.width[peek.wire]}"
        return None

    def suggestion(self, missing: str) -> str:
        scope, _, own = missing.rpartition(".")
        beside = [
            name.rpartition(".")[2] for name in self.width if name.rpartition(".")[0] == scope
        ]
        close = difflib.get_close_matches(own, beside, cutoff=0.5)
        return f"; similar: {', '.join(close)}" if close else ""

    def connection(self) -> str:
        if not self.peeks:
            return ""
        near = ",".join(peek.wire for peek in self.peeks)
        far = ",".join(wire for peek in self.peeks for wire in self.expand(peek.path))
        return f"connect -nomap -nounset -set {near} {far}"


def main(dump: str, script: str) -> int:
    wires = Wires(Path(dump).read_text())
    stale = {f"{peek.source}: {why}" for peek in wires.peeks if (why := wires.complaint(peek))}
    for line in sorted(stale):
        print(f"ERROR: {line}", file=sys.stderr)
    Path(script).write_text(wires.connection() + "\n")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
