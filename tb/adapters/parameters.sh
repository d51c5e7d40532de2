#!/usr/bin/env bash
# Usage: parameters.sh RTL...
# An unsupported value of an adapter's parameter must stop elaboration with the parameter's name.
source mk/check.sh

refuse_each() {
    local adapter name values value
    while read -r adapter name values; do
        for value in $values; do
            refused "${name}_must_be" \
                iverilog -g2005 -Irtl -t null -s "sonde_$adapter" "-Psonde_$adapter.$name=$value" "$@"
        done
    done
}

check adapters_refuse_unsupported_parameters_by_name refuse_each "$@" <<'TABLE'
stimulus TRACE_PAYLOAD_WORDS 0 9
stimulus STACK_WORDS 4 24 512
stimulus TIMEOUT -1 65536
wishbone CLASSIC 2
wishbone ADDR_WIDTH 2 33
wishbone_master DATA_WIDTH 16 256
wishbone_master ADDR_WIDTH 31 65
wishbone_master PIPELINED 2
wishbone_master BURST_BEATS 0 3 512
wishbone_master PAUSE -1 65536
wishbone_master TIMEOUT -1 16777216
wishbone_stimulus TIMEOUT 65536
wishbone_monitor DATA_WIDTH 4 48 2048
wishbone_monitor PIPELINED 2
wishbone_monitor MAX_OUTSTANDING 0 65
wishbone_monitor INC_WIDTH 0 9
axi_monitor DATA_WIDTH 4 48 2048
axi_monitor MAX_OUTSTANDING 0 257
axi_monitor INC_WIDTH 0 9
axi_latency ID_WIDTH 17
axi_latency READ_SLOTS 65
axi_latency WRITE_SLOTS 65
axi_latency ADDR_WIDTH 65
axi_latency HAS_RANGE 2
axi_latency BINS 1 31
axi_latency LATENCY_BITS 7 25
axi_latency INC_WIDTH 9
wishbone_latency PIPELINED 2
wishbone_latency MAX_OUTSTANDING 0 65
rvfi_probe XLEN 16 128
rvfi_probe INC_WIDTH 0 9
rvfi_probe TRACE_PAYLOAD_WORDS 0 9
rvfi_probe CHANNEL 256
rvfi_probe CLASS 16
rvfi_probe EVENTS 0 1024
call_trace HAS_NEXT_PC 2
call_trace HAS_CAUSE 2
pc_sampler LINES 0 16
pc_sampler PERIOD_BITS 7 25
pc_sampler TRACE_PAYLOAD_WORDS 0 9
pc_sampler CHANNEL 256
pc_sampler CLASS 16
line_crossing LINES 0 65
line_crossing SOURCE_WIDTH 0 9
line_crossing SUM_BITS 3 17
trace_crossing TRACE_PAYLOAD_WORDS 0 9
trace_crossing DEPTH 1 12 512
TABLE
