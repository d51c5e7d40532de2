# The `sonde` command. libsonde reads, decodes and analyses; this presents what it finds.
#
#   main.c     the table of commands, and the run of one
#   input/     the command line, and what it selects
#   views/     text, CSV and JSON
#   profile/   what needs an ELF: `sonde profile`, `crash` and `diff`, and names for the other views
#   exports/   CTF and Perfetto
#   report/    the HTML page
#   size/      `sonde size`, which replays a workload on the model
#   live/      `sonde stat`, `record` and `top`, which run the driver on a target
#   links/     the ways to reach one
#   output/    what they all write with: buffers, labels, messages, result files

SONDE := $(BUILD)/bin/sonde
# `sonde size` runs the driver on the model.
CLI_FOLDERS := sw/cli $(addprefix sw/cli/,input output views profile exports report size links live)
CLI_SOURCES := $(filter-out model/adapters/%,\
  $(wildcard $(CLI_FOLDERS:%=%/*.c) sw/driver/*.c model/*.c model/*/*.c))
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/cli/%.o)
CLI_DEFINES := -DSONDE_COMMAND_VERSION='"$(VERSION)"' -DSONDE_CONFIGS='$(foreach c,$(CONFIGS),\
  {"$c"$(comma) "$(subst $(space),$(comma),$(strip $(PARAMS_$c)))"}$(comma))'
CLI_INCLUDES := $(addprefix -I,$(CLI_FOLDERS) sw/lib/include sw/driver model $(wildcard model/*/))
TIDY_FLAGS += $(CLI_DEFINES)

.PHONY: sonde
sonde: $(SONDE) ## Build the sonde command and the decoding library

$(BUILD)/cli/%.o: %.c
	$(call need,$(firstword $(CC)))
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) $(CLI_DEFINES) $(CLI_INCLUDES) -MMD -MP -c $< -o $@

$(BUILD)/cli/sw/cli/input/options.o $(BUILD)/cli/sw/cli/size/size.o: mk/common.mk rtl/configs.mk

$(SONDE): $(CLI_OBJECTS) $(BUILD)/lib/libsonde.a
	@mkdir -p $(@D)
	@$(CC) $(SONDE_LDFLAGS) $^ $(LIBSONDE_LIBS) -lm -o $@

-include $(CLI_OBJECTS:.o=.d)

# ---------------------------------------------------------------- tests and measurements

$(BUILD)/cli/scripted_capture: sw/cli/tests/scripted_capture.c
$(BUILD)/cli/histogram_capture: sw/cli/tests/histogram_capture.c
$(BUILD)/cli/long_capture: sw/cli/tests/scale/long_capture.c
$(patsubst %,$(BUILD)/cli/%_capture,scripted histogram long): $(wildcard sw/lib/tests/writer*.c) \
    $(wildcard sw/lib/tests/*.h sw/lib/include/*.h)
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -Isw/lib/include -iquote sw/lib/tests $(filter %.c,$^) $(SONDE_LDFLAGS) -o $@

CLI_TEST_TOOLS := $(SONDE) $(BUILD)/libsonde/make_capture
CLI_TEST_ENV = SONDE=$(SONDE) MAKE_CAPTURE=$(BUILD)/libsonde/make_capture SCRATCH=$(BUILD)/cli/$@

.PHONY: test-command test-captures bench-decode decode-scaling
test-command: $(CLI_TEST_TOOLS)
	$(call need,babeltrace2 python3 script)
	@$(CLI_TEST_ENV) sw/cli/tests/command.sh

.PHONY: test-views
test-views: $(CLI_TEST_TOOLS) $(BUILD)/cli/scripted_capture
	$(call need,babeltrace2 python3)
	@$(CLI_TEST_ENV) sw/cli/tests/views.sh $(BUILD)/cli/scripted_capture

.PHONY: test-files
test-files: $(CLI_TEST_TOOLS)
	$(call need,babeltrace2 python3 iverilog objcopy xxd gzip)
	@$(CLI_TEST_ENV) sw/cli/tests/files.sh

test-captures: $(CLI_TEST_TOOLS) $(BUILD)/demo/capture.bin $(CONFIGS:%=$(BUILD)/sim/verilator-%/run)
	$(call need,babeltrace2 python3 yosys)
	@$(CLI_TEST_ENV) sw/cli/tests/captures.sh $(BUILD) $(RTL_SOURCES)

bench-decode: $(CLI_TEST_TOOLS) ## Time the decoder beside babeltrace2
	$(call need,babeltrace2)
	@$(CLI_TEST_ENV) sw/cli/tests/measure.sh speed

decode-scaling: $(CLI_TEST_TOOLS) ## Check the decoder's time and heap from 100 MB to 1 GB of capture
	@$(CLI_TEST_ENV) sw/cli/tests/measure.sh scaling
