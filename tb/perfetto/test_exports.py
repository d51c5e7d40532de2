"""Usage: test_exports.py BUILD

Exports captures whose truth is known, and asks Perfetto's trace processor what it read.
"""

import csv
import subprocess
import sys
from collections import Counter
from pathlib import Path

import trace_processor

BUILD = Path(sys.argv[1])
FOLDER = BUILD / "perfetto"
NS_A_CYCLE = 10  # the clock of sw/lib/tests/writer.c

NAMES = """\
kind,class,number,name,definition
class,,1,work,spans
id,1,1,frame
id,1,2,decode
id,2,0,call,begin
id,2,1,return,end
id,3,0,tick
counter,,0,cycles
counter,,1,hits
counter,,2,lookups
ratio,,,hit rate,100 * hits / lookups
"""
FRAME, DECODE = 1, 2

IMPORT_ERRORS = "select name, value from stats where severity != 'info' and value != 0"
LEFT_OPEN = "select name, ts from slice where dur < 0"


def event(cycle, event_class, number):
    return f"e {cycle} 0 0 {event_class} {number}"


def begin(cycle, span):
    return event(cycle, 1, 0x40 + span)


def end(cycle, span):
    return event(cycle, 1, 0x80 + span)


def sample(cycle, hits, lookups):
    return f"s {cycle} {cycle} {hits} {lookups} 0"


def run(*command, stdin=None):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[0]} failed: {done.stderr}"
    return done.stdout


def sonde(*arguments):
    return run(BUILD / "bin/sonde", *arguments)


def scripted(lines):
    capture = FOLDER / "capture.bin"
    run(BUILD / "cli/scripted_capture", capture, stdin="".join(f"{line}\n" for line in lines))
    return capture


def expect(found, wanted):
    assert found == wanted, f"got {str(found)[:400]}, wanted {str(wanted)[:400]}"


def ask(capture, *statements, options=(), names=FOLDER / "names.csv"):
    """The rows of each statement. No export may have an import error or an open slice."""
    trace = FOLDER / "export.pftrace"
    sonde("export", "--force", "--names", names, *options, "--perfetto", trace, capture)
    errors, left_open, *answers = trace_processor.query(
        trace, IMPORT_ERRORS, LEFT_OPEN, *statements
    )
    expect(errors, [])
    assert not left_open, f"{len(left_open)} slices are left open, from {left_open[0]}"
    return answers


def spans(name):
    """Begin and end in cycles. The name of a span that is not whole may go on to say so."""
    return f"""select ts / {NS_A_CYCLE}, (ts + dur) / {NS_A_CYCLE} from slice
        where name glob '{name}*' and dur > 0 order by ts"""


def plot(name):
    return f"""select ts / {NS_A_CYCLE}, value from counter join track on track_id = track.id
        where name glob '{name}*' order by ts, counter.id"""


def shown_at(points, *cycles):
    """Perfetto holds a value until the next one."""
    return [next((v for at, v in reversed(points) if at <= cycle), None) for cycle in cycles]


def test_nested_spans_keep_their_times_and_parents():
    capture = scripted([begin(100, FRAME), begin(200, DECODE), end(300, DECODE), end(900, FRAME)])
    family = (
        "select a.name as outside, b.name as inside from slice a join slice b on b.parent_id = a.id"
    )
    expect(
        ask(capture, spans("frame"), spans("decode"), family),
        [[(100, 900)], [(200, 300)], [("frame", "decode")]],
    )


def test_overlapping_spans_each_end_at_their_own_end():
    capture = scripted([begin(100, FRAME), begin(200, DECODE), end(400, FRAME), end(1100, DECODE)])
    expect(ask(capture, spans("frame"), spans("decode")), [[(100, 400)], [(200, 1100)]])


def test_700_nested_calls_all_close():
    calls = [event(1000 + depth, 2, 0) for depth in range(700)]
    returns = [event(5000 - depth, 2, 1) for depth in reversed(range(700))]
    (found,) = ask(scripted(calls + returns), spans("call"))
    expect(found, [(1000 + depth, 5000 - depth) for depth in range(700)])


def test_spans_at_a_windows_edges_are_clipped_to_it():
    capture = scripted(
        [begin(100, FRAME), end(700, FRAME), begin(800, DECODE), end(2000, DECODE)]
        + [begin(2100, FRAME), end(2200, FRAME)]
    )
    expect(
        ask(capture, spans("frame"), spans("decode"), options=("--from", 500, "--to", 1500)),
        [[(500, 700)], [(800, 1500)]],
    )


def test_span_around_a_whole_window_fills_it():
    capture = scripted([begin(100, FRAME), event(700, 3, 0), end(2000, FRAME)])
    expect(ask(capture, spans("frame"), options=("--from", 500, "--to", 1500)), [[(500, 1500)]])


