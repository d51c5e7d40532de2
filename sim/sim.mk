# `make sim`.

SIM ?= verilator
SEED ?= 1
SCENARIO ?= $(if $(EVENTS),replay,main)
# Verilog files with another module `sonde`, built for these parameters: a netlist or a mutant.
NETLIST ?=
# What `make sim` passes on to the scenario.
SIM_SETTINGS := SCENARIO SEED LENGTH MAX_CYCLES CHECKS MODEL SCOREBOARD BINS EVENTS LATENCY DROP FORMAT

ifeq ($(filter verilator icarus model,$(SIM)),)
$(error SIM=$(SIM) is not one of: verilator icarus model)
endif
WITH_WAVES := $(if $(filter-out 0,$(WAVES)),waves)
ifeq ($(SIM) $(WITH_WAVES),model waves)
$(error The model alone has no waves; use SIM=verilator or SIM=icarus)
endif
SIM_OPTIONS := $(WITH_WAVES) $(if $(NETLIST),netlist)
SIM_NAME := $(subst $(space),-,$(strip $(SIM) $(CONFIG_ID) $(SIM_OPTIONS)))
SIM_RUN := $(call sonde_simulation,$(SIM_NAME),$(SIM),$(CONFIG),$(CONFIG_CHANGES),$(SIM_OPTIONS),$(NETLIST))
MODEL_RUN := $(call sonde_simulation,model-$(CONFIG_ID),model,$(CONFIG),$(CONFIG_CHANGES))

.PHONY: sim sim-build scenarios
sim: $(SIM_RUN) $(BUILD)/bin/sonde ## Run RTL and model in lockstep [SIM= SCENARIO= EVENTS= SEED= WAVES=1]
	@$(if $(WITH_WAVES),rm -f $(SIM_DIR)/waves.fst)
	@$(SIM_RUN) $(foreach s,$(SIM_SETTINGS),$(call shell_quote,$s=$($s))) \
	  CAPTURE=$(SIM_DIR)/capture.bin COMMAND=$(BUILD)/bin/sonde \
	  $(if $(WITH_WAVES),WAVES=$(SIM_DIR)/waves.fst)

# Prints the command, for scripts that run one simulation many times.
sim-build: $(SIM_RUN)
	@echo $<

scenarios: $(MODEL_RUN) ## List what SCENARIO= can name in this configuration
	@$< --all | sort
