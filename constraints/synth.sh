#!/usr/bin/env bash
# Usage: synth.sh FAMILY STEM TOP FILES CHPARAM
# Synthesizes one design, and fails on a latch, a loop, an undriven net or a large memory outside
# block RAM. Writes STEM.il (the netlist), .cells, .memories and .log.
set -euo pipefail

family=$1 stem=$2 top=$3 files=$4 chparam=$5
design=$family/${stem##*/}
mkdir -p "${stem%/*}"
echo "synth $design"

# ABC lets every path grow as slow as the slowest. With its own guess at a wire's delay, it takes that
# for a carry chain, and strings out paths of LUTs that then fail in the routing. So does `&mfs`,
# with which its usual script ends.
map_with_wire_delay() {
    synth+=' -abc9'
    options="scratchpad -set abc9.script +&scorr;&sweep;&st;&syn2;&synch2;&if,-W,$1"
}

synth=synth_$family flatten='flatten;' options='' place_rams='' share_controls=''
case $design in
ecp5/*)
    map_with_wire_delay 800
    # Wide LUTs are larger and slower here.
    synth+=' -nowidelut'
    # Yosys finds the sources' heads just small enough for LUT RAM, where each takes 130 LUTs.
    place_rams='setattr -set ram_style "block" c:*u_heads.memory'
    ;;
ice40/small | ice40/hx8k)
    map_with_wire_delay 1200
    # The eight flip-flops of a tile share their enable and reset. With hundreds of those in a nearly
    # full chip, nextpnr 0.4 finds no routing. So the ones that few flip-flops share become logic.
    share_controls="dfflegalize -mince 7 -minsrst 7 -cell \$_DFF_P_ 0 -cell \$_DFFE_PP_ 0"
    share_controls+=" -cell \$_SDFF_PP?_ 0 -cell \$_SDFFCE_PP?P_ 0"
    ;;
ice40/plain-*)
    # The baseline's groups are alike, so that mapping one of them is as good and far quicker.
    synth+=' -noflatten' flatten=
    ;;
esac

# PicoRV32 is measured, not judged.
checks="proc; select -assert-none t:\$*latch* t:\$sr; $flatten check -assert"
[[ $top == sonde* ]] || checks=

yosys -q -l "$stem.log" -p "
    read_verilog -defer -Irtl $files; $chparam
    $options
    $synth -top $top -run :coarse
    $checks
    $synth -run coarse:map_ram
    tee -q -o $stem.dump dump t:\$mem_v2
    $place_rams
    $synth -run map_ram:map_ffs
    $share_controls
    $synth -run map_ffs:check
    flatten; opt_clean -purge; autoname
    rename -top sonde_pnr_design
    tee -q -o $stem.stat stat sonde_pnr_design
    select sonde_pnr_design; write_rtlil -selected $stem.il"

python3 "${0%/*}/cells.py" memories "$stem.dump" "$stem.log" >"$stem.memories"
python3 "${0%/*}/cells.py" count "$design" "$stem.stat" >"$stem.cells"
