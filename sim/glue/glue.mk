# Builds a bench (tb/harness/lockstep/tb_bench.h) into a simulation.
#
#   $(eval $(call bench,NAME,C SOURCES))
#   $(eval $(call simulation,FOLDER,BENCH NAME,SIMULATOR,PARAMETER SET,VERILOG FILES,OPTIONS,REPEAT))
#
# The target FOLDER/run is then a command: FOLDER/run SCENARIO=name SEED=n ...
# SIMULATOR is verilator, icarus or model. REPEAT is the command that a failure suggests. OPTIONS:
#   waves      can write waves, with WAVES=file.fst
#   netlist    the module has no parameters, and only its ports are compared
#   cut        that netlist has ports for the registers that the bench skips
#   passive    generates MODULE_watched, for use in a top of your own; name that with top=NAME
#   tiny, small, default, large   which build this is to `FOLDER/run --list`
#   -Dname, -ydir           go to the simulator

GLUE := sim/glue
BENCH_DIR := $(BUILD)/bench
BENCH_INCLUDES = $(addprefix -iquote ,$(sort $(dir $(wildcard \
  model/*.h model/*/*.h tb/*/*.h tb/*/*/*.h sw/driver/*.h sw/driver/*/*.h)))) -Isw/lib/include
LOCKSTEP_SOURCES := $(wildcard tb/harness/lockstep/*.c)
VPI_INCLUDE = $(patsubst -I%,-isystem %,$(filter -I%,$(shell iverilog-vpi --cflags 2>/dev/null)))
TIDY_FLAGS += $(VPI_INCLUDE)

# Verilator's options, such as --coverage, and those for the C++ that it generates.
VERILATOR_FLAGS ?=
VERILATED_CXXFLAGS ?= -O1

bench_objects = $(patsubst %.c,$(BENCH_DIR)/%.o,$1)

# The same objects go into programs and into Icarus's shared module.
$(BENCH_DIR)/%.o: %.c
	$(call need,$(firstword $(CC)))
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -fPIC -fvisibility=hidden $(BENCH_INCLUDES) -MMD -MP -c $< -o $@

$(BENCH_DIR)/$(GLUE)/vpi.o: $(GLUE)/vpi.c $(BUILD)/versions/iverilog
	$(call need,$(firstword $(CC)) iverilog)
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -fPIC $(BENCH_INCLUDES) $(VPI_INCLUDE) -MMD -MP -c $< -o $@

-include $(if $(wildcard $(BENCH_DIR)),$(shell find $(BENCH_DIR) -name '*.d'))

.PHONY: always
# A recipe line's end that leaves the target's time alone unless its text changes. The shell's
# number keeps two makes apart, such as a soak and a simulation.
if_changed = > $@.$$$$ && { cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@; }

define bench
BENCH_OBJECTS_$1 := $(call bench_objects,$(sort $2) $(LOCKSTEP_SOURCES))

$(BENCH_DIR)/$1.list: always
	@mkdir -p $$(@D)
	@echo $$(BENCH_OBJECTS_$1) $$(if_changed)

$(BENCH_DIR)/$1.host: $$(BENCH_OBJECTS_$1) $(BENCH_DIR)/$(GLUE)/host.o $(BENCH_DIR)/$1.list
	@$$(CC) $$(SONDE_LDFLAGS) $$(filter %.o,$$^) -lm $$(LIBSONDE_LIBS) -o $$@

$(BENCH_DIR)/$1.vpi: $$(BENCH_OBJECTS_$1) $(BENCH_DIR)/$(GLUE)/vpi.o $(BENCH_DIR)/$1.list
	@$$(CC) $$(SONDE_LDFLAGS) -shared $$(filter %.o,$$^) -lm $$(LIBSONDE_LIBS) -o $$@
endef

verilate = CXX='$(CXX)' CXXFLAGS='$(VERILATED_CXXFLAGS)' LDFLAGS='$(SONDE_LDFLAGS)' \
  $(GLUE)/verilate.sh

# Verilator's library is compiled once for all simulations.
$(BENCH_DIR)/verilated/%.o: $(GLUE)/verilate.sh $(BUILD)/versions/verilator
	$(call need,verilator $(firstword $(CXX)))
	@echo "Compiling Verilator's $* library" >&2
	@$(verilate) library $* $@
.PRECIOUS: $(BENCH_DIR)/verilated/%.o

verilated_libraries = $(patsubst %,$(BENCH_DIR)/verilated/%.o,core \
  $(if $(filter waves,$1),waves) $(if $(findstring --coverage,$(VERILATOR_FLAGS)),coverage))
top_of = $(or $(patsubst top=%,%,$(filter top=%,$1)),tb_top)

define verilator_simulation
$1/design.o: $1/top.sv $5 $(RTL_HEADERS) $(BENCH_DIR)/verilated/core.o
	$$(call need,verilator $$(firstword $$(CXX)))
	@echo 'Verilating $1' >&2
	@$$(verilate) design $(BENCH_DIR)/verilated $$@ --top-module $(call top_of,$6) -Irtl \
	  $(if $(filter waves,$6),--trace-fst) $(patsubst -y%,-y %,$(filter -%,$6)) \
	  $(VERILATOR_FLAGS) $1/top.sv $5

$1/program: $1/design.o $(call verilated_libraries,$6) $(BENCH_DIR)/$2.host
	@$$(verilate) link $$@ $$(filter %.o,$$^) $$(BENCH_OBJECTS_$2) $$(LIBSONDE_LIBS)
endef

define icarus_simulation
$1/program: $1/top.sv $5 $(RTL_HEADERS) $(BUILD)/versions/iverilog | $(BENCH_DIR)/$2.vpi
	$$(call need,iverilog vvp)
	@iverilog -g2012 -Irtl -DSONDE_RAM_COLLISIONS -s $(call top_of,$6) $(filter -%,$6) -o $$@ $1/top.sv $5
endef

define model_simulation
$1/program: $(BENCH_DIR)/$2.host
	@mkdir -p $$(@D)
	@touch $$@
endef

define simulation
ifndef SIMULATION_$1
SIMULATION_$1 := $3
$1/top.sv: $(BENCH_DIR)/$2.host always
	@mkdir -p $$(@D)
	@{ $$< top '$(strip $4)' $3 $6 && echo '// Built from: $(strip $5 $6 $(VERILATOR_FLAGS))'; } $$(if_changed)

$(call $3_simulation,$1,$2,$3,$4,$5,$6)

$1/run: $1/program always
	@printf '#!/usr/bin/env bash\nexec %s"$$$$@"\n' "$$$$(printf '%q ' $(GLUE)/run.sh $1/program \
	  $(BENCH_DIR)/$2 $3 '$(strip $4)' '$(strip $6)' '$(strip $7)')" $$(if_changed)
	@chmod +x $$@
endif
endef
