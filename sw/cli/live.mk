# The tests of `sonde stat`, `record` and `top` against mocks. sim/jtag has those with real peers.

LIVE_TESTS := sw/cli/tests/live
BOARD_ADAPTERS := $(wildcard model/adapters/*.c)

$(BUILD)/cli/board: $(patsubst %.c,$(BUILD)/cli/%.o,$(LIVE_TESTS)/board.c \
    $(BOARD_ADAPTERS) $(filter sw/driver/% model/%,$(CLI_SOURCES)))
	@$(CC) $(SONDE_LDFLAGS) $^ -o $@

-include $(BUILD)/cli/$(LIVE_TESTS)/board.d $(BOARD_ADAPTERS:%.c=$(BUILD)/cli/%.d)

.PHONY: test-live fuzz-links
test-live: $(SONDE) $(BUILD)/cli/board
	$(call need,python3 riscv64-unknown-elf-gcc)
	@status=0; for file in commands safety serial; do BOARD_PARAMS='$(PARAMS_small)' \
	  python3 $(LIVE_TESTS)/test_$$file.py $(BUILD) $(TESTS) || status=1; done; exit $$status

LINKS_FUZZ := $(BUILD)/fuzz/links
LINKS_FUZZED := $(LIVE_TESTS)/fuzz_links.c $(addprefix sw/cli/links/,link.c openocd.c litex.c) \
  sw/cli/live/framing.c sw/driver/sonde_io.c sw/lib/common/support.c \
  $(addprefix sw/lib/read/,target.c table.c table_numbers.c text.c)

$(LINKS_FUZZ)/fuzzer: $(LINKS_FUZZED) $(wildcard sw/cli/li*/*.h sw/lib/*/*.h)
	$(call need,clang)
	@mkdir -p $(@D)/corpus
	@$(FUZZ_CC) $(CLI_INCLUDES) $(LINKS_FUZZED) -o $@

fuzz: fuzz-links
fuzz-links: $(LINKS_FUZZ)/fuzzer $(BUILD)/libsonde/make_capture
	@$(BUILD)/libsonde/make_capture chunks 30 $(<D)/drain
	@{ printf d; cat $(<D)/drain; } > $(<D)/corpus/drain
	@{ printf t; cat sim/jtag/target.csv; } > $(<D)/corpus/target
	@printf 'tconstant,sonde_mode_1,low\nmemory_region,sonde,0,1\nmemory_region,sonde_region,0x20000,8192' \
	  > $(<D)/corpus/csr
	@printf 'o\010done 0x1\032\004done\032\004done\032\014done 0x1 0x2\032' > $(<D)/corpus/openocd
	@printf 'l\011CommUART:1\013No\020D\0\0\0\0\0\017\001\0\007\0\0\0\0abcd' > $(<D)/corpus/litex
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=10 -artifact_prefix=$(<D)/ \
	  $(<D)/corpus 2> $(<D)/log || { tail -n 40 $(<D)/log; exit 1; }
	@echo "links: $$(tail -n 1 $(<D)/log), no fault"
