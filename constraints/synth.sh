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

# The eight flip-flops of an iCE40 tile share their enable and reset. With hundreds of those in a
# nearly full chip, nextpnr 0.4 finds no placement. So in *-loose and in sim/hx8k, the ones that few
# flip-flops share, and the ones that cost no logic cell, become LUT inputs.
mapping="$synth -run map_ffs:check"
[[ $stem == *-loose || $top == sonde_hx8k ]] && mapping="
    dfflegalize -cell \$_DFF_P_ 0 -cell \$_DFFE_PP_ 0 -cell \$_SDFF_PP?_ 0 \
        -cell \$_SDFFCE_PP?P_ 0 -mince 7 -minsrst 7
    $synth -abc2 -run map_ffs:check; opt_clean -purge
    techmap -map ${0%/*}/sonde_ice40_loosen.v t:SB_DFF* t:SB_LUT4 %co1:+[O] %co1:+[D] %d"

# PicoRV32 is measured, not judged.
checks="proc; select -assert-none t:\$*latch* t:\$sr; $flatten check -assert"
[[ $top == sonde* ]] || checks=

yosys -q -l "$stem.log" -p "
    read_verilog -defer -Irtl $files; $chparam
    $synth -top $top -run :coarse
    $checks
    $synth -run coarse:map_ram
    tee -q -o $stem.dump dump t:\$mem_v2
    $synth -run map_ram:map_ffs
    $mapping
    flatten; opt_clean -purge; autoname
    rename -top sonde_pnr_design
    tee -q -o $stem.stat stat sonde_pnr_design
    select sonde_pnr_design; write_rtlil -selected $stem.il"

python3 "${0%/*}/cells.py" memories "$stem.dump" "$stem.log" >"$stem.memories"
python3 "${0%/*}/cells.py" count "$design" "$stem.stat" >"$stem.cells"
