# The driver's builds for bare targets. Its behaviour is tested in tb/scenarios/driver.

.PHONY: test-driver

test-driver:
	$(call need,gcc clang riscv64-unknown-elf-gcc)
	@sw/driver/tests/check.sh $(BUILD)/driver
	@sw/driver/tests/log.sh $(BUILD)/driver
