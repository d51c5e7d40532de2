"""Sonde as a module of a LiteX SoC."""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import logging
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from migen import Cat, Constant, Module, Mux, Signal, wrap

from . import files, verilog
from .buses import BusCounters, Latency, core_buses, is_wishbone
from .core import CoreTap, Retirement
from .memory import Memory
from .names import SPAN_BEGIN, SPAN_END, SPANS, EventClass, Names, add_name
from .verilog import Registers, Slave, instance, master_pins, registered
from .vexriscv import UnknownVariant, VexRiscvTap

log = logging.getLogger("Sonde")

# The parameters of `sonde` that a user may set. The others follow from what is connected.
PARAMETERS = {
    "INJECTION_FIFOS": 1,
    "TRACE_PAYLOAD_WORDS": 2,
    "TRACE_QUEUE_DEPTH": 16,
    "TRACE_BUFFERS": 8,
    "TRACE_BUFFER_BYTES": 256,
    "TRACE_COMPRESS": 0,
    "AXI_DATA_WIDTH": 32,
}
CONTROL_ADDRESS_BITS = 17
STIMULUS_ADDRESS_BITS, STIMULUS_CHANNEL_BYTES = 26, 1 << 18
MOST_COUNTERS, MOST_SOURCES, WIDEST_LINE = 1024, 16, 8


def _value(name: str, value: Any) -> Any:
    try:
        return wrap(value)
    except TypeError:
        raise TypeError(f"Sonde: {name!r} needs a Migen signal or expression: {value!r}") from None


