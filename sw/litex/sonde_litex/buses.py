"""What a core's buses show without any help from the core."""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

from typing import Any

from litex.soc.interconnect import wishbone
from migen import Module, Signal

from .verilog import Registers, byte_address, instance, registered

LATENCY_COUNTERS = 16  # the bins, the transactions that were not timed, and the hangs


def _watched(module: Any, bus: Any, *pins: str) -> dict[str, Any]:
    watched = {pin: getattr(bus, pin) for pin in ("cyc", "stb", "we", "cti", "ack", "err", *pins)}
    if "adr" in watched:
        watched["adr"] = byte_address(bus, 32)
    delayed = {f"i_wb_{pin}": registered(module, value) for pin, value in watched.items()}
    return {**delayed, "i_wb_stall": 0}


def core_buses(cpu: Any) -> dict[str, Any]:
    """The buses of any LiteX core by name, with its data bus first."""
    known = {"dbus": "data bus", "ibus": "instruction bus"}
    buses = [*getattr(cpu, "periph_buses", []), *getattr(cpu, "memory_buses", [])]
    named = {
        name: bus
        for attribute, name in known.items()
        for bus in buses
        if bus is getattr(cpu, attribute, None)
    }
    others = [bus for bus in buses if not any(bus is each for each in named.values())]
    return named | {f"bus {number}": bus for number, bus in enumerate(others)}


def is_wishbone(bus: Any) -> bool:
    return isinstance(bus, wishbone.Interface)


class BusCounters(Module):
    """`lines` is empty for a kind of bus that this does not know."""

    def __init__(self, bus: Any) -> None:
        self.lines: dict[str, Any] = {}
        if is_wishbone(bus):
            outputs = {
                "reads": "reads",
                "writes": "writes",
                "read cycles": "reads_outstanding",
                "write cycles": "writes_outstanding",
            }
            self.lines = {name: Signal(name=pin) for name, pin in outputs.items()}
            self.specials += instance(
                "sonde_wishbone_monitor",
                {"DATA_WIDTH": bus.data_width, "INC_WIDTH": 1},
                **_watched(self, bus, "sel"),
                **{f"o_{pin}": self.lines[name] for name, pin in outputs.items()},
            )
        elif hasattr(bus, "ar") and hasattr(bus, "aw"):
            self.lines = {
                "reads": registered(self, bus.ar.valid & bus.ar.ready),
                "writes": registered(self, bus.aw.valid & bus.aw.ready),
            }


class Latency(Module):
    """Sorts the transactions of a Wishbone bus into bins, with a line for each."""

    def __init__(self, soc: Any, bus: Any) -> None:
        self.submodules.registers = Registers(soc, "sonde_monitor_0")
        self.lines = Signal(LATENCY_COUNTERS)
        self.hang = Signal()
        self.specials += instance(
            "sonde_wishbone_latency",
            {"BINS": LATENCY_COUNTERS - 2, "INC_WIDTH": 1},
            **_watched(self, bus, "adr"),
            **self.registers.pins,
            o_lines=self.lines,
            o_hang=self.hang,
        )
