#!/usr/bin/env bash
# Usage: prove.sh FOLDER PROOF ENGINE SEARCH [PARAMETER=VALUE | MODULE]...
# Checks proofs/sonde_prove_PROOF.sv: its assertions hold, its covers are reached, and each of its
# faults in edits.txt breaks the assertion named there. ENGINE is the ABC script for the first, and
# SEARCH the command for the others. Each MODULE is set free: its outputs take any value.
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
limited() { (ulimit -t "${FORMAL_SECONDS:-60}" && exec "$@"); }

# elaborate TEST STEM KIND:COMMANDS... turns the RTL in STEM.rtl into STEM.KIND.aig for each KIND,
# with the names of its outputs. Registers and RAMs start with any value, and an x is any value.
elaborate() {
    local test=$1 stem=$2 kind out outputs=''
    shift 2
    for kind in "$@"; do
        out=$stem.${kind%%:*}
        outputs+="design -load whole; ${kind#*:}; opt_clean; select -write $out.names t:\$assert
            write_aiger -I -zinit -map $out.map $out.aig; "
    done
    limited yosys -q -w 'Treating .*undriven bit' -e . -p "
        read_verilog -defer -formal $stem.rtl/$ram
        read_verilog -defer -I$stem.rtl $(grep -vxF $ram "$stem.rtl/sonde.f" | sed "s|^|$stem.rtl/|" | xargs)
        read_verilog -defer -formal -sv -I$stem.rtl $(echo "$here"/rules/*.sv) $here/proofs/$top.sv
        hierarchy -check -top $top $parameters; proc; $lower $free flatten; opt_expr -keepdc; opt_clean
        memory_collect; memory_map; opt_expr -keepdc; opt_clean
        techmap; opt_expr -keepdc; opt_clean; setundef -undriven -anyseq; dffunmap; aigmap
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

check_assertions() {
    local stem=$design.assert test=holds verdict='^Property proved' label
    while read -r label; do
        grep -q "/$label$" "$design".*.names || fail "$label" 'Yosys dropped it'
    done < <(grep -oP '^ *\K\w+(?= :( |$))' "$here/proofs/$top.sv")

    if [[ $engine =~ bmc.*-F\ ([0-9]+) ]]; then
        test=holds_for_${BASH_REMATCH[1]}_cycles
        verdict="^ *$((BASH_REMATCH[1] - 1)) + :"  # the line that ends the last frame
    fi
    solve "$stem" "$engine"
    label=$(reached "$stem")
    if [[ $label ]]; then
        # The engine may have merged registers, so find the waves again on the design as it was.
        solve "$stem" "bmc3; write_cex -a $stem.aiw"
        limited yosys -q -p "read_rtlil $design.il
            sim -clock clk -r $stem.aiw -map $stem.map -vcd $stem.vcd" > "$stem.replay.log" 2>&1
        fail "$test" "$label is broken; see $stem.vcd"
    elif grep -q "$verdict" "$stem.log"; then
        pass "$test"
    else
        fail "$test" "no verdict; see $stem.log"
    fi
}

check_covers() {
    local stem=$design.cover found label
    solve "$stem" "$search -a"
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
    elaborate "$test" "$stem" "assert:delete t:\$cover t:\$assert c:*$2 %d" || return
    solve "$stem.assert" "$search"
    if [[ $(reached "$stem.assert") == *"$2" ]]; then
        pass "$test"
    else
        fail "$test" "$2 was not broken; see $stem.assert.log"
    fi
}

design=$folder/design
rm -rf "$folder"
mkdir -p "$folder"
cp -r "${FORMAL_RTL:-rtl}" "$design.rtl"
while IFS=$'\t' read -r _ _ file old new; do
    edit holds "$design" "$file" "$old" "$new" || exit 1
done < <(edits | grep '^reduction')

elaborate holds "$design" "assert:delete t:\$cover; write_rtlil $design.il" \
    "cover:delete t:\$assert; techmap -map $here/cover_as_assert.v" || exit 1
check_assertions
check_covers

faults=$(edits | grep -v '^reduction') || fail catches "the proof has no fault in $here/edits.txt"
while IFS=$'\t' read -r -a fields && [[ $faults ]]; do
    check_fault "${fields[@]}"
done <<< "$faults"
exit $status
