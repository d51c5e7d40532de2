#!/usr/bin/env bash
# The proof scripts must be able to fail. Each test changes a copy of the RTL, and runs the timer's
# proof on it.
source mk/check.sh

export FORMAL_RTL=$scratch/rtl
timer=$FORMAL_RTL/common/sonde_timer.v

change() {
    rm -rf "$FORMAL_RTL"
    cp -r rtl "$FORMAL_RTL"
    sed -i "$1" "$timer"
    ! cmp -s rtl/common/sonde_timer.v "$timer" || fail "nothing was changed by: $1"
}

add_assertion() {
    change "s/^endmodule/\`ifdef SONDE_FORMAL\n  always @* $1\n\`endif\nendmodule/"
}

prove() {
    python3 tb/formal/prove.py "$scratch/timer" timer "$1" 'bmc3 -F 20' WIDTH=6 "${@:2}"
}

false_assertion_beside_the_logic_fails_the_proof() {
    add_assertion 'never_ticks : assert (!tick);'
    refused 'u_timer.never_ticks is broken' prove 'scorr; pdr'
    refused 'u_timer.never_ticks is broken' prove 'induction 1 1'
    refused 'u_timer.never_ticks is broken' prove 'lemmas; scorr; pdr'
    prove pdr not:never_ticks
}

assertion_beside_the_logic_is_not_claimed_during_reset() {
    add_assertion "after_reset : assert (!\$initstate);"
    prove pdr
}

stale_peek_is_named_with_its_place() {
    change 's/\bu_upper\b/u_renamed/'
    refused 'sonde_prove_timer.sv:[0-9]+: there is no wire u_timer.u_upper' prove pdr --elaborate
}

fault_is_planted_whatever_the_layout() {
    change 's|//.*||; /^ *\x60/!s| | // a remark\n|g'
    prove pdr --elaborate
}

fault_with_two_places_fails() {
    change 'H; $ { G; s/module sonde_timer/&_twin/ }'
    refused 'edits.txt:[0-9]+: .* 2 times' prove pdr --elaborate
}

check false_assertion_beside_the_logic_fails_the_proof
check assertion_beside_the_logic_is_not_claimed_during_reset
check stale_peek_is_named_with_its_place
check fault_is_planted_whatever_the_layout
check fault_with_two_places_fails
