# The `sonde` command.

SONDE := $(BUILD)/bin/sonde
CLI_SOURCES = $(wildcard sw/cli/*.c)
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/cli/%.o)
CLI_DEFINES := -DSONDE_COMMAND_VERSION='"$(VERSION)"'
TIDY_FLAGS += $(CLI_DEFINES)

.PHONY: sonde
sonde: $(SONDE) ## Build the sonde command and the decoding library

$(BUILD)/cli/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(SONDE_CFLAGS) $(CLI_DEFINES) -Isw/lib/include -Isw/driver -Imodel -MMD -MP -c $< -o $@

$(SONDE): $(CLI_OBJECTS) $(BUILD)/lib/libsonde.a
	@mkdir -p $(@D)
	$(CC) $(SONDE_LDFLAGS) $^ -o $@

-include $(CLI_OBJECTS:.o=.d)
