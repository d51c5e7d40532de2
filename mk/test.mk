# `make test`. mk/suites.mk lists the suites.

SUITES ?= $(TEST_SUITES)
TEST_JOBS ?= 2

.PHONY: test
test: ## Run all tests, or those of SUITES="name ..."
	@mkdir -p $(BUILD)
	@mk/run-tests.sh $(BUILD)/test.log $(TEST_JOBS) $(SUITES)

finish-suite-%: test-%
	@echo 'suite $* passed'
