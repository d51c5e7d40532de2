#!/usr/bin/env bash
# Usage: soak.sh FOLDER SOURCES_CHECKSUM SEED SETS SECONDS
# Gives each parameter set the same CPU time, in turns, so that a soak that is cut short has been
# fair too. Each run adds a line to a ledger, from which the next soak goes on:
#   set seed milliseconds cycles passed|failed
set -euo pipefail

folder=$1 seed=$3 sets=$4 seconds=$5
ledger=$folder/seed-$seed-sources-$2.txt
readonly MOST_FAILURES=20 RUNS_PER_SET=100000

for number in "$seed" "$sets" "$seconds"; do
    if [[ ! $number =~ ^[1-9][0-9]{0,8}$ ]]; then
        echo "SEED, SOAK_SETS and SOAK_SECONDS take a number from 1 to 999999999, not '$number'" >&2
        exit 2
    fi
done

declare -a spent runs command
failures=() total_cycles=0 total_runs=0

parameters() {
    "${0%/*}/parameters.sh" "$seed" "$1"
}

# A set's first run is short, so that a soak soon reaches every set.
length_of() {
    echo $(($1 % RUNS_PER_SET == 0 ? 10 : 100))
}

# Usage: count SET SEED MILLISECONDS CYCLES VERDICT
count() {
    spent[$1]=$((${spent[$1]-0} + $3))
    runs[$1]=$((${runs[$1]-0} + 1))
    total_runs=$((total_runs + 1))
    total_cycles=$((total_cycles + $4))
    if [[ $5 != passed ]]; then
        failures+=("make sim PARAMS=\"$(parameters "$1")\" SCENARIO=random SEED=$2 LENGTH=$(length_of "$2")")
    fi
}

# Sets `turn` to the set that has had the least time, and fails if that has had its share.
next_turn() {
    local set
    turn=1
    for ((set = 2; set <= sets; set++)); do
        ((${spent[set]-0} >= ${spent[turn]-0})) || turn=$set
    done
    ((${spent[turn]-0} < 1000 * seconds))
}

run_once() {
    local set=$1 output=$folder/output.txt TIMEFORMAT='%3U %3S' user system cycles=0 verdict=failed
    local run_seed=$((((seed - 1) * 1000 + set) * RUNS_PER_SET + ${runs[set]-0}))
    if [[ ! ${command[set]-} ]]; then
        command[set]=$("$MAKE" --silent sim-build CONFIG=default SIM=verilator PARAMS="$(parameters "$set")")
    fi
    local settings=(SCENARIO=random "SEED=$run_seed" "LENGTH=$(length_of "$run_seed")")
    if { time "${command[set]}" "${settings[@]}" &> "$output"; } 2> "$output.time" &&
        [[ $(< "$output") =~ random\ passed\ after\ ([0-9]+) ]]; then
        cycles=${BASH_REMATCH[1]} verdict=passed
    fi
    read -r user system < <(tail -n 1 "$output.time" | tr -d .,)
    set -- "$set" "$run_seed" $((10#$user + 10#$system)) "$cycles" "$verdict"
    echo "$*" >> "$ledger"
    count "$@"
    if [[ $verdict == failed ]]; then
        echo "FAIL ${failures[-1]}"
        grep -av '^Repeat it with' "$output" | tail -n 12 || true
    fi
}

totals() {
    echo "$total_cycles cycles passed in $total_runs runs on ${#runs[@]} parameter sets;" \
        "${#failures[@]} runs failed"
}

progress() {
    local set used=0
    for ((set = 1; set <= sets; set++)); do
        used=$((used + (${spent[set]-0} < 1000 * seconds ? ${spent[set]-0} : 1000 * seconds)))
    done
    echo "[$((used / (10 * seconds * sets)))%] $(totals)"
}

mkdir -p "$folder"
touch "$ledger"
while read -ra line; do
    count "${line[@]}"
done < "$ledger"

while ((${#failures[@]} < MOST_FAILURES)) && next_turn; do
    run_once "$turn"
    if ((SECONDS >= ${next_report-0})); then
        progress
        next_report=$((SECONDS + 30))
    fi
done

((${#failures[@]} == 0)) || printf 'FAIL %s\n' "${failures[@]}"
echo "soak: $(totals)"
((${#failures[@]} == 0))
