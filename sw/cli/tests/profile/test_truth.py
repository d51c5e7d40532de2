"""Profiles of the example SoC, against the simulator's own record of each retired instruction.

The truth passes through nothing of Sonde's: binutils give its functions and lines.
"""

import bisect
import math
import re
from collections import Counter, namedtuple
from pathlib import Path

from support import BUILD, RISCV, equal, objects, run, run_tests, sonde, table

DEMO = BUILD / "demo"
Retired = namedtuple("Retired", "time pc cycles loads")
# A handler is announced by its first instruction, whose cycles so go to what it interrupted.
CYCLES_AT_AN_INTERRUPT = 8
SIGMAS = 4


class Run:
    def __init__(self, capture, program, core):
        self.capture, self.elf, self.core = DEMO / f"{capture}.bin", DEMO / f"{program}.elf", core
        listed = [line.split() for line in run(RISCV + "nm", "-nS", self.elf).splitlines()]
        code = [fields for fields in listed if len(fields) == 4 and fields[2] in "tTW"]
        self.starts = [int(fields[0], 16) for fields in code]
        self.names = [fields[3] for fields in code]
        rows = map(str.split, (DEMO / f"{capture}.truth").read_text().splitlines())
        self.retired = [
            Retired(int(r[0]), int(r[2], 16), int(r[3]), int(r[4])) for r in rows if r[1] == core
        ]

    def function(self, pc):
        return self.names[bisect.bisect_right(self.starts, pc) - 1]

    def sonde(self, command, *options):
        elf = ["--elf", f"{self.core}={self.elf}"]
        return sonde(command, *elf, *options, self.capture, names=None)

    def cut_to(self, *names):
        """Keeps from the first instruction of these functions to their last."""
        inside = [i for i, r in enumerate(self.retired) if self.function(r.pc) in names]
        self.retired = self.retired[inside[0] : inside[-1] + 1]
        first = self.retired[0].time - self.retired[0].cycles + 1
        self.window = ["--from", str(first), "--to", str(self.retired[-1].time)]
        return self

    def profile(self, *options):
        return table(self.sonde("profile", "--csv", "--core", self.core, *self.window, *options))

    def truth(self, column, key=None):
        by_pc, result = Counter(), Counter()
        for instruction in self.retired:
            by_pc[instruction.pc] += getattr(instruction, column) if column else 1
        for pc, amount in by_pc.items():
            result[(key or self.function)(pc)] += amount
        return result


def workload(capture):
    return Run(capture, "workload", "0").cut_to("fill", "sieve")


def tasks():
    return Run("tasks", "tasks", "1").cut_to("run_fibonacci", "run_primes", "run_sensor")


def self_costs(rows, key="function"):
    costs = Counter()
    for row in rows:
        costs[row[key]] += int(row["self"])
    return costs


def check_calls(demo):
    rows, truth = demo.profile(), demo.truth("cycles")
    costs, entries = self_costs(rows), demo.truth(None, key=lambda pc: pc)
    equal((costs.total(), rows[0]["status"]), (truth.total(), "exact"))
    interrupts = sum(int(row["calls"]) for row in rows if row["function"] == "[interrupt]")
    assert interrupts > 20
    errors = [abs(costs[name] - truth[name]) for name in truth | costs]
    assert sum(errors) <= 2 * CYCLES_AT_AN_INTERRUPT * interrupts, errors
    for row in rows:
        if row["function"] in ("merge", "merge_sort", "multiply_row", "fibonacci", "is_prime"):
            equal(int(row["calls"]), entries[demo.starts[demo.names.index(row["function"])]])
    print(f"     largest error of a share: {max(errors) / truth.total():.5f}")
    return max(errors) / truth.total()


def check_samples(rows, truth, key="function"):
    costs, samples = self_costs(rows, key), sum(int(row["samples"]) for row in rows)
    equal(rows[0]["status"], "sampled")
    assert samples > 1000 and abs(costs.total() / truth.total() - 1) < 0.02
    largest = 0
    for name in truth | costs:
        share = truth[name] / truth.total()
        error = abs(costs[name] / costs.total() - share)
        assert error <= SIGMAS * math.sqrt(share * (1 - share) / samples) + 1 / samples, name
        assert truth[name] or not costs[name], name
        largest = max(largest, error)
    print(f"     largest error of a share: {largest:.5f}, from {samples} samples")


