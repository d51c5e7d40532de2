#!/usr/bin/env bash
# Usage: bench.sh cycles RUN WORKLOAD   the figures that depend only on cycle counts
#        bench.sh speed RUN             lockstep_speed_ratio
#        bench.sh report JSON           figures on standard input to a table and a JSON file
#        bench.sh compare RECORDED      PASS or FAIL for each recorded figure, against standard input
# Figures are lines `key value`.
set -euo pipefail

targets=${0%/*}/targets.txt

# Shows the output of a run only if it fails.
quietly() {
    local output
    output=$("$@") || { echo "$output" >&2 && return 1; }
    echo "$output"
}

cycles() {
    local scenario
    for scenario in trace trace_mixed trace_thrash copy copy_queue sampling; do
        quietly "$1" "SCENARIO=bench_$scenario" | awk 'NF == 2'
    done
    quietly "$1" SCENARIO=replay "EVENTS=$2" LATENCY=64 |
        awk '/Bytes an event/ { print "trace_bytes_per_event", $4 }'
}

# The best of five runs each, taking turns, since other work on the machine only slows a run.
speed() {
    local checks
    for checks in 1 0 1 0 1 0 1 0 1 0; do
        quietly "$1" SCENARIO=bench_speed "CHECKS=$checks" | sed -n "s/^cycles_per_second/$checks/p"
    done | awk '$2 > best[$1] { best[$1] = $2 }
        END {
            printf "Cycles a second: %d with model and checks, %d without\n",
                best[1], best[0] > "/dev/stderr"
            printf "lockstep_speed_ratio %.2f\n", best[1] / best[0]
        }'
}

report() {
    mkdir -p "${1%/*}"
    awk -v json="$1" '
        NR == FNR { key[++keys] = $1; sense[$1] = $2; target[$1] = $3; next }
        NF == 2 { value[$1] = $2 }
        END {
            for (i = 1; i <= keys; i++)
                if (!(key[i] in value)) { print key[i] " was not measured" > "/dev/stderr"; exit 1 }
            printf "\n%-32s %10s %10s\n", "Figure", "Measured", "Target"
            for (i = 1; i <= keys; i++) {
                k = key[i]
                met = sense[k] == ">=" ? value[k] + 0 >= target[k] : value[k] + 0 <= target[k]
                printf "%-32s %10s %10s  %s\n", k, value[k], sense[k] " " target[k],
                    met ? "met" : "MISSED"
                printf "%s\n  \"%s\": %s", i == 1 ? "{" : ",", k, value[k] > json
            }
            print "\n}" > json
            print "\nWritten to " json
        }' "$targets" -
}

compare() {
    awk '
        FILENAME == ARGV[1] { sense[$1] = $2; next }
        FILENAME == ARGV[2] { key[++keys] = $1; recorded[$1] = $2; next }
        { value[$1] = $2 }
        END {
            for (i = 1; i <= keys; i++) {
                k = key[i]
                worse = sense[k] == ">=" ? value[k] < recorded[k] : value[k] > recorded[k]
                if (value[k] != "" && !worse) { print "PASS " k "_has_not_regressed"; continue }
                print "FAIL " k "_has_not_regressed: it is \"" value[k] "\", and was " recorded[k]
                failed = 1
            }
            exit failed || !keys
        }' "$targets" "$1" -
}

"$@"
