"""Judges what guest/test.sh left, against what the board says it fed to Sonde.

Usage: test_guest.py BUILD [TEST...], with sw/cli/tests/profile on PYTHONPATH
"""

import re
from collections import Counter

from support import BUILD, equal, run_tests, sonde, table

RESULTS = BUILD / "linux/test"
FED = ("instructions", "busy", "misses", "miss-cycles")
WRAPPED = 1 << 1  # in a counter's FLAGS


def output(step, status=0):
    text = (RESULTS / f"{step}.txt").read_text()
    assert status is None or text.endswith(f"status={status}\n"), text
    return text


def values(text):
    """The sum of each `name=number`."""
    sums = Counter()
    for name, number in re.findall(r"([\w-]+)=(\d+)\b", text):
        sums[name] += int(number)
    return sums


def readings(text):
    """Each event's counts, in the order in which perf printed them."""
    counts = {}
    for count, event in re.findall(r"(\d+);;sonde/(.*?)/;", text):
        counts.setdefault(event, []).append(int(count))
    return counts


def check_counts(step, events=FED, printed=None, status=0):
    fed, counts = values(output(step, status)), readings(printed or output(step, status))
    for event in events:
        assert fed[event] > 0, (step, event)
        equal((step, event, sum(counts[event])), (step, event, fed[event]))


def exported(command, step, status=0):
    return table(sonde(command, "--csv", RESULTS / f"{step}.bin", names=None, status=status))


def event_numbers(step, status=0):
    rows = [row for row in exported("events", step, status) if row["source"] == "0"]
    words = [[int(word, 16) for word in row["payload"].split()] for row in rows]
    assert all(number ^ check == 0xFFFFFFFF for number, check in words)
    return [number for number, _ in words]


def check_capture(step, counters=True):
    fed = values(output(step))
    assert fed["events"] > 1000
    equal(event_numbers(step), list(range(fed["events"])))
    totals = {row["name"]: row for row in exported("counters", step)}
    equal(bool(totals), counters)
    for name in ("instructions", "busy") if counters else ():
        equal((int(totals[name]["total"]), totals[name]["total_trust"]), (fed[name], "exact"))


def test_perf_lists_the_events_that_the_platform_names():
    equal(set(re.findall(r"sonde/(\S+)/", output("list"))), {*FED, "cycles", "bytes"})


def test_perf_counts_what_the_model_was_fed():
    for step in ("named", "small", "no-trace", "locked-perf"):
        check_counts(step)


def test_perf_takes_a_raw_counter_line_and_mode():
    fed = values(output("raw"))
    expected = {
        "counter=2,line=1": [fed["bytes"]],
        "counter=3,mode=5": [fed["misses"]],
        "counter=1,line=0,mode=2": [fed["instructions"]],
    }
    equal(readings(output("raw")), expected)


def test_a_group_is_of_one_cycle_in_every_interval():
    check_counts("intervals", ["instructions"])
    grouped, apart = readings(output("intervals")), readings(output("ungrouped"))
    assert len(grouped["cycles"]) > 3
    equal(grouped["cycles"], grouped["counter=31"])
    assert apart["cycles"] != apart["counter=31"]


def test_two_users_of_perf_share_a_counter():
    check_counts("two-users", ["instructions", "bytes"])
    check_counts("two-users", ["instructions", "misses"], output("outer", None))


def test_two_events_of_one_counter_take_turns_unless_they_are_a_group():
    fed, counts = values(output("multiplexed")), readings(output("multiplexed"))
    shares = [counts[event][0] / fed[event] for event in ("busy", "bytes")]
    assert min(shares) > 0.3 and 0.9 < sum(shares) <= 1, shares
    assert "<not supported>;;sonde/bytes/" in output("conflict")


def test_a_count_is_right_when_its_counter_wraps():
    check_counts("wrap", ["instructions"])
    assert values(output("wrap"))["flags"] & WRAPPED


def test_a_count_is_right_when_its_cpu_goes_offline():
    check_counts("unplug")
    equal((values(output("unplug"))["before"], values(output("unplug"))["after"]), (1, 0))


