"""Profiles in the tools that read them: flamegraph.pl and pprof."""

import html
import re
import shutil

from support import BUILD, Trace, equal, functions, run, run_tests, sonde, table

# Debian keeps it among NYTProf's files.
FLAMEGRAPH = shutil.which("flamegraph.pl") or "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
DEMO = ["--elf", BUILD / "demo/workload.elf", BUILD / "demo/capture.bin"]


def demo(*options):
    return sonde("profile", *options, *DEMO, names=None)


def pprof(*options):
    """Each row's flat and cumulative figure, by its name."""
    text = run("go", "tool", "pprof", "-top", "-nodefraction=0", *options, "profile.pb.gz")
    rows = re.findall(r"^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(.+)$", text, re.MULTILINE)
    return {name: (int(flat), int(total)) for flat, total, name in rows}


def flames(stacks):
    svg = run("perl", FLAMEGRAPH, "--minwidth=0", input=stacks)
    frames = re.findall(r"<title>(.*) \(([\d,]+) samples", svg)
    return [(html.unescape(name), int(cost.replace(",", ""))) for name, cost in frames]


def test_pprof_finds_the_same_costs_and_calls():
    for options in [[], ["--by", "cycles"]]:
        rows = [row for row in table(demo("--csv", *options)) if row["total"] != "0"]
        demo("-f", "--pprof", "profile.pb.gz", *options)
        equal(pprof(), {row["function"]: (int(row["self"]), int(row["total"])) for row in rows})
        count = "samples" if options else "calls"
        counted = {
            name: flat for name, (flat, _) in pprof(f"-sample_index={count}").items() if flat
        }
        equal(counted, {row["function"]: int(row[count]) for row in rows if row[count] != "0"})


def test_pprof_finds_the_same_lines():
    demo("--pprof", "profile.pb.gz", "--by", "cycles")
    rows = table(demo("--csv", "--lines"))
    expected = {f"{r['function']} {r['file']}:{r['line']}": int(r["self"]) for r in rows}
    equal({name: flat for name, (flat, _) in pprof("-lines").items() if flat}, expected)


def test_flamegraph_draws_the_same_totals():
    totals = {row["function"]: int(row["total"]) for row in table(demo("--csv"))}
    drawn = flames(demo("--folded"))
    for name in ["main", "sort", "sieve", "[interrupt]"]:
        assert (name, totals[name]) in drawn, name


def test_both_read_cpp_names_and_very_deep_stacks():
    t = Trace(functions("main", "_ZN3net4sendEPKci", "f"))
    t.call(0, "main", "_ZN3net4sendEPKci")
    t.call(40, "_ZN3net4sendEPKci", "f")
    for time in range(41, 2041):
        t.call(time, "f", "f")
    name = "net::send(char const*, int)"
    t.sonde("profile", "--pprof", "profile.pb.gz")
    equal(pprof(), {"f": (2000, 2000), name: (40, 2040), "main": (0, 2040)})
    assert (name, 2040) in flames(t.sonde("profile", "--folded"))


run_tests(globals())
