# The exports of `sonde export --perfetto`, in Perfetto's own trace processor.

PERFETTO := $(BUILD)/perfetto

$(PERFETTO)/scripted_capture: tb/perfetto/scripted_capture.c sw/lib/tests/writer.c \
    $(wildcard sw/lib/tests/*.h sw/lib/include/*.h)
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include -iquote sw/lib/tests $(filter %.c,$^) $(SONDE_LDFLAGS) -o $@

.PHONY: test-perfetto
test-perfetto: $(BUILD)/bin/sonde $(BUILD)/libsonde/make_capture $(PERFETTO)/scripted_capture \
    $(BUILD)/demo/capture.bin
	$(call need_for_systems,node viztracer)
	@python3 tb/perfetto/test_exports.py $(BUILD)
