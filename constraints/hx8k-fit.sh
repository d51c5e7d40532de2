#!/usr/bin/env bash
# Usage: hx8k-fit.sh NAME NETLIST.json
# Says how much of an iCE40 HX8K the packed netlist takes. Exits with 3 if it does not fit.
set -euo pipefail

nextpnr-ice40 --hx8k --package ct256 --pack-only --json "$2" 2>&1 | tr / ' ' | awk -v name="$1" '
    /^ERROR/ { print > "/dev/stderr" }
    $2 == "ICESTORM_LC:" { cells = $3; all_cells = $4 }
    $2 == "ICESTORM_RAM:" { rams = $3; all_rams = $4 }
    END {
        if (!all_cells) exit 1
        fits = cells <= all_cells && rams <= all_rams
        printf "%s %s the HX8K: %d of %d logic cells, %d of %d block RAMs\n", name,
            fits ? "fits" : "does not fit", cells, all_cells, rams, all_rams
        exit fits ? 0 : 3
    }'
