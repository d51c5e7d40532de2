"""Input beyond the limits, a lack of memory, and the shapes that could take quadratic time."""

import os
import signal
import subprocess
from pathlib import Path

from capped import MB, capped, refused, serial_port
from inputs import long_capture, program_of_many_units, program_of_one_unit
from support import BUILD, MISSED, SOFTWARE, TASK_END, Trace, equal, functions, run_tests, table

ELF = ("--elf", "program.elf")
SPAN_BEGIN = 0x41


def succeeds(*arguments, megabytes=500, seconds=20):
    outcome = capped(*arguments, megabytes=megabytes, seconds=seconds)
    assert outcome.status == 0, (arguments, outcome.status, outcome.err)
    return outcome


def takes_about_as_long(arguments, control):
    ours, usual = succeeds(*arguments).seconds, succeeds(*control).seconds
    assert ours < 4 * usual + 0.15, f"{ours:.2f} s, where the usual shape takes {usual:.2f} s"


def small_program():
    return functions(*(f"f{n}" for n in range(50))).path


# ---------------------------------------------------------------- refusals


def test_too_many_stacks_are_refused_within_the_memory_that_the_limit_allows():
    calls = long_capture("c", "stacks", 20 * MB, small_program())["calls"]
    limit = (*ELF, "--max-stacks", "100000")
    for command in (["profile", "c"], ["report", "-o", "page", "c"], ["diff", "c", "c"]):
        refused("c: more than 100,000 distinct stacks; --max-stacks", *command, *limit)
    assert not Path("page").exists()
    refused("out of memory", "profile", *ELF, "c")
    equal(capped("profile", *ELF, "--max-stacks", "0", "c", megabytes=50, seconds=2).status, 2)

    # The remedies that the message names.
    part = ("--from", "15000000", "--to", "16000000")
    rows = table(succeeds("profile", "--csv", *limit, *part, "c", megabytes=50).out)
    equal(sum(int(row["self"]) for row in rows), 1000001)
    rows = table(succeeds("profile", "--csv", *ELF, "--max-stacks", str(calls + 20), "c").out)
    equal(sum(int(row["calls"]) for row in rows), calls)


def test_a_part_has_the_callers_that_began_long_before_it():
    t = Trace(functions("main", "f", "g", "h"))
    t.settings(5, 7)
    t.call(10, "main", "f")
    t.call(20, "f", "g")
    t.sample(1000010, "g+")
    t.call(1000020, "g", "h")
    t.back(3000000, "h", "g")
    t.back(3000010, "g", "f")
    part = ("--from", "1000000", "--to", "1000029")
    equal(t.stacks(*part), {"main;f;g": 20, "main;f;g;h": 10})
    equal(t.stacks(*part, "--by", "cycles"), {"main;f;g": 7})
    equal(t.stacks("--from", "2000000", "--to", "2000004"), {"main;f;g;h": 5})


def test_tasks_count_towards_the_limit_and_stacks_that_end_count_once():
    t = Trace(functions("main", "f"))
    for turn in range(1000):
        t.switch(10 * turn, turn % 10)
        t.call(10 * turn + 1, "main", "f")
        t.event(10 * turn + 2, MISSED)
    t.sonde("profile", "--max-stacks", "300")
    t.sonde("profile", "--max-stacks", "150", status=1, says="more than 150 distinct stacks")


def test_huge_files_of_the_wrong_kind_are_refused():
    long_capture("c", "program", 10000, small_program())
    Path("huge").touch()
    os.truncate("huge", 20000 * MB)
    try:
        refused("huge: not an ELF", "profile", "--elf", "huge", "c")
        refused("1 MiB", "spans", "--names", "huge", "c")
        refused("16 MiB", "record", "--target", "huge", "--serial", "absent")
        refused("256 MiB", "size", "huge")
        for command in (["profile", *ELF], ["spans"], ["report", "-o", "page"], ["diff", "c"]):
            refused("huge: not a Sonde capture", *command, "--names", "names.csv", "huge")
    finally:
        Path("huge").unlink()
    refused("more than 64 ELF files", "profile", *ELF * 65, "c")


