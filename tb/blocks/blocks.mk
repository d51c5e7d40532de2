# Each of the three blocks alone, on Icarus.

$(foreach b,bank dma trace,$(eval $(call bench,$b,tb/blocks/block.c tb/blocks/$b_bench.c $(BENCH_MODEL_SOURCES))))

BLOCK_bank-32 := COUNTERS=4 EVENTS_PER_COUNTER=1 INC_WIDTH=8 WORD_WIDTH=32
BLOCK_bank-64 := COUNTERS=16 EVENTS_PER_COUNTER=1 INC_WIDTH=8 WORD_WIDTH=64
BLOCK_dma := COUNTERS=16 INJECTION_FIFOS=1 AXI_DATA_WIDTH=64 AXI_ADDR_WIDTH=32 \
  AXI_MAX_OUTSTANDING=4 WORD_WIDTH=64
BLOCK_trace := $(filter TRACE_%,$(PARAMS_small)) AXI_DATA_WIDTH=64 AXI_ADDR_WIDTH=32
BLOCKS := bank-32 bank-64 dma trace

$(foreach b,$(BLOCKS),$(eval $(call simulation,$(BUILD)/blocks/$b,$(firstword \
  $(subst -, ,$b)),icarus,$(BLOCK_$b),$(RTL_SOURCES),,$(BUILD)/blocks/$b/run)))

.PHONY: test-blocks
test-blocks: $(BLOCKS:%=$(BUILD)/blocks/%/run)
	@status=0; for block in $(BLOCKS); do \
	  $(GLUE)/test.sh $$block $(BUILD)/blocks/$$block/run || status=1; \
	done; exit $$status
