"""Compare the raw events of a capture with the simulator's own record of each instruction.

Usage: test_truth.py calls|cycles|loads|preempted SONDE RUN ELF CORE

It leaves out the host's profiler, so that a fault here is one of the hardware or the firmware.
"""

import bisect
import csv
import subprocess
import sys
from collections import Counter, namedtuple
from itertools import pairwise
from pathlib import Path

CALLS, LOG, SAMPLES = 0, 4, 5
CALL, RETURN, JUMP, INTERRUPT, TRAP_RETURN, SWITCH = 0, 1, 3, 4, 6, 0x10
SETTINGS, SAMPLE, STALLED = 0x18, 0xC0, 0x20
HANDLER = 0x10

Event = namedtuple("Event", "time event_class id words")
Retired = namedtuple("Retired", "time pc cycles loads")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def read_events(sonde, run, core):
    rows = csv.DictReader(output_of(sonde, "events", "--csv", f"{run}.bin"))
    return [
        Event(
            int(row["cycle"]),
            int(row["class"]),
            int(row["id"]),
            [int(word, 16) for word in row["payload"].split()],
        )
        for row in rows
        if row["channel"] == core
    ]


def read_truth(run, core):
    rows = (line.split() for line in Path(f"{run}.truth").read_text().splitlines())
    return [
        Retired(int(time), int(pc, 16), int(cycles), int(loads))
        for time, whose, pc, cycles, loads, _ in rows
        if whose == core
    ]


def function_finder(elf):
    symbols = (line.split() for line in output_of("riscv64-unknown-elf-nm", "-n", elf))
    starts = [int(fields[0], 16) for fields in symbols if fields[-2] in "tT"]
    return lambda pc: starts[bisect.bisect(starts, pc) - 1]


def calls(events, truth, function_of):
    """Each event is true to the cycle, and the core never changes function without one."""
    jumps = {
        event.time - 1: event.words
        for event in events
        if event.event_class == CALLS and event.id in (CALL, RETURN, JUMP, TRAP_RETURN)
    }
    entries = {
        event.time - 1: event.words
        for event in events
        if event.event_class == CALLS and event.id == INTERRUPT
    }
    traced = [each for each in truth if min(jumps) <= each.time <= max(jumps)]
    assert jumps.keys() | entries.keys() <= {each.time for each in traced}
    assert len(entries) > 50
    for now, after in pairwise(traced):
        goes_to = after.pc
        if after.pc == HANDLER:
            handler, goes_to = entries.pop(after.time)
            assert handler == HANDLER
        if now.time in jumps:
            assert jumps[now.time] == [goes_to, now.pc], now
        else:
            assert function_of(goes_to) == function_of(now.pc), now
    assert not entries


def check_samples(events, truth, function_of, cost_of):
    settings = [event for event in events if event.event_class == SAMPLES and event.id == SETTINGS]
    samples = [event for event in events if event.event_class == SAMPLES and event.id >= SAMPLE]
    period = settings[0].words[0] & 0xFFFFFF
    times = [each.time for each in truth]
    for sample in samples:
        last = truth[bisect.bisect_left(times, sample.time) - 1]
        assert sample.words == [last.pc], sample
        assert sample.id & STALLED or (last.time == sample.time - 1 and cost_of(last)), sample

    true = Counter()
    for each in truth:
        if settings[0].time <= each.time <= settings[-1].time:
            true[function_of(each.pc)] += cost_of(each)
    sampled = Counter(function_of(sample.words[0]) for sample in samples)
    error = max(abs(sampled[each] * period - true[each]) for each in true) / true.total()
    print(f"{len(samples)} samples; the largest error of a function's share is {error:.4f}")
    assert len(samples) > 2000
    assert error < 0.015


def cycles(events, truth, function_of):
    check_samples(events, truth, function_of, lambda each: each.cycles)


def loads(events, truth, function_of):
    check_samples(events, truth, function_of, lambda each: each.loads)


def preempted(events, *_):
    """Switches fall inside messages, and each task's messages are still whole."""
    to_come, task, broken_into = Counter(), None, 0
    for event in events:
        if event.event_class == CALLS and event.id == SWITCH:
            broken_into += to_come[task] > 0
            task = event.words[0]
        elif event.event_class == LOG:
            assert to_come[task] == (0 if event.id < 0x30 else event.id % 16 + 1), event
            to_come[task] = event.id % 16
    assert broken_into > 0
    assert to_come.total() == 0


def main(check, sonde, run, elf, core):
    checks = {each.__name__: each for each in (calls, cycles, loads, preempted)}
    checks[check](read_events(sonde, run, core), read_truth(run, core), function_finder(elf))


if __name__ == "__main__":
    main(*sys.argv[1:])
