#!/usr/bin/env bash
# Usage: soak.sh FOLDER SOURCES_CHECKSUM SEED SETS CYCLES [SECONDS]
# Gives each parameter set the same CPU time, in turns, so that a soak that is cut short has been
# fair too. It ends once each set has had SECONDS or, without those, once CYCLES have passed in all.
# Each run adds a line to a ledger, from which the next soak goes on:
#   set seed milliseconds passed|failed cycles, and of those in: format_1 format_2 compressed
set -euo pipefail

folder=$1 seed=$3 sets=$4 goal=$5 seconds=${6-}
ledger=$folder/seed-$seed-sources-$2.txt
readonly MOST_FAILURES=20 RUNS_PER_SET=100000

refuse() {
    echo "$*" >&2
    exit 2
}

for number in "$seed" "$sets" "${seconds:-1}"; do
    [[ $number =~ ^[1-9][0-9]{0,8}$ ]] ||
        refuse "SEED, SOAK_SETS and SOAK_SECONDS take a number from 1 to 999999999, not '$number'"
done
: "${goal:=$([[ $seconds ]] && echo 0 || echo $((sets * 20000000)))}"
[[ $goal =~ ^(0|[1-9][0-9]{0,17})$ ]] || refuse "SOAK_CYCLES takes a number, not '$goal'"

declare -a spent runs command
failures=() total_cycles=0 total_runs=0

parameters() {
    "${0%/*}/parameters.sh" "$seed" "$1"
}

# A set's first run is short, so that a soak soon reaches every set.
length_of() {
    echo $(($1 % RUNS_PER_SET == 0 ? 10 : 100))
}

# Usage: count SET SEED MILLISECONDS VERDICT CYCLES
count() {
    (($1 <= sets)) || return 0
    spent[$1]=$((${spent[$1]-0} + $3))
    runs[$1]=$((${runs[$1]-0} + 1))
    total_runs=$((total_runs + 1))
    total_cycles=$((total_cycles + $5))
    if [[ $4 != passed ]]; then
        failures+=("make sim PARAMS=\"$(parameters "$1")\" SCENARIO=random SEED=$2 LENGTH=$(length_of "$2")")
    fi
}

# Sets `turn` to a set that has not run, or else to the one that has had the least time. It fails
# when the soak is over.
next_turn() {
    local set
    turn=1
    for ((set = 1; set <= sets; set++)); do
        if [[ ! ${runs[set]-} ]]; then
            turn=$set
            return 0
        fi
        ((spent[set] >= spent[turn])) || turn=$set
    done
    if [[ $seconds ]]; then
        ((spent[turn] < 1000 * seconds))
    else
        ((total_cycles < goal))
    fi
}

cycles_by_format() {
    awk '{ n[$1] = $2 } END { print n["random.cycles.format_1"] + 0, n["random.cycles.format_2"] + 0,
        n["random.cycles.compressed"] + 0 }' "$1"
}

run_once() {
    local set=$1 output=$folder/output.txt TIMEFORMAT='%3U %3S' user system result=(failed 0 0 0 0)
    local run_seed=$((((seed - 1) * 1000 + set) * RUNS_PER_SET + ${runs[set]-0}))
    if [[ ! ${command[set]-} ]]; then
        command[set]=$("$MAKE" --silent sim-build CONFIG=default SIM=verilator PARAMS="$(parameters "$set")")
    fi
    local settings=(SCENARIO=random "SEED=$run_seed" "LENGTH=$(length_of "$run_seed")" "BINS=$output.bins")
    : > "$output.bins"
    if { time "${command[set]}" "${settings[@]}" &> "$output"; } 2> "$output.time" &&
        [[ $(< "$output") =~ random\ passed\ after\ ([0-9]+) ]]; then
        read -ra result <<< "passed ${BASH_REMATCH[1]} $(cycles_by_format "$output.bins")"
    fi
    read -r user system < <(tail -n 1 "$output.time" | tr -d .,)
    set -- "$set" "$run_seed" $((10#$user + 10#$system)) "${result[@]}"
    echo "$*" >> "$ledger"
    count "$@"
    if [[ ${result[0]} == failed ]]; then
        echo "FAIL ${failures[-1]}"
        grep -av '^Repeat it with' "$output" | tail -n 12 || true
    fi
}

progress() {
    local set used=0 percent=$((100 * total_cycles / (goal > 0 ? goal : 1)))
    if [[ $seconds ]]; then
        for ((set = 1; set <= sets; set++)); do
            used=$((used + (${spent[set]-0} < 1000 * seconds ? ${spent[set]-0} : 1000 * seconds)))
        done
        percent=$((used / (10 * seconds * sets)))
    fi
    echo "[$percent%] $total_cycles cycles passed in $total_runs runs on ${#runs[@]} parameter sets;" \
        "${#failures[@]} runs failed"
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
for ((set = 1; set <= sets; set++)); do
    parameters "$set"
done | python3 "${0%/*}/soak_report.py" "$ledger" "$goal"
