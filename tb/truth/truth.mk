# Random programs through the driver and the model, with the command's figures held to the truth.

TRUTH_OBJECTS = $(patsubst %.c,$(BUILD)/truth/%.o,$(wildcard tb/truth/*.c) tb/harness/lockstep/random.c)

$(BUILD)/truth/%.o: %.c
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) $(addprefix -I,tb/harness/lockstep sw/driver model $(wildcard model/*/)) \
	  -MMD -MP -c $< -o $@

$(BUILD)/truth/truth: $(TRUTH_OBJECTS) \
    $(patsubst %.c,$(BUILD)/cli/%.o,$(filter sw/driver/% model/%,$(CLI_SOURCES)))
	@$(CC) $(SONDE_LDFLAGS) $^ -lm -o $@

-include $(TRUTH_OBJECTS:.o=.d)

.PHONY: test-truth
test-truth: $(BUILD)/truth/truth $(SONDE)
	@$< $(SONDE) $(<D) $(SEED) $(or $(RUNS),600)
