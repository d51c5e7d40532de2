"""Usage: view.py WAVES.fst VIEW.gtkw [CYCLE]

Turns view.txt into a GTKWave save file for one run.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PICOSECONDS_A_CYCLE = 10000
WINDOW = [
    "[size] 1400 900",
    "[sst_expanded] 0",
    "[sst_width] 0",
    "[signals_width] 240",
    "*-16.6 -1",
]

# GTKWave's flags and colours
HEXADECIMAL, DECIMAL, TRANSLATED = "@22", "@24", "@2024"
OPEN_GROUP, FOLDED_GROUP = ("@800200", "@1000200"), ("@c00200", "@1401200")
MODEL_COLOUR, STATE_COLOUR, RTL_COLOUR = 2, 3, 4


def signals_in(waves: Path) -> dict[str, str]:
    """Whole names, by their part below tb_top: Verilator and Icarus differ above that."""
    signals = {}
    scopes: list[str] = []
    with subprocess.Popen(["fst2vcd", waves], stdout=subprocess.PIPE, text=True) as converter:
        for line in converter.stdout or ():
            match line.split():
                case ["$scope", _, name, *_]:
                    scopes.append(name)
                case ["$upscope", *_]:
                    scopes.pop()
                case ["$var", _, _, _, name, *bits, "$end"]:
                    whole = ".".join([*scopes, name])
                    signals[whole.partition("tb_top.")[2]] = whole + "".join(bits)
                case ["$enddefinitions", *_]:
                    break
    return signals


def state_names(source: Path, first: str) -> list[tuple[str, str]]:
    """Of the localparam that begins with `first`, or for PREFIX_* of all with that prefix."""
    text = re.sub(r"//.*", "", source.read_text())
    prefix = first.removesuffix("*") if first.endswith("*") else ""
    if not prefix:
        text = "".join(re.findall(rf"localparam [^;=]* {first} *=[^;]*", text))
    states = re.findall(rf"\b{prefix}(\w+) *= *(?:\d+'d)?(\d+)", text)
    if not states:
        sys.exit(f"{source} names no state {first}")
    return states


def grouped(title: str, flags: tuple[str, str], lines: list[str]) -> list[str]:
    return [flags[0], f"-{title}", *lines, flags[1], f"-{title}"] if lines else []


class View:
    def __init__(self, signals: dict[str, str], folder: Path) -> None:
        self.signals = signals
        self.top_level = [name for name in signals if "." not in name]
        self.folder = folder
        self.translations = 0

    def trace(self, name: str, label: str, flags: list[str], colour: int) -> Iterator[str]:
        if name in self.signals:
            yield from [*flags, f"[color] {colour}", f"+{{{label}}} {self.signals[name]}"]

    def pair(self, name: str, label: str, twin: str) -> Iterator[str]:
        yield from self.trace(
            name, label, [DECIMAL if name == "cycle" else HEXADECIMAL], RTL_COLOUR
        )
        yield from self.trace(twin, "  model", [HEXADECIMAL], MODEL_COLOUR)

    def ports(self, *patterns: str) -> Iterator[str]:
        for pattern in patterns:
            for name in self.top_level:
                if re.fullmatch(pattern, name):
                    yield from self.pair(name, name, f"model_{name}")

    def block(self, block: str, instance: str, pattern: str) -> list[str]:
        shown: list[str] = []
        folded: list[str] = []
        for twin in self.top_level:
            port = twin.removeprefix(f"model_{block}_")
            if port != twin:
                place = shown if re.fullmatch(pattern, port) else folded
                place.extend(self.pair(f"{instance}.{port}", port, twin))
        return shown + grouped("other outputs", FOLDED_GROUP, folded)

    def state(self, label: str, register: str, source: str, first: str) -> Iterator[str]:
        if register not in self.signals:
            return
        table = self.folder / f"{label}.states"
        table.write_text("".join(f"{n} {name}\n" for name, n in state_names(Path(source), first)))
        self.translations += 1
        flags = [TRANSLATED, f"^{self.translations} {table}"]
        yield from self.trace(register, f"{label} state", flags, STATE_COLOUR)

    def lines(self, layout: str) -> list[str]:
        groups: dict[str, list[str]] = {}
        for line in layout.splitlines():
            match line.split():
                case ["group", *title]:
                    group = groups.setdefault(" ".join(title), [])
                case ["ports", *patterns]:
                    group.extend(self.ports(*patterns))
                case ["block", *words]:
                    group.extend(self.block(*words))
                case ["state", *words]:
                    group.extend(self.state(*words))
        return [line for title, own in groups.items() for line in grouped(title, OPEN_GROUP, own)]


def start_time(waves: Path, cycle: str) -> int:
    """The window is about 55 cycles wide. It shows the cycle, or else the end of the run."""
    if cycle:
        return max(0, int(cycle) - 5) * PICOSECONDS_A_CYCLE
    with waves.open("rb") as file:
        end = int.from_bytes(file.read(25)[17:], "big")  # a field of the FST header
    return max(0, end - 50 * PICOSECONDS_A_CYCLE)


def main(waves_path: str, view_path: str, cycle: str = "") -> None:
    waves, view = Path(waves_path), Path(view_path)
    if not waves.is_file():
        sys.exit("There are no waves yet: run `make sim WAVES=1 waves`")
    if not re.fullmatch("[0-9]*", cycle):
        sys.exit(f"CYCLE={cycle} is not a decimal number")
    layout = Path(__file__).with_name("view.txt").read_text()
    traces = View(signals_in(waves), view.parent).lines(layout)
    view.write_text("\n".join([f"[timestart] {start_time(waves, cycle)}", *WINDOW, *traces, ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
