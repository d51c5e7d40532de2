# Sonde in LiteX SoCs, through the package in sw/litex: `make demo-litex` and `make bench-systems`.

LITEX := sim/litex
LITEX_BUILD := $(BUILD)/litex
LITEX_PACKAGE := $(wildcard sw/litex/sonde_litex/*.py)
LITEX_FIRMWARE := $(wildcard $(LITEX)/firmware/* sw/litex/sonde_litex/firmware/* sw/driver/*.[ch])

# $(call litex_system,SYSTEM,PROGRAMS) is all that running those programs needs.
litex_system = $(LITEX_BUILD)/$1/simulator $(2:%=$(LITEX_BUILD)/$1/firmware/%.init) $(BUILD)/bin/sonde

# ---- Each SoC's Verilog and headers, its simulator and its programs

$(LITEX_BUILD)/%/verilator.f: $(LITEX)/litex_systems.py $(LITEX_PACKAGE) rtl/sonde.f \
    mk/requirements-systems.txt
	$(call need_for_systems,litex_server)
	@PYTHONPATH=sw/litex python3 $< $* $(@D)

$(LITEX_BUILD)/%/design.o: $(LITEX_BUILD)/%/verilator.f $(LITEX)/sonde_litex_top.sv $(RTL_SOURCES) \
    $(RTL_HEADERS) $(RTL_ADAPTERS) $(BUILD)/bench/verilated/core.o
	$(call need,verilator $(firstword $(CXX)))
	@echo 'Verilating $(@D)' >&2
	@$(verilate) design $(BUILD)/bench/verilated $@ --top-module sonde_litex_top -Wno-COMBDLY \
	  -Wno-INITIALDLY -f $< $(LITEX)/sonde_litex_top.sv

$(LITEX_BUILD)/%/simulator: $(LITEX_BUILD)/%/design.o $(BUILD)/bench/verilated/core.o \
    $(BUILD)/bench/$(LITEX)/bridge.o
	@$(verilate) link $@ $^

LITEX_MAKE = SOURCE=$(abspath $(LITEX))/firmware SONDE_WARNINGS='$(WARNINGS)' \
  COREMARK="$$(python3 -c 'import pythondata_cpu_ibex as p; print(p.data_location)')"

define litex_programs
$(2:%=$(LITEX_BUILD)/$1/firmware/%.init) &: $(LITEX_BUILD)/$1/verilator.f $(LITEX_FIRMWARE)
	$$(call need,riscv64-unknown-elf-gcc)
	@mkdir -p $$(@D)
	@$$(MAKE) --silent -C $$(@D) -f $(abspath $(LITEX))/firmware/firmware.mak $(2:%=%.init) $$(LITEX_MAKE)
	@touch $(2:%=$(LITEX_BUILD)/$1/firmware/%.init)
endef
$(eval $(call litex_programs,standard,coremark instrumented))
$(eval $(call litex_programs,shared,coremark))
$(eval $(call litex_programs,compressed,checks))
$(eval $(call litex_programs,unknown,checks))

.PRECIOUS: $(LITEX_BUILD)/%/verilator.f $(LITEX_BUILD)/%/design.o $(BUILD)/bench/%.o

# ---- Targets

.PHONY: demo-litex serve-litex bench-systems bench-links test-litex test-litex-package \
  test-litex-targets
LITEX_STANDARD := $(call litex_system,standard,coremark instrumented)
LITEX_SHARED := $(call litex_system,shared,coremark)

demo-litex: $(LITEX_STANDARD) ## Profile CoreMark on VexRiscv in LiteX (needs setup-systems)
	@python3 $(LITEX)/demo_litex.py $(BUILD)

serve-litex: $(LITEX_STANDARD) ## Run the SoC of demo-litex behind litex_server on PORT, for `sonde top`
	@python3 $(LITEX)/serve_litex.py $(BUILD) standard $(PORT)

bench-systems: $(LITEX_STANDARD) $(LITEX_SHARED) ## Measure what profiling costs the SoC of demo-litex, beside software
	@python3 $(LITEX)/bench_systems.py $(BUILD)

bench-links: ## Measure how fast `sonde record` drains each link, beside its peer
bench-links: $(LITEX_STANDARD) $(addprefix $(BUILD)/jtag/,soc/program firmware.hex target.csv names.csv) \
    $(BUILD)/libsonde/make_capture
	$(call need_for_systems,openocd)
	@python3 $(LITEX)/bench_links.py $(BUILD)

LITEX_TEST = PYTHONPATH=$(LITEX):sw/cli/tests/live python3 -B $(LITEX)/tests/test_$1.py \
  $(BUILD) $(TESTS)

test-litex: $(LITEX_STANDARD) $(foreach s,compressed unknown,$(call litex_system,$s,checks))
	@$(call LITEX_TEST,systems)

test-litex-package: $(BUILD)/bin/sonde
	$(call need_for_systems,litex_server ninja)
	@$(call LITEX_TEST,package)

test-litex-targets: bench-systems
	@echo 'PASS coremark_on_litex_meets_the_targets_of_bench_systems'

.PHONY: test-litex-lint
test-litex-lint: $(LITEX_BUILD)/compressed/verilator.f
	$(call need,clang-tidy)
	@$(MAKE) --silent -C $(<D)/software -f $(abspath $(LITEX))/firmware/firmware.mak tidy $(LITEX_MAKE)
	@echo 'PASS firmware_of_the_litex_systems_is_tidy'
