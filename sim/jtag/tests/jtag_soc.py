"""Starts the simulated SoC with OpenOCD, for the tests and the measurement."""

import re
import socket
import subprocess

from support import BUILD, PATIENCE, ROOT, cleanup, start

JTAG = BUILD / "jtag"


class Soc:
    def __init__(self, program="firmware"):
        script = ROOT / "sim/jtag/demo.sh"
        process = start(script, BUILD, "serve", program, stdout=subprocess.PIPE, text=True)
        cleanup.callback(process.wait)
        cleanup.callback(process.terminate)
        text = process.stdout.readline() + process.stdout.readline()
        self.gdb_port, self.port = re.search(r"(?s)port is (\d+).*:(\d+) ", text).groups()
        place = ["--openocd", f"127.0.0.1:{self.port}", "--timeout", "1min"]
        self.link = [*place, "--target", JTAG / "target.csv"]

    def tcl(self, command):
        with socket.create_connection(("127.0.0.1", self.port), 3 * PATIENCE) as server:
            server.sendall(command.encode() + b"\x1a")
            answer = b""
            while (part := server.recv(4096)) and not (answer := answer + part).endswith(b"\x1a"):
                pass
        return answer.decode().strip("\x1a\n")
