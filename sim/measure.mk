# `make bench`, and the manual's timing pictures. Both use the `default` configuration.

DEFAULT_RUN := $(call sonde_simulation,verilator-default,verilator,default)
COMPRESSING_RUN := $(call sonde_simulation,verilator-compressing,verilator,default,TRACE_COMPRESS=1)
BENCH := python3 sim/bench/bench.py
BENCH_WORKLOAD := sim/workloads/server.csv
BENCH_RECORD := sim/bench/recorded.txt

.PHONY: bench record-bench test-bench timing-pictures
# One after the other, so that the timed parts have the machine to themselves.
bench: $(DEFAULT_RUN) $(COMPRESSING_RUN) ## Measure throughput and latency, into build/reports/bench.json [EVENTS=]
	@echo 'The bytes an event are for' $(call shell_quote,$(or $(EVENTS),$(BENCH_WORKLOAD)))
	@$(BENCH) cycles $^ $(call shell_quote,$(or $(EVENTS),$(BENCH_WORKLOAD))) > $(SIM_DIR)/figures.txt
	@$(MAKE) --silent bench-cpu >> $(SIM_DIR)/figures.txt
	@$(MAKE) --silent bench-decode >> $(SIM_DIR)/figures.txt
	@$(MAKE) --silent bench-profile >> $(SIM_DIR)/figures.txt
	@$(BENCH) speed $< >> $(SIM_DIR)/figures.txt
	@$(BENCH) report $(BUILD)/reports/bench.json < $(SIM_DIR)/figures.txt

record-bench: $(DEFAULT_RUN) $(COMPRESSING_RUN) ## Record the cycle figures that `make test` guards against regression
	@$(BENCH) cycles $^ $(BENCH_WORKLOAD) > $(SIM_DIR)/recorded.txt
	cp $(SIM_DIR)/recorded.txt $(BENCH_RECORD)

test-bench: $(DEFAULT_RUN) $(COMPRESSING_RUN)
	@$(BENCH) cycles $^ $(BENCH_WORKLOAD) | $(BENCH) compare $(BENCH_RECORD)

timing-pictures: $(DEFAULT_RUN) ## Redraw the manual's timing pictures from real runs
	@mkdir -p docs/images
	@$< SCENARIO=picture_of_a_copy PICTURE=docs/images/copy-timing.svg
	@$< SCENARIO=picture_of_an_event PICTURE=docs/images/event-timing.svg
