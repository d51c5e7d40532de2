# The tests and the measurement of `sonde profile`, `crash`, `diff` and --elf.

PROFILE_TESTS := sw/cli/tests/profile
PROFILE_TOOLS := $(BUILD)/bin/sonde $(BUILD)/cli/scripted_capture
run_profile_tests = status=0; for file in $1; do \
  python3 -B $(PROFILE_TESTS)/$$file.py $(BUILD) || status=1; done; exit $$status

.PHONY: test-profile test-profile-truth test-profile-readers bench-profile
test-profile: $(PROFILE_TOOLS)
	$(call need,python3 riscv64-unknown-elf-gcc babeltrace2)
	@$(call run_profile_tests,$(addprefix test_,calls samples programs messages crash diff))

test-profile-truth: $(BUILD)/bin/sonde $(patsubst %,$(BUILD)/demo/%.bin,capture loads crash tasks)
	@$(call run_profile_tests,test_truth)

test-profile-readers: $(PROFILE_TOOLS) $(BUILD)/demo/capture.bin
	$(call need_for_systems,go perl)
	@$(call run_profile_tests,test_readers)

bench-profile: $(PROFILE_TOOLS) ## Time sonde profile beside sonde events
	$(call need,python3 riscv64-unknown-elf-gcc)
	@python3 -B $(PROFILE_TESTS)/speed.py $(BUILD)
