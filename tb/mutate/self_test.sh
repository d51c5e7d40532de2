#!/usr/bin/env bash
# The rules of the mutation scripts, with a stand-in for the simulation and on a small design.
source mk/check.sh

# Mutants 1 and 2 are on one line, and hide each other. 3 fails `short`, 5 fails `long`, 6 runs on, 7
# and 8 fail only together, and only the model notices 9.
# Scenario `short` fails by itself in the mode that BROKEN_MODEL names.
stand_in() {
    mkdir "$1"
    for n in {1..10}; do
        echo "$n top file:$((n == 2 ? 1 : n))"
    done > "$1/mutants.txt"
    cat > "$1/run" << 'END'
#!/usr/bin/env bash
[[ $1 == --list ]] && exec printf '%s\n' long short
export "${@:1:4}"
echo "$*" >> "${0%/*}/log"
[[ $SCENARIO == short ]] && cycles=100 || cycles=1000
case "$SCENARIO $MODEL $*" in
"short ${BROKEN_MODEL-none} "* | short*_3_* | long*_5_* | *_7_*_8_* | *_8_*_7_* | "long 1 "*_9_*) exit 1 ;;
short*_1_*_2_* | short*_2_*_1_*) ;;
short*_[12]_*) exit 1 ;;
long*_6_*) ((MAX_CYCLES <= 5000)) && echo 'the watchdog ended a scenario' && exit 1 ;;
esac
echo "$SCENARIO passed after $cycles cycles"
END
    chmod +x "$1/run"
}

mutant_is_killed_only_if_it_fails_alone() {
    stand_in "$scratch/kills"
    tb/mutate/kill.sh "$scratch/kills" 0
    tb/mutate/kill.sh "$scratch/kills" 1
    sort "$scratch/kills/killed.txt" |
        diff - <(printf '%s\n' {1,2,3}' 0 short failed' '5 0 long failed' '6 0 long hung' '9 1 long failed')
    if grep 'MODEL=1.*_[356]_' "$scratch/kills/log"; then
        fail 'a dead mutant ran with the model'
    fi
}

scenario_that_fails_by_itself_kills_no_mutant() {
    for model in 0 1; do
        stand_in "$scratch/broken$model"
        BROKEN_MODEL=$model refused "short fails with MODEL=$model and no mutant on" \
            tb/mutate/kill.sh "$scratch/broken$model" 0
        [[ ! -s $scratch/broken$model/killed.txt ]]
    done
}

scenario_that_has_killed_most_comes_first() {
    mkdir "$scratch/earlier"
    printf '%s 0 long failed\n' 1 2 3 > "$scratch/earlier/killed.txt"
    stand_in "$scratch/later"
    tb/mutate/kill.sh "$scratch/later" 0 "$scratch/earlier"
    [[ $(head -n 1 "$scratch/later/finished.txt") == '0 long' ]]
}

# Usage: results FOLDER KILLED MODEL_ONLY
# Of 100 mutants, and one that is equivalent.
results() {
    mkdir "$scratch/$1"
    seq -f '%g top rtl/sonde.v:1 inv and.A[0] a[0] y' 101 > "$scratch/$1/mutants.txt"
    {
        seq -f '%g 0 any failed' "$2"
        seq -f '%g 1 any failed' $(($2 + 1)) $(($2 + $3))
    } > "$scratch/$1/killed.txt"
    echo '101 equivalent' > "$scratch/$1/proofs.txt"
}

each_design_needs_both_scores() {
    local report=(python3 tb/mutate/mutant_report.py)
    results enough 98 1
    results perfect 100 0
    results low_without 97 3
    results low_with 98 0
    "${report[@]}" "$scratch/enough" > "$scratch/report"
    grep -F 'Survived: shared 100, rtl/sonde.v:1 in top: inv on and.A[0] (a[0]), for y' "$scratch/report"
    refused 'FAIL low_without' "${report[@]}" "$scratch"/{low_without,perfect}
    refused 'FAIL low_with:' "${report[@]}" "$scratch"/{perfect,low_with}
}

# A payload, and a word that passes through a RAM of the given depth.
# Usage: prove_small_design DEPTH
prove_small_design() {
    local folder=$scratch/design$1
    mkdir "$folder"
    cat > "$folder/design.v" << END
module design_under_proof(input aclk, aresetn, go, input [7:0] at, data, output reg valid, output [7:0] word,
    output reg [7:0] payload, input mutant_1_, mutant_2_, mutant_3_, mutant_4_, mutant_5_);
  always @(posedge aclk) {valid, payload} <= {aresetn && go, data ^ (go ? mutant_1_ : mutant_2_)};
  sonde_ram #(.WIDTH(8), .DEPTH($1)) ram(.clk(aclk), .write(go), .write_addr(at[\$clog2($1)-1:0]),
    .write_data(data ^ (go ? mutant_3_ : mutant_4_)), .read(!go), .read_addr(at[\$clog2($1)-1:0] ^ mutant_5_),
    .read_data(word));
endmodule
END
    yosys -q -p "read_verilog -lib rtl/common/sonde_ram.v; read_verilog $folder/design.v; proc
        write_rtlil $folder/mutated.il; write_json $folder/plain.json"
    seq 5 > "$folder/mutants.txt"
    echo 'payload valid' > "$folder/payloads.txt"
    touch "$folder/killed.txt"
    tb/mutate/prove.sh "$folder" design_under_proof 20
    [[ $(xargs < "$folder/proofs.txt") == '1 unproved 2 equivalent 3 unproved 4 equivalent 5 unproved' ]]
}

check mutant_is_killed_only_if_it_fails_alone
check scenario_that_fails_by_itself_kills_no_mutant
check scenario_that_has_killed_most_comes_first
check each_design_needs_both_scores
check only_unseen_changes_are_equivalent_with_a_small_ram prove_small_design 2
check only_unseen_changes_are_equivalent_with_a_large_ram prove_small_design 256