def test_a_bus_error_costs_perf_no_count_and_an_inexact_read_is_told():
    for step, is_inexact in (("one-error", False), ("all-errors", True)):
        check_counts(step)
        equal((values(output(step))["inexact"] > 0, values(output(step))["latch"]), (is_inexact, 0))
    counts = readings(output("one-error"))
    equal(counts["cycles"], counts["counter=31"])


def test_the_driver_refuses_what_perf_and_user_space_may_not_have():
    answers = dict(line.rsplit(": ", 1) for line in output("requests").splitlines()[:-1])
    assert int(answers.pop("cycles missed for each visitor")) < 8
    expected = {
        "EINVAL": "sampling; one task; user mode only; counter 64; line 4; mode 6; a reserved bit; "
        "two lines of a counter in a group; mapping perf's page; mapping a second map; "
        "half a register",
        "EPERM": "opening without privilege; registers without privilege; locking the window; "
        "moving the window; changing the attributes; perf's FIFO; perf's counter; "
        "locking the window while lent",
        "ENXIO": "registers without the device; borrowing without the device",
        "EBUSY": "opening twice; borrowing from perf; moving a running ring; "
        "perf while the counters are lent; perf while the region is still mapped",
        "EFAULT": "an unmapped register",
        "ERANGE": "a ring in perf's page; a ring a block too long; a ring 4 GiB higher; "
        "a ring that wraps the addresses; a final report before the region",
        "done": "one line twice in a group; the longest ring; perf afterwards",
        "0": "bursts of a flush into that ring",
        "1": "code of a copy into the region",
        "8": "code of a copy into perf's page; code of a copy below the region",
    }
    equal(answers, {ask: answer for answer, asks in expected.items() for ask in asks.split("; ")})


def test_record_drains_every_event_through_a_small_ring_woken_by_the_interrupt():
    for step in ("record", "generic"):
        check_capture(step)
        assert values(output(step))["interrupts"] >= 10
        assert values(output(step))["longest-wait-ms"] <= 5


def test_record_works_without_an_interrupt_or_counters_or_a_free_window():
    check_capture("polled")
    equal(values(output("polled"))["interrupts"], 0)
    check_capture("no-counters", counters=False)
    check_capture("locked", counters=False)
    assert "window is fixed or locked" in output("locked")


def test_record_and_perf_run_side_by_side_in_either_order():
    assert "owner=perf" in output("beside") and "perf is using them" in output("beside")
    check_counts("beside", printed=output("beside-perf", None))
    check_counts("first")
    for step in ("beside", "first"):
        check_capture(step, counters=False)


def test_record_tells_of_a_bus_error_and_keeps_the_rest():
    assert "memory port met an error" in output("lossy", 3)
    assert len(event_numbers("lossy", 3)) > 2000


def test_a_killed_reader_leaves_a_valid_capture_and_gives_all_back():
    text = output("killed")
    for said in ("during=uio", "can't unload", "another program has it", "after=none trace=0"):
        assert said in text, said
    numbers = event_numbers("killed")
    assert len(numbers) > 1000 and numbers == list(range(len(numbers)))
    check_counts("after-kill")


def test_the_command_counts_through_uio_and_names_a_wrong_device():
    assert re.search(r"[1-9][\d,]* +cycles\n", output("stat"))
    assert "no UIO device" in output("no-uio", 1)
    assert "not within the device" in output("elsewhere", 1)


def test_the_module_unloads_and_reloads_and_outlives_its_device():
    assert output("unload", 1).startswith("window=0 running=0 fifo=0\n")
    equal(output("unload", 1).count("No such file"), 2)
    check_counts("reloaded")
    check_counts("removed", ["instructions"], status=1)


def test_a_wrong_description_gets_a_message_and_no_device():
    text = output("refusals", 1)
    for said in ("no such counter", '"a/b" is repeated or unfit', '"busy" is', "fixed or locked"):
        assert said in text, said
    equal(text.count("No such file"), 2)


def test_the_kernel_log_has_no_warning_and_sonde_refused_no_access():
    log = "".join((RESULTS / name).read_text() for name in ("earlier.log", "kernel.log"))
    assert "no snapshot" in log
    warnings = re.findall(r"^<[0-4]>.*", log, re.MULTILINE)
    equal([line for line in warnings if "out-of-tree module taints" not in line], [])
    equal(output("refused"), "0\nstatus=0\n")


run_tests(globals())
