# Tests of Sonde as a user receives it.

PACKAGE_SUITES := parameters leaks synthesis fusesoc ipxact setup install dist
.PHONY: $(PACKAGE_SUITES:%=test-%)

test-parameters:
	$(call need,verilator iverilog yosys)
	@tb/package/parameters.sh $(RTL_SOURCES)

test-leaks:
	$(call need,verilator iverilog yosys)
	@tb/package/leaks.sh $(RTL_SOURCES) $(RTL_ADAPTERS)

test-synthesis:
	$(call need,yosys)
	@tb/package/synthesis.sh

test-fusesoc:
	$(call need,fusesoc verilator iverilog yosys)
	@tb/package/fusesoc.sh $(VERSION) $(RTL_SOURCES) $(RTL_HEADERS) $(RTL_ADAPTERS)

test-ipxact: $(BUILD)/sonde.xml
	@tb/package/ipxact.sh $<

test-setup:
	$(call need,fusesoc)
	@tb/package/setup.sh

# The script's own make then finds everything built.
test-install: install-build
	$(call need,pkg-config iverilog c++)
	@tb/package/install.sh $(BUILD) $(VERSION)

test-dist: dist
	$(call need,git verilator iverilog)
	@tb/package/dist.sh $(BUILD)/$(DIST).tar.gz
