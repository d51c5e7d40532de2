# `make test` and `make test-systems`. mk/suites.mk lists the suites.

TEST_JOBS ?= 2

.PHONY: test test-systems
test: ## Run all tests, or those of SUITES="name ..."
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test.log $(TEST_JOBS) $(or $(SUITES),$(TEST_SUITES))

test-systems: ## Run the tests that need `make setup-systems`, or those of SUITES="name ..."
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test-systems.log $(TEST_JOBS) $(or $(SUITES),$(SYSTEM_SUITES))

finish-suite-%: test-%
	@echo 'suite $* passed'
