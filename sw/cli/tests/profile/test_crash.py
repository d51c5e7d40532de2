"""`sonde crash`"""

import re

from support import (
    CALLS,
    CAUSE,
    EXCEPTION,
    FAULT,
    INTERRUPT,
    TRAP,
    TRAP_RETURN,
    Program,
    Trace,
    equal,
    functions,
    run_tests,
    sonde,
)

ECALL, LOAD, TRIGGER = 0x73, 0x0007A783, 0x108


def start():
    t = Trace(functions("main", "f", "g", "vector", "isr"))
    t.call(100, "main", "f")
    return t


def stack_of(text):
    return re.findall(r"^  #\d+ +0x\w+  (\w+)", text, re.MULTILINE)


def calls_of(text):
    return re.findall(r"^ +([\d,]+)  call +(\w+)", text, re.MULTILINE)


def system_call(t, time):
    t.event(time, TRAP, "f+", ECALL)
    t.event(time + 1, CAUSE, 11)
    t.event(time + 2, EXCEPTION, "vector", "f+")
    t.event(time + 9, TRAP_RETURN, "f+", "vector+")


def test_the_crash_is_the_trap_at_the_trigger_and_not_what_follows():
    t = start()
    t.switch(105, 7)
    system_call(t, 110)
    t.call(150, "f", "g")
    t.add("p", 199, TRIGGER)
    t.event(201, TRAP, "g+", LOAD)
    t.event(202, EXCEPTION, "vector", "g+")
    t.event(203, CAUSE, 5)
    t.event(204, FAULT, 0x10, 0x1)
    t.call(205, "vector", "isr")
    t.event(206, TRAP, "isr+", 0)
    t.event(207, CAUSE, 2)
    text = t.sonde("crash")
    assert "Core 0 trapped at cycle 201, running network\n" in text
    assert "load access fault (code 5)" in text and "fault value  0x100000010\n" in text
    equal((stack_of(text), calls_of(text)), (["g", "f"], [("100", "f"), ("150", "g")]))


def test_a_trap_that_was_returned_from_is_no_crash():
    t = start()
    system_call(t, 110)
    t.call(150, "f", "g")
    text = t.sonde("crash")
    assert "There is no trigger" in text and "is in no trap" in text and "cause" not in text
    equal(stack_of(text), ["g", "f", "main"])
    equal(stack_of(t.sonde("crash", "--to", "130")), ["f", "main"])


def test_a_fault_in_a_handler_shows_what_it_interrupted():
    t = start()
    t.event(110, INTERRUPT, "vector", "f+")
    t.call(120, "vector", "isr")
    t.event(130, TRAP, "isr+", LOAD)
    text = t.sonde("crash")
    equal(stack_of(text), ["isr", "vector", "f", "main"])
    assert "entered by an interrupt" in text and "a load failed (by the instruction" in text
    assert f"0x{t.program['isr+']:08x}" in sonde("crash", "capture.bin", says="--elf FILE")


def test_a_stack_keeps_no_frame_from_before_a_gap():
    t = start()
    t.drop(110, 120, CALLS)
    t.call(130, "isr", "g")
    t.event(140, TRAP, "g+", 0)
    text = t.sonde("crash")
    equal(stack_of(text), ["g", "isr"])
    assert "have not run since cycle 130" in text and "illegal instruction" in text


def test_the_last_calls_outlast_a_busy_handler():
    t = start()
    for time in range(200, 900, 10):
        t.call(time, "f", "g")
        t.back(time + 5, "g", "f")
    t.event(900, TRAP, "f+", LOAD)
    t.event(901, EXCEPTION, "vector", "f+")
    for time in range(1000, 2000, 10):
        t.call(time, "vector", "isr")
        t.back(time + 5, "isr", "vector")
    equal(calls_of(t.sonde("crash", "--last", "3")), [("870", "g"), ("880", "g"), ("890", "g")])


def test_a_function_that_the_linker_inlined_has_a_line_of_its_own():
    sources = {
        "inner.c": "int peek(volatile int *at) {\n    return *at;\n}\n",
        "outer.c": "int peek(volatile int *);\n"
        "__attribute__((used)) int outer(int *at) {\n    return peek(at) + 1;\n}\n",
    }
    t = Trace(Program(sources, "-flto"))
    t.event(10, TRAP, "outer", 0x0007A503)
    text = t.sonde("crash")
    assert "peek (inlined) at inner.c:2" in text and "outer at outer.c:3" in text, text


run_tests(globals())
