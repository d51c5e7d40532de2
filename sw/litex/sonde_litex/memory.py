"""The memory that holds the capture, and Sonde's path to it."""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

from typing import Any

from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import stream, wishbone
from migen import Cat, If, Module, Signal

from .buses import core_buses, is_wishbone
from .verilog import Pins, instance, link, map_uncached, master_pins, slave_pins

REGION = "sonde_region"
DEFAULT_BYTES = {"dram": 1 << 20, "bus": 1 << 20, "sram": 1 << 15}
FEWEST_BYTES = 1 << 14  # the header, two trace blocks and the notes

BURST_BYTES = 16  # a line of LiteX's L2 cache, after which another master may have the bus
POSTED_WORDS = 16
QUIET_CYCLES, MOST_PATIENCE = 31, 4095


def _bus(bits: int) -> Any:
    return wishbone.Interface(data_width=bits, address_width=32, addressing="word")


class Yielding(Module):
    """Holds a master's writes back until the core has left its buses alone for a while.

    A core's accesses come in clusters, so one that has been quiet is likely to stay so. The master
    waits no longer than it has been idle, which keeps most of the bus open to a busy trace.
    """

    def __init__(self, master: Any, cpu: Any) -> None:
        self.bus = _bus(master.data_width)
        core_asks = Cat(0, *(bus.cyc for bus in core_buses(cpu).values() if is_wishbone(bus))) != 0
        until_quiet, patience = Signal(max=QUIET_CYCLES + 1), Signal(max=MOST_PATIENCE + 1)
        goes = Signal()
        self.sync += [
            If(core_asks, until_quiet.eq(QUIET_CYCLES)).Elif(
                until_quiet != 0, until_quiet.eq(until_quiet - 1)
            ),
            If(~master.cyc, goes.eq(0), If(patience != MOST_PATIENCE, patience.eq(patience + 1)))
            .Elif(~master.we | (until_quiet == 0) | (patience == 0), goes.eq(1))
            .Elif(~goes, patience.eq(patience - 1)),
        ]
        self.comb += [
            master.connect(self.bus, omit={"cyc", "stb"}),
            self.bus.cyc.eq(master.cyc & goes),
            self.bus.stb.eq(master.stb & goes),
        ]


class PostedPort(Module):
    """Wishbone on a LiteDRAM port, taking a write in every cycle.

    LiteDRAM's own bridge waits for each word to reach the SDRAM, which a burst of calls outruns.
    The port keeps its order, so a read still sees every write that was acknowledged.
    """

    def __init__(self, port: Any) -> None:
        bus = self.bus = _bus(1 << (port.data_width.bit_length() - 1))  # without the bits of ECC
        commands = stream.SyncFIFO(port.cmd.description, 2)
        words = stream.SyncFIFO(port.wdata.description, POSTED_WORDS)
        self.submodules += commands, words
        reading = Signal()
        taken = bus.cyc & bus.stb & ~reading & commands.sink.ready & words.sink.ready
        self.comb += [
            commands.sink.valid.eq(taken),
            commands.sink.we.eq(bus.we),
            commands.sink.addr.eq(bus.adr),
            commands.source.connect(port.cmd),
            words.sink.valid.eq(taken & bus.we),
            words.sink.data.eq(bus.dat_w),
            words.sink.we.eq(bus.sel),
            words.source.connect(port.wdata),
            port.rdata.ready.eq(1),
            bus.dat_r.eq(port.rdata.data),
            bus.ack.eq(taken & bus.we | port.rdata.valid),
        ]
        self.sync += If(taken & ~bus.we, reading.eq(1)).Elif(port.rdata.valid, reading.eq(0))


