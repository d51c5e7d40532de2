# `make mutate`, on the `small` configuration.

MUTANTS ?= 320
MUTATE_DIR := $(BUILD)/mutate/seed-$(SEED)-of-$(MUTANTS)

$(MUTATE_DIR)/mutated.v: $(RTL_SOURCES) $(RTL_HEADERS) rtl/configs.mk tb/mutate/plant.sh
	$(call need,yosys)
	@tb/mutate/plant.sh $(@D) $(SEED) $(MUTANTS) '$(RTL_SOURCES)' '$(call yosys_params,sonde,$(PARAMS_small))'
	@rm -f $(@D)/proofs.txt

$(eval $(call simulation,$(MUTATE_DIR),sonde,verilator,$(PARAMS_small),\
  $(MUTATE_DIR)/mutated.v rtl/common/sonde_ram.v,netlist small,$(MUTATE_DIR)/run))

# Results hold for one program.
$(MUTATE_DIR)/begun: $(MUTATE_DIR)/program
	@rm -f $(@D)/{lengths,killed,finished}.txt
	@touch $@

.PHONY: mutate
mutate: $(MUTATE_DIR)/run $(MUTATE_DIR)/begun ## Count the random RTL faults that the tests catch; resumes [SEED= MUTANTS=]
	@tb/mutate/kill.sh $(MUTATE_DIR)
	$(call need,yosys yosys-abc)
	@tb/mutate/prove.sh $(MUTATE_DIR)
	@tb/mutate/report.sh $(MUTATE_DIR) 95
