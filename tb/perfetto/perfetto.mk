# The exports of `sonde export --perfetto`, in Perfetto's own trace processor.

.PHONY: test-perfetto
test-perfetto: $(BUILD)/bin/sonde $(BUILD)/libsonde/make_capture $(BUILD)/cli/scripted_capture \
    $(BUILD)/demo/capture.bin
	$(call need_for_systems,node viztracer)
	@mkdir -p $(BUILD)/perfetto
	@python3 tb/perfetto/test_exports.py $(BUILD)
