"""Usage: listing.py STYLE < FILE. Prints the bytes as a tool lists memory, or word-swapped."""

import sys
from collections.abc import Callable, Iterator

ADDRESS = 0x80000000


def values(row: bytes, width: int, prefix: str = "", between: str = " ") -> str:
    words = (row[at : at + width] for at in range(0, len(row), width))
    return between.join(prefix + word[::-1].hex() for word in words)


def characters(row: bytes) -> str:
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)


def u_boot(width: int) -> Callable[[int, bytes], str]:
    return lambda at, row: f"{at:08x}: {values(row, width)}  {characters(row)}"


def gdb(width: int) -> Callable[[int, bytes], str]:
    return lambda at, row: f"{at:#x} <region+{at - ADDRESS}>:\t" + values(row, width, "0x", "\t")


# The command, the bytes in a line, and the line.
LISTINGS: dict[str, tuple[str, int, Callable[[int, bytes], str]]] = {
    "u-boot-bytes": ("=> md.b 80000000 10000", 16, u_boot(1)),
    "u-boot-halves": ("=> md.w 80000000 8000", 16, u_boot(2)),
    "u-boot-words": ("=> md 80000000 4000", 16, u_boot(4)),
    "u-boot-quads": ("=> md.q 80000000 2000", 16, u_boot(8)),
    "openocd-bytes": ("> mdb 0x80000000 65536", 32, lambda at, row: f"{at:#x}: {values(row, 1)} "),
    "openocd-words": ("> mdw 0x80000000 16384", 32, lambda at, row: f"{at:#x}: {values(row, 4)} "),
    "gdb-bytes": ("(gdb) x/65536xb region", 8, gdb(1)),
    "gdb-words": ("(gdb) x/16384xw region", 16, gdb(4)),
    "gdb-giants": ("(gdb) x/8192xg region", 16, gdb(8)),
    "litex": (
        "litex> mem_read 0x80000000 0x10000\nMemory dump:",
        16,
        lambda at, row: f"{at:#x}  {values(row, 1):47}  {characters(row):16}",
    ),
}


def rows(data: bytes, length: int) -> Iterator[tuple[int, bytes]]:
    return ((ADDRESS + at, data[at : at + length]) for at in range(0, len(data), length))


def main(style: str, data: bytes) -> None:
    if style.startswith("swapped-"):
        for _, word in rows(data, int(style.removeprefix("swapped-"))):
            sys.stdout.buffer.write(word[::-1])
        return
    command, length, line = LISTINGS[style]
    print(command, *(line(at, row) for at, row in rows(data, length)), command.split()[0], sep="\n")


main(sys.argv[1], sys.stdin.buffer.read())
