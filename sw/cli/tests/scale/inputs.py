"""Large programs, and long captures of them."""

import json
from pathlib import Path

from support import BUILD, RISCV, RV32, run

HEADER = """struct state { unsigned word[8]; struct state *next; };
static inline __attribute__((always_inline)) unsigned mix(unsigned a, unsigned b) {
    return (a ^ b >> 3) + b;
}
static inline __attribute__((always_inline)) unsigned fold(struct state *s, unsigned at) {
    unsigned sum = mix(s->word[at & 7], at);
    return s->next ? mix(sum, s->next->word[0]) : sum;
}
"""
FUNCTION = """unsigned handle_request_{0}(struct state *s, unsigned count) {{
    unsigned sum = {0};
    for (unsigned i = 0; i < count; i++)
        sum += fold(s, sum + i);
    return s->word[1] = sum;
}}
"""
COMPILER = [RISCV + "gcc", *RV32, "-g", "-nostdlib", "-ffreestanding", "-mno-relax"]
FUNCTIONS_A_UNIT = 100


def compile_unit(functions, *flags):
    Path("unit.c").write_text(HEADER + "".join(map(FUNCTION.format, range(functions))))
    run(*COMPILER, *flags, "-c", "unit.c")


def link(path, objects):
    run(*COMPILER, "-Wl,-e,0", *objects, "-o", path)
    for name in objects:
        Path(name).unlink()
    return path


def program_of_many_units(path, functions):
    """Copies of one optimised unit, each with names of its own."""
    compile_unit(FUNCTIONS_A_UNIT, "-O2")
    objects = [f"unit{number}.o" for number in range(functions // FUNCTIONS_A_UNIT)]
    for name in objects:
        renamed = (f"handle_request_{n} {name[:-2]}_request_{n}\n" for n in range(FUNCTIONS_A_UNIT))
        Path("renamed").write_text("".join(renamed))
        run(RISCV + "objcopy", "--redefine-syms=renamed", "unit.o", name)
    return link(path, objects)


def program_of_one_unit(path, functions):
    """As an amalgamation or link-time optimisation gives. Unoptimised, for the compiler's sake."""
    compile_unit(functions, "-O0")
    return link(path, ["unit.o"])


def long_capture(path, shape, size, program):
    """Returns the numbers of calls, samples and spans in it."""
    symbols = run(RISCV + "nm", "-S", "-n", program)
    return json.loads(run(BUILD / "cli/long_capture", shape, str(size), path, input=symbols))
