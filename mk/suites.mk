# Every test suite. A suite NAME is a target test-NAME in the fragment beside its tests, which
# prints `PASS name` or `FAIL name: why` for each test and fails if any test does.

$(if $(TEST_SUITES),$(error Move the suites $(TEST_SUITES) to the list in mk/suites.mk))

# `sonde` in lockstep with its model: sim/
TEST_SUITES += $(addprefix sim-,$(CONFIGS) $(CORNERS)) $(addprefix icarus-,$(filter-out large,$(CONFIGS)))
TEST_SUITES += replay faults waves bench

# The example systems: sim/*/
TEST_SUITES += demo hx8k

# Blocks and adapters alone: tb/blocks, tb/adapters
TEST_SUITES += blocks adapters

# The scripts of the long checks: tb/soak, tb/mutate
TEST_SUITES += soak mutation

# Proofs: tb/formal
TEST_SUITES += formal

# The driver: sw/driver
TEST_SUITES += driver

# The library: sw/lib
TEST_SUITES += library

# The command: sw/cli
TEST_SUITES += command views captures files profile profile-truth histograms live limits

# The driver, the model and the command together, against the truth: tb/truth
TEST_SUITES += truth

# Generated files and the package: mk/registers.mk, tb/package
TEST_SUITES += register-outputs parameters leaks synthesis fusesoc ipxact install setup dist

# ---- `make test-slower`: what would take `make test` beyond ten minutes.

SLOWER_SUITES += slower-proofs icarus-large

# ---- `make test-systems`. Their tools are in mk/debian-packages-systems.txt and
# mk/requirements-systems.txt, and their recipes begin with $(call need_for_systems,TOOL...).

# CoreMark on other people's cores, and the LiteX package: sim/litex, sim/ibex
SYSTEM_SUITES += litex-targets litex litex-package litex-lint ibex

# Perfetto's trace processor reads the exports: tb/perfetto
SYSTEM_SUITES += perfetto

# flamegraph.pl and pprof read the profiles: sw/cli
SYSTEM_SUITES += profile-readers

# OpenOCD and GDB on a simulated JTAG port: sim/jtag
SYSTEM_SUITES += jtag

# Debian's kernel and perf, and the device-tree binding: sim/linux
SYSTEM_SUITES += linux binding
