"""`sonde profile` on made-up call traces."""

import os
import random
import resource
from collections import Counter

from support import (
    CALL,
    CALLS,
    EXCEPTION,
    INTERRUPT,
    JUMP,
    MISSED,
    RETURN,
    SOFTWARE,
    TASK_END,
    TRAP,
    TRAP_RETURN,
    Trace,
    equal,
    functions,
    objects,
    run_tests,
    sonde,
)


def start():
    return Trace(functions("main", "f", "g", "h", "vector", "isr", "swap"))


def statuses(trace, *options):
    row = trace.profile(*options)[0]
    return row["status"], row["total_status"]


def test_recursion_counts_each_cycle_once_in_a_total():
    t = start()
    t.call(100, "main", "f")
    t.call(110, "f", "g")
    t.call(130, "g", "f")
    t.back(170, "f", "g")
    t.back(175, "g", "f")
    t.back(200, "f", "main")
    equal(t.costs(), {"f": (75, 100, 2), "g": (25, 65, 1), "main": (0, 100, 0)})
    equal(list(t.profile()[0])[:4], ["function", "self", "total", "calls"])
    equal(statuses(t), ("exact", "exact"))
    equal(objects(t.sonde("profile", "--json"))[1]["total"], 65)
    equal(t.stacks("--from", "120", "--to", "139"), {"main;f;g": 10, "main;f;g;f": 10})


def test_a_trace_that_begins_in_mid_stack_learns_its_callers():
    t = start()
    t.call(100, "g", "h")
    t.back(110, "h", "g")
    t.back(130, "g", "f")
    t.back(160, "f", "f")
    t.back(200, "f", "main")
    t.call(250, "main", "h")
    expected = {"main": 50, "main;f": 40, "main;f;f": 30, "main;f;f;g": 20, "main;f;f;g;h": 10}
    equal(t.stacks(), expected)
    equal(statuses(t), ("exact", "exact"))


def test_the_time_after_the_last_call_is_said_to_be_left_out():
    t = start()
    t.call(100, "main", "f")
    t.call(200, "f", "g")
    t.sample(5200, "g")
    t.sonde("profile", says="after cycle 200, so the profile lacks its last 5,00")


def test_a_tail_call_has_its_own_time_and_returns_for_its_caller():
    t = start()
    t.call(100, "main", "f")
    t.event(105, JUMP, "f+", "f+")
    t.event(110, JUMP, "g", "f+")
    t.back(190, "g", "main")
    t.call(200, "main", "h")
    equal(t.stacks(), {"main": 10, "main;f": 10, "main;f;g": 80})
    equal(t.costs()["g"], (80, 80, 1))


def test_endless_tail_calls_keep_the_stack_short():
    t = start()
    t.call(0, "main", "f")
    names, draw = ["f", "g", "h", "isr", "swap", "vector"], random.Random(1)
    running = "f"
    for time in range(1, 2001):
        target = draw.choice([name for name in names if name != running])
        t.event(time, JUMP, target, running + "+")
        running = target
    stacks = t.stacks()
    equal((max(stack.count(";") for stack in stacks), sum(stacks.values())), (5, 2000))


def test_a_tail_call_that_the_probe_does_not_show_is_not_charged_to_the_wrapper():
    t = start()
    t.call(100, "main", "f")
    t.back(190, "g", "main")
    t.call(200, "main", "h")
    equal(t.stacks(), {"main": 10, "main;f;[unattributed]": 90})
    equal(statuses(t), ("partial", "partial"))


def test_an_interrupt_that_the_probe_does_not_show_leaves_the_stack_right():
    t = start()
    t.call(100, "main", "f")
    t.call(120, "vector", "isr")
    t.back(150, "isr", "vector")
    t.call(160, "f", "g")
    t.back(1000, "g", "f")
    equal(t.stacks()["main;f;g"], 840)
    equal(t.costs()["vector"][0], 0)


