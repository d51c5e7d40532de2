# `make coverage` and `make sanitize`. Each runs test suites again, in an instrumented build of its
# own. Icarus adds nothing to either.

INSTRUMENTED_SUITES := sim-tiny sim-small sim-uneven adapters-verilator library command views files \
  profile histograms live truth
# Only a bank of more than 32 counters has groups.
COVERAGE_SUITES ?= $(INSTRUMENTED_SUITES) sim-default
SANITIZE_SUITES ?= $(INSTRUMENTED_SUITES)
COVERAGE := $(BUILD)/coverage
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

# In simulation, a synchroniser with a random delay stands in for the real one.
COVERED_RTL = $(RTL_SOURCES) $(filter-out %/sonde_synchronizer.v,$(RTL_ADAPTERS))

.PHONY: coverage sanitize

# Only a later Verilator has a main program that saves the counts.
verilator_saves_counts = $(shell grep -l coverageFilename \
  "$$(verilator --getenv VERILATOR_ROOT)/include/verilated.h")
COUNTS_PLUSARG = $(if $(verilator_saves_counts),+verilator+coverage+file+,+counts=)
COUNTS_SAVER = $(if $(verilator_saves_counts),,tb/coverage/tb_save_counts.sv)

coverage: ## Check that the tests reach every RTL line and functional bin, and measure the C
	$(call need,verilator gcov)
	@rm -rf $(COVERAGE)/counts && mkdir -p $(COVERAGE)/counts && touch $(COVERAGE)/counts/bins
	@find $(COVERAGE) -name '*.gcda' -delete
	@SONDE_COUNTS=$(COUNTS_PLUSARG)$(COVERAGE)/counts/ $(MAKE) test SUITES='$(COVERAGE_SUITES)' \
	  BUILD=$(COVERAGE) CFLAGS=-Og INSTRUMENT=--coverage BINS=$(COVERAGE)/counts/bins EVERY_ADAPTER_SET=1 \
	  VERILATOR_FLAGS='--coverage-line $(COUNTS_SAVER)' | sed -u '/^PASS /d'
	@python3 tb/coverage/coverage_report.py $(COVERAGE) $(COVERED_RTL)

# No test expects the exit code 99, so a finding cannot pass for a refusal of bad input.
sanitize: ## Run the tests of the C code under AddressSanitizer and UndefinedBehaviorSanitizer
	@ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	  $(MAKE) test SUITES='$(SANITIZE_SUITES)' BUILD=$(BUILD)/sanitize CFLAGS='-Og -g1' \
	  INSTRUMENT='$(SANITIZERS)' | sed -u '/^PASS /d'
