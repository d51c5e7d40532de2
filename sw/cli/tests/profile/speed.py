"""Prints profile_speed_ratio: the CPU time of `sonde profile` over that of `sonde events --csv`."""

import os
import random
import resource
import subprocess
import sys
from pathlib import Path

from support import BUILD, CALL, NAMES, RETURN, Trace, functions

EVENTS, FUNCTIONS, CALLEES, DEEPEST, ROUNDS = 2_000_000, 500, 3, 8, 7


def random_calls():
    """Each function calls a few others of its own, which makes some 10,000 distinct stacks."""
    draw = random.Random(1)
    names = [f"function{number}" for number in range(FUNCTIONS)]
    callees = {name: draw.sample(names, CALLEES) for name in names}
    trace, stack, time = Trace(functions(*names)), [names[0]], 0
    start = trace.program.address
    for _ in range(EVENTS):
        time += 1 + int(60 * draw.random())
        if len(stack) == 1 or (len(stack) <= DEEPEST and draw.random() < 0.5):
            stack.append(draw.choice(callees[stack[-1]]))
            event = f"{CALL} {start[stack[-1]]} {start[stack[-2]] + 2}"
        else:
            event = f"{RETURN} {start[stack[-2]] + 2} {start[stack.pop()] + 2}"
        trace.lines.append(f"e {time} 0 0 0 {event}")
    return trace.write()


def seconds(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [BUILD / "bin/sonde", "--names", "names.csv", *arguments]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


folder = BUILD / "cli/profile/speed"
folder.mkdir(parents=True, exist_ok=True)
os.chdir(folder)
Path("names.csv").write_text(NAMES)
capture = random_calls()
commands = [["profile", "--elf", "program.elf", capture], ["events", "--csv", capture]]
rounds = [[seconds(*command) for command in commands] for _ in range(ROUNDS)]
profile, events = map(min, zip(*rounds, strict=True))
print(f"sonde profile {profile:.3f} s, sonde events {events:.3f} s", file=sys.stderr)
print(f"profile_speed_ratio {profile / events:.2f}")
