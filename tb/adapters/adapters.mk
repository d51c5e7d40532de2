# Each adapter in lockstep with its model. To add sonde_NAME, write NAME_bench.c here and give it
# a set `default` below. Verilator runs that set, and Icarus runs every set. Any other C file here
# is a helper that all benches may call.

ADAPTER_apb_default :=
ADAPTER_wishbone_default := CLASSIC=0
ADAPTER_wishbone_classic := CLASSIC=1
ADAPTER_wishbone_master_default := DATA_WIDTH=32 ADDR_WIDTH=32 PIPELINED=0 BURST_BEATS=8 PAUSE=0 \
  TIMEOUT=65535
ADAPTER_wishbone_master_least := DATA_WIDTH=32 ADDR_WIDTH=32 PIPELINED=0 BURST_BEATS=1 PAUSE=8 TIMEOUT=1
ADAPTER_wishbone_master_pipelined := DATA_WIDTH=64 ADDR_WIDTH=40 PIPELINED=1 BURST_BEATS=4 PAUSE=13 \
  TIMEOUT=16
ADAPTER_wishbone_master_most := DATA_WIDTH=128 ADDR_WIDTH=64 PIPELINED=1 BURST_BEATS=256 PAUSE=2 TIMEOUT=0
ADAPTER_wishbone_stimulus_default := TRACE_PAYLOAD_WORDS=4 STACK_WORDS=32
ADAPTER_wishbone_stimulus_classic := TRACE_PAYLOAD_WORDS=8 STACK_WORDS=8 TIMEOUT=200 CLASSIC=1
ADAPTER_wishbone_monitor_default := DATA_WIDTH=32 PIPELINED=0 MAX_OUTSTANDING=4 INC_WIDTH=4
ADAPTER_wishbone_monitor_least := DATA_WIDTH=8 PIPELINED=1 MAX_OUTSTANDING=1 INC_WIDTH=1
ADAPTER_wishbone_monitor_most := DATA_WIDTH=1024 PIPELINED=1 MAX_OUTSTANDING=64 INC_WIDTH=4

ADAPTER_stimulus_default := TRACE_PAYLOAD_WORDS=4 STACK_WORDS=32
ADAPTER_stimulus_least := TRACE_PAYLOAD_WORDS=1 STACK_WORDS=8 TIMEOUT=0
ADAPTER_stimulus_impatient := TRACE_PAYLOAD_WORDS=2 STACK_WORDS=32 TIMEOUT=64
ADAPTER_stimulus_most := TRACE_PAYLOAD_WORDS=8 STACK_WORDS=256
ADAPTER_axi_monitor_default := DATA_WIDTH=64 MAX_OUTSTANDING=15 INC_WIDTH=4
ADAPTER_axi_monitor_least := DATA_WIDTH=8 MAX_OUTSTANDING=1 INC_WIDTH=1
ADAPTER_axi_monitor_most := DATA_WIDTH=1024 MAX_OUTSTANDING=256 INC_WIDTH=8
ADAPTER_axi_monitor_scaled := DATA_WIDTH=128 MAX_OUTSTANDING=32 INC_WIDTH=1
LATENCY_default := ADDR_WIDTH=32 HAS_RANGE=1 BINS=14 LATENCY_BITS=16 INC_WIDTH=4
LATENCY_least := ADDR_WIDTH=1 HAS_RANGE=0 BINS=2 LATENCY_BITS=8 INC_WIDTH=1
LATENCY_most := ADDR_WIDTH=64 HAS_RANGE=1 BINS=30 LATENCY_BITS=24 INC_WIDTH=8
ADAPTER_axi_latency_default := $(LATENCY_default) ID_WIDTH=4 READ_SLOTS=4 WRITE_SLOTS=4
ADAPTER_axi_latency_least := $(LATENCY_least) ID_WIDTH=1 READ_SLOTS=0 WRITE_SLOTS=1
ADAPTER_axi_latency_most := $(LATENCY_most) ID_WIDTH=16 READ_SLOTS=17 WRITE_SLOTS=0
ADAPTER_wishbone_latency_default := $(LATENCY_default) PIPELINED=0 MAX_OUTSTANDING=4
ADAPTER_wishbone_latency_pipelined := ADDR_WIDTH=40 HAS_RANGE=1 BINS=30 LATENCY_BITS=8 INC_WIDTH=1 \
  PIPELINED=1 MAX_OUTSTANDING=3
ADAPTER_rvfi_probe_default := XLEN=32 INC_WIDTH=4 TRACE_PAYLOAD_WORDS=4 CHANNEL=0 CLASS=0
ADAPTER_rvfi_probe_least := XLEN=32 INC_WIDTH=1 TRACE_PAYLOAD_WORDS=1 CHANNEL=1 CLASS=2
ADAPTER_rvfi_probe_most := XLEN=64 INC_WIDTH=8 TRACE_PAYLOAD_WORDS=8 CHANNEL=255 CLASS=15
ADAPTER_rvfi_probe_stack := XLEN=32 INC_WIDTH=4 TRACE_PAYLOAD_WORDS=2 CHANNEL=0 CLASS=0 EVENTS=127
ADAPTER_call_trace_default := XLEN=32 INC_WIDTH=4 TRACE_PAYLOAD_WORDS=4 CHANNEL=0 CLASS=0 \
  EVENTS=1023 HAS_NEXT_PC=1 HAS_CAUSE=1 QUIET_CAUSES=3840 CUSTOM_TRAP_RETURN=67108875
