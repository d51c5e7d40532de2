"""Write the Verilog constants, the C headers and the manual's pages of the SystemRDL sources.

Usage: registers.py OUTPUT_ROOT SOURCE.rdl...

PeakRDL's own exporters give structs with bit fields and a page per register; the driver needs
plain offsets for its access hooks, and the RTL needs constants that leak no macro.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from rdl_constants import Constant, Enumeration, constants_of, enumerations_of
from rdl_manual import register_page
from systemrdl.compiler import RDLCompiler


def verilog(notice: str, groups: list[list[Constant]]) -> Iterator[str]:
    yield f"// {notice}"
    yield "// Include it inside a module. A member of a group has its offset within one element."
    yield ""
    yield "// Each module uses a few of these."
    yield "// verilator lint_save"
    yield "// verilator lint_off UNUSEDPARAM"
    for group in groups:
        yield ""
        for name, value, bits, is_hexadecimal in group:
            if bits:
                digits = f"h{value:0{(bits + 3) // 4}X}" if is_hexadecimal else f"d{value}"
                yield f"localparam [{bits - 1}:0] {name} = {bits}'{digits};"
            else:
                digits = f"'h{value:X}" if is_hexadecimal else str(value)
                yield f"localparam integer {name} = {digits};"
    yield ""
    yield "// verilator lint_restore"


def c_header(
    notice: str, stem: str, groups: list[list[Constant]], enumerations: list[Enumeration]
) -> Iterator[str]:
    # The Linux driver includes these, and the kernel gives perf only to GPL modules.
    yield "/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */"
    yield f"/* {notice}"
    yield " * Offsets are in bytes. A member of a group has its offset within one element, as in"
    yield " * SONDE_FIFO + n * SONDE_FIFO_STRIDE + SONDE_FIFO_DOORBELL. Masks are in place."
    yield ' * SONDE_FOR_EACH_* calls X(NAME, value, "name") for each value of an encoding. */'
    yield f"#ifndef {stem.upper()}_H"
    yield f"#define {stem.upper()}_H"
    for group in groups:
        yield ""
        for name, value, bits, is_hexadecimal in group:
            digits = f"0x{value:0{(bits + 3) // 4}X}" if is_hexadecimal else str(value)
            yield f"#define {name} {digits}u"
    for title, _, values in enumerations:
        calls = [f'    X({name}, {value}, "{name.lower()}")' for name, value in values.items()]
        yield ""
        yield " \\\n".join([f"#define SONDE_FOR_EACH_{title}(X)", *calls])
    yield ""
    yield "#endif"


def write(path: Path, lines: Iterator[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def generate(root: Path, source: Path) -> None:
    compiler = RDLCompiler()
    compiler.compile_file(str(source))
    top = compiler.elaborate().top
    groups = constants_of(top)
    names = [constant.name for group in groups for constant in group]
    if clashes := {name for name in names if names.count(name) > 1}:
        sys.exit(f"{source}: two constants would be called {', '.join(sorted(clashes))}")

    notice = f"Generated from {source} by `make registers`. Do not edit."
    is_main_map = source.stem == "sonde"
    stem = "sonde_regs" if is_main_map else source.stem
    write(root / f"rtl/{stem}.vh", verilog(notice, groups))
    # The driver and the model are each complete without the other.
    for folder in ("sw/driver", "model/encodings"):
        write(root / folder / f"{stem}.h", c_header(notice, stem, groups, enumerations_of(top)))
    if is_main_map:
        write(root / "docs/registers.md", register_page(notice, top))


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        generate(Path(sys.argv[1]), Path(argument))