def test_span_that_never_ends_is_not_left_open_and_spoils_no_other():
    capture = scripted([begin(100, FRAME), begin(300, DECODE), end(400, DECODE), event(900, 3, 0)])
    frames = f"select ts / {NS_A_CYCLE} from slice where name glob 'frame*'"
    expect(ask(capture, frames, spans("decode")), [[(100,)], [(300, 400)]])


def test_span_whose_end_was_dropped_stops_at_the_gap_and_holds_no_other():
    script = [begin(915, FRAME), "d 1039 0 4", "p 1086 1", begin(1915, DECODE), end(2015, DECODE)]
    (found,) = ask(
        scripted(script),
        f"select name, ts / {NS_A_CYCLE}, dur / {NS_A_CYCLE}, depth from slice order by ts",
    )
    expect(
        found,
        [
            ("frame (no end)", 915, 124, 0),
            ("4 events dropped by source 0", 1039, 48, 0),
            ("decode", 1915, 100, 0),
        ],
    )


def test_frames_do_not_nest_under_a_span_that_never_ends():
    script = [begin(100, FRAME), begin(200, DECODE), end(400, FRAME)]
    script += [begin(1100, FRAME), end(1400, FRAME)]
    (found,) = ask(scripted(script), "select dur, depth from slice where name = 'frame'")
    expect(found, [(300 * NS_A_CYCLE, 0)] * 2)


def test_payload_words_hide_neither_the_events_own_arguments_nor_each_other():
    names = FOLDER / "clash.csv"
    names.write_text("kind,class,number,name,definition,payload\nid,3,7,tick,,id cycle a.b a_b\n")
    (found,) = ask(
        scripted([event(100, 3, 7) + " 11 12 13 14"]),
        "select int_value from slice join args using (arg_set_id) where key glob 'debug.*'",
        names=names,
    )
    expect(sorted(found), [(7,), (11,), (12,), (13,), (14,), (100,)])


def test_counters_are_plotted_per_cycle_over_their_interval():
    capture = scripted([sample(1000, 0, 0), sample(2000, 250, 500), sample(4000, 1750, 2500)])
    hits, rate = ask(capture, plot("hits"), plot("hit rate"))
    expect(shown_at(hits, 1000, 1999, 2000, 3999), [0.25, 0.25, 0.75, 0.75])
    expect(shown_at(rate, 1000, 1999, 2000, 3999), [50, 50, 75, 75])


def test_ratio_has_a_gap_while_its_denominator_is_zero():
    busy = [sample(1000, 0, 0), sample(2000, 80, 100)]
    idle = [sample(cycle, 80, 100) for cycle in (4000, 6000, 8000)]
    (rate,) = ask(scripted([*busy, *idle, sample(9000, 130, 200)]), plot("hit rate"))
    expect(shown_at(rate, 1999, 2000, 5000, 7999, 8000), [80, None, None, None, 50])


def test_every_event_and_drop_of_a_lossy_capture_arrives():
    capture, truth = FOLDER / "capture.bin", FOLDER / "events.csv"
    run(BUILD / "libsonde/make_capture", "lossy", 2000, capture, truth)
    no_spans = FOLDER / "no-spans.csv"
    no_spans.write_text("kind,class,number,name\nsource,,0,first\nsource,,1,second\n")
    arguments = ", ".join(f"extract_arg(arg_set_id, 'debug.{key}')" for key in ("cycle", "id"))
    events, first, second = ask(
        capture,
        f"select {arguments} from slice where extract_arg(arg_set_id, 'debug.id') is not null",
        plot("dropped by first"),
        plot("dropped by second"),
        names=no_spans,
    )
    with truth.open() as file:
        offered = Counter((int(row["cycle"]), int(row["id"])) for row in csv.DictReader(file))
    expect(Counter(events), offered)
    expect((first[-1][1], second[-1][1]), (500, 500))


def test_example_socs_capture_has_its_five_phases_in_order():
    phases = ("fill", "sort", "CRC", "matrix", "sieve")
    (found,) = ask(
        BUILD / "demo/capture.bin",
        f"select name from slice where name in {phases} and dur > 0 order by ts",
        names="sim/soc/names.csv",
    )
    expect(found, [(phase,) for phase in phases])


def main():
    (FOLDER / "names.csv").write_text(NAMES)
    failed = False
    for name, test in globals().items():
        if not name.startswith("test_"):
            continue
        label = f"{name.removeprefix('test_')}/perfetto"
        try:
            test()
            print("PASS", label, flush=True)
        except (AssertionError, RuntimeError) as error:
            print(f"FAIL {label}: {error}", flush=True)
            failed = True
    return failed


sys.exit(main())
