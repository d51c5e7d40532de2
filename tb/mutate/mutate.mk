# `make mutate`.

MUTANTS ?= 320
MUTATE_CONFIG ?= small
MUTATE_PARAMS = $(or $(PARAMS_$(MUTATE_CONFIG)),$(error MUTATE_CONFIG=$(MUTATE_CONFIG) is not one of: $(CONFIGS)))
MUTATE_DIR := $(BUILD)/mutate/$(MUTATE_CONFIG)-seed-$(SEED)-of-$(MUTANTS)

$(MUTATE_DIR)/skips.txt: $(BENCH_DIR)/sonde.host always
	@mkdir -p $(@D)
	@$< skips '$(MUTATE_PARAMS)' $(if_changed)

$(MUTATE_DIR)/mutated.v: $(RTL_SOURCES) $(RTL_HEADERS) rtl/configs.mk tb/mutate/plant.sh \
  $(MUTATE_DIR)/skips.txt $(BUILD)/versions/yosys
	$(call need,yosys)
	@tb/mutate/plant.sh $(@D) $(SEED) $(MUTANTS) '$(RTL_SOURCES)' '$(call yosys_params,sonde,$(MUTATE_PARAMS))'
	@rm -f $(@D)/proofs.txt

$(eval $(call simulation,$(MUTATE_DIR),sonde,verilator,$(MUTATE_PARAMS),\
  $(MUTATE_DIR)/mutated.v rtl/common/sonde_ram.v,netlist cut $(MUTATE_CONFIG),$(MUTATE_DIR)/run))

# Results hold for one program.
$(MUTATE_DIR)/begun: $(MUTATE_DIR)/program
	@rm -f $(@D)/{lengths,killed,finished}.txt
	@touch $@

.PHONY: mutate
mutate: $(MUTATE_DIR)/run $(MUTATE_DIR)/begun ## Count the random RTL faults that the tests catch; resumes [SEED= MUTANTS= MUTATE_CONFIG=]
	@tb/mutate/kill.sh $(MUTATE_DIR)
	$(call need,yosys yosys-abc)
	@tb/mutate/prove.sh $(MUTATE_DIR)
	@python3 tb/mutate/mutant_report.py score $(MUTATE_DIR) 95
