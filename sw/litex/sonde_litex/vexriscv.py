"""Taps VexRiscv, which has no trace port, by adding outputs to a build-time copy of its Verilog."""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import re
from pathlib import Path
from typing import Any

from litex import get_data_mod
from litex.soc.cores.cpu.vexriscv.core import CPU_VARIANTS
from litex.soc.interconnect.wishbone import CTI_BURST_END, CTI_BURST_INCREMENTING
from migen import If, Module, Mux, Signal

from .core import CoreTap
from .verilog import registered

# The wires inside the core that become outputs, with their bits.
WIRES = {
    "lastStageIsFiring": 1,
    "lastStagePc": 32,
    "lastStageInstruction": 32,
    "writeBack_FORMAL_PC_NEXT": 32,
    "CsrPlugin_jumpInterface_valid": 1,
    "CsrPlugin_jumpInterface_payload": 32,
    "CsrPlugin_interruptJump": 1,
    "CsrPlugin_hadException": 1,
    "CsrPlugin_trapCause": 4,
    "CsrPlugin_exceptionPortCtrl_exceptionContext_badAddr": 32,
}
MODULE = re.compile(r"^(module\s+VexRiscv\s*\()(.*?)^endmodule", re.MULTILINE | re.DOTALL)


class UnknownVariant(Exception):
    """Says why this VexRiscv cannot be tapped."""


def _read(path: Path) -> str:
    return path.read_text(encoding="latin-1")  # which keeps every byte


def _own_sources(platform: Any) -> list[Any]:
    """The platform's sources that hold a VexRiscv."""
    return [
        source
        for source in platform.sources
        if source[1] == "verilog"
        and Path(source[0]).is_file()
        and MODULE.search(_read(Path(source[0])))
    ]


def with_outputs(verilog: str) -> str:
    module = MODULE.search(verilog)
    if module is None:
        raise UnknownVariant("its Verilog has no module VexRiscv")
    declared = set(re.findall(r"^\s*(?:wire|reg)\s+(?:\[.*?\]\s*)?(\w+)", module[2], re.MULTILINE))
    if missing := [wire for wire in WIRES if wire not in declared]:
        raise UnknownVariant(f"its Verilog lacks {', '.join(missing)}")
    ports = "".join(f"\n  output [{bits - 1}:0] sonde_{wire}," for wire, bits in WIRES.items())
    drivers = "".join(f"  assign sonde_{wire} = {wire};\n" for wire in WIRES)
    head_end, body_end = module.end(1), module.end(2)
    return verilog[:head_end] + ports + module[2] + drivers + verilog[body_end:]


class VexRiscvTap(Module):
    def __init__(self, cpu: Any) -> None:
        self._platform = cpu.platform
        self._verilog = self._take_verilog(cpu)
        wire = {name: Signal(bits, name=name) for name, bits in WIRES.items()}
        cpu.cpu_params.update({f"o_sonde_{name}": signal for name, signal in wire.items()})

        retires, traps = wire["lastStageIsFiring"], wire["CsrPlugin_hadException"]
        interrupted = Signal()
        self.sync += If(wire["CsrPlugin_interruptJump"], interrupted.eq(1)).Elif(
            retires | traps, interrupted.eq(0)
        )
        # An exception shows a cycle late, when the stage still has its PC but the next instruction.
        instruction = wire["lastStageInstruction"]
        self.tap = CoreTap(
            valid=retires | traps,
            pc=wire["lastStagePc"],
            instruction=Mux(traps, registered(self, instruction), instruction),
            # The core's own next PC leaves out mret and sret.
            next_pc=Mux(
                wire["CsrPlugin_jumpInterface_valid"],
                wire["CsrPlugin_jumpInterface_payload"],
                wire["writeBack_FORMAL_PC_NEXT"],
            ),
            trap=traps,
            interrupt=interrupted,
            cause=wire["CsrPlugin_trapCause"],
            fault_address=wire["CsrPlugin_exceptionPortCtrl_exceptionContext_badAddr"],
            lines=self._misses(cpu.ibus, cpu.dbus)
            | {
                "data stall cycles": ~retires & cpu.dbus.cyc,
                "fetch stall cycles": ~retires & ~cpu.dbus.cyc & cpu.ibus.cyc,
            },
        )

    @staticmethod
    def _take_verilog(cpu: Any) -> str:
        """The core's Verilog with its new outputs. LiteX no longer adds the original."""
        if not cpu.external_variant:
            folder = Path(get_data_mod("cpu", "vexriscv").data_location)
            verilog = with_outputs(_read(folder / f"{CPU_VARIANTS[cpu.variant]}.v"))
            cpu.external_variant = True
            return verilog
        sources = _own_sources(cpu.platform)
        if len(sources) != 1:
            raise UnknownVariant(f"{len(sources)} of the platform's sources hold a module VexRiscv")
        verilog = with_outputs(_read(Path(sources[0][0])))
        cpu.platform.sources.remove(sources[0])
        return verilog

    def _misses(self, ibus: Any, dbus: Any) -> dict[str, Any]:
        """A miss is a refill, and only a refill is a burst."""
        misses = {}
        if re.search(r"\bmodule\s+DataCache\b", self._verilog):
            # At its start, before an interrupt's handler can retire and take the blame.
            in_burst = dbus.cyc & (dbus.cti == CTI_BURST_INCREMENTING)
            misses["data cache misses"] = in_burst & ~registered(self, in_burst)
        if re.search(r"\bmodule\s+InstructionCache\b", self._verilog):
            # At its end, when the instructions before it have retired.
            misses["instruction cache misses"] = ibus.ack & (ibus.cti == CTI_BURST_END)
        return misses

    def do_finalize(self) -> None:
        if _own_sources(self._platform):
            raise ValueError("Sonde: call use_external_variant before add_sonde, which taps it")
        copy = Path(self._platform.output_dir or "build") / "gateware" / "VexRiscv_Sonde.v"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(self._verilog, encoding="latin-1")
        self._platform.add_source(str(copy))
