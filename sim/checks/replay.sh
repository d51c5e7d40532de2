#!/usr/bin/env bash
# Usage: replay.sh SONDE_COMMAND FOLDER TINY_RUN SMALL_RUN DEFAULT_RUN LARGE_RUN ICARUS_SMALL_RUN
# Tests what a user sees of `make sim`, with and without a workload.
source mk/check.sh

sonde=$1 folder=$2 tiny=$3 small=$4 default=$5 large=$6 icarus=$7
mkdir -p "$folder"
capture=$folder/capture.bin

from_first_cycle() {
    awk -F, -v OFS=, 'NR == 2 { first = $1 } NR > 1 { $1 -= first } 1'
}

gives_back() {
    rm -f "$capture"
    "$1" SCENARIO=replay "EVENTS=$2" "CAPTURE=$capture" > "$folder/log" || {
        cat "$folder/log" && return 1
    }
    "$sonde" events --csv "$capture" | from_first_cycle | cmp - "$2" &&
        (($("$sonde" counters --csv "$capture" | wc -l) > 8))
}

awk -F, 'NR == 1 || $2 + $3 == 0 && $4 < 2 && $6 !~ / /' sim/workloads/edges.csv |
    from_first_cycle > "$folder/narrow.csv"
check replay_gives_back_the_workload/tiny gives_back "$tiny" "$folder/narrow.csv"
check replay_gives_back_the_workload/small gives_back "$small" sim/workloads/edges.csv
check replay_gives_back_the_workload/default gives_back "$default" sim/workloads/server.csv
check replay_gives_back_the_workload/large gives_back "$large" sim/workloads/server.csv

# Usage: refuses CAUSE LINE...
refuses() {
    printf '%s\n' "${@:2}" > "$folder/bad.csv"
    echo earlier > "$capture"
    refused "bad.csv$1" "$small" SCENARIO=replay "EVENTS=$folder/bad.csv" "CAPTURE=$capture" &&
        grep -qx earlier "$capture"
}

columns=cycle,source,channel,class,id,payload
check unknown_column_is_refused refuses ':1: .*colour' "$columns,colour" 0,0,0,0,0,,red
check source_out_of_range_is_refused refuses ':3: .*source' "$columns" 0,1,0,0,0, 1,2,0,0,0,
check channel_out_of_range_is_refused refuses ':2: .*channel' "$columns" 0,0,4,0,0,
check class_out_of_range_is_refused refuses ':2: .*class' "$columns" 0,0,0,4,0,
check long_payload_is_refused refuses ':2: .*payload' "$columns" '0,0,0,0,0,1 2 3'
check endless_workload_is_refused refuses ': .*too long' "$columns" 0,0,0,0,0, 9999999999,0,0,0,0,
check missing_workload_is_named refused absent.csv "$small" SCENARIO=replay EVENTS=absent.csv
check unknown_scenario_is_named refused 'no scenario named absent' "$small" SCENARIO=absent
check bad_seed_is_named refused 'SEED=one is not' "$small" SCENARIO=main SEED=one

main_unloads_for_every_reason() {
    "$default" SCENARIO=main | grep -E 'Packets +([1-9][0-9]* [a-z]+(, |$)){5}'
}
check main_job_unloads_for_every_reason main_unloads_for_every_reason

# Icarus runs a twentieth of the length.
capture_depends_on_seed_alone() {
    "$small" SCENARIO=main SEED=7 LENGTH=5 "CAPTURE=$folder/first.bin" &&
        "$icarus" SCENARIO=main SEED=7 "CAPTURE=$folder/same.bin" &&
        "$small" SCENARIO=main SEED=8 LENGTH=5 "CAPTURE=$folder/other.bin" &&
        cmp "$folder/first.bin" "$folder/same.bin" && ! cmp "$folder/first.bin" "$folder/other.bin"
}
check both_simulators_give_the_same_capture_for_a_seed capture_depends_on_seed_alone
