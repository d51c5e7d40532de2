# A simulated SoC behind the real OpenOCD: `make demo-top`, `demo-jtag` and `serve-jtag`.

JTAG := $(BUILD)/jtag
JTAG_PROGRAMS := firmware crash drain
JTAG_FLAGS := -march=rv32im -mabi=ilp32 -std=c99 -O2 -g $(WARNINGS) -ffreestanding -nostdlib \
  -ffunction-sections -Isw/driver
jtag_objects = $(patsubst %,$(JTAG)/objects/%.o,$(addprefix sim/jtag/firmware/,$1) $2)

$(JTAG)/objects/%.o: % sim/jtag/firmware/work.h sim/jtag/names.csv $(wildcard sw/driver/*.h)
	$(call need,riscv64-unknown-elf-gcc)
	@mkdir -p $(@D)
	@riscv64-unknown-elf-gcc $(JTAG_FLAGS) -c $< -o $@

$(JTAG)/crash.elf $(JTAG)/drain.elf: $(call jtag_objects,setup.c,$(wildcard sw/driver/*.c))
$(JTAG_PROGRAMS:%=$(JTAG)/%.elf): $(JTAG)/%.elf: $(call jtag_objects,start.S work.c %.c) \
    sim/jtag/firmware/link.ld
	@riscv64-unknown-elf-gcc $(JTAG_FLAGS) -T sim/jtag/firmware/link.ld \
	  -Wl,--gc-sections,--no-warn-rwx-segments,--build-id $(filter %.o,$^) -o $@

$(JTAG)/%.hex: $(JTAG)/%.elf
	@riscv64-unknown-elf-objcopy -O binary $< $@.bytes
	@od -An -v -t x4 --endian=little $@.bytes > $@ && rm $@.bytes

$(JTAG)/target.csv $(JTAG)/names.csv: $(JTAG)/%: sim/jtag/%
	@mkdir -p $(@D)
	@cp $< $@

# The package's own file lists name files that it does not have.
CV32E40P = $(or $(shell PATH="$(PATH)" python3 -c \
  'import pythondata_cpu_cv32e40p as p; print(p.data_location)' 2>/dev/null),\
  $(error pythondata-cpu-cv32e40p is missing: run `make setup-systems` to install it))
CV32E40P_FILES := $(patsubst %,rtl/include/cv32e40p_%_pkg.sv,apu_core fpu) \
  rtl/include/cv32e40p_pkg.sv rtl/riscv-dbg/src/dm_pkg.sv rtl/cv32e40p_register_file_ff.sv
CV32E40P_FOLDERS := rtl rtl/riscv-dbg/src rtl/riscv-dbg/debug_rom \
  $(addprefix rtl/vendor/pulp_platform_common_cells/,src src/deprecated include)
JTAG_RTL := $(wildcard sim/jtag/*.v sim/jtag/*.sv) sim/soc/sonde_soc_memory.v $(RTL_SOURCES) \
  $(addprefix rtl/adapters/sonde_,$(addsuffix .v,call_trace jump_decode amount_line pc_sampler \
  sample_interval))

$(JTAG)/soc/design.o: $(JTAG_RTL) $(RTL_HEADERS) $(BUILD)/bench/verilated/core.o
	$(call need,verilator $(firstword $(CXX)))
	@echo 'Verilating $(@D)' >&2
	@mkdir -p $(@D)
	@ln -sfn '$(CV32E40P)' $(@D)/package
	@$(verilate) design $(BUILD)/bench/verilated $@ --top-module sonde_jtag_top -Irtl -Wno-BLKANDNBLK \
	  $(CV32E40P_FOLDERS:%=-y $(@D)/package/%) $(CV32E40P_FILES:%=$(@D)/package/%) $(JTAG_RTL)

$(JTAG)/soc/program: $(JTAG)/soc/design.o $(BUILD)/bench/verilated/core.o $(BUILD)/bench/sim/jtag/pins.o
	@$(verilate) link $@ $^

.PHONY: demo-top demo-jtag serve-jtag test-jtag
demo-top demo-jtag serve-jtag test-jtag: $(JTAG)/soc/program $(JTAG)/firmware.hex \
  $(JTAG)/target.csv $(JTAG)/names.csv $(BUILD)/bin/sonde

demo-top: ## Show sonde top on a simulated SoC, through OpenOCD (needs setup-systems)
	$(call need_for_systems,openocd)
	@sim/jtag/demo.sh $(BUILD) top

demo-jtag: ## Record a simulated SoC through OpenOCD, into build/jtag/capture.bin (needs setup-systems)
	$(call need_for_systems,openocd)
	@sim/jtag/demo.sh $(BUILD) record

serve-jtag: ## Keep the SoC of demo-jtag running, for commands of your own (needs setup-systems)
	$(call need_for_systems,openocd)
	@sim/jtag/demo.sh $(BUILD) serve

test-jtag: $(JTAG)/crash.hex $(JTAG)/drain.hex
	$(call need_for_systems,openocd gdb-multiarch)
	@PYTHONPATH=sw/cli/tests/live python3 sim/jtag/tests/test_jtag.py $(BUILD) $(TESTS)
