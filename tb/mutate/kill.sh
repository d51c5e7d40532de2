#!/usr/bin/env bash
# Usage: kill.sh FOLDER MODEL [EARLIER_FOLDER...]
# Runs the scenarios of `make test` against the living mutants of FOLDER/mutants.txt. With MODEL 0,
# only the checks that do without the model can kill. Those scenarios come first that have killed
# most for their length in the earlier draws; with none, the shortest.
#
# A scenario runs with many mutants on at once. Only if that fails are they halved, until one fails
# alone. Two mutants that hide each other can lower the score, but never raise it; to part them,
# each scenario takes the living in two groups of its own.
#
# It goes on from what these files hold:
#   lengths.txt   cycles scenario, for each that has passed with the model and no mutant on
#   killed.txt    mutant model scenario failed|hung
#   finished.txt  model scenario, for each that no living mutant fails
set -euo pipefail

folder=$1 model=$2 earlier=("${@:3}")
cycle_limit='' seconds_limit=unlimited sound=
touch "$folder"/{lengths,killed,finished}.txt

# Usage: passes SCENARIO MUTANT...
passes() {
    local scenario=$1 switches=("${@:2}")
    switches=("${switches[@]/#/+mutant_}")
    output=$(
        exec 2>&1
        ulimit -S -c 0 -t "$seconds_limit"
        "$folder/run" "SCENARIO=$scenario" SEED=1 "MODEL=$model" "MAX_CYCLES=$cycle_limit" \
            "${switches[@]/%/_}" || { echo "exit status $?" && false; }
    ) && [[ $output =~ $scenario\ passed\ after\ ([0-9]+) ]]
}

# A scenario that fails by itself would seem to kill every mutant.
require_sound() {
    passes "$1" && return
    echo "$1 fails with MODEL=$model and no mutant on: $output" >&2
    exit 1
}

# Usage: record_kill SCENARIO MUTANT
record_kill() {
    local how=failed
    [[ $output != *'the watchdog ended'* && $output != *"exit status $((128 + $(kill -l XCPU)))" ]] ||
        how=hung
    [[ $model == 1 || $sound == "$1" ]] || require_sound "$1"
    sound=$1
    echo "$2 $model $1 $how" >> "$folder/killed.txt"
}

# Usage: search SCENARIO MUTANT...
# The mutants fail the scenario together, though the caller may only have inferred that.
search() {
    local scenario=$1 half=$((($# - 1) / 2))
    shift
    if (($# == 1)); then
        try "$scenario" "$1"
    elif try "$scenario" "${@:1:half}" && [[ $all_passed ]]; then
        search "$scenario" "${@:half+1}"
    else
        try "$scenario" "${@:half+1}"
    fi
}

# Usage: try SCENARIO MUTANT...
# Sets `all_passed` if they pass together.
try() {
    if (($# == 1)) || passes "$@"; then
        all_passed=yes
        return
    fi
    if (($# == 2)); then
        record_kill "$@"
    else
        search "$@"
    fi
    all_passed=
}

# Usage: living SEED GROUP
# Group 0 or 1 of the living, as the seed decides. Those of one line of the RTL alternate.
living() {
    awk -v seed="$1" -v wanted="$2" 'BEGIN { srand(seed) } FILENAME == ARGV[1] { dead[$1]; next }
        $1 in dead { next }
        !($3 in group) { group[$3] = rand() < 0.5 }
        { group[$3] = 1 - group[$3]; order = rand() }
        group[$3] == wanted { print order, $1 }' "$folder"/{killed,mutants}.txt |
        sort | cut -d ' ' -f 2
}

# The rows of lengths.txt. Starting a run costs about as much as 2,000 cycles.
best_first() {
    awk 'FILENAME ~ /killed[.]txt$/ { kills[$3]++; next }
        { print int(($1 + 2000) / (1 + kills[$2])), $0 }' \
        "${earlier[@]/%//killed.txt}" "$folder/lengths.txt" | sort -n | cut -d ' ' -f 2-
}

progress() {
    ((SECONDS >= ${next_report-15})) || return 0
    echo "$1"
    next_report=$((SECONDS + 15))
}

listed=$("$folder/run" --list)
mapfile -t scenarios <<< "$listed"

for scenario in "${scenarios[@]}"; do
    grep -q " $scenario\$" "$folder/lengths.txt" && continue
    model=1 require_sound "$scenario"
    echo "${BASH_REMATCH[1]} $scenario" >> "$folder/lengths.txt"
    progress "With no mutant on, $(wc -l < "$folder/lengths.txt") of ${#scenarios[@]} scenarios have passed"
done

ordered=$(best_first)
mapfile -t rows <<< "$ordered"
turn=0
for row in "${rows[@]}"; do
    read -r usual_cycles scenario <<< "$row"
    # A hung mutant ends here. The seconds are for one that keeps the cycles from passing.
    cycle_limit=$((4 * usual_cycles + 1000))
    seconds_limit=$((10 + cycle_limit / 5000))
    turn=$((turn + 1))
    grep -qx "$model $scenario" "$folder/finished.txt" && continue
    mapfile -t first < <(living "$turn" 0)
    mapfile -t second < <(living "$turn" 1)
    progress "MODEL=$model: $((${#first[@]} + ${#second[@]})) mutants live before scenario $turn of ${#scenarios[@]}"
    try "$scenario" "${first[@]}"
    try "$scenario" "${second[@]}"
    echo "$model $scenario" >> "$folder/finished.txt"
done
