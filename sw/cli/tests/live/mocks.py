"""Stand-ins for OpenOCD and litex_server, in front of board.c. They listen on 127.0.0.1."""

import contextlib
import os
import re
import socket
import struct
import subprocess
import threading
from pathlib import Path

from support import BUILD, cleanup, equal, start, table

REGISTERS, SAMPLER, REGION, REGION_BYTES = 0x50000000, 0x60000000, 0x40001000, 0x40000
RUN_ID, TRACE_STATUS, COUNTER_CONTROL = REGISTERS + 8, REGISTERS + 0x1004, REGISTERS + 0x2000
TARGET = f"""setting,number,value
registers,,{REGISTERS:#x}
region,,{REGION:#x}
region_bytes,,{REGION_BYTES:#x}
clock_hz,,1000000
names,,names.csv
sampler,0,{SAMPLER:#x}
"""
NAMES = """kind,class,number,name,definition
counter,,0,cycles
counter,,1,instructions
counter,,2,loads
counter,,3,stores
ratio,,,insn per cycle,instructions / cycles
class,,0,profile,samples
id,0,0xC1,misses
class,,1,numbers
"""


def write_elf():
    text = "".join(f".type {f},@function\n{f}: .skip 64\n.size {f},64\n" for f in ("hot", "cold"))
    compiler = ["riscv64-unknown-elf-gcc", "-march=rv32i", "-mabi=ilp32", "-nostdlib"]
    flags = ["-Wl,-e,0,-Ttext=0x1000", "-x", "assembler", "-", "-o", "program.elf"]
    subprocess.run(compiler + flags, input=text, text=True, check=True)


def numbers(capture="capture.bin"):
    """Of the board's numbered events."""
    return [int(row["payload"], 16) for row in table("events", "--class", "1", capture)]


def unbroken(values):
    assert values, "no events"
    equal(values, list(range(values[0], values[0] + len(values))))


class Board:
    def __init__(self, *params, events=0):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        params = [*os.environ["BOARD_PARAMS"].split(), *params]
        self.process = start(BUILD / "cli/board", *params, **pipes)
        self.lock = threading.Lock()
        self.ask("events", events)

    def answer(self, request, *values):
        with self.lock:
            print(request, *(f"{n:x}" for n in values), file=self.process.stdin, flush=True)
            return self.process.stdout.readline()

    def ask(self, request, *values):
        return [int(word, 16) for word in self.answer(request, *values).split()]

    def sent(self, request="drain"):
        return bytes.fromhex(self.answer(request))

    def is_as_after_reset(self):
        registers = (RUN_ID, TRACE_STATUS, COUNTER_CONTROL, REGISTERS + 0x30, REGISTERS + 0x8008)
        sampling = self.ask("read", SAMPLER + 12, 1)[0] >> 31
        return not sampling and not any(self.ask("read", a, 1)[0] for a in registers)


class Server:
    """The board's time passes with the accesses. `spoil` may replace an answer, or raise."""

    def __init__(self, board, target=TARGET, cycles_a_word=0, alias=0):
        self.board, self.cycles_a_word, self.alias = board, cycles_a_word, alias
        self.accesses = []
        self.spoil = lambda answer: answer
        Path("target.csv").write_text(target)
        Path("names.csv").write_text(NAMES)
        self.listener = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        cleanup.callback(self.listener.shutdown, socket.SHUT_RDWR)  # which ends `accept`
        self.place = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.link = [self.option, self.place, "--target", "target.csv"]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self.attend, args=[client], daemon=True).start()

    def attend(self, client):
        with client, client.makefile("rb") as requests, contextlib.suppress(OSError, EOFError):
            self.serve(requests, lambda answer: client.sendall(self.spoil(answer)))

    def access(self, kind, address, count, *values):
        self.accesses.append((kind, address, count))
        self.board.ask("run", 50 + count * self.cycles_a_word)
        return self.board.ask(kind, address - self.alias * (address >= 0x80000000), *values)

    def read(self, address, count):
        return self.access("read", address, count, count)

    def write(self, address, words):
        self.access("write", address, len(words), *words)

    def writes(self):
        return [address for kind, address, _ in self.accesses if kind == "write"]

    def check_manners(self, region=REGION, region_bytes=REGION_BYTES):
        equal(self.accesses[0], ("read", REGISTERS, 1))
        allowed = [(REGISTERS, 0x20000), (SAMPLER, 0x200), (region, region_bytes)]
        for _, address, count in self.accesses:
            assert any(a <= address and address + 4 * count <= a + n for a, n in allowed), address
        equal(self.board.ask("stalls"), [0, 0])


def take(requests, count):
    data = requests.read(count)
    if len(data) < count:
        raise EOFError
    return data


class OpenOcd(Server):
    option = "--openocd"

    def serve(self, requests, send):
        while True:
            command = b"".join(iter(lambda: take(requests, 1), b"\x1a")).decode()
            pattern = r"concat (\w+) \[(read|write)_memory (\w+) 32 (.*) phys\]"
            mark, kind, address, rest = re.fullmatch(pattern, command).groups()
            words = []
            if kind == "read":
                words = self.read(int(address, 16), int(rest))
            else:
                self.write(int(address, 16), [int(word, 16) for word in rest.strip("{}").split()])
            send(f"{mark} {' '.join(map(hex, words))}".encode() + b"\x1a")


class Litex(Server):
    option = "--litex"
    bridge, base, address_code = "CommUART", 0, "I"

    def serve(self, requests, send):
        send(f"{self.bridge}:{self.place}".encode())
        size = struct.calcsize(self.address_code)
        while True:
            head = take(requests, 12)
            equal(head[:10], bytes([0x4E, 0x6F, 0x10, size << 4 | 4, 0, 0, 0, 0, 0, 15]))
            writes, reads = head[10:]
            form = f">{self.address_code}{writes}I{reads}{self.address_code}"
            first, *rest = struct.unpack(form, take(requests, struct.calcsize(form)))
            if writes:
                self.write(self.base + first, rest)
                continue
            equal(rest, list(range(rest[0], rest[0] + 4 * reads, 4)))
            words = self.read(self.base + rest[0], reads)
            send(head[:10] + struct.pack(f">BB{self.address_code}{reads}I", reads, 0, 0, *words))


SERVERS = (OpenOcd, Litex)
