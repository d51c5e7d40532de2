#!/usr/bin/env bash
# Usage: costs.sh xilinx|osu018 STEM TOP FILES CHPARAM LIBERTY
# Maps one design for its area alone, and writes Yosys's count of cells to STEM.stat. On the cell
# library, the memory of each sonde_ram stays whole, as a macro would, and is listed in STEM.dump.
set -euo pipefail

family=$1 stem=$2 top=$3 files=$4 chparam=$5 liberty=$6
mkdir -p "${stem%/*}"
echo "synth $family/${stem##*/}"

case $family in
xilinx)
    script="synth_xilinx -top $top -family xc7 -flatten -noiopad -noclkbuf
        tee -q -o $stem.stat stat"
    ;;
osu018)
    script="synth -top $top -flatten -run :fine
        tee -q -o $stem.dump dump c:*.memory
        opt -fast -full; memory_map t:\$mem_v2 c:*.memory %d; opt -full; techmap; opt -fast
        dfflibmap -liberty $liberty; abc -liberty $liberty; opt_clean
        tee -q -o $stem.stat stat -liberty $liberty"
    ;;
esac

# Yosys's own Xilinx RAM maps resize their ports.
yosys -q -w 'Resizing cell port' -l "$stem.log" -p "read_verilog -defer -Irtl $files; $chparam
    $script"
