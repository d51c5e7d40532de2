#!/usr/bin/env bash
# Usage: report.sh FOLDER LEAST_PERCENT
# Lists the survivors, and prints the score of each block. Fails if too few were killed of those
# that were not proved equivalent.
set -euo pipefail

awk -v least="$2" '
    function count(block, fate) { drawn[block]++; total[block, fate]++ }
    function row(block) {
        printf "%-10s %6d %6d %10d %8d\n", block, drawn[block], total[block, "killed"],
            total[block, "equivalent"], total[block, "unproved"]
    }
    FILENAME ~ /killed.txt$/ { fate[$1] = "killed"; next }
    FILENAME ~ /proofs.txt$/ { if (!($1 in fate)) fate[$1] = $2; next }
    {
        block = $2 ~ /^g_counters.u_bank/ ? "bank" : $2 ~ /^g_counters.u_dma/ ? "DMA" : \
            $2 ~ /^g_trace/ ? "trace" : "shared"
        count(block, fate[$1])
        count("all", fate[$1])
        if (fate[$1] == "unproved") print "Survived:", $0
    }
    END {
        printf "%-10s %6s %6s %10s %8s\n", "Block", "Drawn", "Killed", "Equivalent", "Survived"
        row("bank"); row("DMA"); row("trace"); row("shared"); row("all")
        killed = total["all", "killed"]
        open = drawn["all"] - total["all", "equivalent"]
        printf "mutate: %.1f%% of all were killed, and %.1f%% of those not proved equivalent\n",
            100 * killed / drawn["all"], open ? 100 * killed / open : 0
        exit 100 * killed < least * open
    }' "$1"/{killed,proofs,mutants}.txt
