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
	$(call need,$(firstword $(CC)))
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
LIB_PROPERTIES := $(wildcard sw/lib/tests/*properties.c)
MAKE_CAPTURE := $(BUILD)/libsonde/make_capture

$(MAKE_CAPTURE): sw/lib/tests/make_capture.c $(WRITER_SOURCES) $(LIB_TEST_HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include $(filter %.c,$^) $(SONDE_LDFLAGS) -o $@

$(BUILD)/libsonde/tests: $(wildcard sw/lib/tests/*_test.c) \
    $(addprefix sw/lib/tests/,check.c runs.c) $(LIB_PROPERTIES) $(WRITER_SOURCES) $(LIBSONDE) $(LIB_TEST_HEADERS)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include $(filter %.c %.a,$^) $(SONDE_LDFLAGS) $(LIBSONDE_LIBS) -o $@

.PHONY: test-library
test-library: $(BUILD)/libsonde/tests
	@$<

# ---------------------------------------------------------------- fuzzing

FUZZ_SECONDS ?= 45
FUZZERS := capture file workload names elf format limit events

FUZZ_CC = clang -std=c11 $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined \
  -fno-sanitize-recover=all -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -Isw/lib/include
FUZZ_OBJECTS := $(patsubst sw/lib/%.c,$(BUILD)/fuzz/objects/%.o,$(LIB_PROPERTIES) $(LIBSONDE_SOURCES))

$(FUZZ_OBJECTS): $(BUILD)/fuzz/objects/%.o: sw/lib/%.c $(wildcard sw/lib/*/*.h)
	$(call need,clang)
	@mkdir -p $(@D)
	@$(FUZZ_CC) -c $< -o $@

$(BUILD)/fuzz/%/fuzzer: sw/lib/tests/fuzz.c $(FUZZ_OBJECTS)
	@mkdir -p $(@D)/corpus
	@$(FUZZ_CC) -DPROPERTIES=$*_properties $^ $(LIBSONDE_LIBS) -o $@

.PHONY: fuzz fuzz-seeds $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%) ## Fuzz each parser, and the profiler, for FUZZ_SECONDS each

fuzz-seeds: $(MAKE_CAPTURE)
	@mkdir -p $(FUZZERS:%=$(BUILD)/fuzz/%/corpus)
	@sw/lib/tests/capture_seeds.sh $< $(BUILD)/fuzz/capture/corpus $(BUILD)/fuzz/file/corpus
	@cp sw/cli/tests/workload.csv $(BUILD)/fuzz/workload/corpus
	@cp sw/cli/tests/names.csv $(BUILD)/fuzz/names/corpus
	$(call need,riscv64-unknown-elf-gcc)
	@riscv64-unknown-elf-gcc -O2 -g -ffreestanding -nostdlib -Isw/driver -Wl,-n,-e,0,--build-id \
	  sim/soc/firmware/crash.c -Wl,--unresolved-symbols=ignore-all -o $(BUILD)/fuzz/elf/corpus/crash
	@echo 'span.p99:f*=+5%+200' | tr -d '\n' > $(BUILD)/fuzz/limit/corpus/limit

$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%/fuzzer fuzz-seeds
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=10 -artifact_prefix=$(<D)/ \
	  $(<D)/corpus 2> $(<D)/log || { tail -n 40 $(<D)/log; exit 1; }
	@echo "$*: $$(tail -n 1 $(<D)/log), no fault"
