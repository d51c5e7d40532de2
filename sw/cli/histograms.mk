# The views of latency histograms, tested with the other views.

$(BUILD)/cli/histogram_capture: sw/cli/tests/histogram_capture.c $(wildcard sw/lib/tests/writer*.c) \
    $(wildcard sw/lib/tests/*.h sw/lib/include/*.h)
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include -iquote sw/lib/tests $(filter %.c,$^) $(SONDE_LDFLAGS) -o $@

.PHONY: test-histograms
test-views: test-histograms
test-histograms: $(CLI_TEST_TOOLS) $(BUILD)/cli/histogram_capture
	$(call need,python3)
	@$(CLI_TEST_ENV) sw/cli/tests/histograms.sh $(BUILD)/cli/histogram_capture
