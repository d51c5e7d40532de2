# Sonde beside a PicoRV32 on the iCE40-HX8K breakout board: `make hx8k` and `make demo-hx8k`.
# constraints/area.mk and pnr.mk synthesize and route it, as the design hx8k.

HX8K := $(BUILD)/hx8k
# Only the window differs from `tiny`: it is the four pages that hold this system's RAM.
HX8K_PARAMS = $(call with_params,tiny,FIXED_WINDOW_FIRST=0 FIXED_WINDOW_PAGES=4)
HX8K_FIRMWARE_OFFSET := 1M
HX8K_SOURCES := $(HX8K)/defines.v $(filter-out %_bench.v,$(wildcard sim/hx8k/*.v)) $(RTL_SOURCES) \
  $(addprefix rtl/adapters/sonde_,pc_sampler.v sample_interval.v) $(BUILD)/demo/picorv32.v

$(HX8K)/defines.v: rtl/configs.mk sim/hx8k/hx8k.mk
	@mkdir -p $(@D)
	@printf '`define %s\n' RISCV_FORMAL \
	  "SONDE_HX8K_PARAMETERS $$(printf '.%s(%s)\n' $(subst =, ,$(HX8K_PARAMS)) | paste -sd ,)" > $@

$(HX8K)/firmware.elf: $(wildcard sim/hx8k/firmware/* sw/driver/*.[ch])
	$(call need,$(RISCV)gcc)
	@mkdir -p $(@D)
	@$(RISCV)gcc -march=rv32i -mabi=ilp32 -std=c99 -Os -g $(WARNINGS) -ffreestanding -nostdlib \
	  -ffunction-sections -fdata-sections -Isw/driver -T $(filter %.ld,$^) \
	  -Wl,--gc-sections,--build-id $(filter %.S %.c,$^) -lgcc -o $@

$(HX8K)/firmware.bin: $(HX8K)/firmware.elf
	@$(RISCV)objcopy -O binary $< $@

# ---- The board

.PHONY: hx8k demo-hx8k test-hx8k
hx8k: $(HX8K)/flash.bin ## Build the flash image of Sonde and a PicoRV32 for the HX8K breakout board
	@cat $(SYNTH)/ice40/hx8k.fit
	@echo "It routes at $$(cat $(PNR)/ice40/hx8k.seed1) MHz, and the board has 12. Load it with: iceprog $<"

$(HX8K)/flash.bin: $(PNR)/ice40/hx8k.seed1 $(HX8K)/firmware.bin
	@cp $<.bit $@ && truncate -s $(HX8K_FIRMWARE_OFFSET) $@ && cat $(HX8K)/firmware.bin >> $@

# ---- Its simulation

$(HX8K)/design.o: $(HX8K_SOURCES) sim/hx8k/sonde_hx8k_bench.v $(RTL_HEADERS) $(BENCH_DIR)/verilated/core.o
	$(call need,verilator $(firstword $(CXX)))
	@echo 'Verilating $(@D)' >&2
	@$(verilate) design $(BENCH_DIR)/verilated $@ --top-module sonde_hx8k_bench -Irtl $(filter %.v,$^)

$(HX8K)/program: $(HX8K)/design.o $(BENCH_DIR)/verilated/core.o
	@$(verilate) link $@ $^

# Registers and RAM start from random values.
$(HX8K)/capture.bin: $(HX8K)/program $(HX8K)/firmware.bin
	@$< +firmware=$(HX8K)/firmware.bin +capture=$@ +truth=$(HX8K)/truth.txt \
	  +verilator+rand+reset+2 +verilator+seed+1 | sed '/\$$finish/d'

demo-hx8k: $(HX8K)/capture.bin $(BUILD)/bin/sonde ## Simulate the HX8K board, and profile what its UART sends
	$(BUILD)/bin/sonde profile --elf $(HX8K)/firmware.elf $<
	$(BUILD)/bin/sonde counters $<

test-hx8k: $(HX8K)/capture.bin $(BUILD)/bin/sonde
	@python3 sim/hx8k/test_hx8k.py $(BUILD)/bin/sonde $(HX8K)
