# The example SoC: `make demo`. Nothing else needs the RISC-V compiler or PicoRV32.

SOC := sim/soc
DEMO := $(BUILD)/demo
RISCV := riscv64-unknown-elf-

# ---- Firmware. Core 1's programs use the driver; core 0's use only its inline trace functions.

FIRMWARE := $(SOC)/firmware
FIRMWARE_FLAGS := -march=rv32im -mabi=ilp32 -std=c99 -O2 -g $(WARNINGS) -ffreestanding -nostdlib \
  -ffunction-sections -Isw/driver -I$(DEMO)
FIRMWARE_HEADERS := $(wildcard $(FIRMWARE)/*.h sw/driver/*.h)
firmware_objects = $(patsubst %,$(DEMO)/firmware/%.o,$1)
CORE0_PROGRAMS := workload crash
CORE1_PROGRAMS := observer recorder bench tasks flood
SOC_PROGRAMS := $(CORE0_PROGRAMS) $(CORE1_PROGRAMS)

$(DEMO)/firmware/%.o: % $(FIRMWARE_HEADERS)
	$(call need,$(RISCV)gcc)
	@mkdir -p $(@D)
	@$(RISCV)gcc $(FIRMWARE_FLAGS) -c $< -o $@

$(CORE1_PROGRAMS:%=$(DEMO)/%.elf): $(call firmware_objects,$(FIRMWARE)/setup.c $(wildcard sw/driver/*.c))
$(DEMO)/tasks.elf: $(call firmware_objects,$(FIRMWARE)/scheduler.c)
$(SOC_PROGRAMS:%=$(DEMO)/%.elf): $(DEMO)/%.elf: \
  $(call firmware_objects,$(FIRMWARE)/start.S $(FIRMWARE)/%.c) $(FIRMWARE)/link.ld
	@$(RISCV)gcc $(FIRMWARE_FLAGS) -T $(FIRMWARE)/link.ld \
	  -Wl,--gc-sections,--no-warn-rwx-segments,--build-id $(filter %.o,$^) -o $@

# Core 1 embeds the names, and the build id of the program that it watches.
$(call firmware_objects,$(FIRMWARE)/setup.c): $(SOC)/names.csv
$(call firmware_objects,$(FIRMWARE)/observer.c): $(DEMO)/workload.build-id
$(call firmware_objects,$(FIRMWARE)/recorder.c): $(DEMO)/crash.build-id

$(DEMO)/%.build-id: $(DEMO)/%.elf
	@$(RISCV)objcopy -O binary --only-section .note.gnu.build-id $< $@

$(DEMO)/%.hex: $(DEMO)/%.elf
	@$(RISCV)objcopy -O binary $< $@.bytes
	@od -An -v -t x4 --endian=little $@.bytes > $@ && rm $@.bytes

# ---- The simulation, with Sonde's bench watching from inside

$(DEMO)/picorv32.v: mk/requirements.txt
	@mkdir -p $(@D)
	@folder=$$(python3 -c 'import pythondata_cpu_picorv32 as p; print(p.data_location)' 2>/dev/null) \
	  || { echo 'pythondata-cpu-picorv32 is missing: run `make setup` to install it' >&2; exit 1; }; \
	  cp "$$folder/picorv32.v" $@

SOC_RTL := $(wildcard $(SOC)/*.v) $(RTL_SOURCES) $(DEMO)/picorv32.v $(RTL_ADAPTERS)
$(eval $(call bench,soc,$(SONDE_BENCH_SOURCES)))
$(eval $(call simulation,$(DEMO)/soc,soc,verilator,$(call with_params,default,),$(SOC_RTL),\
  passive top=sonde_soc_top -DRISCV_FORMAL))

$(DEMO)/summary: $(SOC)/summary.c $(FIRMWARE_HEADERS) $(BUILD)/lib/libsonde.a
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -iquote $(FIRMWARE) -Isw/driver -Isw/lib/include $(filter-out %.h,$^) \
	  $(SONDE_LDFLAGS) $(LIBSONDE_LIBS) -o $@

# ---- Targets

.PHONY: demo demo-crash demo-tasks bench-cpu test-demo
SOC_SIMULATION := $(DEMO)/soc/program $(SOC_PROGRAMS:%=$(DEMO)/%.hex)
demo demo-crash demo-tasks bench-cpu test-demo: $(SOC_SIMULATION) $(DEMO)/summary $(BUILD)/bin/sonde

# The captures alone, for whatever reads them. Beside each NAME.bin is the simulator's NAME.truth.
DEMO_CAPTURES := $(patsubst %,$(DEMO)/%.bin,capture loads crash tasks)
$(DEMO_CAPTURES): $(DEMO)/%.bin: $(SOC_SIMULATION)
	@$(SOC)/demo.sh $(BUILD) record $*

demo: ## Run two RISC-V cores with Sonde, and leave build/demo/capture.bin
	@$(SOC)/demo.sh $(BUILD) demo

demo-crash: ## Crash one of those cores, and show cause and call stack from the flight recorder
	@$(SOC)/demo.sh $(BUILD) crash

demo-tasks: ## Run three tasks under a preemptive scheduler, and profile each
	@$(SOC)/demo.sh $(BUILD) tasks

bench-cpu: ## Measure what copying counters costs a PicoRV32, with and without the DMA
	@$(SOC)/demo.sh $(BUILD) bench

test-demo: $(DEMO_CAPTURES)
	@$(SOC)/demo.sh $(BUILD) test
