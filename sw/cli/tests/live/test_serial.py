"""The serial link, on a pseudo-terminal that carries the drain of the board's firmware."""

import os
import pty
import random
import select
import signal
import termios
import threading
import time
from pathlib import Path

from mocks import Board, numbers, unbroken, write_elf
from support import (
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
    wait_for,
)


class Line:
    def __init__(self, *arguments):
        Path("capture.bin").unlink(missing_ok=True)
        far, self.near = pty.openpty()
        self.far = cleanup.enter_context(os.fdopen(far, "wb"))
        cleanup.callback(os.close, self.near)
        self.process = start_sonde(*arguments, "--serial", os.ttyname(self.near))
        wait_for(lambda: self.is_raw() or self.process.poll() is not None)

    def is_raw(self):
        return not termios.tcgetattr(self.near)[3] & termios.ECHO

    def send(self, data):
        self.far.write(data)
        self.far.flush()

    def wait_until_taken(self):
        time.sleep(0.05)
        wait_for(lambda: not select.select([self.near], [], [], 0)[0])


def drained(version=2, rounds=8):
    board = Board(events=20)
    board.ask("firmware", version)
    parts = [board.ask("run", 8000) or board.sent() for _ in range(rounds)]
    return [*parts, board.sent("finish")]


def test_a_drain_arrives_untranslated_among_console_text_and_silence_ends_it():
    for version in (1, 2):
        data = b"login: CH\r\n".join(drained(version))
        line = Line("record", "--timeout", "500ms", "--baud", "921600")
        equal(termios.tcgetattr(line.near)[4], termios.B921600)
        line.send(data)
        finish(line.process)
        equal(Path("capture.bin").read_bytes(), data)
        found = fates()
        equal(found["decoded"] + found["filtered"], found["offered"])
        assert not select.select([line.far], [], [], 0)[0], "something was sent"
        assert not line.is_raw()


def test_a_listener_may_join_late():
    data = b"".join(drained())
    line = Line("record", "--timeout", "500ms")
    line.send(data[2001:])
    finish(line.process)
    unbroken(numbers()[50:])
    assert len(numbers()) > 2500


def test_however_it_ends_within_a_chunk_the_capture_is_whole():
    data = b"".join(drained(rounds=3))
    endings = [
        (lambda line: line.process.send_signal(signal.SIGINT), 0, ""),
        (lambda line: line.far.close(), 1, "gone away"),
        (lambda line: None, 1, "for 1 s"),
    ]
    for cut, (end, status, says) in zip((9001, 10002, 11003), endings, strict=True):
        line = Line("record", "--timeout", "1s")
        line.send(data[:cut])
        line.wait_until_taken()
        end(line)
        finish(line.process, status, says)
        assert cut - 4200 < size_of() < cut
        unbroken(numbers())


def test_noise_silence_and_other_files_are_errors_that_leave_no_capture():
    line = Line("record", "--timeout", "500ms")
    line.send(random.Random(1).randbytes(3000))
    finish(line.process, 1, "3,000 bytes came.*--baud")
    finish(Line("record", "--timeout", "100ms").process, 1, "nothing has come for 0.1 s")
    finish(Line("record", "--baud", "1234").process, 1, "standard rates")
    Path("file").touch()
    sonde("record", "--serial", "file", status=1, says="no serial port")
    sonde("record", "--serial", "file", "--period", "9", status=2, says="only listens")
    equal(size_of(), 0)


def watch(*arguments):
    """The firmware reboots on the way."""
    line = Line(*arguments, "--time", "1s")
    os.set_blocking(line.far.fileno(), False)

    def send():
        for part in drained(rounds=2) + drained(rounds=12):
            while part and line.process.poll() is None:
                select.select([], [line.far], [], 0.1)
                part = part[line.far.raw.write(part) or 0 :]
            time.sleep(0.04)

    sender = threading.Thread(target=send)
    sender.start()
    text = finish(line.process)
    sender.join()
    return text


def test_stat_and_top_follow_a_drain_by_its_own_names():
    rows = [row.split(",") for row in watch("stat", "-I", "200ms", "--csv").splitlines()[1:]]
    equal({row[3] for row in rows}, {"ticks", "halves", "share"})
    for _, interval, _, name, value, trust in rows:
        equal(
            (float(value), trust),
            ({"ticks": int(interval), "halves": int(interval) / 2, "share": 0.5}[name], "exact"),
        )
    write_elf()
    text = watch("top", "-I", "500ms", "--elf", "program.elf")
    near(shares(text)["hot"], 75, 12)
    assert "0.500000 /cycle      halves" in text, text


run_tests(globals())
