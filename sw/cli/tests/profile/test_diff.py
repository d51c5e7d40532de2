"""`sonde diff`"""

from pathlib import Path

from support import CALLS, SOFTWARE, Trace, equal, functions, objects, run_tests, sonde, table

EQUALS = "A<int>::operator==(A<int> const&) const"
ELFS = ["--old-elf", "old.elf", "--new-elf", "new.elf"]


def record(name, program, callee, cycles, instructions, spoil=None):
    t = Trace(program)
    t.add("s", 1, 0, 0)
    t.event(90, 0x41, source=SOFTWARE)
    t.call(100, "main", "f")
    t.back(100 + cycles, "f", "main")
    t.event(110 + cycles, 0x81, source=SOFTWARE)
    t.call(1400, "main", callee)
    t.back(1410, callee, "main")
    if spoil:
        spoil(t)
    t.add("s", 2001, 2000, instructions)
    t.write(name)


def two_builds(spoil=None):
    record("old.bin", functions("main", "f", "g", path="old.elf"), "g", 1000, 1000)
    new = functions("_ZNK1AIiEeqERKS0_", "g", "f", "main", path="new.elf")
    record("new.bin", new, "_ZNK1AIiEeqERKS0_", 1100, 800, spoil)


def diff(*limits, **checks):
    options = [word for limit in limits for word in ["--limit", limit]]
    return sonde("diff", *ELFS, *options, "old.bin", "new.bin", **checks)


def test_figures_pair_up_by_name_across_builds():
    two_builds()
    rows = table(sonde("diff", "--csv", *ELFS, "old.bin", "new.bin"))
    found = {(r["kind"], r["name"], r["measure"]): (r["old"], r["new"], r["change"]) for r in rows}
    equal(found["counter", "instructions", "total"], ("1000", "800", "-200"))
    equal(found["ratio", "speed", "value"], ("0.5", "0.4", "-0.1"))
    equal(found["span", "frame", "p99"], ("1020", "1120", "100"))
    equal(found["function", "f", "self"], ("1000", "1100", "100"))
    equal(found["function", "g", "calls"], ("1", "0", "-1"))
    equal(found["function", EQUALS, "self"], ("0", "10", "10"))
    first = objects(sonde("diff", "--json", "old.bin", "new.bin", says="only with --elf"))[0]
    equal((first["name"], first["percent"]), ("instructions", -20))
    assert "+10.0%  self     f\n" in diff() and "cycles" not in diff()


def test_an_exceeded_limit_gives_status_4_and_one_that_is_met_does_not():
    two_builds()
    met = ["function:f=+10%", "function:f=-0", "function:f=100", "ratio=+0", "ratio:speed=-20.1%"]
    met += ["function=+10%+10", "span.p99:fr*=+5%+49", " Span.count = 0 ", f"function:{EQUALS}=10"]
    diff(*met, "counter:cycles=0")
    exceeded = ["function:f=+9.99%", "function:f=99", "ratio=-19%", "counter=19%", "15%"]
    exceeded += ["function=+10%", "span.p99:fr*=+5%+48", f"function.calls:{EQUALS}=0"]
    for limit in exceeded:
        assert f"EXCEEDS {limit}\n" in diff(limit, status=4, says="exceed their limit")
    sonde("diff", "--elf", "old.elf", "--limit", "0", "old.bin", "old.bin")


def test_a_limit_that_would_check_nothing_is_an_error():
    two_builds()
    diff("function:typo=5%", status=1, says="applies to nothing")
    sonde("diff", "--limit", "function=5%", "old.bin", "new.bin", status=1, says="to nothing")
    for limit in ["", "f=5%", "function", "function=5,5%", "span.mean=1", "function:f=1e3", "=1"]:
        diff(limit, status=2, says="the limit")
    sonde("diff", "old.bin", status=2, says="two captures")
    sonde("diff", *ELFS[:2], "old.bin", "new.bin", status=2, says="give both")
    sonde("diff", "--elf", "old.elf", "--elf", "new.elf", "old.bin", "new.bin", status=2)
    Path("bad.bin").write_text("no capture")
    sonde("diff", "old.bin", "bad.bin", status=1, says="bad.bin")


def test_a_partial_figure_cannot_pass_a_limit_but_can_exceed_it():
    two_builds(lambda t: t.drop(1500, 1600, CALLS))
    assert "f (partial)  may exceed" in diff("function:f=+50%", status=3, says="too partial")
    diff("function:f=+5%", status=4)
    diff("function:f=-5%")


def test_a_little_unattributed_time_decides_only_close_limits():
    two_builds(lambda t: t.call(1430, "g", "f"))
    diff("function:f=+120")
    diff("function:f=+119", status=3)


run_tests(globals())
