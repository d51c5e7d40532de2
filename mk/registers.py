"""Write the Verilog constants, the C header and the manual's page of the register map.

Usage: registers.py MAP.rdl OUTPUT_ROOT

PeakRDL's own exporters give structs with bit fields and a page per register; the driver needs
plain offsets for its access hooks, and the RTL needs constants that leak no macro.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddressableNode, FieldNode, RegfileNode, RegNode

NOTICE = "Generated from rtl/sonde.rdl by `make registers`. Do not edit."


def name_of(node: AddressableNode) -> str:
    """A register in a group takes the group's name as its prefix, once."""
    group = node.parent
    if isinstance(group, RegfileNode) and not node.inst_name.startswith(group.inst_name + "_"):
        return f"{group.inst_name}_{node.inst_name}"
    return node.inst_name


def members(node: AddressableNode) -> list[AddressableNode]:
    return [child for child in node.children() if isinstance(child, AddressableNode)]


def walk(node: AddressableNode) -> Iterator[AddressableNode]:
    for child in members(node):
        yield child
        yield from walk(child)


def reset_of(field: FieldNode) -> int | None:
    reset = field.get_property("reset")
    return reset if isinstance(reset, int) else None


def constants(node: AddressableNode) -> Iterator[tuple[str, int, str]]:
    """Yield the name, value and kind of each constant of a register or group."""
    name = f"SONDE_{name_of(node)}"
    yield name, node.raw_address_offset, "offset"
    if node.array_dimensions and node.array_stride:
        yield f"{name}_STRIDE", node.array_stride, "offset"
        yield f"{name}_ELEMENTS", node.array_dimensions[0], "number"
    if isinstance(node, RegNode):
        fields = node.fields()
        if all(reset_of(field) is not None for field in fields):
            yield f"{name}_RESET", sum((reset_of(f) or 0) << f.lsb for f in fields), "word"
        for field in fields:
            yield f"{name}_{field.inst_name}_LSB", field.lsb, "number"
            yield f"{name}_{field.inst_name}_WIDTH", field.width, "number"
            yield f"{name}_{field.inst_name}_MASK", (2**field.width - 1) << field.lsb, "word"


def verilog(top: AddressableNode) -> Iterator[str]:
    forms = {
        "offset": "localparam integer {} = 'h{:X};",
        "number": "localparam integer {} = {};",
        "word": "localparam [31:0] {} = 32'h{:08X};",
    }
    yield f"// {NOTICE}"
    yield "// Include it inside a module. A register of a group has its offset within one element."
    yield ""
    yield "// Each module uses a few of these."
    yield "// verilator lint_save"
    yield "// verilator lint_off UNUSEDPARAM"
    for node in walk(top):
        yield ""
        yield from (forms[kind].format(name, value) for name, value, kind in constants(node))
    yield ""
    yield "// verilator lint_restore"


def c_header(top: AddressableNode) -> Iterator[str]:
    forms = {
        "offset": "#define {} 0x{:X}u",
        "number": "#define {} {}u",
        "word": "#define {} 0x{:08X}u",
    }
    yield f"/* {NOTICE}"
    yield " * Offsets are in bytes. A register of a group has its offset within one element, as in"
    yield " * SONDE_FIFO + n * SONDE_FIFO_STRIDE + SONDE_FIFO_DOORBELL. Masks are in place. */"
    yield "#ifndef SONDE_REGS_H"
    yield "#define SONDE_REGS_H"
    for node in walk(top):
        yield ""
        yield from (forms[kind].format(name, value) for name, value, kind in constants(node))
    yield ""
    yield "#endif"


def access_of(field: FieldNode) -> str:
    if field.get_property("onwrite") is not None:
        return "W1C"
    return "R" * field.is_sw_readable + "W" * field.is_sw_writable


def prose(node: AddressableNode | FieldNode) -> str:
    return (node.get_property("desc") or "").replace("*", "×").replace("|", "\\|")


def field_cells(field: FieldNode) -> list[str]:
    bits = str(field.lsb) if field.width == 1 else f"{field.msb}:{field.lsb}"
    reset = reset_of(field)
    shown = "" if reset is None else str(reset) if reset < 10 else f"0x{reset:X}"
    return [f"`{field.inst_name}`", bits, access_of(field), shown]


def table(registers: list[RegNode]) -> Iterator[str]:
    yield "| Offset | Register | Field | Bits | Access | Reset | Meaning |"
    yield "|---|---|---|---|---|---|---|"
    for reg in registers:
        count = f"[{reg.array_dimensions[0]}]" if reg.array_dimensions else ""
        head = [f"0x{reg.raw_address_offset:03X}", f"`{name_of(reg)}{count}`"]
        first, *others = reg.fields()
        if others:
            rows = [[*head, "", "", "", "", prose(reg)]]
            rows += [["", "", *field_cells(field), prose(field)] for field in reg.fields()]
        else:
            rows = [[*head, *field_cells(first), f"{prose(reg)} {prose(first)}".strip()]]
        yield from ("| " + " | ".join(row) + " |" for row in rows)


def markdown(top: AddressableNode) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->"
    yield "# Registers"
    yield ""
    yield "Registers are 32 bits wide, and offsets are in bytes. Writing 1 clears a W1C bit."
    yield "Arrays have their largest size here; elements beyond the parameters are unmapped."
    yield "[Integration](integration.md#control-port) says how the port refuses an access."
    yield "`sw/driver/sonde_regs.h` and `rtl/sonde_regs.vh` prefix each name with `SONDE_`."
    yield from ("", "## Single registers", "")
    yield from table([node for node in members(top) if isinstance(node, RegNode)])
    for group in members(top):
        if isinstance(group, RegfileNode) and group.array_dimensions:
            yield from ("", f"## `{group.inst_name}[{group.array_dimensions[0]}]`", "")
            yield prose(group)
            yield f"Element n is at 0x{group.raw_address_offset:X} + n × 0x{group.array_stride:X}."
            yield ""
            yield from table([node for node in members(group) if isinstance(node, RegNode)])


def main(source: str, root: str) -> None:
    compiler = RDLCompiler()
    compiler.compile_file(source)
    top = compiler.elaborate().top
    names = [name for node in walk(top) for name, _, _ in constants(node)]
    if clashes := {name for name in names if names.count(name) > 1}:
        sys.exit(f"{source}: two constants would be called {', '.join(sorted(clashes))}")
    for path, lines in (
        (Path(root, "rtl/sonde_regs.vh"), verilog(top)),
        (Path(root, "sw/driver/sonde_regs.h"), c_header(top)),
        (Path(root, "docs/registers.md"), markdown(top)),
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
