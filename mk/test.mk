# `make test`. A fragment adds NAME to TEST_SUITES and a target test-NAME, which prints
# `PASS name` or `FAIL name: why` for each test and fails if any test does.

SUITES ?= $(TEST_SUITES)
TEST_JOBS ?= 2

.PHONY: test
test: ## Run all tests, or those of SUITES="name ..."
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test.log $(TEST_JOBS) $(SUITES)

finish-suite-%: test-%
	@echo 'suite $* passed'
