# The bench for `sonde`, and its simulations.

# Name fewer to build with only those.
SCENARIO_SOURCES ?= $(wildcard $(patsubst %,tb/%/*.c,\
  scenarios/* support examples selftest runs benchmarks pictures))
SIM_DIR := $(BUILD)/sim
# Enough for a passive bench; see sim/glue/glue.mk.
BENCH_MODEL_SOURCES := $(wildcard model/*.c model/*/*.c)
SONDE_BENCH_SOURCES := $(BENCH_MODEL_SOURCES) $(wildcard tb/harness/*.c tb/scoreboard/*.c sw/driver/*.c) \
  $(filter-out sw/lib/tests/%,$(wildcard sw/lib/*/*.c))
$(eval $(call bench,sonde,$(SONDE_BENCH_SOURCES) $(SCENARIO_SOURCES)))
$(call bench_objects,tb/examples/notes.c): tb/examples/names.csv

shell_quote = '$(subst ','\'',$1)'
sim_command = make sim CONFIG=$2$(if $3, PARAMS="$(strip $3)")$(if $(filter-out verilator,$1), SIM=$1)

# $(call sonde_simulation,FOLDER NAME,SIMULATOR,CONFIG,CHANGED PARAMETERS,OPTIONS,OTHER RTL) defines
# a simulation, and gives the path of its command.
sonde_simulation = $(eval $(call simulation,$(SIM_DIR)/$1,sonde,$2,$(call with_params,$3,$4),$(or \
  $6,$(RTL_SOURCES)),$5 $(if $4,,$3),$(call sim_command,$2,$3,$4)$(if $6, NETLIST="$6")))$(SIM_DIR)/$1/run