def test_endless_input_without_a_capture_is_refused():
    refused("1 MiB", "spans", "--names", "/dev/zero", "-")
    refused("no signature in the first 256 MiB", "spans", "/dev/zero", seconds=5)
    with serial_port("/dev/zero") as port:
        refused("no part of a capture", "record", "--serial", port, "--timeout", "500ms")


def test_a_lack_of_memory_gives_an_error_and_never_another_result():
    program = program_of_many_units("program.elf", 1000)
    long_capture("c", "program", MB // 10, program)
    step, starts = 0.1, lambda cap: not capped("--version", megabytes=cap, seconds=2).status
    least = step * next(n for n in range(40, 999, 2) if starts(step * n))
    for command in (["report", "-f", "-o", "page"], ["diff", "--csv", "c"], ["spans"]):
        wanted = succeeds(*command, *ELF, "c").out, Path("page").read_text()
        for more in range(1000):
            outcome = capped(*command, *ELF, "c", megabytes=least + step * more, seconds=5)
            if outcome.status == 0:
                break
            assert outcome.status == 1 and "memory" in outcome.err, (command, more, outcome)
            assert "note" not in outcome.err and not list(Path().glob(".sonde-*")), outcome.err
        assert more > 5 and (outcome.out, Path("page").read_text()) == wanted, (command, more)


def test_a_crash_with_memory_to_spare_stays_a_crash():
    for number in (signal.SIGSEGV, signal.SIGABRT):
        command = ["prlimit", "--core=0", BUILD / "bin/sonde", "spans", "-"]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            process.stdin.write(bytes(MB))  # which returns once it reads
            process.send_signal(number)
            equal(process.wait(), -number)


# ---------------------------------------------------------------- shapes


def test_one_large_compilation_unit_takes_no_longer_than_many_small_ones():
    for name, build in (("one", program_of_one_unit), ("many", program_of_many_units)):
        long_capture(name, "samples", MB // 10, build(f"{name}.elf", 1000))
    for options in ([], ["--lines"]):
        takes_about_as_long(
            *(["profile", *options, "--elf", f"{name}.elf", name] for name in ("one", "many"))
        )


def test_many_tasks_take_no_longer_than_a_few():
    program = functions("main", "f")
    for tasks in (4, 30000):
        t = Trace(program)
        for turn in range(30000):
            t.switch(10 * turn, turn % tasks)
            t.event(10 * turn + 1, SPAN_BEGIN, source=SOFTWARE)
            t.call(10 * turn + 2, "main", "f")
            t.event(10 * turn + 3, MISSED)
            t.event(10 * turn + 4, TASK_END, 1 << 20, source=SOFTWARE)
        t.write(str(tasks))
    for command in (["profile", *ELF], ["spans", "--csv"]):
        takes_about_as_long(*([*command, "--names", "names.csv", c] for c in ("30000", "4")))


def test_a_capture_may_lie_beyond_4_gib_of_its_file():
    long_capture("c", "program", MB // 10, small_program())
    try:
        with Path("far").open("wb") as far:
            far.seek(2**32 - MB // 20)
            far.write(Path("c").read_bytes())
        for command in (["profile", "--csv", *ELF], ["spans", "--csv"], ["counters", "--csv"]):
            equal(succeeds(*command, "far").out, succeeds(*command, "c").out)
    finally:
        Path("far").unlink()


def test_memory_does_not_follow_the_length_of_a_capture():
    """Each is longer than the memory that the command may have."""
    program, caps = small_program(), {"megabytes": 20}
    truth = long_capture("c", "program", 24 * MB, program)
    with serial_port("c") as port:
        succeeds("record", "--serial", port, "--timeout", "500ms", "-o", "recorded", **caps)
    rows = table(succeeds("profile", "--csv", *ELF, "recorded", **caps).out)
    equal(sum(int(row["calls"]) for row in rows), truth["calls"])
    succeeds("report", "-o", "-", *ELF, "c", **caps)


run_tests(globals())
