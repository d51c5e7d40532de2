# `make synth`. $(SYNTH)/FAMILY/DESIGN.cells is the area of one of these designs:
#
#   CONFIG, CONFIG-VARIANT   `sonde`; costs.mk has the variants
#   small-stock              `small` without the options that synth.sh gives it
#   bank-N, lean-N           the counter bank alone with N counters, and with PLAIN_COUNTERS
#   plain-N                  the baseline of N flip-flop counters
#   compressor               that block as `small` would have it
#   adapter-NAME             rtl/adapters/sonde_NAME.v
#   picorv32, hx8k           the baseline core, and the system of sim/hx8k

SYNTH := $(BUILD)/synth
FAMILIES := ice40 ecp5
PICORV32_SOURCE = $(shell PATH="$(PATH)" python3 -c \
  'import os, pythondata_cpu_picorv32 as p; print(os.path.relpath(p.data_file("picorv32.v")))')

design_head = $(firstword $(subst -, ,$1))
design_kind = $(or $(filter bank lean plain compressor adapter picorv32 hx8k,$(call design_head,$1)),sonde)
design_tail = $(lastword $(subst -, ,$1))

# The top module, files and parameters of each kind of design; $1 is the design.
design_sonde = sonde '$(RTL_SOURCES)' '$(call yosys_params,sonde,$(if $(filter $(CONFIG_ID),$1),\
  $(CONFIG_PARAMS),$(call with_params,$(call design_head,$1),$(VARIANT_$(call design_tail,$1)))))'
design_bank = sonde_counter_bank '$(RTL_SOURCES)' '$(call yosys_params,sonde_counter_bank,\
  COUNTERS=$(call design_tail,$1) EVENTS_PER_COUNTER=4 INC_WIDTH=1 $2)'
design_lean = $(call design_bank,$1,PLAIN_COUNTERS=1)
design_plain = sonde_plain_bank '$(PLAIN_SOURCES)' \
  '$(call yosys_params,sonde_plain_bank,COUNTERS=$(call design_tail,$1))'
design_compressor = sonde_compressor '$(RTL_SOURCES)' '$(call yosys_params,sonde_compressor,\
  TRACE_PAYLOAD_WORDS=2 AXI_DATA_WIDTH=32 WORD_BITS=5 MORE_BITS=6)'
design_adapter = sonde_$(call design_tail,$1) '$(RTL_ADAPTERS) $(RTL_SOURCES)' ''
design_hx8k = sonde_hx8k '$(HX8K_SOURCES)' ''
design_picorv32 = picorv32_axi '$(PICORV32_SOURCE)' ''

PLAIN_SOURCES := $(wildcard constraints/baseline/*.v)
design_inputs_plain := $(PLAIN_SOURCES)
design_inputs_picorv32 := mk/requirements.txt
design_inputs_adapter := $(RTL_ADAPTERS) $(RTL_SOURCES) $(RTL_HEADERS)
design_inputs_hx8k = $(HX8K_SOURCES) $(RTL_HEADERS)
design_inputs = $(or $(design_inputs_$(call design_kind,$1)),$(RTL_SOURCES) $(RTL_HEADERS) rtl/configs.mk)
design_arguments = $(call design_$(call design_kind,$1),$1,)

.SECONDEXPANSION:
.PRECIOUS: $(SYNTH)/%.cells
$(SYNTH)/%.cells: $$(call design_inputs,$$(*F)) constraints/synth.sh $(BUILD)/versions/yosys
	$(call need,yosys $(if $(filter picorv32,$(*F)),peakrdl))
	@constraints/synth.sh $(*D) $(SYNTH)/$* $(call design_arguments,$(*F))

# `tiny` and `small` are meant for the iCE40; the others need the ECP5's room.
family_of = $(if $(filter tiny small,$(call design_head,$1)),ice40,ecp5)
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
.PRECIOUS: $(SYNTH)/%.fit
$(SYNTH)/%.fit: $(SYNTH)/%.cells
	$(call need,yosys nextpnr-ice40)
	@yosys -q -p 'read_verilog -lib -nowb +/ice40/cells_sim.v; read_rtlil $(<:.cells=.il); write_json $@.json'
	@python3 constraints/cells.py fit $(*F) $@.json > $@
