"""Name the constants of a SystemRDL description, for every language alike.

An addrmap describes either registers, or with `stored = true` the words of structures in memory.
Its parameters become plain constants.
"""

from collections.abc import Iterator
from typing import NamedTuple

from systemrdl.node import AddressableNode, AddrmapNode, FieldNode, Node, RegfileNode, RegNode

PAGE_WORDS = 32  # what one sonde_reg_page decodes


class Constant(NamedTuple):
    name: str
    value: int
    bits: int = 0  # or 0 for an integer
    is_hexadecimal: bool = False


class Enumeration(NamedTuple):
    title: str
    bits: int
    values: dict[str, int]


def name_of(node: AddressableNode) -> str:
    """A register in a group takes the group's name as its prefix, once."""
    group = node.parent
    if isinstance(group, RegfileNode) and not node.inst_name.startswith(group.inst_name + "_"):
        return f"{group.inst_name}_{node.inst_name}"
    return node.inst_name


def members(node: AddressableNode) -> list[AddressableNode]:
    return [child for child in node.children() if isinstance(child, AddressableNode)]


def reset_of(field: FieldNode) -> int | None:
    reset = field.get_property("reset")
    return reset if isinstance(reset, int) else None


def own_property(node: Node, name: str) -> object:
    """The value of a user-defined property, which a source need not define."""
    return node.get_property(name) if name in node.list_properties() else None


def enumeration_of(field: FieldNode) -> Enumeration | None:
    encoding = field.get_property("encode")
    if encoding is None:
        return None
    values = {member.name: member.value for member in encoding}
    return Enumeration(encoding.type_name.upper(), field.width, values)


def enumerations_of(top: AddrmapNode) -> list[Enumeration]:
    found = (enumeration_of(node) for node in top.descendants() if isinstance(node, FieldNode))
    return list({each.title: each for each in found if each}.values())


def field_constants(name: str, field: FieldNode) -> Iterator[Constant]:
    yield Constant(f"{name}_LSB", field.lsb)
    yield Constant(f"{name}_WIDTH", field.width)
    yield Constant(f"{name}_MASK", (2**field.width - 1) << field.lsb, 32, True)


def mapped_words(first: RegNode) -> int:
    """A bit for each word that is a register, in the page that `first` starts."""
    assert isinstance(first.parent, AddressableNode)
    registers = [node for node in members(first.parent) if isinstance(node, RegNode)]
    words = {
        (node.raw_address_offset - first.raw_address_offset) // 4 + element
        for node in registers
        for element in range(node.total_size // 4)
    }
    return sum(1 << word for word in words if 0 <= word < PAGE_WORDS)


def register_constants(node: AddressableNode) -> Iterator[Constant]:
    name = f"SONDE_{name_of(node)}"
    yield Constant(name, node.raw_address_offset, is_hexadecimal=True)
    if node.array_dimensions and node.array_stride:
        yield Constant(f"{name}_STRIDE", node.array_stride, is_hexadecimal=True)
        yield Constant(f"{name}_ELEMENTS", node.array_dimensions[0])
    if not isinstance(node, RegNode):
        return
    yield Constant(f"{name}_WORD", node.raw_address_offset // 4 % PAGE_WORDS)
    if page := own_property(node, "starts_page"):
        yield Constant(f"SONDE_{page}_MAPPED", mapped_words(node), 32, True)
    fields = node.fields()
    if all(reset_of(field) is not None for field in fields):
        reset = sum((reset_of(field) or 0) << field.lsb for field in fields)
        yield Constant(f"{name}_RESET", reset, 32, True)
    for field in fields:
        yield from field_constants(f"{name}_{field.inst_name}", field)


def stored_constants(node: AddressableNode) -> Iterator[Constant]:
    """A structure has only a size. A field with a reset value is a constant of the format."""
    name = f"SONDE_{name_of(node)}"
    if not isinstance(node, RegNode):
        yield Constant(f"{name}_BYTES", node.size)
        yield Constant(f"{name}_WORDS", node.size // 4)
        return
    if isinstance(node.parent, RegfileNode):
        yield Constant(name, node.raw_address_offset)
        yield Constant(f"{name}_WORD", node.raw_address_offset // 4)
    for field in node.fields():
        field_name = f"{name}_{field.inst_name}"
        if field.width < 32:
            yield from field_constants(field_name, field)
        if (value := reset_of(field)) is not None:
            yield Constant(field_name, value, field.width, True)


def constants_of(top: AddrmapNode) -> list[list[Constant]]:
    """All constants, in a group for each register, word and encoding."""
    describe = stored_constants if own_property(top, "stored") else register_constants
    parameters = [
        Constant(f"SONDE_{parameter.name}", parameter.get_value())
        for parameter in top.inst.parameters
    ]
    encodings = [
        [Constant(f"SONDE_{title}_{name}", value, bits) for name, value in values.items()]
        for title, bits, values in enumerations_of(top)
    ]
    nodes = [node for node in top.descendants() if isinstance(node, AddressableNode)]
    groups = [parameters, *encodings, *(list(describe(node)) for node in nodes)]
    return [group for group in groups if group]