ADAPTER_call_trace_least := XLEN=32 INC_WIDTH=1 TRACE_PAYLOAD_WORDS=1 CHANNEL=1 CLASS=2 \
  EVENTS=503 HAS_NEXT_PC=0 HAS_CAUSE=0 QUIET_CAUSES=2056 CUSTOM_TRAP_RETURN=0
ADAPTER_call_trace_most := XLEN=64 INC_WIDTH=8 TRACE_PAYLOAD_WORDS=8 CHANNEL=255 CLASS=15 \
  EVENTS=1023 HAS_NEXT_PC=0 HAS_CAUSE=1 QUIET_CAUSES=0 CUSTOM_TRAP_RETURN=0
ADAPTER_pc_sampler_default := LINES=3 PERIOD_BITS=24 TRACE_PAYLOAD_WORDS=4 CHANNEL=0 CLASS=0
ADAPTER_pc_sampler_least := LINES=1 PERIOD_BITS=8 TRACE_PAYLOAD_WORDS=1 CHANNEL=1 CLASS=2
ADAPTER_pc_sampler_most := LINES=15 PERIOD_BITS=16 TRACE_PAYLOAD_WORDS=8 CHANNEL=255 CLASS=15
ADAPTER_line_crossing_default := LINES=3 SOURCE_WIDTH=4 INC_WIDTH=4 SUM_BITS=8
ADAPTER_line_crossing_least := LINES=1 SOURCE_WIDTH=1 INC_WIDTH=1 SUM_BITS=1
ADAPTER_line_crossing_narrow := LINES=2 SOURCE_WIDTH=2 INC_WIDTH=1 SUM_BITS=5
ADAPTER_line_crossing_wide := LINES=9 SOURCE_WIDTH=8 INC_WIDTH=8 SUM_BITS=12
ADAPTER_trace_crossing_default := TRACE_PAYLOAD_WORDS=4 INC_WIDTH=4 DEPTH=16
ADAPTER_trace_crossing_least := TRACE_PAYLOAD_WORDS=1 INC_WIDTH=1 DEPTH=2
ADAPTER_trace_crossing_most := TRACE_PAYLOAD_WORDS=8 INC_WIDTH=8 DEPTH=256

ADAPTERS := $(patsubst tb/adapters/%_bench.c,%,$(wildcard tb/adapters/*_bench.c))
ADAPTER_RTL := $(RTL_ADAPTERS) $(filter rtl/common/%,$(RTL_SOURCES))
# The crossings get two clocks, and synchronisers that are sometimes late.
CROSSING_RTL := $(filter-out %/sonde_synchronizer.v,$(ADAPTER_RTL)) $(wildcard tb/adapters/crossings/*v)
adapter_rtl = $(if $(filter %_crossing,$1),$(CROSSING_RTL),$(ADAPTER_RTL))
ADAPTER_C := $(filter-out %_bench.c,$(wildcard model/adapters/*.c tb/adapters/*.c sw/driver/*.c))

# The one word that follows ADAPTER_NAME_ in a variable's name.
adapter_sets = $(sort $(foreach set,$(patsubst ADAPTER_$1_%,%,$(filter ADAPTER_$1_%,$(.VARIABLES))),\
  $(if $(findstring _,$(set)),,$(set))))

# $(call adapter_run,ADAPTER,SIMULATOR,SET) defines a simulation, and gives the path of its command.
adapter_folder = $(BUILD)/adapters/$1-$2-$3
adapter_run = $(eval $(call simulation,$(adapter_folder),$1,$2,$(ADAPTER_$1_$3),$(adapter_rtl),default,\
  $(adapter_folder)/run))$(adapter_folder)/run

# $(call adapter_test,ADAPTER,SIMULATOR,SETS) defines test-ADAPTER-SIMULATOR.
define adapter_test
.PHONY: test-$1-$2
test-adapters-$2: test-$1-$2
test-$1-$2: $(foreach set,$3,$(call adapter_run,$1,$2,$(set)))
	@status=0; for run in $$^; do \
	  $(GLUE)/test.sh $$$$(basename $$$${run%/run}) $$$$run || status=1; \
	done; exit $$$$status
endef

# Icarus runs every parameter set. Verilator takes long to build each, so only for `make coverage`.
$(foreach a,$(ADAPTERS),\
  $(if $(filter default,$(call adapter_sets,$a)),,$(error ADAPTER_$a_default is not set))\
  $(eval $(call bench,$a,tb/adapters/$a_bench.c $(ADAPTER_C)))\
  $(eval $(call adapter_test,$a,verilator,$(if $(EVERY_ADAPTER_SET),$(call adapter_sets,$a),default)))\
  $(eval $(call adapter_test,$a,icarus,$(call adapter_sets,$a))))

.PHONY: test-adapters test-adapters-verilator test-adapters-icarus test-bus-adapters
test-adapters: test-adapters-verilator test-adapters-icarus
	@tb/adapters/parameters.sh $(ADAPTER_RTL)

test-bus-adapters: $(foreach bus,apb wishbone,test-$(bus)-verilator test-$(bus)-icarus)
