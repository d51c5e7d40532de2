# Keeps the file lists of the FuseSoC core in step with the tree.

.PHONY: update-core
update-core: ## Copy rtl/sonde.f and the adapters' names into sonde.core
	@mkdir -p $(BUILD)
	@awk -v rtl='$(RTL_HEADERS) $(RTL_SOURCES)' -v adapters='$(RTL_ADAPTERS)' \
	  -f mk/update-core.awk sonde.core > $(BUILD)/sonde.core.new
	@mv $(BUILD)/sonde.core.new sonde.core
