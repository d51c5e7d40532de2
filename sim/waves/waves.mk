# `make waves`.

WAVES_FILE := $(SIM_DIR)/waves.fst
WAVES_VIEW := $(SIM_DIR)/waves.gtkw

.PHONY: waves waves-view test-waves
waves: waves-view ## Open GTKWave on the last run with WAVES=1 [CYCLE=]
	$(call need,gtkwave)
	@gtkwave --rcvar 'splash_disable on' --rcvar 'hide_sst on' $(WAVES_FILE) $(WAVES_VIEW)

waves-view: $(filter sim,$(MAKECMDGOALS))
	$(call need,fst2vcd)
	@python3 sim/waves/view.py $(WAVES_FILE) $(WAVES_VIEW) $(call shell_quote,$(CYCLE))

test-waves: $(foreach s,verilator icarus,$(call sonde_simulation,$s-small-waves,$s,small,,waves))
	$(call need,fst2vcd)
	@sim/checks/waves.sh $(SIM_DIR)/waves-test $^
