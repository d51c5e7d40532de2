"""What the tests of the live commands share, with mocks and with the real peers.

Usage of each test file: python3 FILE BUILD [TEST...]
"""

import contextlib
import csv
import io
import os
import re
import shutil
import subprocess
import sys
import time
import traceback
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
ROOT = Path(__file__).resolve().parents[4]
PATIENCE = 120  # seconds, for what takes one or two on an idle machine
cleanup = contextlib.ExitStack()


def equal(actual, expected):
    assert actual == expected, f"{actual} is not {expected}"


def near(actual, expected, margin):
    assert abs(actual - expected) <= margin, f"{actual} is not {expected} within {margin}"


def wait_for(condition):
    end = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.01)
    return result


def start(*command, **options):
    """A process that ends with the test, at the latest."""
    process = subprocess.Popen([str(word) for word in command], **options)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def start_sonde(*arguments, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return start(BUILD / "bin/sonde", *arguments, **(pipes | {"text": True} | options))


def finish(process, status=0, says=""):
    """Returns standard output. `says` is a pattern for standard error."""
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, f"status {process.returncode}: {err}"
    assert re.search(says, err or ""), f"{err!r} lacks {says!r}"
    process.said = err
    return out


def sonde(*arguments, status=0, says="", **options):
    return finish(start_sonde(*arguments, **options), status, says)


def table(*arguments, **options):
    return list(csv.DictReader(io.StringIO(sonde(*arguments, "--csv", **options))))


def fates(capture="capture.bin"):
    """The rows of `sonde info` that count events, which also shows that there is no damage."""
    rows = re.findall(r"^ *([a-z ]+?) +([\d,]+)\b", sonde("info", capture), re.MULTILINE)
    return {name: int(count.replace(",", "")) for name, count in rows}


def size_of(path="capture.bin"):
    return Path(path).stat().st_size if Path(path).exists() else 0


def shares(screen):
    """The functions on a screen of `sonde top`, with their percentages."""
    rows = re.findall(r"^ *([\d.]+)% +[\d,]+  (\S+)", screen, re.MULTILINE)
    return {name: float(share) for share, name in rows}


def run_tests(module):
    """Runs each function test_NAME in an empty folder of its own."""
    failed = False
    os.environ.pop("SONDE_TARGET", None)
    for name, test in list(module.items()):
        if not name.startswith("test_") or (sys.argv[2:] and name not in sys.argv[2:]):
            continue
        folder = BUILD / "cli/live" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        os.chdir(folder)
        try:
            with cleanup:
                test()
            print(f"PASS {name[5:]}", flush=True)
        except Exception as error:  # any fault fails this test alone
            frames = traceback.extract_tb(error.__traceback__)
            print(f"FAIL {name[5:]}: line {frames[1].lineno}: {error!r:.900}; see {folder}")
            failed = True
    sys.exit(failed)
