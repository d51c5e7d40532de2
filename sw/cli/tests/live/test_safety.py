"""What the live commands promise on someone's board, and when a link or a disk fails."""

import re
import resource
import signal
import socket
import time
from pathlib import Path

from mocks import (
    REGION,
    REGISTERS,
    RUN_ID,
    SAMPLER,
    SERVERS,
    TARGET,
    TRACE_STATUS,
    Board,
    Litex,
    OpenOcd,
    numbers,
    unbroken,
)
from support import cleanup, equal, fates, finish, run_tests, size_of, sonde, start_sonde, wait_for

BRIEFLY = ["--time", "50ms"]


def recording(server, *options, size=9000):
    Path("capture.bin").unlink(missing_ok=True)
    process = start_sonde("record", *server.link, "--period", "1000", *options)
    wait_for(lambda: size_of() > size or process.poll() is not None)
    return process


def busy(kind):
    return kind(Board(events=6), cycles_a_word=1)


def test_nothing_is_written_unless_every_identity_is_right():
    for right, says in [(REGISTERS, "no Sonde at this address"), (SAMPLER, "no PC sampler")]:
        server = OpenOcd(Board(), TARGET.replace(f"{right:#x}", "0x70000000"))
        for command in ("stat", "record"):
            sonde(command, *server.link, "--take-over", status=1, says=f"0x70000000: {says}")
        equal(server.writes(), [])
    server = OpenOcd(Board(), TARGET + "monitor,8,0x70000000\n")
    sonde("record", *server.link, status=1, says="no latency monitor")
    equal(server.writes(), [])
    equal(list(Path().glob("*.bin")) + list(Path().glob(".sonde*")), [])


def test_firmware_keeps_its_run_unless_told_otherwise():
    server = Litex(Board(events=50))
    server.board.ask("firmware", 2)
    for command in ("stat", "record"):
        sonde(command, *server.link, status=1, says="trace is running.*--fetch.*--take-over")
    server.board.ask("reset")
    sonde("record", *server.link, status=1, says="region holds a capture")
    equal(server.writes(), [])
    server.board.ask("firmware", 2)
    sonde("record", *server.link, *BRIEFLY, "--take-over")
    unbroken(numbers())
    server.check_manners()
    assert server.board.is_as_after_reset()


def test_fetch_writes_nothing_and_rescue_only_stops_sonde():
    for version in (1, 2):
        server = OpenOcd(Board(events=50))
        server.board.ask("firmware", version)
        server.board.ask("run", 20000)
        sonde("record", *server.link, "--fetch", "-f", says="still on the chip")
        equal(server.writes(), [])
        equal(server.board.ask("read", TRACE_STATUS, 1), [1])
        equal(size_of(), server.board.ask("read", REGION + 32, 1)[0])
        unbroken(numbers())

        server.accesses.clear()
        sonde("record", *server.link, "--rescue", "-f")
        equal(server.writes(), [REGISTERS + 0x8008, REGISTERS + 0x1000])
        found = fates()
        equal(found["decoded"] + found["filtered"], found["offered"])
        assert sum(count for _, _, count in server.accesses) < size_of() / 8, "unused ring was read"
        server.check_manners()

        server.board.ask("reset")
        sonde("record", *server.link, "--rescue", "-o", f"after-reset-{version}.bin")
        equal(numbers(f"after-reset-{version}.bin"), numbers())


def test_fetch_stays_within_the_region_that_was_named():
    server = OpenOcd(Board())
    sonde("record", *server.link, "--fetch", status=1, says="no capture at 0x40001000")
    server.board.ask("firmware", 2)
    small = ["--region", f"{REGION:#x},16K"]
    sonde("record", *server.link, "--fetch", *small, status=1, says="named only 16,384")
    server.board.ask("write", REGION + 36, 1)
    sonde("record", *server.link, "--fetch", *small, status=3, says="header fails its checksum")
    server.check_manners(region_bytes=16384)


def test_a_locked_window_is_used_if_it_holds_the_region():
    server = OpenOcd(Board())
    server.board.ask("write", REGISTERS + 0x20, REGION, 0, REGION + 0xF000, 0, 3)
    sonde("stat", *server.link, *BRIEFLY, "--region", f"{REGION + 0x1000:#x},32K")
    sonde(
        "stat", *server.link, "--region", "0x40080000,32K", status=1, says="outside Sonde's window"
    )


def test_a_region_that_is_no_memory_or_not_sondes_is_found_out():
    for place, says in [(0x70000000, "does not keep"), (0x40080000, "one memory to Sonde")]:
        server = OpenOcd(Board(), TARGET + f"region_on_link,,{place:#x}\n")
        sonde("record", *server.link, status=1, says=says)
        assert server.board.is_as_after_reset() and not size_of()


def test_a_refused_connection_is_an_error_and_keeps_the_old_capture():
    OpenOcd(Board())
    Path("capture.bin").write_text("old")
    deaf = cleanup.enter_context(socket.socket())
    deaf.bind(("127.0.0.1", 0))
    link = [f"127.0.0.1:{deaf.getsockname()[1]}", "--target", "target.csv"]
    sonde("record", "--openocd", *link, status=1, says="capture.bin exists")
    sonde("record", "-f", "--openocd", *link, status=1, says="refused; is OpenOCD running")
    sonde("record", "-f", "--litex", *link, status=1, says="refused; is litex_server running")
    equal(Path("capture.bin").read_text(), "old")


