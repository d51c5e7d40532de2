# Turns CONFIG= and PARAMS= into one parameter set, and reads the RTL's file list.

CONFIG ?= default
PARAMS ?=

param_names = $(foreach p,$1,$(firstword $(subst =, ,$p)))
PARAM_NAMES := $(call param_names,$(PARAMS_default))

# $(call param,NAME,SET) is a value from a set of NAME=VALUE words; the last one wins.
param = $(patsubst $1=%,%,$(lastword $(filter $1=%,$2)))
# $(call with_params,CONFIG,OVERRIDES) is a whole set, in the order of sonde.v.
with_params = $(foreach n,$(PARAM_NAMES),$n=$(call param,$n,$(PARAMS_$1) $2))

ifneq ($(words $(CONFIG)) $(filter $(CONFIGS),$(CONFIG)),1 $(CONFIG))
$(error CONFIG=$(CONFIG) is not one of: $(CONFIGS))
endif
$(foreach p,$(PARAMS),\
  $(if $(filter $(PARAM_NAMES),$(call param_names,$p)),,\
    $(error PARAMS: $p names no parameter; there are: $(PARAM_NAMES)))\
  $(if $(shell [[ '$p' =~ ^[A-Z_0-9]+=(0|[1-9][0-9]*)$$ ]] && echo ok),,\
    $(error PARAMS: $p is not NAME=VALUE with a decimal value)))

# The chosen set, and a folder name for what is built from it.
CONFIG_PARAMS := $(call with_params,$(CONFIG),$(PARAMS))
CONFIG_CHANGES := $(filter-out $(PARAMS_$(CONFIG)),$(CONFIG_PARAMS))
CONFIG_ID := $(CONFIG)$(if $(CONFIG_CHANGES),-$(firstword $(shell cksum <<< '$(CONFIG_CHANGES)')))

# A set as each tool's options: $(call verilator_params,SET), $(call icarus_params,TOP,SET) and
# $(call yosys_params,TOP,SET).
verilator_params = $(addprefix -G,$1)
icarus_params = $(addprefix -P$1.,$2)
yosys_params = $(if $2,chparam $(foreach p,$2,-set $(subst =, ,$p)) $1;)

RTL_SOURCES := $(addprefix rtl/,$(strip $(file <rtl/sonde.f)))
RTL_HEADERS := $(sort $(wildcard rtl/*.vh))
RTL_ADAPTERS := $(sort $(wildcard rtl/adapters/*.v))
RDL_SOURCES := $(sort $(wildcard rtl/*.rdl))
RDL_STEMS := $(patsubst sonde,sonde_regs,$(RDL_SOURCES:rtl/%.rdl=%))
REGISTER_OUTPUTS := docs/registers.md \
  $(foreach stem,$(RDL_STEMS),rtl/$(stem).vh sw/driver/$(stem).h model/encodings/$(stem).h)
