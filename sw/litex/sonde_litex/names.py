"""What the counters, sources and events of one SoC are called: its names file."""

import csv
import io
import re
from dataclasses import dataclass, field
from enum import IntEnum

LONGEST_NAME = 120  # bytes
MOST_RATIOS = 64
SPAN_BEGIN, SPAN_END, SPANS = 0x40, 0x80, 64
FIRST_SAMPLE = 0xC0


class EventClass(IntEnum):
    PROGRAM = 0
    SAMPLES = 1
    FIRMWARE = 2
    SIGNALS = 3


DEFINITIONS = {
    EventClass.PROGRAM: "calls tasks",
    EventClass.SAMPLES: "samples",
    EventClass.FIRMWARE: "log spans",
    EventClass.SIGNALS: "spans",
}


def identifier(name: str) -> str:
    """The name as C and device trees can spell it."""
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")


def add_name(names: list[str], name: str) -> int:
    """Append a name that is fit for every generated file, and return its number."""
    if not isinstance(name, str):
        raise TypeError(f"Sonde: the name comes first, and is a string, not {name!r}")
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError(f"Sonde: {name!r} is empty, unprintable, or has a space at one end")
    if len(name.encode()) > LONGEST_NAME:
        raise ValueError(f"Sonde: {name!r} is longer than {LONGEST_NAME} bytes")
    if name in names:
        raise ValueError(f"Sonde: the name {name!r} is taken")
    names.append(name)
    return len(names) - 1


def identifiers(names: list[str]) -> list[str]:
    """One for each name. Where that is empty or taken, it gets the name's number."""
    found: list[str] = []
    for number, name in enumerate(names):
        word = identifier(name)[:56]
        while not word or word in found:
            word = f"{word}_{number}".lstrip("_")
        found.append(word)
    return found


@dataclass
class Names:
    first_counter: int = 0  # the latency bins before it have no names
    counters: list[str] = field(default_factory=list)
    ratios: list[str] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    sampled: list[str] = field(default_factory=list)  # from the sampler's event 0 on
    signals: list[str] = field(default_factory=list)
    firmware_spans: list[str] = field(default_factory=list)

    def add_ratio(self, name: str, numerator: str, denominator: str, scale: int) -> None:
        for counter in (numerator, denominator):
            if counter not in self.counters:
                raise ValueError(f"Sonde: no counter is named {counter!r}, only {self.counters}")
        if " / " in f"{numerator} " or not isinstance(scale, int) or scale < 1:
            raise ValueError("Sonde: a ratio needs a whole scale, and no ' / ' in its numerator")
        if len(self.ratios) == MOST_RATIOS:
            raise ValueError(f"Sonde: {name!r} is one more than the {MOST_RATIOS} ratios allowed")
        add_name(self.ratios, name)
        self.formulas.append(f"{scale} * {numerator} / {denominator}")

    def text(self) -> str:
        rows: list[tuple[object, ...]] = [("kind", "class", "number", "name", "definition")]
        rows += [("counter", "", *named) for named in enumerate(self.counters, self.first_counter)]
        rows += [
            ("ratio", "", "", *ratio) for ratio in zip(self.ratios, self.formulas, strict=True)
        ]
        rows += [("source", "", number, name) for number, name in enumerate(self.sources)]
        rows += [("channel", "", 0, "soc")]
        rows += [("class", "", c.value, c.name.lower(), DEFINITIONS[c]) for c in EventClass]
        for event_class, names, first in (
            (EventClass.SAMPLES, self.sampled, FIRST_SAMPLE),
            (EventClass.FIRMWARE, self.firmware_spans, 0),
            (EventClass.SIGNALS, self.signals, 0),
        ):
            rows += [("id", event_class.value, *named) for named in enumerate(names, first)]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()