def test_the_wrong_kind_of_server_gets_no_access():
    litex, openocd = Litex(Board()), OpenOcd(Board())
    options = ["--target", "target.csv", "--timeout", "200ms"]
    sonde("stat", "--litex", openocd.place, *options, status=1, says="no answer")
    equal(openocd.accesses, [])
    litex.serve = lambda requests, send: (send(b"CommUART:x:1"), requests.read())
    sonde("stat", "--openocd", litex.place, *options, status=1, says="no answer")


def die(_):
    raise EOFError


def test_a_link_that_fails_in_mid_run_is_an_error_in_time_and_leaves_a_capture():
    faults = [
        (lambda answer: b"", "no answer from .* within 1 s"),
        (lambda answer: b"\033[2Jnonsense and more\x1a", r'"\?\[2Jnonsense'),
        (lambda answer: answer * 3 + bytes(20000), "answer"),
        (die, "closed the connection"),
    ]
    for kind in SERVERS:
        for spoil, says in faults:
            server = busy(kind)
            process = recording(server, "--timeout", "1s")
            server.spoil, began = spoil, time.monotonic()
            finish(process, 1, f"(?s){server.place}: .*{says}.*--take-over")
            assert time.monotonic() - began < 4
            unbroken(numbers())
            equal(server.board.ask("stalls"), [0, 0])


def test_an_answer_given_twice_is_not_taken_for_the_next():
    for kind, says in ((Litex, "more came than the answer"), (OpenOcd, "failed, with the answer")):
        server = kind(Board())
        server.spoil = lambda answer: answer * 2
        sonde("stat", *server.link, status=1, says=says)


def test_an_error_of_openocd_is_shown():
    server = OpenOcd(Board())
    server.spoil = lambda answer: b"read_memory: failed to read memory\n\x1a"
    says = 'read at 0x50000000 failed.*"read_memory: failed to read memory"'
    sonde("stat", *server.link, status=1, says=says)


def test_a_reset_or_another_owner_ends_the_run_and_is_left_alone():
    for disturb in (["reset"], ["write", RUN_ID, 7]):
        server = Litex(Board(events=20))
        process = recording(server, size=1000)
        server.board.ask(*disturb)
        finish(process, 1, "was reset, or someone else")
        equal(server.board.ask("read", RUN_ID, 1), [7 if "write" in disturb else 0])
        assert server.board.ask("read", REGION, 1) != [0]


def test_a_full_disk_leaves_a_capture_and_a_tidy_target():
    for room in (10000, 12001):
        server = busy(OpenOcd)

        def limit(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        sonde("record", *server.link, "-f", status=1, says="too large; it keeps", preexec_fn=limit)
        assert room - 4200 < size_of() <= room
        unbroken(numbers())
        assert server.board.is_as_after_reset()
    sonde("record", *server.link, "-o", "/dev/full", status=1, says="No space left")
    options = ["--recorder", *BRIEFLY, "-o", "/dev/full"]
    sonde("record", *server.link, *options, status=1, says="still in the region")
    sonde("record", *server.link, "--fetch", "-f")
    unbroken(numbers())


def test_a_killed_command_leaves_a_capture_and_stalls_nothing():
    server = busy(Litex)
    process = recording(server, "--ring", "8K")
    process.kill()
    finish(process, -signal.SIGKILL)
    assert numbers()
    server.board.ask("run", 20000)
    equal(server.board.ask("stalls"), [0, 0])


def test_a_reader_that_leaves_ends_the_run_tidily():
    server = OpenOcd(Board())
    process = start_sonde("stat", *server.link, "-I", "10ms")
    process.stdout.readline()
    process.stdout.close()
    equal(process.wait(), 1)
    assert server.board.is_as_after_reset()


def test_a_slow_link_drops_and_counts_and_never_stalls_the_core():
    server = OpenOcd(Board(events=5), cycles_a_word=10)
    process = recording(server, "--ring", "16K", size=30000)
    process.send_signal(signal.SIGINT)
    finish(process, says="dropped")
    found, kept = fates(), numbers()
    equal(found["decoded"] + found["dropped"] + found["filtered"], found["offered"])
    assert 0 < kept[-1] - kept[0] + 1 - len(kept) <= found["dropped"]
    server.check_manners()


def test_a_second_ctrl_c_gives_up_the_rest_of_the_ring():
    server = busy(Litex)
    process = recording(server, "--ring", "200K", size=1000)
    server.spoil = lambda answer: time.sleep(0.05 * (len(answer) > 500)) or answer
    server.board.ask("run", 100000)
    process.send_signal(signal.SIGINT)
    wait_for(lambda: server.board.ask("read", TRACE_STATUS, 1)[0] & 3 != 1)
    stopped_at = size_of()
    wait_for(lambda: size_of() > stopped_at + 5000)
    process.send_signal(signal.SIGINT)
    finish(process, 1, "lacks the end")
    unbroken(numbers())
    assert server.board.is_as_after_reset()


def test_memory_is_read_in_batches_and_the_command_does_not_grow():
    server = Litex(Board(events=4), cycles_a_word=2)
    process = recording(server, "--ring", "64K", size=100000)

    def data_kib():
        return int(
            re.search(r"VmData:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        )

    before, first = data_kib(), len(server.accesses)
    wait_for(lambda: size_of() > 600000)
    assert data_kib() - before < 128
    assert len(server.accesses) - first < 500000 / 4 / 50
    process.send_signal(signal.SIGINT)
    finish(process)


run_tests(globals())
