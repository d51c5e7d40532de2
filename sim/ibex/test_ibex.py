"""CoreMark on Ibex, against Ibex's own counters and the simulator's own record.

Usage: test_ibex.py BUILD [TEST...], with sw/cli/tests/profile on PYTHONPATH
"""

import bisect
import math
from collections import Counter

import ibex_demo
from support import BUILD, RISCV, equal, run, run_tests, table

ELF = str(BUILD / "ibex/firmware.elf")
TRUTH = [line.split() for line in (BUILD / "ibex/truth.txt").read_text().splitlines()]
(WINDOW,) = [["--from", row[1], "--to", row[2]] for row in TRUTH if row[0] == "window"]
LATENCIES = {int(row[1]): int(row[2]) for row in TRUTH if row[0] == "latency"}
SIGMAS = 4


def sonde(*arguments):
    return ibex_demo.sonde(BUILD, *arguments)


def true_costs():
    """The cycles of each function, and how often its first instruction retired."""
    listed = [line.split() for line in run(RISCV + "nm", "-nS", ELF).splitlines()]
    code = [(int(f[0], 16), f[3]) for f in listed if len(f) == 4 and f[2] in "tT"]
    cycles, entries = Counter(), Counter()
    for _, pc, count, spent in (row for row in TRUTH if row[0] == "pc"):
        start, name = code[bisect.bisect_right(code, int(pc, 16), key=lambda f: f[0]) - 1]
        cycles[name] += int(spent)
        entries[name] += int(count) if start == int(pc, 16) else 0
    return cycles, entries


def profile(*options):
    rows = table(sonde("profile", "--csv", "--elf", ELF, *WINDOW, *options))
    return {row["function"]: row for row in rows}


def test_coremark_validates_its_results_on_ibex():
    assert ibex_demo.coremark_is_correct(BUILD)


def test_counts_equal_those_of_ibex():
    for name, (ours, theirs) in ibex_demo.count_pairs(BUILD).items():
        equal((name, ours), (name, theirs))
        assert ours > 10000, name
    last_record = table(sonde("counters", "--csv"))[-32:]
    equal({row["total_trust"] for row in last_record}, {"exact"})


def test_the_call_trace_of_ibex_agrees_with_the_simulator():
    (cycles, entries), rows = true_costs(), profile()
    costs = Counter({name: int(row["self"]) for name, row in rows.items()})
    equal(costs.total(), cycles.total())
    equal({row["status"] for row in rows.values()}, {"exact"})
    error = max(abs(costs[name] - cycles[name]) for name in costs | cycles) / cycles.total()
    print(f"     largest error of a share: {error:.5f}")
    assert error <= 0.002
    equal(int(rows["[interrupt]"]["calls"]), entries["timer_vector"])
    assert entries["timer_vector"] > 50
    for name in ("core_state_transition", "core_bench_list", "matrix_test", "calc_func", "crcu32"):
        assert entries[name] > 0, name
        equal((name, int(rows[name]["calls"])), (name, entries[name]))


def test_samples_of_ibex_agree_with_the_simulator():
    (cycles, _), rows = true_costs(), profile("--by", "cycles")
    samples = Counter({name: int(row["samples"]) for name, row in rows.items()})
    assert samples.total() > 10000
    errors = []
    for name in samples | cycles:
        share = cycles[name] / cycles.total()
        errors.append(abs(samples[name] / samples.total() - share))
        noise = math.sqrt(share * (1 - share) / samples.total())
        assert errors[-1] <= SIGMAS * noise + 1 / samples.total(), name
    print(f"     largest error of a share: {max(errors):.5f}, from {samples.total()} samples")


def test_the_latency_histogram_equals_the_simulators():
    rows = table(sonde("counters", "--histograms", "--csv"))
    equal({row["trust"] for row in rows}, {"exact"})
    ordered = sorted(Counter(LATENCIES).elements())
    assert len(LATENCIES) > 5
    for row in rows:
        least, most = int(row["least"] or 0), float(row["most"] or math.inf)
        if row["row"] == "bin":
            inside = sum(count for cycles, count in LATENCIES.items() if least <= cycles <= most)
            equal((least, int(row["count"])), (least, inside))
        elif row["row"] == "maximum":
            equal((least, most), (ordered[-1], ordered[-1]))
        elif row["row"].startswith("p"):
            rank = math.ceil(len(ordered) * float(row["row"][1:]) / 100)
            assert least <= ordered[rank - 1] <= most, row


def test_the_wishbone_stimulus_port_gives_a_whole_span_for_each_interrupt():
    spans = Counter((row["name"], row["status"]) for row in table(sonde("spans", "--csv")))
    equal(spans, {("CoreMark", "whole"): 1, ("tick", "whole"): true_costs()[1]["timer_vector"]})


def test_the_demo_of_ibex_shows_counts_latency_and_functions():
    shown = run("python3", "-B", ibex_demo.__file__, BUILD)
    assert all(text in shown for text in ("minstret", "p99", "core_state_transition"))


run_tests(globals())
