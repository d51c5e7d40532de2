# CoreMark on Ibex: `make demo-ibex`. Both come from the package pythondata-cpu-ibex.

IBEX := sim/ibex
IBEX_BUILD := $(BUILD)/ibex
IBEX_PACKAGE := $(IBEX_BUILD)/package

# A link gives the package a path that make knows, and that has no spaces.
$(IBEX_BUILD)/package.linked: mk/requirements-systems.txt
	@mkdir -p $(@D)
	@folder=$$(python3 -c 'import pythondata_cpu_ibex as p; print(p.data_location)' 2>/dev/null) \
	  || { echo 'pythondata-cpu-ibex is missing: run `make setup-systems` to install it' >&2; exit 1; }; \
	  ln -sfn "$$folder" $(IBEX_PACKAGE)
	@touch $@

# ---- Firmware

IBEX_CC := riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -O2 -g -ffreestanding -nostdlib \
  -ffunction-sections
IBEX_PORT := $(IBEX_PACKAGE)/examples/sw/benchmarks/coremark/ibex
IBEX_COREMARK := $(IBEX_PACKAGE)/vendor/eembc_coremark
IBEX_OBJECTS := $(patsubst %,$(IBEX_BUILD)/objects/%.o,\
  $(wildcard $(IBEX)/firmware/*.[cS] sw/driver/*.c))

$(IBEX_BUILD)/objects/%.o: % $(wildcard $(IBEX)/firmware/*.h sw/driver/*.h)
	$(call need,$(firstword $(IBEX_CC)))
	@mkdir -p $(@D)
	@$(IBEX_CC) -std=c99 $(WARNINGS) -Isw/driver -c $< -o $@

$(IBEX_BUILD)/objects/$(IBEX)/firmware/port.c.o: $(IBEX)/names.csv

# Of the package's own port, this takes ee_printf and the header, which needs only size_t of a
# C library.
IBEX_BENCHMARK := $(patsubst %,$(IBEX_BUILD)/objects/coremark/%.o,\
  ee_printf $(addprefix core_,list_join main matrix state util))

$(IBEX_BUILD)/include/sys/types.h:
	@mkdir -p $(@D)
	@echo '#include <stddef.h>' > $@

$(IBEX_BENCHMARK): $(IBEX_BUILD)/objects/coremark/%.o: $(IBEX_BUILD)/package.linked \
    $(IBEX_BUILD)/include/sys/types.h
	$(call need,$(firstword $(IBEX_CC)))
	@mkdir -p $(@D)
	@$(IBEX_CC) -I$(IBEX_BUILD)/include -w -DHAS_FLOAT=0 -DMAIN_HAS_NOARGC=1 -I$(IBEX_PORT) \
	  -I$(IBEX_COREMARK) -I$(IBEX_PACKAGE)/examples/sw/simple_system/common \
	  -c $(if $(filter core_%,$*),$(IBEX_COREMARK),$(IBEX_PORT))/$*.c -o $@

$(IBEX_BUILD)/firmware.elf: $(IBEX_OBJECTS) $(IBEX_BENCHMARK) $(IBEX)/firmware/link.ld
	@$(IBEX_CC) -T $(IBEX)/firmware/link.ld -Wl,--gc-sections,--no-warn-rwx-segments,--build-id \
	  $(filter %.o,$^) -o $@

$(IBEX_BUILD)/firmware.hex: $(IBEX_BUILD)/firmware.elf
	@riscv64-unknown-elf-objcopy -O binary $< $@.bytes
	@od -An -v -t x4 --endian=little $@.bytes > $@ && rm $@.bytes

# ---- The simulation. Ibex's technology cells are the generic ones of its own testbench.

IBEX_IP := $(IBEX_PACKAGE)/vendor/lowrisc_ip
IBEX_CELLS := $(IBEX_PACKAGE)/dv/uvm/core_ibex/common/prim
IBEX_RTL := $(IBEX_CELLS)/prim_pkg.sv $(IBEX_PACKAGE)/rtl/ibex_pkg.sv \
  $(patsubst %,$(IBEX_IP)/ip/prim/rtl/prim_%_pkg.sv,util count mubi cipher secded ram_1p) \
  $(addprefix -y ,$(IBEX_PACKAGE)/rtl $(IBEX_CELLS) $(IBEX_IP)/ip/prim/rtl \
    $(IBEX_IP)/ip/prim_generic/rtl $(IBEX_IP)/dv/sv/dv_utils)

$(IBEX_BUILD)/design.o: $(wildcard $(IBEX)/*.sv) $(RTL_SOURCES) $(RTL_ADAPTERS) $(RTL_HEADERS) \
    $(IBEX_BUILD)/package.linked $(BUILD)/bench/verilated/core.o
	$(call need,verilator $(firstword $(CXX)))
	@echo 'Verilating $(@D)' >&2
	@$(verilate) design $(BUILD)/bench/verilated $@ --top-module sonde_ibex_top -DRVFI -Irtl \
	  $(IBEX_RTL) $(filter %.sv %.v,$^)

$(IBEX_BUILD)/simulator: $(IBEX_BUILD)/design.o $(BUILD)/bench/verilated/core.o
	@$(verilate) link $@ $^

# Registers and RAM start from random values.
$(IBEX_BUILD)/capture.bin: $(IBEX_BUILD)/simulator $(IBEX_BUILD)/firmware.hex
	@$< +program=$(@D)/firmware.hex +dump=$@ +truth=$(@D)/truth.txt +verilator+rand+reset+2 \
	  +verilator+seed+1 > $(@D)/console.txt || { cat $(@D)/console.txt >&2; exit 1; }

# ---- Targets

.PHONY: demo-ibex test-ibex
demo-ibex test-ibex: $(IBEX_BUILD)/capture.bin $(BUILD)/bin/sonde

demo-ibex: ## Profile CoreMark on Ibex, and compare with its own counters (needs setup-systems)
	@python3 -B $(IBEX)/ibex_demo.py $(BUILD)

test-ibex:
	@PYTHONPATH=sw/cli/tests/profile python3 -B $(IBEX)/test_ibex.py $(BUILD)
