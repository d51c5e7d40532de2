#!/usr/bin/env bash
# Usage: faults.sh VERILATOR_RUN ICARUS_RUN
# Both are built around sonde_faults.v. Each fault must end the run in its cycle, with its signal.
source mk/check.sh

# Usage: caught RUN FAULT SIGNAL [PATTERN OF ITS VALUE]
caught() {
    local output cycle
    output=$("$1" SCENARIO=main SEED=3 "+fault=$2" 2>&1) && echo "the run passed" && return 1
    echo "$output"
    cycle=$(sed -n 's/^planted in cycle //p' <<< "$output")
    grep -qE "^Failed in cycle $cycle: $3 is 0x${4-[0-9a-f]+} in the RTL and 0x[0-9a-f]+ in the model" \
        <<< "$output" &&
        grep -qE '^Repeat it with: make sim CONFIG=small .*SCENARIO=main SEED=3 WAVES=1$' <<< "$output"
}

# Usage: starts_at_random RUN
# Each seed must give a register and a RAM other initial values, and pass.
starts_at_random() {
    local output
    output=$(for seed in 1 2 3; do "$1" SCENARIO=main "SEED=$seed" +fault=power_up || exit; done) || return
    echo "$output"
    (($(grep -E '^(register|RAM) [0-9a-f]+$' <<< "$output" | sort -u | wc -l) == 6))
}

check runs_pass_from_random_registers_and_ram/verilator starts_at_random "$1"
for simulator in verilator icarus; do
    run=$1
    shift
    check "run_passes_with_no_fault_planted/$simulator" "$run" SCENARIO=main SEED=3
    check "fault_in_the_bank_is_caught/$simulator" caught "$run" bank g_counters.u_bank.word
    check "fault_in_the_dma_is_caught/$simulator" caught "$run" dma g_counters.u_dma.write_addr
    check "fault_in_the_trace_is_caught/$simulator" caught "$run" trace g_trace.u_trace.write_data
done
check unknown_bit_is_caught/icarus caught "$run" unknown g_trace.u_trace.write_data 'x[0-9a-f]{7}'
