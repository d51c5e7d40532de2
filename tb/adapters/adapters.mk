# The stimulus port, the AXI4 monitor and the RVFI probe, each in lockstep with its model.

ADAPTER_RTL := $(addprefix rtl/adapters/sonde_,stimulus.v axi_monitor.v rvfi_probe.v amount_line.v) \
  rtl/common/sonde_ram.v
ADAPTER_MODELS := $(wildcard model/adapters/*.c)
ADAPTERS := stimulus axi_monitor rvfi_probe

ADAPTER_stimulus_default := TRACE_PAYLOAD_WORDS=4 STACK_WORDS=32
ADAPTER_stimulus_least := TRACE_PAYLOAD_WORDS=1 STACK_WORDS=8
ADAPTER_stimulus_most := TRACE_PAYLOAD_WORDS=8 STACK_WORDS=256
ADAPTER_axi_monitor_default := DATA_WIDTH=64 MAX_OUTSTANDING=15 INC_WIDTH=4
ADAPTER_axi_monitor_least := DATA_WIDTH=8 MAX_OUTSTANDING=1 INC_WIDTH=1
ADAPTER_axi_monitor_most := DATA_WIDTH=1024 MAX_OUTSTANDING=256 INC_WIDTH=8
ADAPTER_axi_monitor_scaled := DATA_WIDTH=128 MAX_OUTSTANDING=32 INC_WIDTH=1
ADAPTER_rvfi_probe_default := XLEN=32 INC_WIDTH=4 TRACE_PAYLOAD_WORDS=4 CHANNEL=0 CLASS=0
ADAPTER_rvfi_probe_least := XLEN=32 INC_WIDTH=1 TRACE_PAYLOAD_WORDS=1 CHANNEL=1 CLASS=2
ADAPTER_rvfi_probe_most := XLEN=64 INC_WIDTH=8 TRACE_PAYLOAD_WORDS=8 CHANNEL=255 CLASS=15

# $(call adapter_run,ADAPTER,SIMULATOR,SET) defines a simulation, and gives the path of its command.
adapter_folder = $(BUILD)/adapters/$1-$2-$3
adapter_run = $(eval $(call simulation,$(adapter_folder),$1,$2,$(ADAPTER_$1_$3),$(ADAPTER_RTL),default,\
  $(adapter_folder)/run))$(adapter_folder)/run

$(foreach a,$(ADAPTERS),$(eval $(call bench,$a,tb/adapters/$a_bench.c $(ADAPTER_MODELS))))
ADAPTER_RUNS := $(call adapter_run,axi_monitor,icarus,scaled) \
  $(foreach a,$(ADAPTERS),$(call adapter_run,$a,verilator,default) \
    $(foreach set,default least most,$(call adapter_run,$a,icarus,$(set))))

TEST_SUITES += adapters
.PHONY: test-adapters
test-adapters: $(ADAPTER_RUNS)
	@status=0; for run in $^; do \
	  sim/glue/test.sh $$(basename $${run%/run}) $$run || status=1; \
	done; tb/adapters/parameters.sh $(ADAPTER_RTL) && exit $$status
