#!/usr/bin/env bash
# Usage: prove.sh FOLDER PROOF ENGINE SEARCH [PARAMETER=VALUE | MODULE]...
# Checks proofs/sonde_prove_PROOF.sv: its assertions hold, its covers are reached, and each of its
# faults in edits.txt breaks the assertion named there. ENGINE is the ABC script for the first, and
# SEARCH the command for the others. Each MODULE is set free: its outputs take any value.
#
# ENGINE may also be "induction FROM DEPTH". It proves the assertions together with the invariants,
# which are claimed from cycle FROM on: that all hold in the first DEPTH cycles from there, and that
# they hold in any cycle that follows DEPTH such cycles.
#
# A harness may have an input `guided`, to steer the search. It is high there, and free in the proof.
set -uo pipefail

# A later Yosys reads assertions as $check cells, which have to be turned into the older kinds.
lower=
if [[ $(yosys -h chformal 2>&1) == *-lower* ]]; then
    lower='async2sync; chformal -lower;'
fi

folder=$1 proof=$2 engine=$3 search=$4
shift 4
here=$(dirname "$0")
top=sonde_prove_$proof
name=formal/$(basename "$folder")
status=0
# The RTL is read as for synthesis, but for the RAM, whose simulation model makes collisions x.
ram=common/sonde_ram.v
parts=$(echo "$here"/{rules,invariants}/*.sv)
bounded='scleanup; bmc3 -g'

parameters='' free=''
for word in "$@"; do
    if [[ $word == *=* ]]; then
        parameters+=" -chparam ${word/=/ }"
    else
        free+="select -assert-any t:*$word*; cutpoint t:*$word*; "
    fi
done

pass() { echo "PASS $name/$1"; }

fail() {
    echo "FAIL $name/$1: $2"
    status=1
}

# The limit is on CPU time, so that a busy machine does not change the result.
limited() { (ulimit -t "${FORMAL_SECONDS:-600}" && exec "$@"); }

# elaborate TEST STEM KIND:COMMANDS... turns the RTL in STEM.rtl into STEM.KIND.aig for each KIND,
# with the names of its outputs. Registers and RAMs start with any value, and an x is any value.
# Those become ports, which a replay can drive.
elaborate() {
    local test=$1 stem=$2 kind out outputs=''
    shift 2
    for kind in "$@"; do
        out=$stem.${kind%%:*}
        outputs+="design -load whole; ${kind#*:}; select -write $out.names t:\$assert
            write_aiger -I -zinit -map $out.map $out.aig; "
    done
    limited yosys -q -w 'Treating .*undriven bit' -e . -p "
        read_verilog -defer -formal -DSONDE_RAM_COLLISIONS $stem.rtl/$ram
        read_verilog -defer -I$stem.rtl $(grep -vxF $ram "$stem.rtl/sonde.f" | sed "s|^|$stem.rtl/|" | xargs)
        read_verilog -defer -formal -sv -I$stem.rtl -I$here/proofs $parts $here/proofs/$top.sv
        hierarchy -check -top $top $parameters; proc; $lower $free flatten; memory_collect; memory_map
        dump -o $stem.wires w:* w:\$* %d
        exec -expect-return 0 -- awk -v script=$stem.ys -f $here/peek.awk $stem.wires
        script $stem.ys; opt_expr -keepdc; wreduce -keepdc; opt_clean
        techmap; opt_clean; opt_expr -keepdc; opt_clean; setundef -undriven -anyseq; dffunmap; aigmap
        rename -enumerate -pattern any_% t:\$anyseq; expose -evert t:\$anyseq
        design -save whole; $outputs" > "$stem.log" 2>&1 && return
    fail "$test" "Yosys failed: $(head -1 "$stem.log")"
    return 1
}

# solve STEM SCRIPT leaves ABC's output in STEM.log.
solve() { limited yosys-abc -c "read $1.aig; fold; strash; $2" > "$1.log" 2>&1; }

# The names of the outputs that STEM.log says were reached.
reached() {
    local output
    sed -n 's/.*Output *\([0-9]*\) .*was asserted in frame.*/\1/p' "$1.log" | while read -r output; do
        sed -n "$((output + 1))s|.*/||p" "$1.names"
    done
}

# This proof's entries of edits.txt, a line each, with tabs between the fields.
edits() {
    grep -v '^#\|^$' "$here/edits.txt" | sed '/^[-+] /{s/^..//;b}; s/ /\t/g' | paste - - - |
        sed -n "s/^$proof\t//p"
}

