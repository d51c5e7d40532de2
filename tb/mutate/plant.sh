#!/usr/bin/env bash
# Usage: plant.sh FOLDER SEED COUNT FILES CHPARAM
# Draws mutants and plants them all in one netlist, each behind a switch of its own. Writes:
#   mutants.txt   see mutant_report.py
#   mutated.il    the netlist, with the switches as inputs
#   mutated.v     the same for a simulator, where +mutant_N_ turns mutant N on
# In the last, each register of FOLDER/skips.txt is cut from its readers. The two ends are ports,
# between which the bench adds its skips.
set -euo pipefail

folder=$1 seed=$2 count=$3 files=$4 chparam=$5
ram=rtl/common/sonde_ram.v
mkdir -p "$folder"
echo "Planting $count mutants" >&2

# The cells stay whole words, as the RTL has them. The RAM stays a cell, so that the simulation
# keeps its undefined read during a write.
yosys -q -p "
    read_verilog -lib $ram; read_verilog -defer -Irtl ${files/$ram/}; $chparam
    hierarchy -top sonde; rename -top sonde
    proc; flatten; memory; opt -nodffe -nosdff -keepdc; wreduce -keepdc; opt_clean
    write_rtlil $folder/plain.il
    mutate -list $((2 * count + 20)) -seed $seed -o $folder/drawn.ys"

# A cycle-based simulation has nothing to say about a fault in the clock tree.
awk -v count="$count" '!/ -port (CLK|clk) / && ++n <= count { print $0, "-ctrl mutant_" n "_ 1 1" }
    END { exit n < count }' "$folder/drawn.ys" > "$folder/plant.ys"

yosys -q -p "
    read_rtlil $folder/plain.il; design -save plain
    script $folder/plant.ys; opt_clean; write_rtlil $folder/mutated.il
    design -load plain; expose -cut $(sed 's/[][]/?/g; s/^/w:/' "$folder/skips.txt" | xargs)
    script $folder/plant.ys; opt_clean; delete -port w:mutant_*; write_verilog -noattr $folder/netlist.v"

# shellcheck disable=SC2016
sed -E 's/^  wire (mutant_[0-9]+_);/  reg \1; initial \1 = $test$plusargs("\1");/' \
    "$folder/netlist.v" > "$folder/mutated.v"

python3 "${0%/*}/mutant_report.py" describe "$folder/plant.ys" > "$folder/mutants.txt"