def test_handlers_add_nothing_to_what_they_interrupt():
    t = start()
    t.call(100, "main", "f")
    t.event(110, INTERRUPT, "vector", "f+")
    t.call(115, "vector", "isr")
    t.event(120, TRAP, "isr+", 0x73)
    t.event(122, EXCEPTION, "vector", "isr+")
    t.event(130, TRAP_RETURN, "isr+", "vector+")
    t.back(140, "isr", "vector")
    t.event(150, TRAP_RETURN, "f+", "vector+")
    t.back(200, "f", "main")
    expected = {"[interrupt];vector": 15, "[interrupt];vector;isr": 17, "[exception];vector": 8}
    equal(t.stacks(), {"main;f": 60, **expected})
    equal(t.costs()["[interrupt]"], (0, 32, 1))


def test_longjmp_unwinds_to_its_target():
    t = start()
    t.call(100, "main", "f")
    t.call(110, "f", "g")
    t.call(120, "g", "h")
    t.back(130, "h", "f")
    t.back(200, "f", "main")
    equal(t.stacks()["main;f"], 80)
    equal(statuses(t), ("exact", "exact"))


def test_a_call_through_the_other_link_register_is_a_call():
    t = start()
    t.call(100, "main", "f")
    t.event(110, RETURN, "g", "f+")
    t.event(111, CALL, "g", "f+")
    t.back(150, "g", "f")
    t.back(200, "f", "main")
    equal(t.stacks(), {"main;f": 61, "main;f;g": 39})


def test_one_payload_word_is_enough():
    t = start()
    for time, event_id, place in [(100, CALL, "f"), (110, CALL, "g"), (130, RETURN, "f+")]:
        t.event(time, event_id, place)
    t.event(160, RETURN, "main+")
    t.event(200, CALL, "h")
    equal(t.stacks(), {"main": 40, "main;f": 40, "main;f;g": 20})


def test_the_time_of_a_gap_is_unattributed():
    t = start()
    t.call(100, "main", "f")
    t.drop(150, None, CALLS)
    t.call(160, "f", "g")
    t.back(170, "g", "f")
    t.report_drop(200)
    t.call(300, "h", "g")
    t.back(320, "g", "h")
    equal(t.stacks(), {"main;f": 50, "[unattributed]": 150, "h;g": 20})
    equal(statuses(t), ("partial", "partial"))
    equal(statuses(t, "--to", "140"), ("exact", "partial"))
    assert "Partial" in t.sonde("profile", says="5 dropped")


def test_a_gap_in_another_source_spoils_nothing():
    t = start()
    t.call(100, "main", "f")
    t.drop(150, 160, 5)
    t.back(200, "f", "main")
    equal((t.stacks(), statuses(t)), ({"main;f": 100}, ("exact", "exact")))


def test_events_that_the_hardware_missed_end_the_stack():
    t = start()
    t.call(100, "main", "f")
    t.call(110, "f", "g")
    t.event(111, MISSED)
    t.back(200, "g", "f")
    equal(t.stacks(), {"main;f": 10, "[unattributed]": 90})


def test_each_core_has_its_own_stack_and_program():
    t = start()
    other = functions("boot", "f", path="other.elf")
    t.call(100, "main", "f")
    t.event(110, CALL, other["f"], other["boot+"], core=1)
    t.event(130, RETURN, other["boot+"], other["f+"], core=1)
    t.back(200, "f", "main")
    both = ["--elf", "0=program.elf", "--elf", "1=other.elf", "--folded", t.write()]
    expected = "core 0;main;f (program.elf) 100\ncore 1;boot;f (other.elf) 20\n"
    equal(sonde("profile", "--cores", *both), expected)
    equal(sonde("profile", "--core", "1", *both), "boot;f (other.elf) 20\n")


def test_a_cooperative_switch_keeps_each_tasks_stack():
    t = start()
    t.switch(90, 1)
    t.call(100, "main", "f")
    t.switch(110, 7)
    t.call(112, "f", "swap")
    t.event(115, RETURN, "g", "swap+")
    t.call(150, "g", "f")
    t.event(155, TASK_END, 7, source=SOFTWARE)
    t.switch(160, 1)
    t.call(162, "f", "swap")
    t.back(165, "swap", "f")
    t.back(170, "f", "main")
    equal(t.stacks("--task", "network"), {"f": 2, "f;swap": 3, "g": 35, "g;f": 10})
    equal(t.stacks("--task", "task 1"), {"main;f": 17, "main;f;swap": 3})
    equal({row["task"] for row in t.profile("--tasks")}, {"task 1", "network"})


