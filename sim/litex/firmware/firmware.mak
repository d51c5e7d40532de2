# The programs of one simulated SoC. Run it in that SoC's folder `firmware`, with SOURCE as this
# folder, SONDE_WARNINGS, and COREMARK as the root of the Ibex package's sources.

include ../software/include/generated/variables.mak

CC := $(TRIPLE)-gcc
CFLAGS := $(CPUFLAGS) -O2 -g -ffreestanding -ffunction-sections -MMD -MP -I$(SOURCE) \
  $(addprefix -isystem ,$(BUILDINC_DIRECTORY) $(SOC_DIRECTORY)/software/include $(CPU_DIRECTORY) \
  $(COREMARK)/vendor/eembc_coremark)

include $(BUILDINC_DIRECTORY)/generated/sonde.mak

vpath %.c $(SOURCE) $(COREMARK)/vendor/eembc_coremark
vpath ee_printf.c $(COREMARK)/examples/sw/benchmarks/coremark/ibex
vpath %.S $(CPU_DIRECTORY)

BENCHMARK := $(patsubst %,core_%.o,list_join main matrix state util)
OURS := board.o checks.o coremark_port.o software_profilers.o $(SONDE_OBJECTS)
COMMON := crt0.o board.o ee_printf.o $(SONDE_OBJECTS)

$(OURS): CFLAGS += $(SONDE_WARNINGS)
$(SONDE_OBJECTS): CFLAGS += -Os
# Of that port's own header, ee_printf.c needs only putchar.
ee_printf.o: CFLAGS += -Os -DSIMPLE_SYSTEM_COMMON_H__ -I$(COREMARK)/examples/sw/simple_system/common

coremark.elf: $(BENCHMARK) coremark_port.o software_profilers.o
instrumented.elf: $(BENCHMARK:%=instrumented_%) coremark_port.o software_profilers.o
checks.elf: checks.o

%.elf: $(COMMON) $(SOURCE)/link.ld
	$(CC) $(CFLAGS) -nostdlib -T $(SOURCE)/link.ld -L$(BUILDINC_DIRECTORY) \
	  -Wl,--gc-sections,--build-id,--no-warn-rwx-segments $(filter %.o,$^) -o $@

%.init: %.elf
	$(TRIPLE)-objcopy -O binary $< $*.bin
	od -An -v -t x4 --endian=little $*.bin > $@

# LiteX's headers count as the system's, so the compiler does not list them.
HEADERS := $(BUILDINC_DIRECTORY)/generated/sonde_soc.h

%.o: %.c $(HEADERS)
	$(CC) $(CFLAGS) -c $< -o $@

instrumented_%.o: %.c $(HEADERS)
	$(CC) $(CFLAGS) -finstrument-functions -c $< -o $@

%.o: %.S
	$(CC) $(CFLAGS) -c $< -o $@

.PHONY: tidy
tidy:
	clang-tidy --quiet $(wildcard $(SOURCE)/*.c) -- --target=riscv32 -D__vexriscv__ \
	  $(filter-out $(CPUFLAGS) -MMD -MP,$(CFLAGS)) $(SONDE_WARNINGS) -Wno-unknown-attributes

.SECONDARY:
-include $(wildcard *.d)
