#!/usr/bin/env bash
# Usage: synth.sh FAMILY STEM TOP FILES CHPARAM
# Synthesizes one design, and fails on a latch, a loop, an undriven net or a large memory outside
# block RAM. Writes STEM.il (the netlist), .cells, .memories and .log.
set -euo pipefail

family=$1 stem=$2 top=$3 files=$4 chparam=$5
design=$family/${stem##*/}
mkdir -p "${stem%/*}"
echo "synth $design"

synth=synth_$family flatten='flatten;'
# Without these options Yosys builds wide LUTs, which are larger and slower here.
[[ $family == ecp5 ]] && synth+=" -abc9 -nowidelut"
# The baseline's groups are alike, so that mapping one of them is as good and far quicker.
[[ $top == sonde_plain_bank ]] && synth+=' -noflatten' flatten=

# PicoRV32 is measured, not judged.
checks="proc; select -assert-none t:\$*latch* t:\$sr; $flatten check -assert"
[[ $top == sonde* ]] || checks=

yosys -q -l "$stem.log" -p "
    read_verilog -defer -Irtl $files; $chparam
    $synth -top $top -run :coarse
    $checks
    $synth -run coarse:map_ram
    tee -q -o $stem.dump dump t:\$mem_v2
    $synth -run map_ram:check
    flatten; opt_clean -purge; autoname
    rename -top sonde_pnr_design
    tee -q -o $stem.stat stat sonde_pnr_design
    select sonde_pnr_design; write_rtlil -selected $stem.il"

python3 "${0%/*}/cells.py" memories "$stem.dump" "$stem.log" >"$stem.memories"
python3 "${0%/*}/cells.py" count "$design" "$stem.stat" >"$stem.cells"
