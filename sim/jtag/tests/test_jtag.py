"""The live commands with the real OpenOCD and GDB, and with a drain on a pseudo-terminal."""

import os
import pty
import re
import signal
import subprocess
import termios
from pathlib import Path

from jtag_soc import JTAG, Soc
from support import (
    PATIENCE,
    ROOT,
    equal,
    fates,
    finish,
    near,
    run_tests,
    shares,
    size_of,
    sonde,
    start,
    start_sonde,
    table,
    wait_for,
)

WORK = ("sort", "crc32", "count_primes")


def profile(capture, program, *options):
    """The shares of the work's three large functions, among themselves."""
    rows = table("profile", "--elf", JTAG / f"{program}.elf", *options, capture)
    cost = {row["function"]: int(row["self"]) for row in rows if row["function"] in WORK}
    return {name: cost[name] / sum(cost.values()) for name in WORK}


def all_are_accounted_for(found):
    equal(sum(found[fate] for fate in ("decoded", "dropped", "filtered")), found["offered"])


def speed_of_core(rows):
    return float([row for row in rows if row["name"] == "insn per cycle"][-1]["total"])


def test_stat_record_and_top_measure_a_running_core_through_openocd():
    soc = Soc()
    cycles, instructions, *_ = table("stat", *soc.link, "--time", "500ms")
    equal((cycles["value"], cycles["trust"]), (cycles["interval"], "exact"))
    speed = int(instructions["value"]) / int(cycles["value"])

    # Calls fill the link at once.
    process = start_sonde("record", *soc.link, "-g", "--ring", "8K", "--period", "499")
    wait_for(lambda: size_of() > 14000 or process.poll() is not None)
    process.send_signal(signal.SIGINT)
    finish(process, says="dropped")
    all_are_accounted_for(fates())
    near(speed_of_core(table("counters", "capture.bin")), speed, 0.02)

    # The call trace is exact, and shares only Sonde with the sampler.
    sonde(
        "record",
        *soc.link,
        "--recorder",
        "--ring",
        "16K",
        "--period",
        "97",
        "--time",
        "500ms",
        "-f",
    )
    truth = profile("capture.bin", "firmware")
    sampled = profile("capture.bin", "firmware", "--by", "cycles")
    screen = shares(sonde("top", *soc.link, "--period", "101", "-I", "200ms", "--time", "1ms"))
    for name in WORK:
        near(sampled[name], truth[name], 0.08)
        near(screen[name] / sum(screen[n] for n in WORK), truth[name], 0.1)
    equal(soc.tcl("soc.cpu curstate"), "running")

    Path("capture.bin").unlink()
    process = start_sonde("record", *soc.link, "-g")
    wait_for(lambda: size_of() > 5000 or process.poll() is not None)
    soc.tcl("shutdown")
    finish(process, 1, "OpenOCD has closed the connection")
    assert fates()["decoded"] > 200


def line_of_manual(tool):
    manual = (ROOT / "docs/programming.md").read_text()
    return re.search(rf"^\| {tool} .*?`(.*?)`", manual, re.MULTILINE)[1]


def test_a_crashed_program_is_rescued_and_the_manuals_dump_lines_give_the_same():
    soc = Soc("crash")
    crash = ["crash", "--elf", JTAG / "crash.elf"]
    sonde("record", *soc.link, status=1, says="in use by firmware")
    sonde("record", *soc.link, "--rescue", "-o", "rescued.bin")
    assert re.search("(?s)run_into_data.*main", sonde(*crash, "rescued.bin"))
    equal(soc.tcl("soc.cpu curstate"), "running")
    events = sonde("events", "--csv", "rescued.bin")

    soc.tcl(f"cd {{{Path.cwd()}}}")
    soc.tcl(line_of_manual("OpenOCD"))
    equal((size_of(), sonde("events", "--csv", "capture.bin")), (65536, events))
    Path("capture.bin").unlink()
    commands = ["set remotetimeout 100", f"target extended-remote 127.0.0.1:{soc.gdb_port}"]
    options = [word for line in [*commands, line_of_manual("GDB")] for word in ("-ex", line)]
    gdb = ["gdb-multiarch", "--batch", "--nx", *options, JTAG / "crash.elf"]
    subprocess.run(gdb, check=True, capture_output=True, timeout=3 * PATIENCE)
    equal((size_of(), sonde("events", "--csv", "capture.bin")), (65536, events))


def test_firmware_drains_through_its_uart_to_a_pseudo_terminal():
    far, port = pty.openpty()
    process = start_sonde("record", "--serial", os.ttyname(port), "--timeout", "1min")
    wait_for(lambda: not termios.tcgetattr(port)[3] & termios.ECHO)
    options = [f"+firmware={JTAG}/drain.hex", "+jtag=socket", f"+uart={far}"]
    start(JTAG / "soc/program", *options, pass_fds=[far])
    wait_for(lambda: size_of() > 8000 and re.search("end +flushed", sonde("info", "capture.bin")))
    process.send_signal(signal.SIGINT)
    finish(process)
    found = fates()
    all_are_accounted_for(found)
    equal(found["dropped"], 0)
    rows = table("profile", "--elf", JTAG / "drain.elf", "capture.bin")
    calls = {row["function"]: row["calls"] for row in rows}
    equal((calls["sort"], calls["next_random"]), ("20", "640"))


run_tests(globals())
