"""Sonde's Verilog, and the wiring between its modules and LiteX's buses."""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

from pathlib import Path
from typing import Any

from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from migen import Cat, ClockSignal, Constant, Instance, Module, Record, ResetSignal, Signal
from migen.genlib.record import DIR_M_TO_S, DIR_S_TO_M

PACKAGE = Path(__file__).parent
RTL = PACKAGE / "rtl"
PAGE_BYTES = 0x1000
ADAPTER_ADDRESS_BITS = 8

Pins = dict[str, Any]  # as Migen's Instance takes them


def add_sources(platform: Any) -> None:
    platform.add_verilog_include_path(RTL)
    platform.add_sources(RTL, *(RTL / "sonde.f").read_text().split())
    platform.add_sources(RTL, *sorted(RTL.glob("adapters/*.v")))


def instance(module: str, parameters: dict[str, int], **pins: Any) -> Instance:
    return Instance(
        module,
        **{f"p_{name}": Constant(value, 32) for name, value in parameters.items()},
        i_aclk=ClockSignal(),
        i_aresetn=~ResetSignal(),
        **pins,
    )


def link(requests: dict[str, int], answers: dict[str, int]) -> Record:
    """The wires from a master and those from its slave, each with its bits."""
    return Record(
        [(name, bits, DIR_M_TO_S) for name, bits in requests.items()]
        + [(name, bits, DIR_S_TO_M) for name, bits in answers.items()]
    )


def _pins(prefix: str, wires: Record, outward: int) -> Pins:
    return {
        f"{'o' if direction == outward else 'i'}_{prefix}_{name}": getattr(wires, name)
        for name, _, direction in wires.layout
    }


def master_pins(prefix: str, wires: Record) -> Pins:
    return _pins(prefix, wires, DIR_M_TO_S)


def slave_pins(prefix: str, wires: Record) -> Pins:
    return _pins(prefix, wires, DIR_S_TO_M)


def trace_link(payload_words: int) -> Record:
    event = {"channel": 8, "class": 4, "id": 8, "length": 4, "payload": 32 * payload_words}
    return link({"valid": 1, **event}, {"ready": 1})


def byte_address(bus: Any, bits: int) -> Any:
    """The low bits of a Wishbone bus's address, in bytes."""
    below = (bus.data_width // 8).bit_length() - 1 if bus.addressing == "word" else 0
    padding = [Constant(0, below)] if below else []
    return Cat(*padding, bus.adr, Constant(0, bits))[:bits]


def map_uncached(soc: Any, name: str, bus: Any, size: int) -> int:
    """Put a slave where `soc.mem_map` says, or else in free I/O space, and return its address."""
    region = SoCRegion(origin=soc.mem_map.get(name), size=size, cached=False)
    soc.bus.add_slave(name, bus, region)
    return int(soc.bus.regions[name].origin)


class Slave(Module):
    """A place on the SoC's bus, with the pins for one of Sonde's Wishbone slaves."""

    def __init__(self, soc: Any, name: str, size: int, address_bits: int) -> None:
        bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.origin = map_uncached(soc, name, bus, size)
        self.size = size

        # VexRiscv and LiteX's bridges ignore ERR, and would hold the bus until it times out.
        accepted, refused = Signal(), Signal()
        self.comb += bus.ack.eq(accepted | refused)
        offset = Signal(address_bits)
        self.comb += offset.eq(byte_address(bus, min(address_bits, size.bit_length() - 1)))
        self.pins: Pins = {
            **{f"i_s_wb_{pin}": getattr(bus, pin) for pin in ("cyc", "stb", "we", "dat_w", "sel")},
            "i_s_wb_adr": offset,
            "o_s_wb_ack": accepted,
            "o_s_wb_err": refused,
            "o_s_wb_dat_r": bus.dat_r,
        }


class Registers(Slave):
    """The same for an AXI4-Lite port: Sonde's, or an adapter's page."""

    def __init__(self, soc: Any, name: str, address_bits: int = ADAPTER_ADDRESS_BITS) -> None:
        super().__init__(soc, name, max(1 << address_bits, PAGE_BYTES), address_bits)
        port = link(
            {"awaddr": address_bits, "awprot": 3, "awvalid": 1, "wdata": 32, "wstrb": 4}
            | {"wvalid": 1, "bready": 1, "araddr": address_bits, "arprot": 3, "arvalid": 1}
            | {"rready": 1},
            {"awready": 1, "wready": 1, "bresp": 2, "bvalid": 1, "arready": 1, "rdata": 32}
            | {"rresp": 2, "rvalid": 1},
        )
        self.specials += instance(
            "sonde_wishbone",
            {"CLASSIC": 1, "ADDR_WIDTH": address_bits},
            **self.pins,
            **master_pins("m_axil", port),
        )
        self.pins = slave_pins("s_axil", port)


def registered(module: Any, value: Any) -> Signal:
    """The value one cycle later, so that Sonde adds no logic to the path that it watches."""
    copy = Signal(len(value))
    module.sync += copy.eq(value)
    return copy
