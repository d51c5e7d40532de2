"""ELF files of many kinds, and their names in every view."""

import html
import re
from pathlib import Path

from support import (
    CALL,
    RISCV,
    RV32,
    RV64,
    Program,
    Trace,
    equal,
    functions,
    objects,
    run,
    run_tests,
    sonde,
)

SOURCE = """volatile int sink;
static inline int twice(int x) {
    sink = x;
    return 2 * x;
}
void unused(void) { sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; sink = 7; }
int work(int x) {
    x = twice(x);
    sink = x + 1;
    return x;
}
"""


def sample_each(program, addresses):
    t = Trace(program)
    t.settings(1, 1)
    for time, address in enumerate(addresses):
        t.sample(2 + time, address)
    return t


def names_at(program, addresses):
    return [sample_each(program, [address]).profile()[0]["function"] for address in addresses]


def test_lines_agree_with_addr2line_on_rv32_and_rv64():
    builds = [RV32, ["-gdwarf-4", "-march=rv32i"], [*RV64, "-Wl,-Ttext=0x4080000000"]]
    for flags in builds:
        program = Program({"src/work.c": SOURCE}, *flags)
        code = run(RISCV + "objdump", "--disassemble=work", program.path)
        addresses = re.findall(r"^ *([0-9a-f]+):\t", code, re.MULTILINE)
        places = run(RISCV + "addr2line", "-e", program.path, *addresses).splitlines()
        lines = [place.split(":")[1] for place in places]
        rows = sample_each(program, [int(a, 16) for a in addresses]).profile("--lines")
        equal({r["line"]: int(r["self"]) for r in rows}, {n: lines.count(n) for n in lines})
        equal({(r["function"], r["file"]) for r in rows}, {("work", "src/work.c")})
        assert len(rows) > 2


def test_discarded_code_lends_no_lines_to_what_lies_at_address_zero():
    sources = {"dead.c": SOURCE, "live.c": "\n" * 40 + "int first(int x) { return x * x + 3; }\n"}
    flags = ["-ffunction-sections", "-Wl,--gc-sections,-Ttext=0,-u,first"]
    row = sample_each(Program(sources, *flags), [0]).profile("--lines")[0]
    equal((row["function"], row["file"], row["line"]), ("first", "live.c", "41"))


def test_static_functions_of_one_name_stay_apart():
    static = "__attribute__((used)) static int init(int x) { return x + %d; }\n"
    sources = {"uart.c": static % 1, "a/bus.c": static % 2, "b/bus.c": static % 3}
    program = Program({**sources, "main.c": "int init(void) { return 4; }\n"})
    found = names_at(program, [address for name, address in program.symbols if name == "init"])
    equal(found, ["init (uart.c)", "init (a/bus.c)", "init (b/bus.c)", "init"])


def test_cpp_names_are_demangled_and_c_names_are_not():
    symbols = ["_ZN3net4sendEPKci", "_ZN3net4sendEi", "_ZNK1AIiEeqERKS0_", "f", "_Zbroken"]
    program = functions(*symbols)
    expected = ["net::send(char const*, int)", "net::send(int)"]
    expected += ["A<int>::operator==(A<int> const&) const", "f", "_Zbroken"]
    equal(names_at(program, [program[name] for name in symbols]), expected)


def test_assembly_labels_count_as_functions_only_outside_others():
    text = """.globl _start, _ftext, outer
_ftext: _start: .skip 8
.type outer,@function
outer: .skip 8
loop: .skip 8
.type inner,@function
inner: .skip 8
.size inner,8
.skip 8
.size outer,32
last: .skip 8
"""
    program = Program({"start.s": text})
    found = names_at(program, range(program["_start"] + 4, program["last"] + 8, 8))
    equal(found, ["_start", "outer", "outer", "inner", "outer", "last"])


def test_a_function_with_an_inner_alias_keeps_its_own_name():
    names = ["__hidden___udivsi3", "__udivsi3"]
    text = "".join(f".type {name},@function\n.size {name},8\n{name}:\n" for name in names)
    program = Program({"div.s": text + ".skip 8\n"})
    equal(names_at(program, [program["__udivsi3"]]), ["__udivsi3"])


