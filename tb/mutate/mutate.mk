# `make mutate` and `make mutate-adapters`, and the tests of their scripts.

MUTANTS ?= 320
ADAPTER_MUTANTS ?= 100
# With neither this nor PARAMS, the designs are `tiny`, and `small` with the compressor.
MUTATE_CONFIG ?= $(if $(PARAMS),small)
MUTATE_ADAPTERS ?= $(ADAPTERS)
MUTATE_PROOF_SECONDS ?= 20

other_draws = $(filter-out $1,$(patsubst %/killed.txt,%,$(shell ls $2/killed.txt 2> /dev/null)))

# $(call mutation,FOLDER,COUNT,BENCH,TOP,PARAMETER SET,FILES,CELLS' FILES,OPTIONS,PATTERN OF RELATED FOLDERS)
# The target FOLDER/judged draws the mutants, and runs the tests and the proofs on them.
define mutation
$1/skips.txt: $(BENCH_DIR)/$3.host always
	@mkdir -p $$(@D)
	@$$< skips '$(strip $5)' $$(if_changed)

$1/payloads.txt: $(BENCH_DIR)/$3.host always
	@mkdir -p $$(@D)
	@$$< payloads '$(strip $5)' $$(if_changed)

$1/mutated.v: $6 $(RTL_HEADERS) tb/mutate/plant.sh tb/mutate/describe.py $1/skips.txt $(BUILD)/versions/yosys
	$$(call need,yosys)
	@tb/mutate/plant.sh $1 $(SEED) $2 $4 '$(strip $6)' '$(call yosys_params,$4,$5)'

$(call simulation,$1,$3,verilator,$5,$1/mutated.v $7,netlist cut $8,$1/run)

# Results hold for one program.
$1/begun: $1/program
	@rm -f $1/{lengths,killed,finished}.txt
	@touch $$@

$1/proofs-begun: $1/mutated.v $1/payloads.txt $(addprefix tb/mutate/,prove.sh proof_top.py sonde_ram.v)
	@rm -f $1/proofs.txt
	@touch $$@

.PHONY: $1/judged
$1/judged: $1/run $1/begun $1/proofs-begun
	@tb/mutate/kill.sh $1 0 $$(call other_draws,$1,$(strip $9))
	@tb/mutate/kill.sh $1 1 $$(call other_draws,$1,$(strip $9))
	$$(call need,yosys yosys-abc)
	@tb/mutate/prove.sh $1 $4 $(MUTATE_PROOF_SECONDS)
endef

# $(call mutated_design,CONFIG,CHANGED PARAMETERS) defines a mutation, and gives its folder.
design_folder = $(BUILD)/mutate/$1$(if $2,-$(firstword $(shell cksum <<< '$2')))-seed-$(SEED)-of-$(MUTANTS)
mutated_design = $(eval $(call mutation,$(design_folder),$(MUTANTS),sonde,sonde,$(call with_params,$1,$2),\
  $(RTL_SOURCES),rtl/common/sonde_ram.v,$1,$(BUILD)/mutate/*))$(design_folder)

# Defining these simulations takes a moment, which other goals are spared.
ifneq ($(filter mutate%,$(MAKECMDGOALS)),)
ifeq ($(MUTATE_CONFIG),)
MUTATE_DIRS := $(call mutated_design,tiny) $(call mutated_design,small,TRACE_COMPRESS=1)
else
$(if $(PARAMS_$(MUTATE_CONFIG)),,$(error MUTATE_CONFIG=$(MUTATE_CONFIG) is not one of: $(CONFIGS)))
MUTATE_DIRS := $(call mutated_design,$(MUTATE_CONFIG),$(PARAMS))
endif

mutated_adapter = $(BUILD)/mutate/adapters-seed-$(SEED)-of-$(ADAPTER_MUTANTS)/$1
adapter_top = sonde_$1$(if $(filter %_crossing,$1),_clocked)
$(foreach a,$(MUTATE_ADAPTERS),\
  $(eval $(call mutation,$(call mutated_adapter,$a),$(ADAPTER_MUTANTS),$a,$(call adapter_top,$a),\
    $(ADAPTER_$a_default),$(call adapter_rtl,$a),\
    $(filter %/sonde_ram.v %/sonde_synchronizer.v,$(call adapter_rtl,$a)),default,\
    $(BUILD)/mutate/adapters-*/$a)))
endif

.PHONY: mutate mutate-adapters
mutate: $(MUTATE_DIRS:=/judged) ## Count the random RTL faults that the tests catch; resumes [SEED= MUTANTS= MUTATE_CONFIG= PARAMS=]
	@python3 tb/mutate/mutant_report.py $(^D)

mutate-adapters: $(foreach a,$(MUTATE_ADAPTERS),$(call mutated_adapter,$a)/judged) ## The same for the adapters [SEED= ADAPTER_MUTANTS= MUTATE_ADAPTERS=]
	@python3 tb/mutate/mutant_report.py $(^D)

.PHONY: test-mutation
test-mutation:
	$(call need,yosys yosys-abc)
	@tb/mutate/self_test.sh