# edit TEST STEM FILE OLD NEW
edit() {
    local text
    text=$(< "$2.rtl/$3")
    if [[ $text != *"$4"* || $text == *"$4"*"$4"* ]]; then
        fail "$1" "$3 does not hold '$4' exactly once; update $here/edits.txt"
        return 1
    fi
    printf '%s\n' "${text/"$4"/"$5"}" > "$2.rtl/$3"
}

# check TEST KIND SCRIPT
check() {
    local test=$1 stem=$design.$2 verdict='^Property proved' label
    [[ $3 =~ bmc.*-F\ ([0-9]+) ]] && verdict="^No output asserted in ${BASH_REMATCH[1]} frames"
    solve "$stem" "$3"
    label=$(reached "$stem")
    if [[ $label ]]; then
        # The engine may have merged registers, so find the waves again on the design as it was.
        solve "$stem" "bmc3 -g; write_cex -a $stem.aiw"
        limited yosys -q -p "read_rtlil $stem.il
            sim -clock clk -r $stem.aiw -map $stem.map -vcd $stem.vcd" > "$stem.replay.log" 2>&1
        fail "$test" "$(reached "$stem") is broken; see $stem.vcd"
    elif grep -q "$verdict" "$stem.log"; then
        pass "$test"
    else
        fail "$test" "no verdict; see $stem.log"
    fi
}

check_labels() {
    local label
    while read -r label; do
        grep -q "/$label$" "$design".*.names || fail "$label" 'Yosys dropped it'
    done < <(grep -oP '^ *\K\w+(?= :( |$))' "$here/proofs/$top.sv")
}

check_covers() {
    local stem=$design.cover found label
    solve "$stem" "scleanup; $search -a"
    found=$(reached "$stem")
    [[ -s $stem.names ]] || fail reaches 'the proof has no cover'
    while IFS=/ read -r _ label; do
        if grep -qxF "$label" <<< "$found"; then
            pass "reaches_${label#u_}"
        else
            fail "reaches_${label#u_}" "not reached; see $stem.log"
        fi
    done < "$stem.names"
}

# check_fault NAME ASSERTION FILE OLD NEW
check_fault() {
    local test=catches_$1 stem=$folder/$1
    cp -r "$design.rtl" "$stem.rtl"
    edit "$test" "$stem" "$3" "$4" "$5" || return
    elaborate "$test" "$stem" "assert:$searching; delete t:\$cover t:\$assert c:*$2 %d" \
        ${step:+"step:$step"} || return
    solve "$stem.assert" "scleanup; $search"
    [[ $step ]] && solve "$stem.step" "$bounded -F $((depth + 1))"
    if [[ $(reached "$stem.assert") != *"$2" ]]; then
        fail "$test" "$2 was not broken; see $stem.assert.log"
    elif [[ $step && ! $(reached "$stem.step") ]]; then
        fail "$test" "the induction did not notice; see $stem.step.log"
    else
        pass "$test"
    fi
}

design=$folder/design
rm -rf "$folder"
mkdir -p "$folder"
cp -r "${FORMAL_RTL:-rtl}" "$design.rtl"
while IFS=$'\t' read -r _ _ file old new; do
    edit holds "$design" "$file" "$old" "$new" || exit 1
done < <(edits | grep '^reduction')

proving="delete t:\$cover" searching='delete -port w:guided; setundef -undriven -one' step=
covers="cover:$searching; delete t:\$assert; techmap -map $here/cover_as_assert.v"
if [[ $engine =~ ^induction\ ([0-9]+)\ ([0-9]+)$ ]]; then
    from=${BASH_REMATCH[1]} depth=${BASH_REMATCH[2]}
    later="techmap -max_iter 1 -map $here/assert_later.v" gates='techmap; aigmap'
    step="$proving; setattr -unset init; $later -D CYCLES=$depth -D ASSUME; $gates"
    elaborate holds "$design" "$covers" \
        "base:$proving; $later -D CYCLES=$from c:*invariants.*; $gates; write_rtlil $design.base.il" \
        "step:$step; write_rtlil $design.step.il" || exit 1
    check "holds_for_$((from + depth))_cycles" base "$bounded -F $((from + depth))"
    check holds_by_induction step "$bounded -F $((depth + 1))"
else
    elaborate holds "$design" "$covers" "assert:$proving; write_rtlil $design.assert.il" || exit 1
    check holds assert "$engine"
fi
check_labels
check_covers

faults=$(edits | grep -v '^reduction') || fail catches "the proof has no fault in $here/edits.txt"
while IFS=$'\t' read -r -a fields && [[ $faults ]]; do
    check_fault "${fields[@]}"
done <<< "$faults"
exit $status
