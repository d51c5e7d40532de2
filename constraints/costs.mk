# `make costs`: what whole designs, and single features, take on an iCE40, a Xilinx part and a chip.

OSU_LIBERTY ?= /usr/share/qflow/tech/osu018/osu018_stdcells.lib

# Each feature is what one change to `tiny` adds, or with `no_` takes away.
VARIANT_format_1 := NO_FORMAT_1=0
VARIANT_recorder := NO_RECORDER=0
VARIANT_modes_thresholds_loads := PLAIN_COUNTERS=0
VARIANT_programmable_window := FIXED_WINDOW_PAGES=0 FIXED_WINDOW_FIRST=0
VARIANT_compressor := TRACE_COMPRESS=1
VARIANT_8_more_counters := COUNTERS=16
VARIANT_second_fifo := INJECTION_FIFOS=2
VARIANT_second_source := TRACE_SOURCES=2
VARIANT_no_counters := COUNTERS=0
VARIANT_no_trace := TRACE_SOURCES=0

COST_FEATURES ?= format_1 recorder modes_thresholds_loads programmable_window compressor \
  8_more_counters second_fifo second_source no_counters no_trace
COST_DESIGNS ?= tiny small default adapter-pc_sampler adapter-call_trace picorv32
COSTED := $(sort tiny $(COST_DESIGNS) $(COST_FEATURES:%=tiny-%))

.PHONY: costs
costs: ## Measure designs and features for iCE40, Xilinx and an ASIC library (slow)
costs: $(foreach design,$(COSTED),$(SYNTH)/xilinx/$(design).stat $(SYNTH)/osu018/$(design).stat \
    $(if $(filter default,$(design)),,$(SYNTH)/ice40/$(design).fit))
	@mkdir -p $(BUILD)/reports
	@python3 constraints/costs_report.py $(SYNTH) $(OSU_LIBERTY) $(BUILD)/reports/costs.json \
	  '$(COST_DESIGNS)' '$(COST_FEATURES)'

.PRECIOUS: $(SYNTH)/%.stat
$(SYNTH)/%.stat: $$(call design_inputs,$$(*F)) constraints/costs.sh $(BUILD)/versions/yosys
	$(call need,yosys $(if $(filter picorv32,$(*F)),peakrdl))
	$(if $(wildcard $(OSU_LIBERTY)),,$(error $(OSU_LIBERTY) is missing: run `make setup-systems` to install it))
	@constraints/costs.sh $(*D) $(SYNTH)/$* $(call design_arguments,$(*F)) $(OSU_LIBERTY)
