#!/usr/bin/env bash
# Usage: check-cells.sh RECORD CELLS...
# Prints the cell counts, and fails if one has grown since RECORD was made. LUT mapping moves a
# little with any change of names, so LUTs may be 2% over.
set -euo pipefail

record=$1
shift
if [[ ! -f $record ]]; then
    cat "$@"
    echo "$record is missing; run: make record-cells" >&2
    exit 1
fi
recorded_with=$(head -n 1 "$record")
if [[ $(yosys -V) != "$recorded_with" ]]; then
    cat "$@"
    echo "These counts are not compared with $record, which holds those of $recorded_with."
    exit
fi

awk -v record="$record" '
    FILENAME == record { luts[$1] = $2; flops[$1] = $4; rams[$1] = $6; next }
    $2 <= luts[$1] * 1.02 && $4 <= flops[$1] && $6 <= rams[$1] { print; next }
    {
        printf "%s  has grown from %d, %d and %d\n", $0, luts[$1], flops[$1], rams[$1]
        grown = 1
    }
    END {
        if (grown) print "If that is intended, run `make record-cells`."
        exit grown
    }' "$record" "$@"
