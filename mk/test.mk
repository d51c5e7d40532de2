# `make test`, `make test-slower` and `make test-systems`. mk/suites.mk lists the suites.

TEST_JOBS ?= 2

.PHONY: test test-slower test-systems
test: ## Run the tests, or those of SUITES="name ..."
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test.log $(TEST_JOBS) $(or $(SUITES),$(TEST_SUITES))

test-slower: ## Run `large` on Icarus, and four more proofs
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test-slower.log $(TEST_JOBS) $(SLOWER_SUITES)

test-systems: ## Run the tests that need `make setup-systems`, or those of SUITES="name ..."
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test-systems.log $(TEST_JOBS) $(or $(SUITES),$(SYSTEM_SUITES))

finish-suite-%: test-%
	@echo 'suite $* passed'
