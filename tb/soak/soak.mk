# `make soak`, and the tests of its scripts.

SOAK_SETS ?= 50
# Empty means 20 million for each set, or no goal if SOAK_SECONDS is given.
SOAK_CYCLES ?=
# CPU seconds for each set. Empty means as many as the cycles take.
SOAK_SECONDS ?=

# Runs count towards the total only while these files stay as they were.
SOAK_SOURCES = $(RTL_SOURCES) $(RTL_HEADERS) $(SONDE_BENCH_SOURCES) $(LOCKSTEP_SOURCES) \
  $(sort $(wildcard tb/scenarios/random/* model/*.h model/*/*.h tb/harness/*.h tb/harness/*/*.h \
  tb/scoreboard/*.h)) tb/harness/signals.def tb/support/dump.c tb/support/witness.c \
  tb/soak/parameters.sh

.PHONY: soak test-soak
soak: ## Run random seeds on random parameter sets; resumes [SEED= SOAK_SETS= SOAK_CYCLES= SOAK_SECONDS=]
	+@MAKE='$(MAKE)' tb/soak/soak.sh $(BUILD)/soak "$$(cat $(SOAK_SOURCES) | cksum | cut -d ' ' -f 1)" \
	  $(foreach s,SEED SOAK_SETS SOAK_CYCLES SOAK_SECONDS,$(call shell_quote,$($s)))

test-soak: $(BENCH_DIR)/sonde.host
	@tb/soak/self_test.sh $<
