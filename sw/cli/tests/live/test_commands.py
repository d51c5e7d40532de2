"""What stat, record and top give, on a board whose behaviour is known."""

import json
import os
import pty
import re
import signal
import termios
from pathlib import Path

from mocks import (
    REGION,
    REGISTERS,
    SAMPLER,
    SERVERS,
    TARGET,
    Board,
    Litex,
    OpenOcd,
    numbers,
    unbroken,
    write_elf,
)
from support import (
    BUILD,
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

BRIEFLY = ["--time", "50ms"]


def counts(server, *options):
    rows = table("stat", *server.link, *BRIEFLY, *options)
    equal({row["trust"] for row in rows}, {"exact"})
    return {row["name"] or row["counter"]: float(row["value"]) for row in rows}, int(
        rows[0]["interval"]
    )


def record_until(server, size, *options):
    process = start_sonde("record", *server.link, *options)
    wait_for(lambda: size_of() > size or process.poll() is not None)
    process.send_signal(signal.SIGINT)
    finish(process, says="events and .* counter records")
    server.check_manners()
    assert server.board.is_as_after_reset()


def test_stat_counts_exactly_over_each_link_and_leaves_sonde_as_after_reset():
    for kind in SERVERS:
        server = kind(Board())
        for _ in range(2):
            values, cycles = counts(server)
            equal(list(values), ["cycles", "instructions", "loads", "stores", "insn per cycle"])
            equal(values["cycles"], cycles)
            near(values["stores"], cycles / 8, 1)
            near(values["insn per cycle"], values["instructions"] / cycles, 1e-8)
            assert server.board.is_as_after_reset()
        server.check_manners()


def test_counters_are_chosen_by_name_number_range_or_ratio():
    server = OpenOcd(Board())
    equal(list(counts(server, "-e", "stores,0")[0]), ["cycles", "stores"])
    equal(list(counts(server, "-e", "3-4")[0]), ["stores", "4"])
    equal(list(counts(server, "-e", "insn per cycle")[0])[1:], ["instructions", "insn per cycle"])
    server.accesses.clear()
    sonde("stat", *server.link, "-e", "lods", status=2, says='(?s)"lods" is no.* 2  loads')
    equal(server.writes(), [])


def test_the_target_file_chooses_line_and_mode():
    values, cycles = counts(OpenOcd(Board(), TARGET + "line,0,1\nmode,3,LOW\n"))
    near(values["cycles"], cycles / 3, 1)
    near(values["stores"], cycles * 7 / 8, 1)


def test_the_intervals_of_stat_leave_no_cycle_out():
    server = Litex(Board())
    lines = sonde("stat", *server.link, "-I", "30ms", "--time", "300ms", "--json").splitlines()
    rows = [json.loads(line) for line in lines]
    assert len(rows) > 1
    for before, row in zip(rows, rows[1:], strict=False):
        equal(row["counters"][0]["value"], row["cycle"] - before["cycle"])
        near(row["ratios"][0]["value"], 0.5, 0.01)
    text = sonde("stat", *server.link, *BRIEFLY)
    assert re.search(r"[\d,]+ +instructions +# +0\.\d+  insn per cycle", text), text


def test_record_keeps_every_event_and_count_until_ctrl_c():
    write_elf()
    for kind in SERVERS:
        Path("capture.bin").unlink(missing_ok=True)
        record_until(
            kind(Board(events=40), cycles_a_word=4),
            20000,
            "--period",
            "32",
            "--counter-period",
            "2ms",
            "--ring",
            "32K",
        )
        unbroken(numbers())
        found = fates()
        equal(found["decoded"] + found["filtered"], found["offered"])
        rows = table("counters", "capture.bin")
        equal(
            {
                (r["interval"], r["delta"])
                for r in rows
                if r["name"] == "stores" and r["kind"] == "sample"
            }
            >= {("2000", "250")},
            True,
        )
        equal(rows[-1]["total_trust"], "exact")
        hot, cold = table("profile", "--elf", "program.elf", "capture.bin")
        equal((hot["function"], hot["status"]), ("hot", "sampled"))
        near(int(hot["self"]) / (int(hot["self"]) + int(cold["self"])), 0.75, 0.06)


def test_record_samples_by_another_event_and_filters():
    write_elf()
    server = OpenOcd(Board(events=10), cycles_a_word=4)
    record_until(
        server, 3000, "--by", "misses", "--period", "5", "--class", "profile", "-e", "none"
    )
    rows = table("profile", "--by", "misses", "--elf", "program.elf", "capture.bin")
    equal([row["function"] for row in rows], ["cold"])
    equal(numbers(), [])
    equal(table("counters", "capture.bin"), [])
    sonde("record", *server.link, "-f", "--by", "hits", status=2, says='only "cycles", "misses"')


def test_a_latency_monitor_is_set_up_and_its_histogram_recorded():
    target = TARGET + f"monitor,8,{SAMPLER + 0x100:#x}\nline,8,1\n"
    server = Litex(Board(), target)
    sonde("record", *server.link, *BRIEFLY)
    rows = table("counters", "--histograms", "capture.bin")
    assert {"bin", "p50", "maximum"} <= {row["row"] for row in rows}
    assert server.board.ask("read", SAMPLER + 0x10C, 1)[0] >> 31 == 0
    values, cycles = counts(server, "-e", "8-17")
    near(sum(values.values()), cycles / 16, 1)
    equal(sum(counts(Litex(Board(), target + "timed,8,writes\n"), "-e", "8-17")[0].values()), 0)
    server.check_manners()


def test_record_ends_at_a_counters_threshold():
    sonde("record", *Litex(Board(events=50)).link, "--trigger", "loads=500")
    assert re.search("trigger.*counter", sonde("info", "capture.bin"))
    unbroken(numbers())


def test_the_flight_recorder_keeps_the_events_around_its_trigger():
    server = Litex(Board(events=20))
    options = ["--recorder", "--ring", "16K", "--trigger", "input", "--after", "2000"]
    process = start_sonde("record", *server.link, *options)
    wait_for(
        lambda: (
            SAMPLER + 12 in server.writes()[-1:]
            and server.board.ask("read", SAMPLER + 12, 1)[0] >> 31
        )
    )
    server.board.ask("run", 100000)
    (at_trigger,) = server.board.ask("trigger")
    finish(process, says="overwritten")
    kept = numbers()
    unbroken(kept[-500:])
    near(kept[-1], at_trigger + 2000 / 20, 3)
    server.check_manners()
    assert server.board.is_as_after_reset()


def test_a_build_with_one_half_and_a_small_region_will_do():
    small = ["--region", f"{REGION:#x},8K"]
    server = OpenOcd(Board("COUNTERS=0", events=100))
    sonde("record", *server.link, *small, *BRIEFLY, "--period", "1000")
    unbroken(numbers())
    sonde("stat", *server.link, status=1, says="no counters")
    server.check_manners(region_bytes=8192)
    server = OpenOcd(Board("TRACE_SOURCES=0"), TARGET.replace("sampler", "# sampler"))
    sonde("record", *server.link, *small, *BRIEFLY, "-f")
    equal(table("counters", "capture.bin")[-1]["total_trust"], "exact")
    server.check_manners(region_bytes=8192)


def test_a_capture_goes_to_a_pipe():
    with open("piped.bin", "wb") as file:
        sonde("record", *Litex(Board(events=50)).link, *BRIEFLY, "-o", "-", stdout=file)
    unbroken(numbers("piped.bin"))


def test_top_shows_the_hottest_functions_and_the_rates():
    write_elf()
    server = Litex(Board(), TARGET + "elf,,program.elf\n")
    process = start_sonde("top", *server.link, "-I", "200ms", "--period", "32", "--time", "1min")
    text = ""
    while text.count("cold") < 3:
        assert (line := process.stdout.readline()), process.stderr.read()
        text += line
        if "function" not in line:
            server.board.ask("run", 3000)
    process.send_signal(signal.SIGTERM)
    finish(process)
    near(shares(text)["hot"], 75, 25)
    assert "1,000,000 /s      cycles" in text and "partial" not in text, text
    server.check_manners()
    assert server.board.is_as_after_reset()


def test_top_on_a_terminal_ends_at_q_and_restores_it():
    write_elf()
    server = OpenOcd(Board())
    process_id, terminal = pty.fork()
    if not process_id:
        os.execv(
            BUILD / "bin/sonde",
            ["sonde", "top", *server.link, "--elf", "program.elf", "-I", "50ms"],
        )
    screen = b""
    while b"\033[?7h" not in screen:
        screen += os.read(terminal, 4096)
    assert screen.startswith(b"\033[H") and not termios.tcgetattr(terminal)[3] & termios.ECHO
    os.write(terminal, b"q")
    equal(os.waitpid(process_id, 0)[1], 0)
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    os.close(terminal)


def test_record_shows_its_progress_on_a_terminal():
    terminal, side = pty.openpty()
    process = start_sonde("record", *OpenOcd(Board()).link, "--time", "500ms", stderr=side)
    finish(process)
    assert re.search(
        rb"\rsonde: recording: \d+ s, [\d.]+ KiB, [\d.]+ KiB/s", os.read(terminal, 4096)
    )


def test_litex_own_file_describes_a_target_behind_any_bridge():
    text = f"""#-----
# Auto-generated by LiteX
csr_base,ctrl,0x30000000,,
csr_register,ctrl_reset,0x30000000,1,rw
constant,config_identifier,a "soc", with, commas,,,
constant,config_clock_frequency,2000000,,
constant,config_bus_address_width,64,,
constant,sonde_names,names.csv,,
constant,sonde_interrupt,3,,
constant,sonde_mode_3,low,,
memory_region,csr,0x30000000,65536,io
memory_region,sonde,{REGISTERS:#x},131072,io
memory_region,sonde_region,{REGION:#x},262145,cached
memory_region,sonde_region_on_link,0xc0001000,262144,io
memory_region,sonde_sampler_0,{SAMPLER:#x},256,io
"""
    server = Litex(Board(), text, alias=0x80000000)
    server.bridge, server.base, server.address_code = "CommPCIe", 0x30000000, "Q"
    values, cycles = counts(server)
    near(values["stores"], cycles * 7 / 8, 1)
    sonde("record", *server.link, *BRIEFLY)
    assert re.search("2(,000,000 Hz|[.0]* MHz)", sonde("info", "capture.bin"))
    server.check_manners(region=0xC0001000)


def test_a_target_file_is_read_as_people_save_it_and_found_by_the_environment():
    server = OpenOcd(Board())
    Path("soc").mkdir()
    Path("names.csv").rename("soc/names.csv")
    text = "My board\n" + TARGET.replace(",", ";").replace("registers", '"Registers" ')
    Path("soc/target.csv").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    place = os.environ | {"SONDE_TARGET": "soc/target.csv"}
    assert "instructions" in sonde("stat", *server.link[:2], *BRIEFLY, env=place)


def test_faulty_targets_and_options_are_refused_before_any_access():
    server = OpenOcd(Board())
    for change, says in [
        ("regoin,,0\n", 'target.csv:8: unknown setting "regoin"'),
        ("region,,0x2000\n", "target.csv:8: region already has another value"),
        ("monitor,,0x7000\n", "the number is empty"),
        ("monitor,0,0x7002\n", "no multiple of 4"),
        ("mode,1,edge\n", "mode is one of sum, high"),
        (f"sampler,1,{REGISTERS + 0x100:#x}\n", "registers and sampler 1 overlap"),
        ("constant,x,1\n", 'no memory region "sonde"'),
    ]:
        Path("target.csv").write_text(TARGET + change)
        sonde("stat", *server.link, status=1, says=says)
    Path("target.csv").write_text(TARGET)
    for arguments, says in [
        (["stat"], "give one link"),
        (["stat", *server.link, "--litex", server.place], "give one link"),
        (["stat", *server.link[:2]], "address of Sonde's registers is not known"),
        (["stat", *server.link, "-I", "100"], '"100" is no time'),
        (["stat", *server.link, "capture.bin"], "takes only options"),
        (["stat", *server.link, "--region", f"{REGISTERS:#x},4K"], "overlap"),
        (["record", *server.link, "--time", "soon"], "is no time"),
        (["record", *server.link, "--fetch", "--take-over"], "only reads"),
        (["record", *server.link, "--after", "5"], "needs --recorder and --trigger"),
        (["top", *server.link], "needs the program"),
    ]:
        sonde(*arguments, status=2, says=says)
    equal(server.accesses, [])


def test_info_shows_each_feature_of_the_hardware_that_made_a_capture():
    plain = {"TRACE_COMPRESS", "NO_FORMAT_1", "NO_RECORDER", "PLAIN_COUNTERS", "FIXED_WINDOW_PAGES"}
    builds = [[f"{name}=1"] for name in plain - {"FIXED_WINDOW_PAGES"}]
    for params in [[], *builds, ["FIXED_WINDOW_PAGES=1024", "FIXED_WINDOW_FIRST=262144"]]:
        board = Board(*params)
        board.ask("firmware", 2)
        Path("capture.bin").write_bytes(board.sent() + board.sent("finish"))
        shown = dict(re.findall(r"\b([A-Z][A-Z_1]+)([=>]\d+)", sonde("info", "capture.bin")))
        changed = {name + shown[name] for name in plain if shown[name] != "=0"}
        equal(changed, {param.replace("=1024", ">0") for param in params[:1]})


run_tests(globals())
