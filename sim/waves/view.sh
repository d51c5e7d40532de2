#!/usr/bin/env bash
# Usage: view.sh WAVES.fst VIEW.gtkw [CYCLE]
set -euo pipefail

if [[ ! -f $1 ]]; then
    echo "There are no waves yet: run \`make sim WAVES=1 waves\`" >&2
    exit 1
fi
if [[ ! ${3-} =~ ^[0-9]*$ ]]; then
    echo "CYCLE=$3 is not a decimal number" >&2
    exit 1
fi

# The header of an FST file holds the time of its end. The window is about 55 cycles wide.
cycle=10000
start=$(($(od -An -j17 -N8 -tu8 --endian=big "$1") - 50 * cycle))
[[ ${3-} ]] && start=$(((10#$3 - 5) * cycle))

awk -v folder="${2%/*}" -v start="$start" -f "${0%/*}/view.awk" \
    <(fst2vcd "$1" | sed '/enddefinitions/q') "${0%/*}/view.txt" > "$2"
