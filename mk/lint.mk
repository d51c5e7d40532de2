# `make lint` and `make format`. Files are found by their suffix, so none can be left out.

SOURCE_FOLDERS := $(wildcard .ci constraints docs mk model rtl sim sw tb)
sources_named = $(filter-out $(REGISTER_OUTPUTS),\
  $(sort $(foreach suffix,$1,$(shell find $(SOURCE_FOLDERS) -type f -name '*.$(suffix)'))))

LINT_C := $(call sources_named,c)
LINT_H := $(call sources_named,h)
LINT_VERILOG = $(call sources_named,v sv)
LINT_PYTHON = $(call sources_named,py)
LINT := $(BUILD)/lint

# Each named configuration, and the default one without either half.
LINT_SET_no-counters := $(call with_params,default,COUNTERS=0)
LINT_SET_no-trace := $(call with_params,default,TRACE_SOURCES=0)
$(foreach c,$(CONFIGS),$(eval LINT_SET_$c := $(PARAMS_$c)))
LINT_SET_$(CONFIG_ID) := $(CONFIG_PARAMS)
LINT_SETS := $(sort $(CONFIGS) $(CONFIG_ID)) no-counters no-trace

VERIBLE_FORMAT := verible-verilog-format --flagfile=mk/verible-format.flags --failsafe_success=false
RUFF_FLAGS := --quiet --config mk/ruff.toml --cache-dir $(LINT)/ruff

.PHONY: lint lint-rtl lint-verilog-style lint-c lint-scripts format
lint: lint-rtl lint-verilog-style lint-c lint-scripts ## Lint the RTL, the C and the scripts
	@echo 'lint: clean'

lint-rtl: $(LINT_SETS:%=$(LINT)/sonde-%.ok) $(RTL_ADAPTERS:rtl/adapters/%.v=$(LINT)/adapter-%.ok)

# $(call lint_rtl,TOP,SET,FILES). Icarus has no option that makes a warning fail.
define lint_rtl
$(call need,verilator iverilog yosys)
@mkdir -p $(@D)
@echo 'lint $(basename $(@F))'
@verilator --lint-only -Wall --default-language 1364-2005 -Irtl --top-module $1 \
  $(call verilator_params,$2) $3 > /dev/null
@iverilog -g2005 -Wall -t null -Irtl -s $1 $(call icarus_params,$1,$2) $3 2>&1 | { ! grep .; }
@yosys -q -e . -p "read_verilog -defer -Irtl $3; $(call yosys_params,$1,$2) \
  hierarchy -check -top $1; proc; flatten; check -assert"
@touch $@
endef

LINT_TOOLS := $(addprefix $(BUILD)/versions/,verilator iverilog yosys)

$(LINT)/sonde-%.ok: $(RTL_SOURCES) $(RTL_HEADERS) rtl/configs.mk $(LINT_TOOLS)
	$(call lint_rtl,sonde,$(LINT_SET_$*),$(RTL_SOURCES))

$(LINT)/adapter-%.ok: $(RTL_ADAPTERS) $(RTL_SOURCES) $(RTL_HEADERS) $(LINT_TOOLS)
	$(call lint_rtl,$*,,$(RTL_ADAPTERS) $(RTL_SOURCES))

lint-verilog-style:
	$(call need,verible-verilog-lint verible-verilog-format)
	@verible-verilog-lint --rules_config=mk/verible-lint.rules $(LINT_VERILOG)
	@$(VERIBLE_FORMAT) --verify --inplace $(LINT_VERILOG)

# These need headers of `make setup-systems`. Their fragments check them in `make test-systems`.
SYSTEMS_C := sw/linux/% sim/linux/shim/% sim/litex/firmware/%

lint-c: $(patsubst %,$(LINT)/%.ok,$(filter-out $(SYSTEMS_C),$(LINT_C)))
	$(call need,clang-format)
	@clang-format --dry-run --Werror $(LINT_C) $(LINT_H)

# A fragment adds to TIDY_FLAGS what its files need beyond the project's own headers.
# Two headers may share a name, so those under the file's own top folder come first.
HEADER_FOLDERS := $(sort $(dir $(LINT_H)))
TIDY_INCLUDES = $(addprefix -iquote ,$(filter $(firstword $(subst /, ,$<))/%,$(HEADER_FOLDERS)) \
  $(HEADER_FOLDERS)) $(addprefix -idirafter ,$(HEADER_FOLDERS))

# At its default of 225,000 nodes a function, the analyzer alone would take most of CI's time.
TIDY_DEPTH := -Xclang -analyzer-config -Xclang max-nodes=40000

$(LINT)/%.c.ok: %.c $(LINT_H) .clang-tidy
	$(call need,clang-tidy)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -std=c11 $(WARNINGS) $(TIDY_DEPTH) $(TIDY_INCLUDES) $(TIDY_FLAGS) \
	  2>&1 | sed '/ warnings\? generated\.$$/d'
	@touch $@

lint-scripts:
	$(call need,shellcheck ruff mypy)
	@shellcheck --external-sources .ci/run $(call sources_named,sh)
	@ruff check $(RUFF_FLAGS) $(LINT_PYTHON)
	@ruff format --diff $(RUFF_FLAGS) $(LINT_PYTHON)
	@mypy --strict --no-error-summary --cache-dir $(LINT)/mypy $(filter-out $(TEST_PYTHON),$(LINT_PYTHON))

TEST_PYTHON = $(foreach file,$(LINT_PYTHON),$(if $(findstring /test,$(file)),$(file)))

format: ## Format all sources, or FILES="path ..."
	$(call need,verible-verilog-format clang-format ruff)
	$(call format_with,$(VERIBLE_FORMAT) --inplace,$(LINT_VERILOG))
	$(call format_with,clang-format -i,$(LINT_C) $(LINT_H))
	$(call format_with,ruff format $(RUFF_FLAGS),$(LINT_PYTHON))

chosen_files = $(if $(FILES),$(filter $(FILES) $(addsuffix /%,$(FILES:/=)),$1),$1)
format_with = $(if $(call chosen_files,$2),@$1 $(call chosen_files,$2))
