#!/usr/bin/env bash
# Usage: plant.sh FOLDER SEED COUNT TOP FILES CHPARAM
# Draws mutants and plants them all in one netlist, each behind a switch of its own. Writes:
#   mutants.txt   see describe.py
#   mutated.il    the netlist, with the switches as inputs
#   mutated.v     the same for a simulator, where +mutant_N_ turns mutant N on
# In the last, each register of FOLDER/skips.txt is cut from its readers. The two ends are ports,
# between which the bench adds its skips.
set -euo pipefail

folder=$1 seed=$2 count=$3 top=$4 chparam=$6
cells=(rtl/common/sonde_ram.v rtl/adapters/sonde_synchronizer.v)
files=$(xargs -n 1 <<< "$5" | grep -Ev '/sonde_(ram|synchronizer)\.v$' | xargs)
mkdir -p "$folder"
echo "Planting $count mutants in $top" >&2

tidy='opt -nodffe -nosdff -keepdc; wreduce -keepdc; opt_clean'
# The cells stay whole words, as the RTL has them, but a register that only ever takes a constant
# goes, as in synthesis. RAMs and synchronisers stay cells, so that the simulation keeps their
# undefined read during a write and their late settling. An instance loses its place in the source,
# which would pass to all its cells.
yosys -q -p "
    read_verilog -lib ${cells[*]}; read_verilog -sv -defer -Irtl $files; $chparam
    hierarchy -top $top; rename -top $top
    setattr -unset src t:*sonde_* t:*sonde_ram* %d t:*sonde_synchronizer* %d
    proc; flatten; memory; $tidy; opt_dff -nodffe -nosdff; $tidy
    write_rtlil $folder/plain.il; write_json $folder/plain.json
    mutate -list $((2 * count + 20)) -seed $seed -o $folder/drawn.ys"

# A cycle-based simulation has nothing to say about a fault in the clock tree, or in a bench's.
awk -v count="$count" '/ -port (CLK|clk) | -cell [^ ]*[$]tb[/]/ { next }
    ++n <= count { print $0, "-ctrl mutant_" n "_ 1 1" }
    END { exit n < count }' "$folder/drawn.ys" > "$folder/plant.ys"

cut_wires=$(sed 's/[][]/?/g; s/^/w:/' "$folder/skips.txt" | xargs)
yosys -q -p "
    read_rtlil $folder/plain.il; design -save plain
    script $folder/plant.ys; opt_clean; write_rtlil $folder/mutated.il
    design -load plain; ${cut_wires:+expose -cut $cut_wires}
    script $folder/plant.ys; opt_clean; delete -port w:mutant_*; write_verilog -noattr $folder/netlist.v"

# shellcheck disable=SC2016
sed -E 's/^  wire (mutant_[0-9]+_);/  reg \1; initial \1 = $test$plusargs("\1");/' \
    "$folder/netlist.v" > "$folder/mutated.v"

python3 "${0%/*}/describe.py" "$folder"/{plant.ys,plain.json} > "$folder/mutants.txt"
