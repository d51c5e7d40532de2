"""Rewrites a binary AIGER file, so that PDR may use each assertion as a lemma.

PDR learns its invariant as clauses over the registers, even the part that an assertion already
states, and a sum or a comparison takes thousands. The new circuit assumes all assertions in this
cycle, and asserts them of the next. That leaves PDR only what they rest on. It says nothing of the
first cycle, which needs a check of its own.
"""

from pathlib import Path
from typing import BinaryIO


def read_number(file: BinaryIO) -> int:
    byte = file.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * read_number(file)


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([128 + value % 128]) + number(value // 128)


def write_one_step_ahead(source: Path, target: Path) -> None:
    with source.open("rb") as file:
        counts = [*map(int, file.readline().split()[1:]), 0, 0]
        _, inputs, latches, outputs, ands, bads, constraints = counts[:7]
        # A line with more than one number is refused: all latches must start at zero.
        nexts, _, broken, assumed = (
            [int(file.readline()) for _ in range(count)]
            for count in (latches, outputs, bads, constraints)
        )
        operands = []
        for index in range(ands):
            left = 2 * (1 + inputs + latches + index) - read_number(file)
            operands.append((left, left - read_number(file)))

    gates = bytearray()
    last = 2 * inputs + latches

    def both(left: int, right: int) -> int:
        nonlocal last
        last += 1
        gates.extend(number(2 * last - max(left, right)) + number(abs(left - right)))
        return 2 * last

    def cycle(first_input: int, state: list[int]) -> list[int]:
        """The new literal of each old one, in one copy of the logic."""
        new = [0, 1, *range(2 * first_input, 2 * (first_input + inputs))]
        for literal in state:
            new += [literal, literal ^ 1]
        for left, right in operands:
            literal = both(new[left], new[right])
            new += [literal, literal ^ 1]
        return new

    now = cycle(1, [2 * (1 + 2 * inputs + latch) for latch in range(latches)])
    then = cycle(1 + inputs, [now[literal] for literal in nexts])
    legal = 1
    for literal in assumed:
        legal = both(legal, then[literal])
    lines = [
        *(now[literal] for literal in nexts),
        *(both(legal, then[literal]) for literal in broken),
        *(now[literal] for literal in assumed),
        *(now[literal] ^ 1 for literal in broken),
    ]
    sizes = (last, 2 * inputs, latches, 0, last - 2 * inputs - latches, bads, constraints + bads)
    text = "\n".join([f"aig {' '.join(map(str, sizes))}", *map(str, lines), ""])
    target.write_bytes(text.encode() + gates)