class Sonde(Module):
    """Made by `add_sonde`. Add to it at any time before the SoC is built."""

    def __init__(
        self, soc: Any, memory: str | None, region_bytes: int | None, parameters: Mapping[str, int]
    ) -> None:
        if unknown := sorted(set(parameters) - set(PARAMETERS)):
            raise ValueError(f"Sonde: the parameters are {list(PARAMETERS)}, not {unknown}")
        self._soc = soc
        # On the SoC's bus, each byte costs the core time.
        self._parameters = PARAMETERS | {"TRACE_COMPRESS": int(memory == "bus")} | dict(parameters)
        self._payload_words = self._parameters["TRACE_PAYLOAD_WORDS"]
        self._lines: list[Any] = []
        self._sources: list[Any] = []
        self._triggers: list[Any] = []
        self.names = Names()
        self.missing: list[str] = []  # what this SoC goes without, and why
        self.ev = SimpleNamespace(irq=Signal())  # where LiteX looks for a module's interrupt

        self.submodules.memory = Memory(
            soc, memory, region_bytes, self._parameters["AXI_DATA_WIDTH"]
        )
        self.submodules.control = Registers(soc, "sonde", CONTROL_ADDRESS_BITS)
        self.sampler: Registers | None = None
        self.stimulus: Slave | None = None
        self.latency: Latency | None = None
        self.calls_source: int | None = None
        self._add_line("cycles", Constant(1))

    # ---- For the SoC's own signals, which are of the `sys` clock domain

    def add_counter(self, name: str, value: Any, mode: str = "sum") -> None:
        """Add up a value of at most 8 bits in every cycle; or count the cycles in which it is
        "high" (not zero) or "low", or the times that it does "rise" or "fall"."""
        value = _value(name, value)
        if mode not in ("sum", "high", "low", "rise", "fall"):
            raise ValueError(f"Sonde: a mode is sum, high, low, rise or fall, not {mode!r}")
        if mode == "sum" and (len(value) > WIDEST_LINE or getattr(value, "signed", False)):
            raise ValueError(f"Sonde: to be summed, {name!r} must be unsigned and of 1 to 8 bits")
        line = registered(self, value if mode == "sum" else value != 0)
        if mode in ("low", "fall"):
            line = ~line
        if mode in ("rise", "fall"):
            before = Signal(reset=1)  # so that reset itself is no edge
            self.sync += before.eq(line)
            line = line & ~before
        self._add_line(name, line)

    def add_ratio(self, name: str, numerator: str, denominator: str, scale: int = 1) -> None:
        """Have the host show `scale * numerator / denominator`, which name two counters."""
        self._check_open()
        self.names.add_ratio(name, numerator, denominator, scale)

    def add_event(self, name: str, when: Any, payload: Any = None) -> None:
        """Trace an event in every cycle in which `when` is not zero."""
        payload = None if payload is None else _value(name, payload)
        words = 0 if payload is None else -(-len(payload) // 32)
        if words > self._payload_words:
            raise ValueError(f"Sonde: {name!r} needs TRACE_PAYLOAD_WORDS={words}")
        happens = registered(self, _value(name, when) != 0)
        source, number = self._add_signal_source(name)
        self.comb += [source.valid.eq(happens), source.id.eq(number), source.length.eq(words)]
        if payload is not None:
            self.comb += source.payload.eq(registered(self, Cat(payload)))

    def add_span(self, name: str, during: Any) -> None:
        """Trace a span for each stretch of cycles in which `during` is not zero."""
        now = registered(self, _value(name, during) != 0)
        source, number = self._add_signal_source(name)
        self.comb += [
            source.valid.eq(now != registered(self, now)),
            source.id.eq(Mux(now, SPAN_BEGIN + number, SPAN_END + number)),
        ]

    def add_trigger(self, when: Any) -> None:
        """Stop a flight recorder when this rises, as a crash or a hung bus does."""
        self._check_open()
        high = registered(self, _value("a trigger", when) != 0)
        self._triggers.append(high & ~registered(self, high))  # a level would hide the others

    def add_firmware_span(self, name: str) -> None:
        """Name a span that firmware begins and ends. Its number is in the generated header."""
        self._check_open()
        if self.stimulus is None or len(self.names.firmware_spans) == SPANS:
            raise ValueError(f"Sonde: firmware has {SPANS} spans, and none with stimulus=False")
        add_name(self.names.firmware_spans, name)

    # ---- The parts

    def _check_open(self) -> None:
        if self.finalized:
            raise ValueError("Sonde: nothing can be added once the SoC is finalized")

    def _add_line(self, name: str, line: Any) -> None:
        self._check_open()
        add_name(self.names.counters, name)
        self._lines.append(line)

    def _add_source(self, name: str) -> Any:
        self._check_open()
        if len(self._sources) == MOST_SOURCES:
            raise ValueError(f"Sonde: {name!r} is one more than the {MOST_SOURCES} trace sources")
        add_name(self.names.sources, name)
        self._sources.append(verilog.trace_link(self._payload_words))
        return self._sources[-1]

    def _add_signal_source(self, name: str) -> tuple[Any, int]:
        source = self._add_source(name)
        self.comb += getattr(source, "class").eq(EventClass.SIGNALS.value)
        return source, add_name(self.names.signals, name)

    def _find_tap(self) -> CoreTap | None:
        cpu = getattr(self._soc, "cpu", None)
        name = getattr(cpu, "name", None)
        reason = f"the package has no tap for the core {name}" if name else "the SoC has no core"
        if name == "vexriscv":
            try:
                vexriscv = self.submodules.vexriscv = VexRiscvTap(cpu)
                return vexriscv.tap
            except UnknownVariant as error:
                reason = f"this VexRiscv cannot be tapped: {error}"
        self.missing.append(
            f"No call trace, PC samples, or counts of instructions, traps, misses and stalls, "
            f"since {reason}. Pass core=CoreTap(...) to supply them."
        )
        return None

    def _watch_core(self, tap: CoreTap, calls: bool) -> None:
        core = Retirement(self, tap)
        for name, line in core.counters().items():
            self._add_line(name, line)
        self.add_ratio("instructions per cycle", "instructions", "cycles")

        if calls and tap.instruction is None:
            self.missing.append("No call trace, since the core's tap has no instruction.")
        elif calls:
            self.calls_source = len(self._sources)
            crashed = Signal()
            self.specials += core.call_trace(
                self._payload_words, self._add_source("call trace"), crashed
            )
            self._triggers.append(crashed)

        self.sampler = self.submodules.sampler = Registers(self._soc, "sonde_sampler_0")
        self.specials += core.sampler(
            self._payload_words, self._add_source("sampler"), self.sampler.pins
        )
        for name in ("cycles", *core.lines):
            add_name(self.names.sampled, name)

    def _watch_buses(self, buses: dict[str, Any], latency: bool) -> None:
        for bus_name, bus in buses.items():
            counters = BusCounters(bus)
            self.submodules += counters
            for name, line in counters.lines.items():
                self._add_line(f"{bus_name} {name}", line)
            if "read cycles" in counters.lines:
                self.add_ratio(
                    f"{bus_name} cycles per read", f"{bus_name} read cycles", f"{bus_name} reads"
                )
            if not counters.lines:
                self.missing.append(f"No counts of {bus_name}, which is neither Wishbone nor AXI.")

        timed = next(filter(is_wishbone, buses.values()), None)
        if latency and timed is None:
            self.missing.append("No latency histogram, since no core has a Wishbone bus.")
        elif latency:
            self.latency = self.submodules.latency = Latency(self._soc, timed)
            self._triggers.append(self.latency.hang)
            self.names.first_counter = len(self.latency.lines)

    def _add_stimulus(self) -> None:
        self.stimulus = self.submodules.stimulus = Slave(
            self._soc, "sonde_stimulus", STIMULUS_CHANNEL_BYTES, STIMULUS_ADDRESS_BITS
        )
        self.specials += instance(
            "sonde_wishbone_stimulus",
            {"TRACE_PAYLOAD_WORDS": self._payload_words, "CLASSIC": 1},
            **self.stimulus.pins,
            **master_pins("trace", self._add_source("firmware")),
        )

    # ---- The block itself, once all its inputs are known

    def _counter_pins(self, parameters: dict[str, int]) -> verilog.Pins:
        lines = (list(self.latency.lines) if self.latency else []) + self._lines
        if len(lines) > MOST_COUNTERS:
            raise ValueError(f"Sonde: {len(lines)} counters are more than {MOST_COUNTERS}")
        counters = parameters["COUNTERS"] = max(4, 1 << (len(lines) - 1).bit_length())
        width = parameters["INC_WIDTH"] = max(len(line) for line in lines)
        vector = Signal(counters * width)
        for number, line in enumerate(lines):
            # Migen would widen an operand of ~ before it inverts it.
            self.comb += vector[number * width : number * width + len(line)].eq(line)
        return {"i_event_lines": vector, "i_freeze": 0}

    def _trace_pins(self, parameters: dict[str, int]) -> verilog.Pins:
        parameters["TRACE_SOURCES"] = len(self._sources)
        sources = self._sources or [verilog.trace_link(self._payload_words)]
        pins = {
            f"i_trace_{wire}": Cat(getattr(source, wire) for source in sources)
            for wire in ("valid", "channel", "class", "id", "length", "payload")
        }
        trigger = Cat(*self._triggers) != 0 if self._triggers else 0
        ready = Cat(source.ready for source in sources)
        return {**pins, "o_trace_ready": ready, "i_trigger_in": trigger, "i_error_in": 0}

    def do_finalize(self) -> None:
        parameters = self._parameters | {
            "EVENTS_PER_COUNTER": 1,
            "TRACE_CHANNELS": 1,
            "TRACE_CLASSES": len(EventClass),
            "AXI_ADDR_WIDTH": 32,
            "AXI_MAX_OUTSTANDING": 2,
        }
        pins = self._counter_pins(parameters) | self._trace_pins(parameters)
        self.specials += instance(
            "sonde",
            parameters,
            **pins,
            **self.control.pins,
            **self.memory.pins,
            i_time_in=Constant(0, 56),
            o_irq=self.ev.irq,
        )
        verilog.add_sources(self._soc.platform)

        builder = getattr(self._soc, "builder", None)
        if builder is None:
            log.warning("The SoC has no Builder yet: call write_files for the header and names.")
        else:
            self.write_files(builder.output_dir, builder.generated_dir)

    def write_files(self, folder: str | Path, generated: str | Path) -> None:
        """Write the host's files and firmware's. LiteX's Builder needs no such call."""
        soc = self._soc
        system = files.System(
            clock_hz=soc.sys_clk_freq,
            registers=self.control.origin,
            region=self.memory.origin,
            region_bytes=self.memory.size,
            region_is_cached=self.memory.is_cached,
            core_passes_l2=bool(getattr(getattr(soc, "cpu", None), "memory_buses", None)),
            sampler=self.sampler.origin if self.sampler else None,
            monitor=self.latency.registers.origin if self.latency else None,
            stimulus=self.stimulus.origin if self.stimulus else None,
            interrupt=soc.irq.locs.get("sonde"),
            calls_source=self.calls_source,
            names=self.names,
        )
        files.write(system, Path(folder), Path(generated))


def add_sonde(
    soc: Any,
    *,
    memory: str | None = None,
    region_bytes: int | None = None,
    core: CoreTap | None = None,
    calls: bool = True,
    latency: bool = True,
    stimulus: bool = True,
    parameters: Mapping[str, int] | None = None,
) -> Sonde:
    """Add Sonde to an SoC that has its core and main RAM, as `soc.sonde`.

    memory        "dram": the top of SDRAM, through a port of its own. "sram": a RAM of its own.
                  "bus": the top of main RAM, over the SoC's bus. The first that the SoC allows.
    region_bytes  The size of that memory, a power of two.
    core          The signals of a core other than VexRiscv.
    calls, latency, stimulus
                  False leaves out the call trace, the latency histogram, or firmware's events.
    parameters    Values for those in `PARAMETERS`.
    """
    if soc.finalized or hasattr(soc, "sonde"):
        raise ValueError("Sonde: call add_sonde once, before the SoC is finalized")
    sonde = Sonde(soc, memory, region_bytes, parameters or {})
    soc.add_module("sonde", sonde)
    soc.add_constant("SONDE_NAMES", files.NAMES)  # for a host that reads csr.csv
    if soc.irq.enabled:
        soc.irq.add("sonde", use_loc_if_exists=True)

    cpu = getattr(soc, "cpu", None)
    buses = core_buses(cpu)
    tap = core or sonde._find_tap()
    if tap is not None:
        sonde._watch_core(tap, calls)
        buses.pop("instruction bus", None)  # the tap tells more
    sonde._watch_buses(buses, latency)
    if stimulus:
        sonde._add_stimulus()
    if getattr(cpu, "endianness", "little") != "little":
        sonde.missing.append("No driver for this big-endian core: record from the host.")
    for message in sonde.missing:
        log.warning(message)
    return sonde
