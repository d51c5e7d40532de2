# What a tool makes depends on $(BUILD)/versions/TOOL, so that another version makes it again.

version_option_verilator := --version

$(addprefix $(BUILD)/versions/,verilator iverilog yosys): always
	$(call need,$(@F))
	@mkdir -p $(@D)
	@$(@F) $(or $(version_option_$(@F)),-V) | sed -n 1p $(if_changed)
