#!/usr/bin/env bash
# Usage: report.sh SYNTH PNR REPORTS BANK_SIZES PLAIN_SIZES
# Gathers the results of `make pnr` into REPORTS/pnr.json, and the sweeps into bank.tsv and
# plain.tsv beside it.
set -euo pipefail

synth=$1 pnr=$2 reports=$3 bank_sizes=$4 plain_sizes=$5

# Prints a line for each size: counters, LUT4, FF, block RAMs, LUT4 + FF a counter, MHz.
sweep() {
    local kind=$1 size mhz
    printf 'counters\tluts\tffs\trams\tcells_per_counter\tmhz\n'
    for size in $2; do
        mhz=NaN
        [[ -f $pnr/ice40/$kind-$size.mhz ]] && mhz=$(<"$pnr/ice40/$kind-$size.mhz")
        awk -v size="$size" -v mhz="$mhz" -v OFS='\t' \
            '{ print size, $2, $4, $6, sprintf("%.2f", ($2 + $4) / size), mhz }' \
            "$synth/ice40/$kind-$size.cells"
    done
}

# Prints the keys of one routed design, each with the prefix DESIGN_FAMILY.
design_keys() {
    local key=${1#*/}_${1%/*} luts flops rams
    read -r _ luts _ flops _ rams _ <"$synth/$1.cells"
    printf '%s\n' "${key}_luts $luts" "${key}_ffs $flops" "${key}_rams $rams" \
        "${key}_mhz $(<"$pnr/$1.mhz")"
}

sweep bank "$bank_sizes" >"$reports/bank.tsv"
sweep plain "$plain_sizes" >"$reports/plain.tsv"
{
    awk '$1 == 256 { print "bank_cells_per_counter", $5 }' "$reports/bank.tsv"
    design_keys ice40/small
    design_keys ecp5/default
    awk '$1 == 256 { print "plain_cells_per_counter", $5 }
         $1 == 16 { print "plain_16_ice40_mhz", $6 }' "$reports/plain.tsv"
    design_keys ice40/picorv32
    design_keys ecp5/picorv32
} | awk '{ printf "%s\n  \"%s\": %s", (NR == 1 ? "{" : ","), $1, $2 } END { print "\n}" }' \
    >"$reports/pnr.json"
