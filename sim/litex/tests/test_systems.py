"""The simulated LiteX SoCs, against what their firmware did and the simulator's own record.

Usage: test_systems.py BUILD [TEST...], with sim/litex and sw/cli/tests/live on PYTHONPATH
"""

import re
import signal
import sys
from collections import Counter

from litex_runs import Run, output_of
from serve_litex import serving
from support import (
    BUILD,
    ROOT,
    cleanup,
    equal,
    fates,
    finish,
    near,
    run_tests,
    shares,
    size_of,
    sonde,
    start_sonde,
    table,
    wait_for,
)

SIGNALS, TRIGGER, TRAPS, CRASH, FLOOD = range(5)  # the modes of firmware/checks.c
ELF = ("--elf", "firmware.elf")
SYSTEMS = ("compressed", "unknown")


def check(system, mode):
    return Run(BUILD, system, "checks", f"check-{mode}", mode=mode)


def test_the_demo_names_the_hottest_function_the_misses_and_the_percentiles():
    shown = output_of(sys.executable, "-B", ROOT / "sim/litex/demo_litex.py", BUILD)
    assert re.search(r"(?s)hottest.*?function\n[^\n]*core_state_transition\n", shown)
    assert re.search(r"(?s)data-cache misses.*matrix_test.*p99 ", shown)
    assert "artial" not in shown
    equal(fates(BUILD / "litex/capture.bin")["dropped"], 0)


def test_a_signal_of_any_kind_is_a_counter_an_event_or_a_span():
    for system in SYSTEMS:
        run = check(system, SIGNALS)
        totals = run.totals()
        named = ("probe sum", "probe rise", "probe fall", 'writes, "quoted" \\ ??/ \N{MICRO SIGN}')
        equal([totals[name] for name in named], [21, 3, 3, 6])
        equal(totals["probe high"] + totals["probe low"], totals["cycles"])
        spans = run.table("spans")
        equal(
            Counter((row["name"], row["status"]) for row in spans),
            {("probe up", "whole"): 3, ("probing", "whole"): 1},
        )
        up = sum(int(row["end"]) - int(row["begin"]) for row in spans if row["name"] == "probe up")
        equal(up, totals["probe high"])
        events = run.sonde("events", *ELF)
        equal(sum("probe written" in line for line in events.splitlines()), 6)
        assert "1 interrupt from Sonde" in events
        assert run.printed("Refused access") < 200
        equal("Calls: this build" in run.console, system == "unknown")


def test_a_signal_stops_the_recorder():
    for system in SYSTEMS:
        words = [row["payload"].split()[0] for row in check(system, TRIGGER).table("events")]
        assert words[0] == "00000001" and "00000002" not in words, words


def test_calls_interrupts_and_system_calls_agree_with_the_simulator():
    run = check("compressed", TRAPS)
    calls = run.profile("calls")
    equal([calls[name] for name in ("leaf", "call_leaves", "system_call")], [200, 20, 20])
    totals = run.totals()
    equal(totals["exceptions"], 20)
    assert totals["interrupts"] > 3
    equal(calls["isr"], totals["exceptions"] + totals["interrupts"])
    measured, truth = run.profile("self"), run.truth("cycles")
    # Sonde gives the cycles of entering a trap to the function that trapped, and the simulator not.
    for names in (["leaf"], ["call_leaves"], ["isr"], ["system_call", "trap_entry"]):
        near(sum(measured[name] for name in names) / sum(truth[name] for name in names), 1, 0.03)


def test_a_crash_is_kept_and_a_system_call_is_none():
    told = check("compressed", CRASH).sonde("crash", *ELF)
    assert re.search(r"(?s)misaligned.*40001001.*load_from.*crash", told), told


def test_a_full_ring_drops_and_counts_and_never_stalls_the_core():
    run = check("compressed", FLOOD)
    assert run.fate("dropped") > 10000
    kinds = ("decoded", "dropped", "filtered", "lost")
    equal(sum(run.fate(kind) for kind in kinds), run.fate("offered"))


def test_stat_record_and_top_measure_coremark_through_litex_server():
    home = BUILD / "litex/standard"
    address = cleanup.enter_context(serving(BUILD, "standard", 0))
    elf = ("--elf", home / "firmware/coremark.elf")
    link = ("--litex", address, "--timeout", "1min", "--target")

    # LiteX's own file does as well as the package's.
    rows = {row["name"]: row for row in table("stat", *link, home / "csr.csv", "--time", "500ms")}
    equal((rows["cycles"]["value"], rows["cycles"]["trust"]), (rows["cycles"]["interval"], "exact"))
    assert 0.2 < float(rows["instructions per cycle"]["value"]) < 1

    link = (*link, home / "sonde_target.csv")
    process = start_sonde("record", *link, "--period", "97")
    wait_for(lambda: size_of() > 60000 or process.poll() is not None)
    process.send_signal(signal.SIGINT)
    finish(process)
    equal(fates()["dropped"], 0)
    sampled = {row["function"] for row in table("profile", *elf, "capture.bin")[:12]}
    assert "core_bench_list" in sampled, sampled
    assert "p99" in sonde("counters", "--histograms", "capture.bin")

    screen = shares(sonde("top", *link, *elf, "--period", "101", "-I", "500ms", "--time", "1ms"))
    assert any(re.match("core_|matrix_|crc", name) for name in screen), screen


run_tests(globals())
