"""Usage: bench_links.py BUILD

Measures the bytes a second that `sonde record` drains over each link, beside the peer's own bulk
read, and writes BUILD/reports/links.json. docs/performance.md gives the method.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import os
import pty
import re
import socket
import subprocess
import sys
import tempfile
import time
import tty
from collections.abc import Callable
from pathlib import Path

from litex.tools.litex_client import RemoteClient
from litex_runs import output_of
from serve_litex import running, serving

SECONDS = 8
LITEX_BURST_WORDS = 255  # the most that a record of its protocol holds
SERIAL_BYTES = 16 << 20


def timed(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return time.monotonic() - began


def rate_in(message: str) -> float:
    ((size, seconds),) = re.findall(r"([\d,]+) bytes in ([\d.]+) s", message)
    return int(size.replace(",", "")) / float(seconds)


def drained(sonde: Path, *link: str | Path) -> float:
    """With more events than the link can carry."""
    load = ("-g", "--period", "16", "--ring", "32K", "--time", f"{SECONDS}s", "--timeout", "1min")
    command = (sonde, "record", *link, *load, "-o", "-")
    done = subprocess.run(command, capture_output=True, check=True)
    return rate_in(done.stderr.decode())


def over_openocd(build: Path) -> tuple[float, float]:
    script = Path(__file__).parent.parent / "jtag/demo.sh"
    with subprocess.Popen((script, build, "serve"), stdout=subprocess.PIPE, text=True) as soc:
        try:
            line = next(line for line in soc.stdout or () if "--openocd" in line)
            link = line.split()[2:]
            ours = drained(build / "bin/sonde", *link)
            size = int(ours * SECONDS) // 4 * 4
            with socket.create_connection(("127.0.0.1", int(link[1].split(":")[1]))) as server:
                server.sendall(f"dump_image /dev/null 0x80000000 {size}\x1a".encode())
                return ours, size / timed(lambda: server.recv(4096))
        finally:
            soc.terminate()


def over_litex(build: Path) -> tuple[float, float]:
    home = build / "litex/standard"
    with serving(build, "standard", 0) as address:
        ours = drained(build / "bin/sonde", "--litex", address, "--target", home / "csr.csv")
        host, port = address.split(":")
        client = RemoteClient(host, int(port), csr_csv=str(home / "csr.csv"))
        client.open()
        region = client.mems.sonde_region.base
        bursts = int(ours * SECONDS) // (4 * LITEX_BURST_WORDS)
        seconds = timed(lambda: [client.read(region, LITEX_BURST_WORDS) for _ in range(bursts)])
        client.close()
        return ours, 4 * LITEX_BURST_WORDS * bursts / seconds


def fed(drain: bytes, *reader: str | Path) -> float:
    """The rate at which a reader takes the bytes from a pseudo-terminal, its last argument."""
    far, port = pty.openpty()
    tty.setraw(port)
    with running(*reader, os.ttyname(port), stdout=subprocess.DEVNULL), open(far, "wb") as line:
        time.sleep(1)
        seconds = timed(lambda: line.write(drain))
    os.close(port)
    return len(drain) / seconds


def over_serial(build: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "drain")
        output_of(build / "libsonde/make_capture", "chunks", str(SERIAL_BYTES // 16), path)
        drain = path.read_bytes()
    return fed(drain, build / "bin/sonde", "record", "-o", "-", "--serial"), fed(drain, "cat")


def main(build: Path) -> None:
    print(f"{'Link':10}{'sonde record':>16}{'The peer':>16}{'Share':>8}   (bytes a second)")
    figures = {}
    for name, link in (("openocd", over_openocd), ("litex", over_litex), ("serial", over_serial)):
        ours, peer = link(build)
        figures[name] = {"record_bytes_a_second": round(ours), "peer_bytes_a_second": round(peer)}
        print(f"{name:10}{ours:16,.0f}{peer:16,.0f}{ours / peer:8.0%}", flush=True)
    report = build / "reports/links.json"
    report.parent.mkdir(exist_ok=True)
    report.write_text(json.dumps(figures, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
