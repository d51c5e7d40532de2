# `make gate-level`: the iCE40 netlist of `small` from `make synth`, with Yosys's models of the LUTs,
# carry cells, flip-flops and block RAMs, in lockstep with the model.

GATE_DIR := $(BUILD)/gate-level
GATE_SCENARIOS ?= main random

$(GATE_DIR)/netlist.v: $(SYNTH)/ice40/small.cells tb/gate_level/gate_level.mk
	$(call need,yosys)
	@mkdir -p $(@D)
	@yosys -q -p 'read_rtlil $(<:.cells=.il); rename sonde_pnr_design sonde' \
	  -p 'read_verilog -lib -nowb +/ice40/cells_sim.v; hierarchy -top sonde' \
	  -p 'rename -hide w:* c:*; splitnets; opt_clean -purge; write_verilog -noattr $@'
	@yosys -q -p 'write_file -a $@ +/ice40/cells_sim.v'

$(eval $(call simulation,$(GATE_DIR),sonde,verilator,$(PARAMS_small),$(GATE_DIR)/netlist.v,\
  netlist small -DNO_ICE40_DEFAULT_ASSIGNMENTS,$(GATE_DIR)/run))

.PHONY: gate-level
gate-level: $(GATE_DIR)/run ## Run the synthesized netlist of `small` in lockstep with the model [SEED= GATE_SCENARIOS=]
	@for scenario in $(GATE_SCENARIOS); do \
	  $< SCENARIO=$$scenario $(call shell_quote,SEED=$(SEED)) || exit; \
	done
