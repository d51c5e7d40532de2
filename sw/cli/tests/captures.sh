#!/usr/bin/env bash
# Usage: captures.sh BUILD RTL_FILE...
# Tests of the command against the RTL: the demo's and the replay's captures, and `sonde size`.
# shellcheck disable=SC2317 # run_tests calls the tests
# shellcheck source=sw/cli/tests/common.sh
source "$(dirname "$0")/common.sh"
root=$PWD
build=$(realpath "$1")
rtl=("${@:2}")
server=$root/sim/workloads/server.csv

# Usage: replay CONFIG SETTING...
replay() {
    (cd "$root" && "$build/sim/verilator-$1/run" SCENARIO=replay "${@:2}")
}

test_reads_the_demos_capture_in_every_format() {
    local capture=$build/demo/capture.bin names=$root/sim/soc/names.csv
    all_outputs_agree "$capture" --names "$names"
    [[ $(discarded) == 0 ]]
    for phase in sort CRC matrix; do
        grep -q "^TYPE_SLICE_BEGIN|[0-9]*|core 0 / phase|$phase$" perfetto.txt
        grep -q "title=\"$phase: " report.html
    done
    [[ $(grep -c '^TYPE_SLICE_BEGIN.*/ phase|' perfetto.txt) == $(grep -c '^TYPE_SLICE_END.*/ phase|' perfetto.txt) ]]
    grep -q '^TYPE_COUNTER|[0-9]*|core 0 instructions per cycle|0\.[1-3]' perfetto.txt
    exits 0 counters --names "$names" "$capture"
    grep -q '# *0\.[1-3][0-9]*  core 0 instructions per cycle' out
}

test_reads_the_replays_capture_in_every_format() {
    replay default "EVENTS=$server" "CAPTURE=$PWD/c"
    all_outputs_agree c
    from_first_cycle <events.csv | cmp - "$server"
    # With no clear or load, each total is the counter's last value.
    sonde counters --csv c | awk -F, 'NR > 1 { last[$9] = $11 } END { for (c = 0; c in last; c++) print last[c] }' >last
    # The capture names each counter for its line.
    sonde counters c | awk '$2 == "line" { gsub(",", "", $1); print $1 }' | cmp - last
    (($(wc -l <last) == 64))
}

# Both sources offer in every cycle for a while, in more categories than `small` has buffers.
overload() {
    awk 'BEGIN {
        print "cycle,source,channel,class,id,payload"
        for (i = 0; i < 6000; i++)
            print int(i / 2) + 3000 * int(i / 2000) "," i % 2 "," i * i % 7 % 4 "," int(i / 50) % 4 "," \
                i % 256 "," substr("1 2", 1, i % 3 * 2)
    }'
}

test_ctf_has_the_drops_of_the_rtl() {
    overload >overload.csv
    replay small "EVENTS=$PWD/overload.csv" "CAPTURE=$PWD/c" LATENCY=64 DROP=1
    all_outputs_agree c
    (($(discarded) > 0 && $(discarded) + $(wc -l <events.csv) - 1 == 6000))
}

# Usage: size_equals_rtl CONFIG BUFFERS BYTES WORKLOAD LATENCY [--drop]
size_equals_rtl() {
    replay "$1" "EVENTS=$4" "LATENCY=$5" "DROP=$(($# > 5))" "CAPTURE=$PWD/c" >rtl.txt
    local stalls
    stalls=$(sed -n 's/^Sources stalled for \([0-9]*\) .*/\1/p' rtl.txt)
    echo "$stalls,$(info_row dropped c),$(info_row evicted c),$(info_row data c)" | tee -a rtl.csv >wanted
    sonde size --csv --config "$1" --buffers "$2" --buffer-bytes "$3" --latency "$5" "${@:6}" "$4" |
        tail -n 1 | cut -d, -f4,5,7,8 | diff - wanted
}

test_size_gives_the_figures_of_the_rtl() {
    overload >overload.csv
    for config in 'small 4 128' 'default 16 256' 'large 32 512'; do
        read -ra pool <<<"$config"
        for latency in 0 700; do
            size_equals_rtl "${pool[@]}" "$PWD/overload.csv" "$latency"
            size_equals_rtl "${pool[@]}" "$PWD/overload.csv" "$latency" --drop
        done
    done
    size_equals_rtl default 16 256 "$server" 64
    awk -F, -v OFS=, 'NR > 1 { $2 = $3 = 0; $4 %= 2; $6 = substr($6, 1, 1) } 1' overload.csv >narrow.csv
    size_equals_rtl tiny 2 128 "$PWD/narrow.csv" 64
    # Gaps that the command skips, some across a multiple of 65,536, after bursts that overload.
    awk -F, -v OFS=, 'NR > 1 { $1 += int(NR / 400) * 21011 + int(NR / 70) * 601 } NR < 3000' overload.csv >gaps.csv
    size_equals_rtl small 4 128 "$PWD/gaps.csv" 700
    size_equals_rtl small 4 128 "$PWD/gaps.csv" 64 --drop
    grep -q '^[1-9][0-9]*,0,[1-9]' rtl.csv
    grep -q '^0,[1-9]' rtl.csv
}

test_size_gives_the_ram_bits_of_the_rtl() {
    local sets=(
        'TRACE_BUFFERS=16 TRACE_BUFFER_BYTES=256'
        'COUNTERS=4 EVENTS_PER_COUNTER=1 INC_WIDTH=1 INJECTION_FIFOS=3 TRACE_SOURCES=1 TRACE_CHANNELS=1 TRACE_CLASSES=1 TRACE_PAYLOAD_WORDS=1 TRACE_QUEUE_DEPTH=2 TRACE_BUFFERS=2 TRACE_BUFFER_BYTES=64 AXI_DATA_WIDTH=32 AXI_MAX_OUTSTANDING=1'
        'COUNTERS=4 TRACE_SOURCES=3 TRACE_CHANNELS=5 TRACE_PAYLOAD_WORDS=8 TRACE_BUFFERS=7 TRACE_BUFFER_BYTES=2048 AXI_DATA_WIDTH=128 AXI_ADDR_WIDTH=64 TRACE_COMPRESS=1'
        'COUNTERS=0 TRACE_SOURCES=2 TRACE_BUFFERS=4 TRACE_BUFFER_BYTES=128 TRACE_COMPRESS=1'
        'COUNTERS=8 TRACE_SOURCES=1 TRACE_BUFFERS=2 TRACE_BUFFER_BYTES=128 NO_FORMAT_1=1 NO_RECORDER=1 PLAIN_COUNTERS=1 FIXED_WINDOW_PAGES=1024 FIXED_WINDOW_FIRST=262144')
    printf 'cycle,source,channel,class,id\n0,0,0,0,0\n' >one.csv
    for set in "${sets[@]}"; do
        local changes="-chparam ${set// / -chparam }"
        (cd "$root" && yosys -p "read_verilog -defer -Irtl ${rtl[*]}; hierarchy -top sonde ${changes//=/ }; stat") |
            awk '/Number of memory bits/ { bits = $NF } / memory bits$/ { bits = $1 } END { print bits }' >wanted
        sonde size --csv --latency 0 --param "${set// /,}" one.csv | tail -n 1 | cut -d, -f9 | diff - wanted
    done
}

run_tests
