# What is generated from the register map. The outputs are committed, so that using Sonde needs
# no Python.

.PHONY: registers ipxact test-register-outputs
registers: ## Regenerate the Verilog constants, C header and manual page from rtl/sonde.rdl
	$(call need,peakrdl)
	python3 mk/registers.py rtl/sonde.rdl .

ipxact: $(BUILD)/sonde.xml ## Export the register map as IP-XACT to build/sonde.xml

$(BUILD)/sonde.xml: rtl/sonde.rdl
	$(call need,peakrdl)
	@mkdir -p $(@D)
	peakrdl ip-xact $< -o $@ --vendor sonde --library ip --version $(VERSION)

test-register-outputs:
	$(call need,peakrdl)
	@python3 mk/registers.py rtl/sonde.rdl $(BUILD)/registers
	@status=0; for file in $(REGISTER_OUTPUTS); do \
	  if cmp -s $$file $(BUILD)/registers/$$file; then echo "PASS $${file##*/}_is_current"; \
	  else echo "FAIL $${file##*/}_is_current: run \`make registers\`"; status=1; fi; \
	done; exit $$status