def test_the_call_trace_agrees_with_the_simulator():
    assert check_calls(workload("capture")) <= 0.002


def test_the_call_trace_agrees_with_the_simulator_under_preemption():
    assert check_calls(tasks()) <= 0.005


def test_samples_of_cycles_agree_with_the_simulator():
    demo = workload("capture")
    check_samples(demo.profile("--by", "cycles"), demo.truth("cycles"))


def test_samples_of_loads_agree_with_the_simulator():
    demo = workload("loads")
    check_samples(demo.profile("--by", "loads"), demo.truth("loads"))


def test_sampled_lines_agree_with_the_simulator():
    demo = workload("capture")
    pcs = sorted({instruction.pc for instruction in demo.retired})
    places = run(RISCV + "addr2line", "-s", "-e", demo.elf, *map(hex, pcs)).splitlines()
    line_of = {pc: place.split()[0] for pc, place in zip(pcs, places, strict=True)}
    rows = demo.profile("--lines")
    for row in rows:
        row["place"] = f"{Path(row['file']).name}:{row['line']}"
    check_samples(rows, demo.truth("cycles", key=line_of.get), key="place")


def test_each_task_has_its_own_functions_in_calls_and_in_samples():
    demo = tasks()
    truth = demo.truth("cycles")
    owners = {"fibonacci": "fibonacci_task", "is_prime": "primes_task", "run_sensor": "sensor_task"}
    for options, bound in [([], 0.01), (["--by", "cycles"], 0.15)]:
        rows = demo.profile("--tasks", *options)
        for function, task in owners.items():
            (row,) = [row for row in rows if row["function"] == function]
            equal(row["task"], task)
            assert abs(int(row["self"]) / truth[function] - 1) <= bound, row
    (row,) = [r for r in demo.profile("--task", "primes_task") if r["function"] == "run_primes"]
    own = truth["run_primes"] + truth["is_prime"]
    assert 0.99 * own <= int(row["total"]) <= 1.01 * own + truth["task_exit"]


def test_preempted_messages_read_as_the_firmware_wrote_them():
    rows = objects(tasks().sonde("events", "--json"))
    readings = [row["message"] for row in rows if " reading " in row.get("message", "")]
    assert len(readings) > 20
    for i, text in enumerate(readings):
        numbers = f"{-i:+} {2 * i:+} {-3 * i:+}, stamp {2**32 + i:#x}, gain 1.25"
        equal(text, f"{'odd' if i % 2 else 'even'} reading {i}: {numbers}")


def test_the_report_lists_preempted_messages_by_time():
    page = tasks().sonde("report", "-o", "-")
    cells = re.findall(r'<tr><td class="n">([\d,]+)<td class="n">1<td class="text">', page)
    cycles = [int(cell.replace(",", "")) for cell in cells]
    equal((len(cycles), cycles), (20, sorted(cycles)))


def test_the_crash_is_at_the_last_instruction_that_the_simulator_saw():
    demo = Run("crash", "crash", "0")
    text = demo.sonde("crash")
    stack = re.findall(r"^  #\d+ +(0x\w+)  (\w+) at (\S+)", text, re.MULTILINE)
    equal([function for _, function, _ in stack], ["read_field", "parse", "main"])
    assert int(stack[0][0], 16) - demo.retired[-1].pc in (0, 4)
    for address, _, place in stack:
        assert run(RISCV + "addr2line", "-e", demo.elf, address).split()[0].endswith(place)
    assert "misaligned load" in text and "at offset 5" in text.splitlines()[-1]


def test_the_examples_captures_tell_a_wrong_elf():
    for capture, program in [("capture", "crash"), ("crash", "workload"), ("tasks", "workload")]:
        files = [DEMO / f"{program}.elf", DEMO / f"{capture}.bin"]
        sonde("profile", "--elf", *files, names=None, status=1, says="wrong ELF")


run_tests(globals())
