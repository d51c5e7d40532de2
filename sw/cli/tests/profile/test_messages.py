"""The host's half of SONDE_LOG."""

import struct
from pathlib import Path

from support import LOG, MORE, RV32, RV64, SOFTWARE, Program, Trace, equal, objects, run, run_tests

SCRIPT = """SECTIONS { . = 0x1000; .text : { *(.text*) } .rodata : { *(.*rodata*) } . = 0x8000;
.data : { *(.*data*) } .sonde_log 0 (INFO) : { KEEP(*(.sonde_log)) } }"""


def with_formats(formats, flags=RV32):
    """Each format's word is the symbol m0, m1 and so on."""
    lines = ["main: nop", ".section .rodata", 'fixed: .asciz "eth0"', ".data", 'loose: .asciz "x"']
    lines.append('.section .sonde_log,""')
    for index, text in enumerate(formats):
        octal = "".join(f"\\{byte:03o}" for byte in text.encode())
        lines.append(f'm{index}: .asciz "{octal}"\n.asciz "net.c:{index + 1}"')
    Path("link.ld").write_text(SCRIPT)
    return Program({"log.s": "\n".join(lines) + "\n"}, *flags, "-Tlink.ld")


def texts(trace):
    rows = trace.sonde("events", "--id", "log").splitlines()[1:]
    return [row.split("program  ", 1)[1] for row in rows if "---" not in row]


def formatted(cases, flags=RV32):
    t = Trace(with_formats([case[0] for case in cases], flags))
    for index, case in enumerate(cases):
        t.message(100 * index, f"m{index}", *case[1])
    return [text.lstrip(" ") for text in texts(t)]


def pair(value):
    return [value, value >> 32]


def real(value):
    return list(struct.unpack("<II", struct.pack("<d", value)))


def test_messages_read_as_printf_would_print_them():
    cases = [
        ("<%d|%5i|%-5u|%+d|% d|%05d|%.3d>", [-7, -7, 7, 7, 7, -7, 7], "-7,-7,7,7,7,-7,7"),
        ("<%x|%#X|%#o|%#010x|%u>", [255, 255, 8, 255, -1], "255,255,8,255,-1"),
        ("<%hhd|%hhu|%hd|%hx>", [0x1FF, 0x1FF, 0x18000, -1], "0x1FF,0x1FF,0x18000,-1"),
        ("<%lld|%llx|%jd>", pair(-(2**40)) + pair(2**63) + pair(5), "-(1LL<<40),1ULL<<63,5L"),
        ("<%c|%3c|%-3c|100%%>", [65, 66, 67], "65,66,67"),
        ("<%*d|%*d|%.*d|%.*d>", [4, 1, -4, 2, 3, 3, -1, 4], "4,1,-4,2,3,3,-1,4"),
        ("<%f|%8.2e|%g|%a>", real(1.5) + real(-1e9) + real(1e-7) + real(0.5), "1.5,-1e9,1e-7,.5"),
        ("<%s|%6s|%-6.2s>", ["fixed"] * 3, '"eth0","eth0","eth0"'),
    ]
    calls = "".join(f'printf("{text}\\n", {arguments});' for text, _, arguments in cases)
    Path("peer.c").write_text(f"#include <stdio.h>\nint main(void) {{ {calls} }}\n")
    run("cc", "-w", "peer.c", "-o", "peer")
    equal(formatted(cases), run("./peer").splitlines())


def test_long_and_pointers_have_the_width_of_the_target():
    text = "%ld %zu %p %s %d"
    equal(formatted([(text, [-1, 2, 0x30, "fixed", 4])]), ["-1 2 0x30 eth0 4"])
    wide = pair(-1) + pair(2**32) + pair(2**36) + ["fixed", 0, 4]
    equal(formatted([(text, wide)], RV64), ["-1 4294967296 0x1000000000 eth0 4"])


def test_a_format_can_neither_write_nor_read_the_hosts_memory():
    cases = [
        ("a%nb", [1], "a%nb [unsupported conversion]"),
        ("%1$s", [1], "%1$s [unsupported conversion]"),
        ("end%", [], "end% [unsupported conversion]"),
        ("%s %s", [1, "loose"], "0x1 0x8000"),
        ("%d %s%s", [1], "1 ?? [fewer arguments than the format has]"),
        ("%d", [1, 2], "1 [more arguments than the format has]"),
        ("\x1b[2J%c%c\tok\r\n", [0, 0x9B], "\\x1b[2J\\x00\\x9b\\tok"),
        ("%-99999999999d", [1], "1" + " " * 1016 + "..."),
        ("%.*d", [2**31 - 1, 1], "0" * 1017 + "..."),
    ]
    equal(formatted(cases), [case[2] for case in cases])


def test_a_word_that_is_no_format_is_shown_as_it_is():
    t = Trace(with_formats(["hello %d"]))
    for index, word in enumerate([1, 9, 0x5000]):
        t.message(10 * index, word, 3)
    equal(texts(t), [f"[no format] {word:08x} 00000003" for word in [1, 9, 0x5000]])


def test_messages_survive_interrupts_and_task_switches():
    t = Trace(with_formats(["a %d %d", "b %d", "c %d"]))
    t.switch(1, 1)
    t.event(10, LOG + 1, "m0", 1, source=SOFTWARE)
    t.message(20, "m1", 2)
    t.switch(30, 2)
    t.event(40, LOG + 1, "m2", source=SOFTWARE)
    t.switch(50, 1)
    t.event(60, MORE, 3, source=SOFTWARE)
    t.switch(70, 2)
    t.event(80, MORE, 4, source=SOFTWARE)
    equal(texts(t), ["b 2", "a 1 3", "c 4"])
    rows = [row for row in objects(t.sonde("events", "--json")) if "message" in row]
    equal((rows[1]["cycle"], rows[1]["message"], rows[1]["place"]), (60, "a 1 3", "net.c:1"))
    assert "a 1 3" in t.sonde("report", "-o", "-")


def test_a_message_never_takes_the_words_of_another_across_a_loss():
    t = Trace(with_formats(["a %d %d"]))
    t.event(5, MORE, 9, source=SOFTWARE)
    t.event(10, LOG + 1, "m0", 1, source=SOFTWARE)
    t.drop(20, 30, SOFTWARE)
    t.event(40, MORE, 2, source=SOFTWARE)
    t.event(50, LOG + 2, "m0", source=SOFTWARE)
    lost = "[the end of a message whose start is missing]"
    equal(texts(t), [lost, "a 1 ? [incomplete]", "a ? ? [incomplete]"])


run_tests(globals())
