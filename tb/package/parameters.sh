#!/usr/bin/env bash
# Usage: parameters.sh RTL_SOURCE...
# Every kind of unsupported value stops Verilator, Icarus and Yosys with the parameter's name.
source mk/check.sh
sources=("$@")

# The values next to each end of the range, and those inside it that are not allowed.
unsupported='
COUNTERS 1 2 48 2048
EVENTS_PER_COUNTER 0 17
INC_WIDTH 0 9
INJECTION_FIFOS 0 9
TRACE_SOURCES 17
TRACE_CHANNELS 0 257
TRACE_CLASSES 0 17
TRACE_PAYLOAD_WORDS 0 9
TRACE_QUEUE_DEPTH 0 1 12 512
TRACE_BUFFERS 0 1 33
TRACE_BUFFER_BYTES 0 32 192 4096
AXI_DATA_WIDTH 0 16 96 256
AXI_ADDR_WIDTH 31 65
AXI_ID_WIDTH 0 17
AXI_MAX_BURST 0 8 48 512
AXI_MAX_OUTSTANDING 0 65
EXTERNAL_TIME 2
TRACE_COMPRESS 2
NO_FORMAT_1 2
NO_RECORDER 2
PLAIN_COUNTERS 2
FIXED_WINDOW_PAGES 2 12 1048576
FIXED_WINDOW_FIRST 4'

with_verilator() {
    verilator --lint-only -Wno-fatal -Irtl --top-module sonde "-G$1=$2" "${sources[@]}"
}
with_icarus() { iverilog -g2005 -t null -Irtl -s sonde "-Psonde.$1=$2" "${sources[@]}"; }
with_yosys() {
    yosys -q -p "read_verilog -defer -Irtl ${sources[*]}; hierarchy -check -top sonde -chparam $1 $2"
}

refuses() {
    local tool=$1 name=$2 value
    for value in "${@:3}"; do
        refused "${name}_must_" "with_$tool" "$name" "$value"
    done
}

for tool in verilator icarus yosys; do
    check "${tool}_accepts_a_supported_value" "with_$tool" COUNTERS 4
    while read -r -a row; do
        check "${tool}_refuses_unsupported_${row[0]}_by_name" refuses "$tool" "${row[@]}"
    done <<<"${unsupported#$'\n'}"
done
