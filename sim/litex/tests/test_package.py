"""The package as a user gets it: installed outside the checkout, and following the tutorial.

Usage: test_package.py BUILD [TEST...], with sw/cli/tests/live on PYTHONPATH
"""

import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from support import BUILD, ROOT, cleanup, equal, run_tests, table

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-index", "--no-deps", "--no-build-isolation")
SOC = """
from litex.soc.integration.builder import Builder
from litex.tools.litex_sim import SimSoC
from migen import Signal
from sonde_litex import CoreTap, add_sonde

def make(**options):
    sizes = {"integrated_rom_size": 0x8000, "integrated_main_ram_size": 0x40000}
    return SimSoC(uart_name="sim", **sizes, **options)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-800:]
    return done.stdout + done.stderr


def go_outside():
    os.chdir(cleanup.enter_context(tempfile.TemporaryDirectory()))


def install(source):
    """Returns an environment that has the package and the command, and nothing of this build's."""
    run(*PIP, "install", *OFFLINE, "--target", "site", source)
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return kept | {"PYTHONPATH": os.path.abspath("site"), "PATH": f"{BUILD}/bin:{kept['PATH']}"}


def python(text, environment=None):
    environment = environment or os.environ | {"PYTHONPATH": str(ROOT / "sw/litex")}
    return run(sys.executable, "-B", "-c", SOC + textwrap.dedent(text), env=environment)


def test_the_tutorial_leads_from_a_wheel_to_a_flame_graph():
    go_outside()
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", "wheels", ROOT / "sw/litex")
    environment = install(*Path("wheels").iterdir())
    manual = (ROOT / "docs/tutorial.md").read_text()
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    # The first block installs from the package index.
    for language, text in blocks[1:]:
        if language == "sh":
            run("bash", "-ec", text, env=environment, stdin=subprocess.DEVNULL, timeout=1500)
        else:
            Path(text.split()[1]).write_text(text)

    rows = {
        row["function"]: row for row in table("profile", "--elf", "firmware.elf", "console.log")
    }
    equal((rows["divisors"]["calls"], rows["count_primes"]["calls"]), ("98", "1"))
    assert int(rows["divisors"]["self"]) > 0.95 * sum(int(row["self"]) for row in rows.values())
    totals = {row["name"]: row["total"] for row in table("counters", "console.log")}
    assert int(totals["instructions"]) > 4 * 4949 and "RAM writes" in totals
    assert re.search("(?is)flame graph.*divisors", Path("report.html").read_text())


def test_the_package_installs_from_a_git_url_with_its_rtl_and_driver():
    go_outside()
    run("git", "init", "--quiet", "clone")
    run("cp", "-a", *(ROOT / part for part in ("LICENSE", "mk", "rtl", "sw")), "clone")
    run("git", "-C", "clone", "add", ".")
    run("git", "-C", "clone", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "All")
    environment = install(f"git+file://{os.path.abspath('clone')}#subdirectory=sw/litex")
    run("rm", "-rf", "clone")
    sources = python(
        """
        soc = make()
        add_sonde(soc)
        soc.finalize()
        print(*(source[0] for source in soc.platform.sources if "site" in source[0]), sep="\\n")
        """,
        environment,
    )
    assert os.path.abspath("site/sonde_litex/rtl/sonde.v") in sources
    assert Path("site/sonde_litex/driver/sonde.h").is_file()


def test_a_mistake_in_a_call_gets_a_message_that_names_it():
    mistakes = {
        "add_sonde(make(), memory='flash')": "memory is one of",
        "add_sonde(make(), memory='dram')": "add the SoC's main RAM first",
        "add_sonde(make(), region_bytes=20000)": "a power of two",
        "add_sonde(make(), parameters={'COUNTERS': 8})": "not ['COUNTERS']",
        "add_sonde(soc)": "call add_sonde once",
        "sonde.add_counter('cycles', Signal())": "is taken",
        "sonde.add_counter('a\\nb', Signal())": "unprintable",
        "sonde.add_counter('name', 'text')": "needs a Migen signal",
        "sonde.add_counter('wide', Signal(9))": "1 to 8 bits",
        "sonde.add_counter('edges', Signal(), 'both')": "a mode is",
        "sonde.add_event('long', Signal(), Signal(65))": "TRACE_PAYLOAD_WORDS=3",
        "sonde.add_ratio('r', 'cycles', 'nothing')": "no counter is named 'nothing'",
    }
    said = python(f"""
        soc = make()
        sonde = add_sonde(soc)
        for mistake in {list(mistakes)!r}:
            try:
                eval(mistake)
            except (TypeError, ValueError) as error:
                print("refused", repr(mistake), error)
        """)
    for mistake, message in mistakes.items():
        assert re.search(f"refused {re.escape(repr(mistake))} .*{re.escape(message)}", said), (
            mistake
        )


def test_what_an_soc_goes_without_is_said_and_a_tap_supplies_it():
    said = python("""
        for options in ({"cpu_variant": "minimal"}, {"cpu_type": "picorv32"}, {"cpu_type": None}):
            sonde = add_sonde(make(**options))
            print("has", sonde.names.sampled, "lacks", sonde.missing)
        tap = CoreTap(valid=Signal(), pc=Signal(32), lines={"waits": Signal()})
        sonde = add_sonde(make(cpu_type="picorv32"), core=tap)
        print("has", sonde.names.sampled, "lacks", sonde.missing)
        """)
    minimal, unknown, none, tapped = re.findall("^has .*", said, re.MULTILINE)
    equal(minimal, "has ['cycles', 'data stall cycles', 'fetch stall cycles'] lacks []")
    assert unknown.startswith("has [] lacks ['No call trace, PC") and "picorv32" in unknown
    assert "No latency histogram" in none
    assert tapped.startswith("has ['cycles', 'waits'] lacks [\"No call trace, since")


run_tests(globals())
