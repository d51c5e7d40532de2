#!/usr/bin/env bash
# Usage: view.sh WAVES.fst VIEW.gtkw
set -euo pipefail

if [[ ! -f $1 ]]; then
    echo "There are no waves yet: run \`make sim WAVES=1 waves\`" >&2
    exit 1
fi
awk -v folder="${2%/*}" -f "${0%/*}/view.awk" <(fst2vcd "$1" | sed '/enddefinitions/q') \
    "${0%/*}/view.txt" > "$2"