def test_a_switch_that_may_be_lost_leaves_the_task_unknown():
    t = start()
    t.switch(90, 7)
    t.call(100, "main", "f")
    t.drop(150, 160, SOFTWARE)
    t.back(200, "f", "main")
    equal(t.stacks("--tasks"), {"network;main;f": 50, "[unknown task];main;f": 50})


def test_very_deep_recursion_keeps_its_totals():
    t = start()
    t.call(0, "main", "f")
    for time in range(1, 5000):
        t.call(time, "f", "f")
    t.call(5000, "f", "g")
    t.back(5010, "g", "f")
    equal(t.costs(), {"f": (5000, 5010, 5000), "g": (10, 10, 1), "main": (0, 5010, 0)})
    equal(statuses(t), ("exact", "exact"))
    t.sonde("profile", "--pprof", "deep.pb.gz")
    t.sonde("report", "-o", "deep.html")


class Machine:
    """Runs random calls, tail calls, interrupts and preemptions, and notes each cycle's stack."""

    def __init__(self, trace, seed):
        self.trace, self.draw = trace, random.Random(seed)
        self.truth, self.time, self.task = Counter(), 0, 1
        self.stacks = {1: [["main"]], 2: [["swap"]], 3: [["swap"]]}  # of frames, with tail calls
        trace.switch(0, 1)
        trace.event(0, JUMP, "main+", "main+")

    def spend(self, *names):
        cycles = self.draw.randint(1, 9)
        self.time += cycles
        self.truth[";".join([f"task {self.task}", *names])] += cycles

    def preempt(self, running):
        self.trace.event(self.time, INTERRUPT, "vector", running + "+")
        self.spend("[interrupt]", "vector")
        self.trace.call(self.time, "vector", "isr")
        self.spend("[interrupt]", "vector", "isr")
        self.task = self.draw.choice(list(self.stacks))
        self.trace.switch(self.time, self.task)
        self.spend("[interrupt]", "vector", "isr")
        self.trace.back(self.time, "isr", "vector")
        self.spend("[interrupt]", "vector")
        self.trace.event(self.time, TRAP_RETURN, self.stacks[self.task][-1][-1] + "+", "vector+")

    def step(self):
        stack = self.stacks[self.task]
        self.spend(*(name for frame in stack for name in frame))
        running, callee, choice = stack[-1][-1], self.draw.choice("fgh"), self.draw.random()
        if choice < 0.1:
            self.preempt(running)
        elif choice < 0.2 and callee not in stack[-1]:
            self.trace.event(self.time, JUMP, callee, running + "+")
            stack[-1].append(callee)
        elif len(stack) > 1 and (choice < 0.6 or len(stack) > 4):
            stack.pop()
            self.trace.back(self.time, running, stack[-1][-1])
        else:
            self.trace.call(self.time, running, callee)
            stack.append([callee])


def test_random_programs_give_every_cycle_to_its_true_stack():
    program = start().program
    for seed in range(10):
        machine = Machine(Trace(program), seed)
        for _ in range(1500):
            machine.step()
        equal(machine.trace.stacks("--tasks"), dict(machine.truth))
        equal(statuses(machine.trace), ("exact", "exact"))


def test_memory_follows_the_stacks_and_not_the_trace():
    t = start()
    for time in range(0, 4000000, 20):
        t.call(time, "main", "f")
        t.event(time + 5, MISSED) if time % 200 == 0 else t.back(time + 10, "f", "main")
    # 15 bytes an event. AddressSanitizer cannot start under any limit.
    limit = resource.RLIM_INFINITY if "ASAN_OPTIONS" in os.environ else 6 << 20
    output = t.sonde(
        "profile",
        "--folded",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)),
    )
    assert "main;f 1800000\n" in output


run_tests(globals())
