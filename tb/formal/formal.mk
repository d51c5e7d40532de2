# The proofs of docs/proofs.md. A check is a harness in proofs/, an ABC script that proves it, an ABC
# command that searches for its covers and faults, and any parameters and modules to set free.

FORMAL_BOUNDED := scleanup; dc2; &get; &bmcs -g -v
FORMAL_WRITES := sonde_bus_answer sonde_bus_seal
FORMAL_DATA := write_data 'scorr; pdr' 'bmc3 -F 20' $(FORMAL_WRITES)

FORMAL_control_port := control_port 'scorr; pdr' 'bmc3 -F 20'
# PDR cannot learn the window's comparators, which `scorr` settles by induction.
FORMAL_addresses := addresses 'scorr -F 3 -C 10000; pdr' 'bmc3 -F 20' $(FORMAL_WRITES)
FORMAL_write_data := $(FORMAL_DATA) SPLIT_RECORDS=0
FORMAL_split_write_data := $(FORMAL_DATA) SPLIT_RECORDS=1
FORMAL_buffers := buffers 'scorr; pdr' 'bmc3 -F 40'
FORMAL_ring := ring 'scorr; pdr -t' 'bmc3 -F 40'
FORMAL_queues := queues 'scorr; dc2; pdr' 'bmc3 -F 20' sonde_trace_buffer
FORMAL_snapshots := snapshots '$(FORMAL_BOUNDED) -F 65' 'bmc3 -g -F 65'
FORMAL_events := events '$(FORMAL_BOUNDED) -F 31' 'bmc3 -g -F 31'

QUICK_PROOFS := control_port addresses write_data buffers ring
ALL_PROOFS := $(QUICK_PROOFS) split_write_data queues snapshots events
PROOFS ?= $(ALL_PROOFS)

# $(call prove,CHECK...) runs them one after the other, and goes on after a failure.
define prove
$(foreach p,$1,$(if $(filter $p,$(ALL_PROOFS)),,$(error PROOFS: $p is not one of: $(ALL_PROOFS))))
$(call need,yosys yosys-abc)
@status=0; $(foreach p,$1,tb/formal/prove.sh $(BUILD)/$@/$p $(FORMAL_$p) || status=1;) exit $$status
endef

TEST_SUITES += formal
.PHONY: formal test-formal
formal: ## Run the formal proofs, or those of PROOFS="name ..."
	$(call prove,$(PROOFS))

test-formal:
	$(call prove,$(QUICK_PROOFS))
