# What is generated from the SystemRDL sources. The outputs are committed, so that using Sonde needs
# no Python.

.PHONY: registers ipxact test-register-outputs
registers: ## Regenerate the Verilog constants, C headers and manual page from rtl/*.rdl
	$(call need,peakrdl)
	python3 -B mk/registers.py . $(RDL_SOURCES)

ipxact: $(BUILD)/sonde.xml ## Export the register map as IP-XACT to build/sonde.xml

$(BUILD)/sonde.xml: rtl/sonde.rdl
	$(call need,peakrdl)
	@mkdir -p $(@D)
	peakrdl ip-xact $< -o $@ --vendor sonde --library ip --version $(VERSION)

test-register-outputs:
	$(call need,peakrdl)
	@python3 -B mk/registers.py $(BUILD)/registers $(RDL_SOURCES)
	@status=0; for file in $(REGISTER_OUTPUTS); do \
	  if cmp -s $$file $(BUILD)/registers/$$file; then echo "PASS $${file}_is_current"; \
	  else echo "FAIL $${file}_is_current: run \`make registers\`"; status=1; fi; \
	done; exit $$status
