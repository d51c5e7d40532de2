# libsonde, the decoding library.

LIBSONDE := $(BUILD)/lib/libsonde.a
LIBSONDE_SOURCES := $(filter-out sw/lib/tests/%,$(wildcard sw/lib/*/*.c))
# What libsonde needs on a link line. The functions of release 1 reach no object that uses these, so
# a program that calls only those links with -lsonde alone.
# libstdc++ holds the demangler.
LIBSONDE_LIBS := -ldw -lelf -lstdc++ -lz
LIBSONDE_HEADERS := $(wildcard sw/lib/include/*.h)
LIBSONDE_OBJECTS := $(LIBSONDE_SOURCES:sw/lib/%.c=$(BUILD)/libsonde/%.o)

$(BUILD)/libsonde/%.o: sw/lib/%.c
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -fPIC -Isw/lib/include -MMD -MP -c $< -o $@

$(LIBSONDE): $(LIBSONDE_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) rcs $@ $^

-include $(LIBSONDE_OBJECTS:.o=.d)

# ---------------------------------------------------------------- tests

LIB_TEST_HEADERS := $(wildcard sw/lib/tests/*.h) $(LIBSONDE_HEADERS)
WRITER_SOURCES := $(filter-out %_test.c,$(wildcard sw/lib/tests/writer*.c))
MAKE_CAPTURE := $(BUILD)/libsonde/make_capture

$(MAKE_CAPTURE): sw/lib/tests/make_capture.c $(WRITER_SOURCES) $(LIB_TEST_HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include $(filter %.c,$^) $(SONDE_LDFLAGS) -o $@

$(BUILD)/libsonde/tests: $(wildcard sw/lib/tests/*_test.c) \
    $(addprefix sw/lib/tests/,check.c properties.c runs.c) $(WRITER_SOURCES) $(LIBSONDE) $(LIB_TEST_HEADERS)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include $(filter %.c %.a,$^) $(SONDE_LDFLAGS) $(LIBSONDE_LIBS) -o $@

.PHONY: test-library
test-library: $(BUILD)/libsonde/tests
	@$<

# ---------------------------------------------------------------- fuzzing

FUZZ_SECONDS ?= 45
FUZZERS := capture workload names

$(BUILD)/fuzz/%/fuzzer: sw/lib/tests/fuzz.c sw/lib/tests/properties.c $(LIBSONDE_SOURCES) \
    $(wildcard sw/lib/*/*.h)
	$(call need,clang)
	@mkdir -p $(@D)/corpus
	@clang -std=c11 $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	  -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -DPROPERTIES=$*_properties -Isw/lib/include \
	  $(filter %.c,$^) $(LIBSONDE_LIBS) -o $@

.PHONY: fuzz fuzz-seeds $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%) ## Fuzz the capture, workload and names parsers for FUZZ_SECONDS each

fuzz-seeds: $(MAKE_CAPTURE)
	@mkdir -p $(FUZZERS:%=$(BUILD)/fuzz/%/corpus)
	@for kind in chunks lossy records; do \
	  $< $$kind 30 $(BUILD)/fuzz/capture/corpus/$$kind || exit; done
	@cp sw/cli/tests/workload.csv $(BUILD)/fuzz/workload/corpus
	@cp sw/cli/tests/names.csv $(BUILD)/fuzz/names/corpus

$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%/fuzzer fuzz-seeds
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=10 -artifact_prefix=$(<D)/ \
	  $(<D)/corpus 2> $(<D)/log || { tail -n 40 $(<D)/log; exit 1; }
	@echo "$*: $$(tail -n 1 $(<D)/log), no fault"
