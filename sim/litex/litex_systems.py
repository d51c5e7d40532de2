"""Usage: litex_systems.py SYSTEM FOLDER

Writes the Verilog and the headers of a LiteX SoC with Sonde, for sonde_litex_top.sv to run.
"""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import logging
import sys
from pathlib import Path
from typing import Any

from litedram import modules
from litedram.phy.model import SDRAMPHYModel
from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHYModel, Stream2Wishbone
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from migen import Cat, Mux
from sonde_litex import Sonde, add_sonde

CLOCK_HZ = 100_000_000
ROM_BYTES = 0x10000
SETTINGS = ("mode", "iterations", "data_bytes", "sample_event", "sample_period")
REPORTS = ("console", "capture", "measuring", "finish")
STREAM = {"valid": 1, "ready": 1, "data": 8}


def pads(name: str, bits: dict[str, int]) -> tuple[Any, ...]:
    return (name, 0, *(Subsignal(wire, Pins(width)) for wire, width in bits.items()))


class Testbench(LiteXModule):
    """Registers through which firmware gets its settings from the simulator, and reports to it."""

    def __init__(self, settings: Any, reports: Any) -> None:
        for name in SETTINGS:
            setattr(self, name, CSRStatus(32, name=name))
            self.comb += getattr(self, name).status.eq(getattr(settings, name))
        for name in REPORTS:
            register = CSRStorage(32, name=name)
            setattr(self, name, register)
            self.comb += getattr(reports, name).eq(Cat(register.storage, register.re))
        self.cycle = CSRStatus(32, name="cycle")
        self.sync += self.cycle.status.eq(self.cycle.status + 1)
        self.probe = CSRStorage(32, name="probe")  # drives the signals of the tests


class SimulatedSoC(SoCCore):
    def __init__(self, sdram: Any = None, sdram_bits: int = 32, **options: Any) -> None:
        platform = SimPlatform(
            "SIM",
            [
                ("sys_clk", 0, Pins(1)),
                pads("settings", dict.fromkeys(SETTINGS, 32)),
                pads("reports", dict.fromkeys(REPORTS, 33)),
                pads(
                    "bridge",
                    {
                        f"{end}_{wire}": n
                        for end in ("source", "sink")
                        for wire, n in STREAM.items()
                    },
                ),
            ],
        )
        self.crg = CRG(platform.request("sys_clk"))
        super().__init__(
            platform,
            CLOCK_HZ,
            with_uart=False,
            integrated_rom_size=ROM_BYTES,
            integrated_rom_init=[0],  # so that the ROM reads sim_rom.init, which each run replaces
            integrated_main_ram_size=0 if sdram else 0x20000,
            **options,
        )
        if sdram:
            self.sdrphy = SDRAMPHYModel(sdram, data_width=sdram_bits, clk_freq=CLOCK_HZ)
            self.add_sdram("sdram", phy=self.sdrphy, module=sdram)
        self.testbench = Testbench(platform.request("settings"), platform.request("reports"))
        self.bridge_phy = RS232PHYModel(platform.request("bridge"))
        self.bridge = Stream2Wishbone(self.bridge_phy, clk_freq=CLOCK_HZ)
        self.bus.add_master("bridge", self.bridge.wishbone)


def demo(memory: str | None) -> SimulatedSoC:
    soc = SimulatedSoC(modules.MT48LC16M16(CLOCK_HZ, "1:1"), cpu_variant="standard")
    sonde = add_sonde(soc, memory=memory)
    sonde.add_counter("L2 refills", soc.l2_cache.slave.ack & ~soc.l2_cache.slave.we)
    sonde.add_span("timer pending", soc.timer0.ev.irq)
    return soc


def add_probes(sonde: Sonde, probe: Any) -> None:
    """For firmware/checks.c: a signal of every kind, and names that need quoting."""
    sonde.add_counter("probe sum", Mux(probe.re, probe.storage[:3], 0))
    for mode in ("high", "low", "rise", "fall"):
        sonde.add_counter(f"probe {mode}", probe.storage[8:10], mode)
    sonde.add_counter('writes, "quoted" \\ ??/ \N{MICRO SIGN}', probe.re)
    sonde.add_event("probe written", probe.re, Cat(probe.storage, ~probe.storage[:8]))
    sonde.add_span("probe up", probe.storage[8:10])
    sonde.add_trigger(probe.storage[31])
    sonde.add_firmware_span("probing")


def compressed() -> SimulatedSoC:
    """Compressed instructions, a compressed trace, and an SDRAM port of 128 bits."""
    soc = SimulatedSoC(modules.MT41K64M16(CLOCK_HZ, "1:4"), sdram_bits=16, cpu_variant="imac")
    sonde = add_sonde(soc, region_bytes=1 << 15, parameters={"TRACE_COMPRESS": 1})
    add_probes(sonde, soc.testbench.probe)
    return soc


def unknown() -> SimulatedSoC:
    """A core with no tap, an AXI4-Lite bus, and no SDRAM."""
    soc = SimulatedSoC(cpu_type="picorv32", bus_standard="axi-lite")
    add_probes(add_sonde(soc), soc.testbench.probe)
    return soc


SYSTEMS = {
    "standard": lambda: demo(None),
    "shared": lambda: demo("bus"),
    "compressed": compressed,
    "unknown": unknown,
}


def main(system: str, folder: Path) -> None:
    logging.basicConfig(level=logging.WARNING)
    soc = SYSTEMS[system]()
    Builder(soc, output_dir=str(folder), compile_software=False).build(run=False)
    # Verilator evaluates all that depends on a public signal once more at each edge.
    for core in folder.glob("gateware/VexRiscv*.v"):
        core.write_bytes(core.read_bytes().replace(b"/* verilator public */", b""))
    arguments = [f"-I{path}" for path in soc.platform.verilog_include_paths]
    arguments += [source[0] for source in soc.platform.sources]
    arguments += ["-DSONDE_LITEX_VEXRISCV"] if soc.cpu.name == "vexriscv" else []
    (folder / "verilator.f").write_text("".join(f'"{argument}"\n' for argument in arguments))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
