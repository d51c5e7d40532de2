"""What Sonde needs to see of a core, and the call trace and PC sampler that it feeds."""

# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

from dataclasses import dataclass, field
from typing import Any

from migen import Cat, Constant, Instance, Signal, wrap

from .names import EventClass
from .verilog import Pins, instance, master_pins, registered

MOST_LINES = 15
UNKNOWN_ADDRESS = 0xFFFF_FFFF


@dataclass
class CoreTap:
    """Migen values in the `sys` domain, all of the same cycle. docs/litex.md describes them."""

    valid: Any  # an instruction retires, or with `trap` raises an exception
    pc: Any
    instruction: Any = None  # RISC-V only. Without it there is no call trace
    next_pc: Any = None
    trap: Any = None
    interrupt: Any = None  # it is the first of an interrupt's handler
    cause: Any = None  # with `trap`: mcause
    fault_address: Any = None  # and mtval
    lines: dict[str, Any] = field(default_factory=dict)  # one bit each, to count and to sample by


def _word(module: Any, value: Any, bits: int, default: int = 0) -> Any:
    if value is None:
        return Constant(default, bits)
    fitted = Signal(bits)
    module.comb += fitted.eq(value)
    return registered(module, fitted)


class Retirement:
    """A tap, one cycle later and with nothing left out."""

    def __init__(self, module: Any, tap: CoreTap) -> None:
        if len(tap.lines) > MOST_LINES or any(len(wrap(line)) != 1 for line in tap.lines.values()):
            raise ValueError(f"Sonde: a core has at most {MOST_LINES} lines, each of one bit")
        self.tap = tap
        self.valid = _word(module, tap.valid, 1)
        self.pc = _word(module, tap.pc, 32)
        self.instruction = _word(module, tap.instruction, 32)
        self.next_pc = _word(module, tap.next_pc, 32, UNKNOWN_ADDRESS)
        self.trap = self.valid & _word(module, tap.trap, 1)
        self.interrupt = self.valid & _word(module, tap.interrupt, 1)
        self.cause = _word(module, tap.cause, 6)
        self.fault_address = _word(module, tap.fault_address, 32, UNKNOWN_ADDRESS)
        self.lines = {name: _word(module, line, 1) for name, line in tap.lines.items()}
        self.retires = self.valid & ~self.trap

    def counters(self) -> dict[str, Any]:
        counters = {"instructions": self.retires}
        if self.tap.trap is not None:
            counters["exceptions"] = self.trap
        if self.tap.interrupt is not None:
            counters["interrupts"] = self.interrupt
        return counters | self.lines

    def call_trace(self, payload_words: int, source: Any, trigger: Signal) -> Instance:
        return instance(
            "sonde_call_trace",
            {
                "TRACE_PAYLOAD_WORDS": payload_words,
                "CLASS": EventClass.PROGRAM.value,
                "HAS_NEXT_PC": int(self.tap.next_pc is not None),
                "HAS_CAUSE": int(self.tap.cause is not None),
            },
            i_retire_valid=self.valid,
            i_retire_trap=self.trap,
            i_retire_interrupt=self.interrupt,
            i_retire_insn=self.instruction,
            i_retire_pc=self.pc,
            i_retire_next_pc=self.next_pc,
            i_cause_valid=self.trap,
            i_cause_code=self.cause,
            i_cause_address=self.fault_address,
            o_trigger=trigger,
            **master_pins("trace", source),
        )

    def sampler(self, payload_words: int, source: Any, registers: Pins) -> Instance:
        lines = Cat(*self.lines.values()) if self.lines else Constant(0, 1)
        return instance(
            "sonde_pc_sampler",
            {
                "LINES": len(lines),
                "TRACE_PAYLOAD_WORDS": payload_words,
                "CLASS": EventClass.SAMPLES.value,
            },
            i_retire_valid=self.retires,
            i_retire_pc=self.pc,
            i_lines=lines,
            **registers,
            **master_pins("trace", source),
        )
