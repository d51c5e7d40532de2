# The suites that run `sonde` itself.

# Between them and the named configurations, each parameter is at both ends of its range.
CORNER_least := COUNTERS=4 EVENTS_PER_COUNTER=1 INC_WIDTH=1 INJECTION_FIFOS=1 TRACE_SOURCES=1 \
  TRACE_CHANNELS=1 TRACE_CLASSES=1 TRACE_PAYLOAD_WORDS=1 TRACE_QUEUE_DEPTH=2 TRACE_BUFFERS=2 \
  TRACE_BUFFER_BYTES=64 AXI_DATA_WIDTH=32 AXI_ADDR_WIDTH=32 AXI_MAX_BURST=16 AXI_MAX_OUTSTANDING=1
CORNER_uneven := COUNTERS=4 EVENTS_PER_COUNTER=16 INC_WIDTH=8 INJECTION_FIFOS=8 TRACE_SOURCES=3 \
  TRACE_CHANNELS=5 TRACE_CLASSES=3 TRACE_PAYLOAD_WORDS=8 TRACE_BUFFERS=3 TRACE_BUFFER_BYTES=64 \
  AXI_DATA_WIDTH=128 AXI_ADDR_WIDTH=33 AXI_ID_WIDTH=16 AXI_MAX_OUTSTANDING=3 EXTERNAL_TIME=1 \
  TRACE_COMPRESS=1
CORNER_no-counters := COUNTERS=0 TRACE_SOURCES=2 TRACE_QUEUE_DEPTH=256 TRACE_BUFFERS=4 \
  TRACE_BUFFER_BYTES=2048 AXI_MAX_OUTSTANDING=64 AXI_DATA_WIDTH=32 TRACE_COMPRESS=1
CORNER_no-trace := COUNTERS=1024 EVENTS_PER_COUNTER=1 INC_WIDTH=1 INJECTION_FIFOS=3 TRACE_SOURCES=0
CORNER_wide-window := COUNTERS=8 EVENTS_PER_COUNTER=2 TRACE_SOURCES=2 TRACE_BUFFERS=4 \
  FIXED_WINDOW_PAGES=524288 FIXED_WINDOW_FIRST=0
CORNERS := least uneven no-counters no-trace wide-window

# $(call scenario_suite,SUITE,SIMULATOR,CONFIG,CHANGED PARAMETERS,BUILD NAME)
define scenario_suite
.PHONY: test-$1
test-$1: $(call sonde_simulation,$2-$5,$2,$3,$4)
	@$(GLUE)/test.sh $2-$5 $$< $(call shell_quote,SEED=$(SEED)) $(call shell_quote,BINS=$(BINS))
endef

$(foreach c,$(CONFIGS),$(eval $(call scenario_suite,sim-$c,verilator,$c,,$c)))
$(foreach c,$(CORNERS),$(eval $(call scenario_suite,sim-$c,verilator,default,$(CORNER_$c),$c)))
$(foreach c,$(CONFIGS),$(eval $(call scenario_suite,icarus-$c,icarus,$c,,$c)))

.PHONY: test-replay
test-replay: $(BUILD)/bin/sonde \
    $(patsubst %,$(SIM_DIR)/%/run,$(addprefix verilator-,tiny small default large) icarus-small)
	@sim/checks/replay.sh $< $(SIM_DIR)/replay $(filter %/run,$^)

$(foreach s,verilator icarus,$(eval $(call simulation,$(SIM_DIR)/$s-faults,sonde,$s,$(PARAMS_small),\
  $(RTL_SOURCES) sim/checks/sonde_faults.v,top=sonde_faults,$(call sim_command,$s,small))))

.PHONY: test-faults
test-faults: $(SIM_DIR)/verilator-faults/run $(SIM_DIR)/icarus-faults/run
	@sim/checks/faults.sh $^
