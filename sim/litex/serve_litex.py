"""Usage: serve_litex.py BUILD [SYSTEM [PORT]]

Runs CoreMark on a simulated SoC until it is interrupted, with LiteX's own server on 127.0.0.1.
Firmware leaves Sonde alone. The port 0 stands for any that is free.
"""

import contextlib
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from litex_runs import Mode, prepare

HOST = "127.0.0.1"


@contextlib.contextmanager
def running(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def free_port(port: int) -> int:
    """LiteX's server would share a port that another one has."""
    with socket.create_server((HOST, port)) as probe:
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def serving(build: Path, system: str, port: int) -> Iterator[str]:
    """Gives the server's address, once it listens."""
    port = free_port(port)
    folder = prepare(build, system, "coremark", f"served-{port}")
    simulator = (build / "litex" / system / "simulator").resolve()
    settings = (f"+mode={Mode.FOREVER:d}", "+cycles=0", "+bridge=bridge")
    with running(simulator, *settings, cwd=folder) as simulation:
        while not (folder / "bridge").exists():
            if simulation.poll() is not None:
                raise RuntimeError("the simulator did not start")
            time.sleep(0.1)
        with running(
            *(sys.executable, "-u", "-m", "litex.tools.litex_server"),
            *("--uart", "--uart-port", folder / "bridge"),
            *("--bind-ip", HOST, "--bind-port", str(port)),
            stdout=subprocess.PIPE,
        ) as server:
            if not any("tcp port" in line for line in server.stdout or ()):
                raise RuntimeError("litex_server did not start")
            yield f"{HOST}:{port}"


def main(build: str, system: str = "standard", port: str = "1234") -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    home = Path(build, "litex", system)
    try:
        with serving(Path(build), system, int(port)) as address:
            print(
                "CoreMark is running, until Ctrl-C. In another terminal, try:\n"
                f"  {build}/bin/sonde top --litex {address} --target {home}/sonde_target.csv "
                f"--elf {home}/firmware/coremark.elf",
                flush=True,
            )
            signal.pause()
    except KeyboardInterrupt:
        pass
    except OSError as error:
        sys.exit(f"serve_litex.py: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
