#!/usr/bin/env bash
# Usage: report.sh BUILD RTL_FILE...
# Judges the counts that the runs left in BUILD, and writes BUILD/{rtl,bins,c}.txt.
set -uo pipefail

build=$1 here=${0%/*}
shift
status=0

find "$build/counts" -name '*.dat' -exec cat {} + |
    awk -v listing="$build/rtl.txt" -f "$here/rtl_lines.awk" "$here/exclusions.txt" - "$@" ||
    status=1

awk '{ hits[$1] += $2 } END { for (name in hits) print name, hits[name] }' "$build/counts/bins" |
    sort | tee "$build/bins.txt" | awk '
    $2 == 0 { print "The bin " $1 " was never hit"; missed++ }
    END {
        printf "%-10s %5d of %5d hit\n", "Bins", NR - missed, NR
        exit missed > 0 || NR == 0
    }' || status=1

# From the notes and not the counts, so that a file that never ran still weighs in.
find "$build" -name '*.gcno' -not -path "$build/bench/tb/*" -exec gcov --stdout {} + \
    2> "$build/gcov.log" | awk -v listing="$build/c.txt" -f "$here/c_lines.awk" || status=1

echo "The counts, and the C lines that never ran, are in $build/{rtl,bins,c}.txt"
exit "$status"
