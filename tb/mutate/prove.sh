#!/usr/bin/env bash
# Usage: prove.sh FOLDER TOP
# Tries to prove that each survivor changes nothing: from any state, after one cycle of reset, under
# any inputs, every output and every pin of every RAM is as without it. Goes on from
#   proofs.txt    mutant equivalent|unproved
set -euo pipefail

folder=$1 top=$2
touch "$folder/proofs.txt"

# -zinit makes inputs of the initial state, which both sides of a proof then share. RAMs and
# synchronisers become ports, and may answer anything.
if [[ ! $folder/mutated.blif -nt $folder/mutated.il ]]; then
    yosys -q -e 'undriven' -p "
        read_rtlil $folder/mutated.il
        read_verilog -overwrite rtl/common/sonde_ram.v rtl/adapters/sonde_synchronizer.v
        hierarchy -top $top; expose -evert $top/t:*sonde_ram* $top/t:*sonde_synchronizer*
        hierarchy -top $top
        techmap; aigmap; setundef -zero
        write_aiger -zinit -map $folder/mutated.map $folder/mutated.aig"
    yosys-abc -q "read $folder/mutated.aig; write_blif $folder/mutated.blif"
fi

# Usage: with_only MUTANT
# Ties every switch, and holds the reset for the first cycle.
with_only() {
    awk -v on="mutant_$1_" '
        FILENAME ~ /map$/ {
            if ($1 == "input" && $4 ~ /^mutant_/) tie[$2] = $4 == on ? "tied_high" : "tied_low"
            if ($1 == "input" && $4 == "aresetn") tie[$2] = "released"
            next
        }
        $1 == ".names" && / pi/ {
            for (i = 2; i < NF; i++) {
                input = $i ~ /^pi[0-9]+$/ ? substr($i, 3) + 0 : -1
                if (!(input in tie)) continue
                if (tie[input] == "released") reset = $i
                $i = tie[input]
            }
        }
        $1 == ".end" {
            print ".names tied_low\n.names tied_high\n1\n.latch tied_high started 0"
            print ".names " reset " started released\n11 1"
        }
        { print }' "$folder"/mutated.{map,blif}
}

# Usage: abc_says PATTERN COMMANDS
abc_says() {
    local said
    said=$(yosys-abc -q "$2" < /dev/null)
    [[ $said =~ $1 ]]
}

# Most need no induction: the logic between the registers is the same. Induction would take
# two clocks for one.
equivalent() {
    local both="$folder/sound.blif $folder/faulty.blif"
    abc_says 'Networks are equivalent' "cec $both" && return
    [[ $top != *_clocked ]] &&
        abc_says 'Property proved' "miter $both; &get; &scorr; &put; pdr -T 1"
}

with_only 0 > "$folder/sound.blif"
while read -r mutant _; do
    grep -q "^$mutant " "$folder"/{killed,proofs}.txt && continue
    with_only "$mutant" > "$folder/faulty.blif"
    verdict=unproved
    equivalent && verdict=equivalent
    echo "$mutant $verdict" >> "$folder/proofs.txt"
    echo "Survivor $mutant: $verdict"
done < "$folder/mutants.txt"
