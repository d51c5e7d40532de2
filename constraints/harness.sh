#!/usr/bin/env bash
# Usage: harness.sh FAMILY SYNTH_STEM STEM KIND
# Puts a netlist of synth.sh in the harness, as STEM.json. The harness is mapped apart from the
# design, so that no logic moves between them. STEM.il is the design as it is routed, and STEM.cells
# its area.
set -euo pipefail

family=$1 netlist=$3.il stem=$3 kind=$4
mkdir -p "${stem%/*}"

# The eight flip-flops of an iCE40 tile share their enable and reset. With hundreds of those in a
# nearly full chip, nextpnr 0.4 finds no placement, or none that routes. So the ones that few
# flip-flops share, and the ones that cost no logic cell, become LUT inputs.
if [[ $family == ice40 && ($kind == sonde || $kind == bank) ]]; then
    yosys -q -p "
        read_rtlil $2.gates
        dfflegalize -cell \$_DFF_P_ 0 -cell \$_DFFE_PP_ 0 -cell \$_SDFF_PP?_ 0 \
            -cell \$_SDFFCE_PP?P_ 0 -mince 7 -minsrst 7
        synth_ice40 -abc2 -run map_ffs:check
        opt_clean -purge
        techmap -map constraints/sonde_ice40_loosen.v t:SB_DFF* t:SB_LUT4 %co1:+[O] %co1:+[D] %d
        rename -top sonde_pnr_design
        select sonde_pnr_design; autoname; write_rtlil -selected $netlist"
else
    cp "$2.il" "$netlist"
fi

yosys -q -p "read_rtlil $netlist; tee -q -o $stem.stat stat; write_json $stem.alone"
python3 constraints/cells.py count "$family/${stem##*/}" "$stem.stat" >"$stem.cells"
python3 constraints/harness_top.py "$stem.alone" >"$stem.v"
yosys -q -p "
    read_rtlil -lib $netlist; read_verilog constraints/sonde_pnr_harness.v $stem.v
    synth_$family -top sonde_pnr_top
    read_rtlil -overwrite $netlist; hierarchy -top sonde_pnr_top; flatten; opt_clean -purge
    check -assert; write_json $stem.json"