def test_an_unusable_elf_is_refused_with_its_cause():
    t = sample_each(Program({"work.c": SOURCE}), ["work"])
    whole = Path("program.elf").read_bytes()
    Path("cut.elf").write_bytes(whole[: len(whole) // 2])
    Path("header.elf").write_bytes(whole[:20])
    Path("empty.elf").touch()
    run(RISCV + "strip", "-o", "stripped.elf", "program.elf")
    run(RISCV + "strip", "-g", "-o", "plain.elf", "program.elf")
    run(RISCV + "objcopy", "-O", "ihex", "program.elf", "program.hex")
    run(RISCV + "gcc", "-c", "work.c")
    causes = {
        "absent.elf": "No such file",
        ".": "Is a directory",
        "/dev/null": "must be a plain file",
        "cut.elf": "truncated",
        "header.elf": "damaged",
        "empty.elf": "not an ELF file",
        "program.hex": "not an ELF file",
        "stripped.elf": "is stripped",
        "work.o": "not a linked program",
    }
    for path, cause in causes.items():
        equal(sonde("profile", "--elf", path, t.write(), status=1, says=cause), "")
    sonde("profile", "--elf", "plain.elf", "--lines", "capture.bin", status=1, says="with -g")
    assert "work" in sonde("profile", "--elf", "plain.elf", "capture.bin")
    sonde("profile", "capture.bin", status=2, says="--elf FILE")
    t.sonde("profile", names=None, status=1, says='no class is defined as "calls"')


def test_code_that_32_bits_cannot_tell_apart_is_refused():
    text = '.section .low,"ax"\nlow: nop\n.section .high,"ax"\nhigh: nop\n'
    places = "-Wl,--section-start=.low=0x1000,--section-start=.high=0x100001000"
    Trace(Program({"two.s": text}, *RV64, places)).sonde("info", status=1, says="32 address bits")


def test_the_build_id_tells_a_wrong_elf_and_finds_each_cores_own():
    def build(name, build_id):
        return functions(name, flags=[f"-Wl,--build-id=0x{build_id}"], path=name + ".elf")

    t = sample_each(build("zero", "00112233"), ["zero"])
    build("one", "44556677")
    build("stale", "8899aabb")
    t.lines.insert(0, "b 0 0x00 0x11 0x22 0x33")
    t.lines.insert(0, "b 1 0x44 0x55 0x66 0x77")
    for files in [["zero.elf"], ["one.elf", "zero.elf"], ["0=zero.elf", "1=one.elf"]]:
        options = [word for file in files for word in ["--elf", file]]
        equal(sonde("profile", "--folded", *options, t.write()), "zero 1\n")
    wrong = "stale.elf: wrong ELF: its build id is 8899aabb, but core 0 ran build 00112233"
    for command in ["profile", "events", "crash"]:
        sonde(command, "--elf", "stale.elf", "capture.bin", status=1, says=wrong)
    sonde("profile", "--elf", "0=one.elf", "capture.bin", status=1, says="wrong ELF")
    sonde("profile", "--elf", "zero.elf", "--elf", "stale.elf", "capture.bin", status=1)
    ignored = sonde("profile", "--folded", "--ignore-build-id", "--elf", "stale.elf", "capture.bin")
    equal(ignored, "stale 1\n")
    functions("bare", path="bare.elf")
    sonde("profile", "--elf", "bare.elf", "capture.bin", status=1, says="it has no build id")
    second = ["--elf", "0=stale.elf", "--elf", "zero.elf"]
    equal(sonde("profile", "--folded", *second, "capture.bin"), "zero 1\n")


def test_a_build_id_for_any_core_holds_for_every_core():
    t = sample_each(functions("f", flags=["-Wl,--build-id=0x01020304"]), ["f"])
    t.lines.insert(0, "b 0xFFFF 1 2 3 4")
    equal(t.stacks(), {"f": 1})
    t.lines[0] = "b 0xFFFF 1 2 3 5"
    t.sonde("profile", status=1, says="ran build 01020305")


def test_without_a_build_id_the_calls_tell_a_wrong_elf():
    t = Trace(functions("main", "f"))
    t.event(10, CALL, t.program["f"] + 4, "main+")
    t.sonde("profile", says="warning: 1 of 1 calls go where the ELF has no function's start")


def test_every_view_names_functions_and_tasks():
    source = "int idle_task[4];\nint main(void) { return 1; }\nint f(void) { return 2; }\n"
    t = Trace(Program({"main.c": source}))
    t.switch(5, "idle_task")
    t.call(10, "main", "f")
    t.event(15, 0x41)
    t.event(18, 0x81)
    t.back(20, "f", "main")
    assert re.search(r"call +target=f from=main\+0x2\n", t.sonde("events"))
    assert "task=idle_task" in t.sonde("events") and "idle_task" in t.sonde("spans")
    rows = objects(t.sonde("events", "--json"))
    equal((rows[0]["task"], rows[1]["at"], rows[1]["from"]), ("idle_task", "f", "main+0x2"))
    equal(t.sonde("events", "--csv"), sonde("events", "--csv", "capture.bin"))
    t.sonde("export", "--ctf", "ctf")
    assert 'text = "f"' in run("babeltrace2", "ctf")
    page = t.sonde("report", "-o", "-")
    assert 'title="f: 10 cycles (100.0%)' in page and "<b>idle_task</b>" in page


def test_odd_names_stay_text_in_every_format():
    odd = '=<b>&"a";,%n\\'
    t = Trace(functions("main", odd, "escape_me"))
    elf = Path("program.elf")
    elf.write_bytes(elf.read_bytes().replace(b"escape_me", b"\x1b[2J\xff\n\xc3\xa9!"))
    t.call(10, "main", odd)
    t.call(30, odd, "escape_me")
    t.back(35, "escape_me", odd)
    escaped = "\\x1b[2J\\xff\\né!"
    equal([row["function"] for row in t.profile()], ["'" + odd, escaped, "main"])
    equal([row["function"] for row in objects(t.sonde("profile", "--json"))][:2], [odd, escaped])
    equal([stack.count(";") for stack in t.stacks()], [1, 2])
    page = t.sonde("report", "-o", "-")
    assert odd not in page and html.escape(odd) in page


run_tests(globals())
