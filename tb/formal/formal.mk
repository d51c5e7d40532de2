# The proofs of docs/proofs.md. A check is a harness in proofs/, the engine that proves it, an ABC
# command that searches for its covers and faults, and any parameters and modules to set free.
# prove.py --help says more.

FORMAL_DATA := write_data 'induction 2 3' 'bmc3 -g -F 40' sonde_bus_seal
FORMAL_RECORDS := records 'induction 2 4' 'bmc3 -g -F 70' sonde_ram
FORMAL_SNAPSHOTS := snapshots 'induction 28 8' 'bmc3 -g -F 80'
FORMAL_EVENTS := events 'induction 4 3' 'sim3 -F 400 -W 16 -R 1 -S 0 -B 8'

FORMAL_control_port := control_port 'scorr; pdr' 'bmc3 -F 20'
# PDR does not finish the assertions beside the logic here. Each is proved in another check.
FORMAL_top := top 'scleanup; scorr; pdr -t' 'bmc3 -F 20' sonde_ram harness-only
# PDR cannot learn the window's comparators, which `scorr` settles by induction.
FORMAL_addresses := addresses 'scorr -F 2 -C 100000; dc2; scorr -F 6 -C 100000; pdr' 'bmc3 -F 20' sonde_bus_answer sonde_bus_seal
FORMAL_write_data := $(FORMAL_DATA)
FORMAL_wide_write_data := $(FORMAL_DATA) AXI_DATA_WIDTH=128 SPLIT_RECORDS=1
FORMAL_checksums := checksums 'induction 1 1' 'bmc3 -g -F 12'
FORMAL_wide_checksums := $(FORMAL_checksums) WIDTH=64
FORMAL_changes := changes 'scorr; pdr' 'bmc3 -F 20'
FORMAL_records := $(FORMAL_RECORDS)
FORMAL_wide_records := $(FORMAL_RECORDS) AXI_DATA_WIDTH=128
FORMAL_doorbell := doorbell 'induction 2 9' 'bmc3 -g -F 90' \
  sonde_ram sonde_timer sonde_countdown sonde_dma_changes
FORMAL_sweeping := sweeping 'scleanup; scorr; pdr' 'bmc3 -g -F 40'
FORMAL_answers := answers 'scleanup; scorr; pdr' 'bmc3 -g -F 40'
FORMAL_split_answers := $(FORMAL_answers) SPLIT_RECORDS=1
FORMAL_reports := reports 'induction 1 52' 'sim3 -F 200 -W 1 -R 1 -S 0'
FORMAL_unloading := unloading 'scleanup; scorr; pdr -t -nc' 'bmc3 -g -F 30'
FORMAL_overflow := overflow 'induction 1 4' 'sim3 -F 240 -W 4 -R 1 -S 0 -B 8'
FORMAL_buffers := buffers 'scorr; pdr' 'bmc3 -F 40'
FORMAL_ring := ring 'scorr; pdr -t' 'bmc3 -F 40'
FORMAL_moving_ring := $(FORMAL_ring) PROGRESS=1
FORMAL_timer := timer 'induction 1 1' 'bmc3 -F 20'
# PDR takes minutes to learn this count, whose states are few enough to list.
FORMAL_limit := limit reach 'bmc3 -F 40'
FORMAL_snapshots := $(FORMAL_SNAPSHOTS)
FORMAL_wide_snapshots := $(FORMAL_SNAPSHOTS) COUNTERS=8 WORD_WIDTH=64
FORMAL_events := $(FORMAL_EVENTS)
FORMAL_wide_events := $(FORMAL_EVENTS) AXI_DATA_WIDTH=64
FORMAL_timebase := timebase 'induction 1 4' 'sim3 -F 66000 -W 1 -R 1 -S 0'
FORMAL_whole_times := times 'induction 1 2' 'sim3 -F 100 -W 16 -R 1 -S 0 -B 8'
FORMAL_counted_times := $(FORMAL_whole_times) EXTERNAL_TIME=0
FORMAL_epochs := epochs 'scorr; pdr' 'bmc3 -g -F 30'
FORMAL_entries := entries 'induction 1 20' 'bmc3 -g -F 20'
FORMAL_wide_entries := $(FORMAL_entries) LANES=4
FORMAL_coding := coding 'induction 1 1' 'bmc3 -g -F 16'
FORMAL_joining := joining 'induction 1 1' 'bmc3 -g -F 20'
FORMAL_parsing := parsing 'scorr; pdr' 'bmc3 -g -F 20'
FORMAL_wide_parsing := $(FORMAL_parsing) AXI_DATA_WIDTH=128
FORMAL_storing := storing 'induction 1 3' 'bmc3 -g -F 30'
FORMAL_wide_storing := $(FORMAL_storing) AXI_DATA_WIDTH=64
FORMAL_trace_crossing := trace_crossing 'scorr; pdr' 'bmc3 -g -F 80' several-clocks sonde_line_crossing
FORMAL_line_crossing := line_crossing 'lemmas; scorr; pdr' 'bmc3 -g -F 80' several-clocks
FORMAL_apb := apb 'scorr; pdr' 'bmc3 -F 20'
FORMAL_wishbone := wishbone 'scorr; pdr' 'bmc3 -F 20'
FORMAL_classic_wishbone := $(FORMAL_wishbone) CLASSIC=1
FORMAL_stimulus := stimulus 'scorr; pdr' 'bmc3 -F 40'
FORMAL_wishbone_stimulus := wishbone_stimulus 'scorr; pdr' 'bmc3 -F 40'
FORMAL_wishbone_master := wishbone_master 'scorr; pdr' 'bmc3 -F 40'
FORMAL_pipelined_master := $(FORMAL_wishbone_master) PIPELINED=1
FORMAL_pc_sampler := pc_sampler 'scorr; pdr' 'bmc3 -F 20'
FORMAL_latency_page := latency_page 'scorr; pdr' 'bmc3 -F 20'

