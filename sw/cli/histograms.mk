# The views of latency histograms, tested with the other views.

.PHONY: test-histograms
test-views: test-histograms
test-histograms: $(CLI_TEST_TOOLS) $(BUILD)/cli/histogram_capture
	$(call need,python3)
	@$(CLI_TEST_ENV) sw/cli/tests/histograms.sh $(BUILD)/cli/histogram_capture
