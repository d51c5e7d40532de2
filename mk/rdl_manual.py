"""Write the manual's page of a register map."""

from collections.abc import Iterator

from rdl_constants import enumeration_of, members, name_of, reset_of
from systemrdl.node import AddressableNode, FieldNode, RegfileNode, RegNode


def access_of(field: FieldNode) -> str:
    if field.get_property("onwrite") is not None:
        return "W1C"
    return "R" * field.is_sw_readable + "W" * field.is_sw_writable


def prose(node: AddressableNode | FieldNode) -> str:
    text = node.get_property("desc") or ""
    if isinstance(node, FieldNode) and (encoding := enumeration_of(node)):
        values = ", ".join(f"{value} `{name}`" for name, value in encoding.values.items())
        text = f"{values}. {text}".strip()
    return text.replace("*", "×").replace("|", "\\|")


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


def register_page(notice: str, top: AddressableNode) -> Iterator[str]:
    yield f"<!-- {notice} -->"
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
