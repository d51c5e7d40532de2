"""Runs the command under caps on its memory and time, and tells what it used."""

import os
import pty
import resource
import select
import subprocess
import termios
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import BUILD

MB = 10**6


@dataclass
class Outcome:
    status: int
    out: str
    err: str
    seconds: float  # of CPU time, user and system


def capped(*arguments, megabytes, seconds, wrapper=(), stdin=subprocess.DEVNULL):
    """As under `ulimit -v` and `ulimit -t`. A command that only waits is given longer."""
    caps = ["prlimit", f"--as={int(megabytes * MB)}", f"--cpu={seconds}"]
    command = [*wrapper, "timeout", str(60 + 10 * seconds), *caps, BUILD / "bin/sonde", *arguments]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Outcome(done.returncode, done.stdout, done.stderr, used)


def refused(says, *arguments, megabytes=50, seconds=2, **options):
    """With one line, and no result."""
    outcome = capped(*arguments, megabytes=megabytes, seconds=seconds, **options)
    assert outcome.status == 1 and says in outcome.err, (arguments, outcome.status, outcome.err)
    assert outcome.err.count("\n") == 1 and not outcome.out, (arguments, outcome.err)
    return outcome


@contextmanager
def serial_port(path):
    """A pseudo-terminal that carries this file, once a reader has made it raw."""
    far, near = pty.openpty()
    ended = threading.Event()
    os.set_blocking(far, False)

    def send():
        while termios.tcgetattr(near)[3] & termios.ECHO and not ended.is_set():
            time.sleep(0.01)
        with Path(path).open("rb") as file:
            while not ended.is_set() and (part := memoryview(file.read(1 << 16))):
                while part and not ended.is_set():
                    if select.select([], [far], [], 0.1)[1]:
                        part = part[os.write(far, part) :]

    sender = threading.Thread(target=send)
    sender.start()
    try:
        yield os.ttyname(near)
    finally:
        ended.set()
        sender.join()
        os.close(far)
        os.close(near)
