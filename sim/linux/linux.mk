# Debian's kernel and perf in QEMU, with Sonde's model as a device.
#
#   device/   the board, as a process that QEMU takes for a PCI device
#   shim/     a module that makes a platform device of it
#   guest/    what runs in the guest
#   tests/    what judges the results, and the binding

LINUX := $(BUILD)/linux
GUEST_KERNEL := $(VENV)/kernel
LINUX_PROGRAMS := $(BUILD)/bin/sonde $(LINUX)/device $(LINUX)/guest/bench \
  $(LINUX)/module/sonde.ko $(LINUX)/shim/sonde_shim.ko
GUEST_MODULE = $(call kernel_module,$(@D),$(GUEST_KERNEL)/headers,$(filter-out %/vmlinux,$^),\
  W=1 KCFLAGS=-Werror,run make setup-systems)

$(GUEST_KERNEL)/vmlinux:
	$(error The guest's kernel is missing: run `make setup-systems` to fetch it)

# LINUX_SOURCES comes from a later fragment.
.SECONDEXPANSION:
$(LINUX)/module/sonde.ko: $$(LINUX_SOURCES) $(GUEST_KERNEL)/vmlinux
	$(GUEST_MODULE)

$(LINUX)/shim/sonde_shim.ko: $(wildcard sim/linux/shim/*) sim/linux/board.h $(GUEST_KERNEL)/vmlinux
	$(GUEST_MODULE)

# The command's own objects of the model serve here too.
$(LINUX)/device: $(wildcard sim/linux/device/*) sim/linux/board.h model/adapters/sonde_pc_sampler.c \
    $(patsubst %.c,$(BUILD)/cli/%.o,$(filter-out model/adapters/%,$(wildcard model/*.c model/*/*.c)))
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) $(addprefix -I,model $(wildcard model/*/)) $(filter %.c %.o,$^) \
	  $(SONDE_LDFLAGS) -o $@

$(LINUX)/guest/%: sim/linux/guest/%.c sim/linux/guest/bench.h sim/linux/board.h sw/driver/sonde_regs.h
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -Isw/driver $< $(SONDE_LDFLAGS) -static -o $@

# $(call boot_linux,JOB,RESULTS,BUILDS)
boot_linux = sim/linux/boot.sh $(LINUX) $(GUEST_KERNEL) $(BUILD)/bin/sonde sim/linux/guest/$1 $2 $3

.PHONY: demo-linux test-linux
demo-linux: $(LINUX_PROGRAMS) ## Run perf stat and sonde record in a Linux guest (needs setup-systems)
	$(call need_for_systems,qemu-system-x86_64 busybox perf)
	@$(call boot_linux,demo.sh,$(LINUX)/demo,'$(PARAMS_default)')
	@echo; echo 'The capture is $(LINUX)/demo/capture.bin.'

# In the order of test.sh's `replug`.
LINUX_TEST_BUILDS := '$(PARAMS_default)' '$(PARAMS_small)' \
  '$(call with_params,small,COUNTERS=0)' '$(call with_params,small,TRACE_SOURCES=0)'

test-linux: $(LINUX_PROGRAMS) $(LINUX)/guest/requests
	$(call need_for_systems,qemu-system-x86_64 busybox perf)
	@$(call boot_linux,test.sh,$(LINUX)/test,$(LINUX_TEST_BUILDS))
	@PYTHONPATH=sw/cli/tests/profile python3 -B sim/linux/tests/test_guest.py $(BUILD)

.PHONY: test-binding
test-binding: $(BUILD)/litex/standard/verilator.f
	$(call need_for_systems,dt-validate dtc)
	@sim/linux/tests/binding.sh $(LINUX)/binding $(<D)/sonde.dtsi
