"""`sonde profile` on made-up PC samples."""

from support import SAMPLER, SAMPLES_MISSED, Trace, equal, functions, run_tests

MISSES, NEXT_SERIES, STALLED = 1, 16, 32


def start():
    return Trace(functions("main", "f", "g"))


def summary(trace, *options):
    rows = trace.profile(*options)
    return {row["function"]: (int(row["self"]), int(row["samples"])) for row in rows}


def test_a_sample_weighs_the_period_of_its_own_series():
    t = start()
    t.settings(10, 100)
    t.sample(20, "f+")
    t.sample(30, "g+", STALLED)
    t.settings(40, 7, NEXT_SERIES + MISSES)
    t.sample(50, "g+", NEXT_SERIES + MISSES)
    t.settings(60, 1000)
    t.sample(70, "f+")
    equal(summary(t), {"f": (1100, 2), "g": (100, 1)})
    equal(summary(t, "--by", "misses"), {"g": (7, 1)})
    row = t.profile()[0]
    equal((row["calls"], row["status"], row["total_status"]), ("", "sampled", "partial"))
    t.sonde("profile", "--by", "stalls", status=1, says='only of "cycles", "misses"')
    t.sonde("profile", "--by", "task", status=2, says="--tasks")


def test_samples_before_any_settings_take_the_next_that_agree():
    t = start()
    t.sample(10, "g+", NEXT_SERIES)
    t.sample(20, "f+")
    t.settings(30, 100)
    equal(summary(t), {"f": (100, 1), "g": (0, 1)})
    assert "Partial" in t.sonde("profile", says="1 samples count for nothing")


def test_settings_from_before_a_loss_are_not_trusted():
    t = start()
    t.settings(10, 100)
    t.drop(20, 30, SAMPLER, events=3)
    t.sample(40, "f+")
    t.settings(50, 9)
    equal(summary(t), {"[unattributed]": (300, 0), "f": (9, 1)})
    equal(t.profile()[0]["status"], "partial")


def test_samples_that_found_no_room_are_unattributed():
    t = start()
    t.settings(10, 100)
    t.sample(20, "f+")
    t.event(30, SAMPLES_MISSED, 4, source=SAMPLER)
    t.sample(40, 0xFFFFFFFF)
    equal(summary(t), {"[unattributed]": (500, 1), "f": (100, 1)})


def test_samples_take_their_callers_from_the_call_trace():
    t = start()
    t.settings(10, 5, MISSES)
    t.switch(15, 7)
    t.call(20, "main", "f")
    t.call(30, "f", "g")
    t.sample(30, "f+", MISSES)
    t.sample(40, "g+", MISSES)
    t.sample(45, "g+", MISSES)
    equal(t.stacks("--by", "misses", "--tasks"), {"network;main;f": 5, "network;main;f;g": 10})
    rows = {row["function"]: row for row in t.profile("--by", "misses")}
    equal((rows["main"]["total"], rows["main"]["total_status"]), ("15", "sampled"))
    equal(t.stacks(), {"main;f": 10})


def test_samples_outside_every_function_are_shown_and_questioned():
    t = start()
    t.settings(10, 100)
    t.sample(20, 0x7000000)
    output = t.sonde("profile", "--folded", says="warning: 100% of the samples lie outside")
    equal(output, "[no symbol] 100\n")


run_tests(globals())