class Memory(Module):
    """`origin` and `size` are the region's, for Sonde, firmware and a bridge alike."""

    def __init__(self, soc: Any, kind: str | None, size: int | None, data_bits: int) -> None:
        self._soc = soc
        main_ram = soc.bus.regions.get("main_ram")
        has_dram = hasattr(soc, "sdram") and main_ram is not None
        kind = kind or ("dram" if has_dram else "sram")
        if kind not in DEFAULT_BYTES:
            raise ValueError(f"Sonde: memory is one of {list(DEFAULT_BYTES)}, not {kind!r}")
        if (kind == "dram" and not has_dram) or (kind == "bus" and main_ram is None):
            raise ValueError(f"Sonde: add the SoC's main RAM first, which memory={kind!r} needs")
        if size is None:
            size = DEFAULT_BYTES[kind]
            while kind != "sram" and size > max(main_ram.size // 8, FEWEST_BYTES):
                size //= 2
        if not isinstance(size, int) or size < FEWEST_BYTES or size & (size - 1):
            raise ValueError(f"Sonde: region_bytes is a power of two from {FEWEST_BYTES}: {size!r}")
        self.size = size
        self.is_cached = kind == "bus"
        self._in_main_ram = None if kind == "sram" else self._take_top_of(main_ram)

        master = _bus(data_bits)
        self.pins = self._add_master(master)
        if self._in_main_ram is None:
            self.submodules.ram = wishbone.SRAM(size, bus=_bus(data_bits), name=REGION)
            self.origin = self._share(master, self.ram.bus, 0)
        elif kind == "dram":
            offset = self._in_main_ram.origin - main_ram.origin
            self.submodules.port = PostedPort(soc.sdram.crossbar.get_port())
            self.origin = self._share(master, self.port.bus, offset)
        else:
            soc.bus.add_region(REGION, self._in_main_ram)
            self.submodules.yielding = Yielding(master, getattr(soc, "cpu", None))
            getattr(soc, "dma_bus", soc.bus).add_master("sonde", self.yielding.bus)
            self.origin = self._in_main_ram.origin

    def _take_top_of(self, main_ram: Any) -> Any:
        """Firmware's linker script and headers then see less main RAM. Its decoder stays."""
        if self.size > main_ram.size // 2 or (main_ram.origin + main_ram.size) % self.size:
            raise ValueError(
                f"Sonde: a region of {self.size} bytes must be aligned at the top of main RAM, "
                f"and take at most half of its {main_ram.size} bytes"
            )
        main_ram.size -= self.size
        return SoCRegion(origin=main_ram.origin + main_ram.size, size=self.size, linker=True)

    def _add_master(self, bus: Any) -> Pins:
        bits = bus.data_width
        port = link(
            {"awaddr": 32, "awvalid": 1, "wdata": bits, "wlast": 1, "wvalid": 1, "bready": 1}
            | {"araddr": 32, "arlen": 8, "arvalid": 1, "rready": 1},
            {"awready": 1, "wready": 1, "bresp": 2, "bvalid": 1, "arready": 1, "rdata": bits}
            | {"rresp": 2, "rlast": 1, "rvalid": 1},
        )
        address = Signal(32)
        self.comb += bus.adr.eq(address[32 - len(bus.adr) :])
        outputs = ("cyc", "stb", "we", "dat_w", "sel", "cti", "bte")
        self.specials += instance(
            "sonde_wishbone_master",
            {"DATA_WIDTH": bits, "BURST_BEATS": BURST_BYTES * 8 // bits},
            **slave_pins("s_axi", port),
            **{f"o_m_wb_{pin}": getattr(bus, pin) for pin in outputs},
            **{f"i_m_wb_{pin}": getattr(bus, pin) for pin in ("ack", "err", "dat_r")},
            o_m_wb_adr=address,
            i_m_wb_stall=0,
        )
        return {**master_pins("m_axi", port), "i_m_axi_bid": 0, "i_m_axi_rid": 0}

    def _share(self, master: Any, memory: Any, offset: int) -> int:
        """Give Sonde and an uncached slave the region's bytes of that memory, and no others."""
        view = _bus(32)
        fitted = [_bus(memory.data_width), _bus(memory.data_width)]
        self.submodules += wishbone.Converter(master, fitted[0])
        self.submodules += wishbone.Converter(view, fitted[1])
        chosen = _bus(memory.data_width)
        self.submodules.arbiter = wishbone.Arbiter(fitted, chosen)

        word_bytes = memory.data_width // 8
        word_bits = (self.size // word_bytes).bit_length() - 1
        self.comb += chosen.connect(memory, omit={"adr"})
        self.comb += memory.adr.eq(chosen.adr[:word_bits] | offset // word_bytes)
        return map_uncached(self._soc, REGION, view, self.size)

    def do_finalize(self) -> None:
        if self._in_main_ram is None:
            return
        start = self._in_main_ram.origin
        for name, other in self._soc.bus.regions.items():
            if name != REGION and start - other.size < other.origin < start + self.size:
                raise ValueError(
                    f"Sonde: the region {name} overlaps the top of main RAM, which holds the "
                    "capture. Move it, or choose memory='sram'"
                )
