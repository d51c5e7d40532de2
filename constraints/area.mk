# `make synth`. A design is a configuration of `sonde`, bank-N (the counter bank alone, with N
# counters), plain-N (the flip-flop baseline) or picorv32. $(SYNTH)/FAMILY/DESIGN.cells is its area.

SYNTH := $(BUILD)/synth
FAMILIES := ice40 ecp5
PICORV32_SOURCE = $(shell PATH="$(PATH)" python3 -c \
  'import os, pythondata_cpu_picorv32 as p; print(os.path.relpath(p.data_file("picorv32.v")))')

design_kind = $(or $(filter bank plain picorv32,$(firstword $(subst -, ,$1))),sonde)
design_size = $(lastword $(subst -, ,$1))

# The top module, files and parameters of each kind of design; $1 is the design.
design_sonde = sonde '$(RTL_SOURCES)' \
  '$(call yosys_params,sonde,$(if $(filter $(CONFIG_ID),$1),$(CONFIG_PARAMS),$(PARAMS_$1)))'
design_bank = sonde_counter_bank '$(RTL_SOURCES)' '$(call yosys_params,sonde_counter_bank,\
  COUNTERS=$(call design_size,$1) EVENTS_PER_COUNTER=4 INC_WIDTH=1)'
design_plain = sonde_plain_bank '$(PLAIN_SOURCES)' \
  '$(call yosys_params,sonde_plain_bank,COUNTERS=$(call design_size,$1))'
design_picorv32 = picorv32_axi '$(PICORV32_SOURCE)' ''

PLAIN_SOURCES := $(wildcard constraints/baseline/*.v)
design_inputs_sonde := $(RTL_SOURCES) $(RTL_HEADERS) rtl/configs.mk
design_inputs_bank := $(RTL_SOURCES) $(RTL_HEADERS)
design_inputs_plain := $(PLAIN_SOURCES)

.SECONDEXPANSION:
.PRECIOUS: $(SYNTH)/%.cells
$(SYNTH)/%.cells: $$(design_inputs_$$(call design_kind,$$(*F))) constraints/synth.sh \
    $(BUILD)/versions/yosys
	$(call need,yosys $(if $(filter picorv32,$(*F)),peakrdl))
	@constraints/synth.sh $(*D) $(SYNTH)/$* $(call design_$(call design_kind,$(*F)),$(*F))

# `small` is meant for the iCE40; the others need the ECP5's room.
family_of = $(if $(filter small small-%,$1),ice40,ecp5)
SYNTH_RECORDED := $(foreach c,$(CONFIGS),$(call family_of,$c)/$c) ice40/bank-256

.PHONY: synth synth-config record-cells
synth: $(SYNTH_RECORDED:%=$(SYNTH)/%.cells) $(SYNTH)/ice40/small.fit ## Synthesize and check each configuration
	@python3 constraints/cells.py check constraints/cells.txt $(filter %.cells,$^)
	@cat $(SYNTH)/ice40/small.fit
	@grep -q ' fits ' $(SYNTH)/ice40/small.fit

synth-config: $(SYNTH)/$(or $(FAMILY),$(call family_of,$(CONFIG)))/$(CONFIG_ID).cells ## Synthesize CONFIG with PARAMS, for FAMILY=ice40|ecp5
	@cat $< $(<:.cells=.memories)

record-cells: $(SYNTH_RECORDED:%=$(SYNTH)/%.cells) ## Accept the present cell counts as the limits for `make synth`
	@{ yosys -V; cat $^; } > constraints/cells.txt

# The logic cells of an iCE40 netlist, which is the .il beside its .cells.
$(BUILD)/%.fit: $(BUILD)/%.cells
	$(call need,yosys nextpnr-ice40)
	@yosys -q -p 'read_verilog -lib -nowb +/ice40/cells_sim.v; read_rtlil $(<:.cells=.il); write_json $@.json'
	@python3 constraints/cells.py fit $(*F) $@.json > $@
