#!/usr/bin/env bash
# Usage: prove.sh FOLDER TOP SECONDS
# Tries for so long to prove that a survivor changes nothing: from any state, after one cycle of
# reset, under any inputs, all that proof_top.py and sonde_ram.v show is as without it. Goes on from
#   proofs.txt    mutant equivalent|unproved
set -euo pipefail

folder=$1 top=$2 seconds=$3 here=${0%/*}
touch "$folder/proofs.txt"

# -zinit makes inputs of the initial state, which both sides of a proof then share. Synchronisers
# become ports, and may answer anything.
python3 "$here/proof_top.py" "$folder/plain.json" "$top" "$folder/payloads.txt" \
    "$(wc -l < "$folder/mutants.txt")" > "$folder/proof_top.v"
yosys -q -w 'did not match' -p "
    read_rtlil $folder/mutated.il
    read_verilog -sv -overwrite $here/sonde_ram.v rtl/adapters/sonde_synchronizer.v $folder/proof_top.v
    hierarchy -top proof_top; proc
    setattr -mod -set keep_hierarchy 1 *sonde_synchronizer*; flatten
    expose -evert proof_top/t:*sonde_synchronizer*; hierarchy -top proof_top
    expose w:*.proof_output; expose -input w:*.proof_input
    memory -nordff; opt_clean; check -assert
    techmap; dffunmap; aigmap; setundef -zero; opt_clean -purge
    write_aiger -zinit -map $folder/mutated.map $folder/mutated.aig"
yosys-abc -q "read $folder/mutated.aig; write_blif $folder/mutated.blif"

# Usage: with_only MUTANT
# Ties every switch.
with_only() {
    awk -v on="mutant_$1_" '
        FILENAME ~ /map$/ {
            if ($1 == "input" && $4 ~ /^mutant_/) tie[$2] = $4 == on ? "tied_high" : "tied_low"
            next
        }
        $1 == ".names" && / pi/ {
            for (i = 2; i < NF; i++) {
                input = $i ~ /^pi[0-9]+$/ ? substr($i, 3) + 0 : -1
                if (input in tie) $i = tie[input]
            }
        }
        $1 == ".end" { print ".names tied_low\n.names tied_high\n1" }
        { print }' "$folder"/mutated.{map,blif}
}

# Usage: abc_says PATTERN COMMANDS
abc_says() {
    local said
    said=$(yosys-abc -q "$2" < /dev/null)
    [[ $said =~ $1 ]]
}

# Most need no induction: the logic between the registers is the same. Induction would take
# two clocks for one. A newer ABC's PDR gives no verdict where no register is left, and `sat` does.
equivalent() {
    local both="$folder/sound.blif $folder/faulty.blif"
    abc_says 'Networks are equivalent' "cec $both" && return
    [[ $top != *_clocked ]] &&
        abc_says 'Property proved|UNSATISFIABLE' "miter $both; &get; &scorr; &put; pdr -T $seconds; sat -C 1"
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
