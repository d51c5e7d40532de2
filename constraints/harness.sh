#!/usr/bin/env bash
# Usage: harness.sh FAMILY NETLIST STEM
# Puts a netlist of synth.sh in the harness, as STEM.json. The harness is mapped apart from the
# design, so that the design is routed with just the cells that were counted.
set -euo pipefail

family=$1 netlist=$2 stem=$3
mkdir -p "${stem%/*}"

yosys -q -p "read_rtlil $netlist; write_json $stem.alone"
python3 constraints/harness_top.py "$stem.alone" >"$stem.v"
yosys -q -p "
    read_rtlil -lib $netlist; read_verilog constraints/sonde_pnr_harness.v $stem.v
    synth_$family -top sonde_pnr_top
    read_rtlil -overwrite $netlist; hierarchy -top sonde_pnr_top; flatten; opt_clean -purge
    check -assert; write_json $stem.json"
