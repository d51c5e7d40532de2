#!/usr/bin/env bash
# Usage: test.sh LABEL RUN [NAME=VALUE...]
# Runs every scenario that is meant for a simulation, and prints PASS or FAIL for each.
set -uo pipefail

label=$1 run=$2
shift 2

if ! scenarios=$("$run" --list) || [[ -z $scenarios ]]; then
    echo "FAIL $label: it has no scenario"
    exit 1
fi

status=0
for scenario in $scenarios; do
    if output=$("$run" "SCENARIO=$scenario" "$@" 2>&1) && [[ $output == *"$scenario passed"* ]]; then
        echo "PASS $scenario/$label"
    else
        why=$(grep -a -A 12 '^Failed in cycle' <<< "$output" || tail -n 5 <<< "$output")
        echo "FAIL $scenario/$label: ${why:-it ended without a word}"
        status=1
    fi
done
exit "$status"
