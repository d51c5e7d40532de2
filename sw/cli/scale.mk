# The command on very large input.

SCALE_TOOLS := $(BUILD)/bin/sonde $(BUILD)/cli/long_capture
run_scale = PYTHONPATH=sw/cli/tests/profile python3 -B sw/cli/tests/scale/$1.py $(BUILD)

.PHONY: test-limits scale
test-limits: $(SCALE_TOOLS) $(BUILD)/cli/scripted_capture
	$(call need,python3 riscv64-unknown-elf-gcc prlimit)
	@$(call run_scale,test_limits) $(TESTS)

scale: $(SCALE_TOOLS) ## Check time and memory up to 1 GB of capture and 100 MB of ELF; SHAPES="name ..."
	$(call need,python3 riscv64-unknown-elf-gcc prlimit time)
	@$(call run_scale,growth) $(SHAPES)
