# `make soak`.

SOAK_SETS ?= 32
SOAK_SECONDS ?= 120

# Runs count towards the total only while these files stay as they were.
SOAK_SOURCES = $(RTL_SOURCES) $(RTL_HEADERS) $(SONDE_BENCH_SOURCES) tb/soak/parameters.sh \
  $(wildcard tb/scenarios/random/*.c) tb/support/dump.c tb/support/witness.c

.PHONY: soak
soak: ## Run random seeds on random parameter sets; resumes [SEED= SOAK_SETS= SOAK_SECONDS=]
	+@MAKE='$(MAKE)' tb/soak/soak.sh $(BUILD)/soak "$$(cat $(SOAK_SOURCES) | cksum | cut -d ' ' -f 1)" \
	  $(foreach s,SEED SOAK_SETS SOAK_SECONDS,$(call shell_quote,$($s)))