# `make test` proves the quick ones, and only elaborates the others. CI proves the slower ones too.
QUICK_PROOFS := control_port addresses checksums changes buffers timer limit sweeping answers \
  split_answers unloading timebase epochs entries wide_entries parsing wide_parsing storing \
  apb wishbone classic_wishbone stimulus wishbone_stimulus pc_sampler latency_page
SLOWER_PROOFS := ring write_data wishbone_master pipelined_master
SLOWEST_PROOFS := doorbell reports moving_ring overflow whole_times counted_times coding joining \
  wide_storing trace_crossing line_crossing top wide_write_data wide_checksums \
  $(foreach p,records snapshots events,$p wide_$p)
ALL_PROOFS := $(QUICK_PROOFS) $(SLOWER_PROOFS) $(SLOWEST_PROOFS)
PROOFS ?= $(ALL_PROOFS)

$(foreach p,$(filter-out $(ALL_PROOFS),$(PROOFS)),$(error PROOFS: $p is not one of: $(ALL_PROOFS)))

.PHONY: formal test-formal test-slower-proofs test-proofs-elaborate
.PHONY: $(ALL_PROOFS:%=prove-%) $(ALL_PROOFS:%=elaborate-%)
formal: $(PROOFS:%=prove-%) ## Run the formal proofs, or those of PROOFS="name ..."; takes -j and -k
test-formal: $(QUICK_PROOFS:%=prove-%) $(addprefix elaborate-,$(SLOWER_PROOFS) $(SLOWEST_PROOFS))
	@tb/formal/self_test.sh
test-slower-proofs: $(SLOWER_PROOFS:%=prove-%)
test-proofs-elaborate: $(PROOFS:%=elaborate-%)

$(ALL_PROOFS:%=prove-%): prove-%:
	$(call need,yosys yosys-abc)
	@python3 tb/formal/prove.py $(BUILD)/formal/$* $(FORMAL_$*)

$(ALL_PROOFS:%=elaborate-%): elaborate-%:
	$(call need,yosys)
	@python3 tb/formal/prove.py --elaborate $(BUILD)/formal/elaborated/$* $(FORMAL_$*)
