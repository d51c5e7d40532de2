# The APB and Wishbone adapters, each in lockstep on both simulators.

TEST_SUITES += bus-adapters
.PHONY: test-bus-adapters

define bus_adapter_test
.PHONY: test-$1-$2
test-bus-adapters: test-$1-$2
$(call simulation,$(BUILD)/bus-adapters/$1-$2,$1,$2,,rtl/adapters/sonde_$1.v \
  rtl/adapters/sonde_axil_access.v,default,$(BUILD)/bus-adapters/$1-$2/run)
test-$1-$2: $(BUILD)/bus-adapters/$1-$2/run
	@$(GLUE)/test.sh $2 $$<
endef

$(foreach bus,apb wishbone,\
  $(eval $(call bench,$(bus),tb/bus_adapters/$(bus)_bench.c tb/bus_adapters/axil_target.c \
    model/adapters/sonde_bus_adapters.c))\
  $(foreach simulator,verilator icarus,$(eval $(call bus_adapter_test,$(bus),$(simulator)))))
