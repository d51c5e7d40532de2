#!/usr/bin/env bash
# Usage: kill.sh FOLDER MODEL
# Runs the scenarios of `make test` against the living mutants of FOLDER/mutants.txt, shortest
# first. With MODEL 0, only the checks that do without the model can kill.
#
# A scenario runs with many mutants on at once. Only if that fails are they halved, until one fails
# alone. Two mutants that hide each other can lower the score, but never raise it; to part them,
# each scenario takes the living in two groups of its own.
#
# It goes on from what these files hold:
#   lengths.txt   cycles scenario, for each that has passed with no mutant on
#   killed.txt    mutant model scenario
#   finished.txt  model scenario, for each that no living mutant fails
set -euo pipefail

folder=$1 model=$2
cycle_limit=
touch "$folder"/{lengths,killed,finished}.txt

# Usage: passes SCENARIO MUTANT...
passes() {
    local scenario=$1 switches=("${@:2}")
    switches=("${switches[@]/#/+mutant_}")
    output=$("$folder/run" "SCENARIO=$scenario" SEED=1 "MODEL=$model" "MAX_CYCLES=$cycle_limit" \
        "${switches[@]/%/_}" 2>&1) && [[ $output =~ $scenario\ passed\ after\ ([0-9]+) ]]
}

# Usage: search SCENARIO MUTANT...
# The mutants fail the scenario together.
search() {
    local scenario=$1 half=$((($# - 1) / 2))
    shift
    if (($# == 1)); then
        # The caller may only have inferred it.
        passes "$scenario" "$1" || echo "$1 $model $scenario" >> "$folder/killed.txt"
    elif passes "$scenario" "${@:1:half}"; then
        search "$scenario" "${@:half+1}"
    else
        search "$scenario" "${@:1:half}"
        try "$scenario" "${@:half+1}"
    fi
}

# Usage: try SCENARIO MUTANT...
try() {
    (($# == 1)) || passes "$@" || search "$@"
}

# Usage: living SEED
# In an order that the seed decides.
living() {
    awk -v seed="$1" 'BEGIN { srand(seed) } FILENAME == ARGV[1] { dead[$1]; next }
        { order = rand() } !($1 in dead) { print order, $1 }' "$folder"/{killed,mutants}.txt |
        sort | cut -d ' ' -f 2
}

progress() {
    ((SECONDS >= ${next_report-0})) || return 0
    echo "$1"
    next_report=$((SECONDS + 15))
}

listed=$("$folder/run" --list)
mapfile -t scenarios <<< "$listed"

for scenario in "${scenarios[@]}"; do
    grep -q " $scenario\$" "$folder/lengths.txt" && continue
    if ! passes "$scenario"; then
        echo "$scenario fails with no mutant on: $output" >&2
        exit 1
    fi
    echo "${BASH_REMATCH[1]} $scenario" >> "$folder/lengths.txt"
    progress "With no mutant on, $(wc -l < "$folder/lengths.txt") of ${#scenarios[@]} scenarios have passed"
done

mapfile -t shortest_first < <(sort -n "$folder/lengths.txt")
turn=0
for row in "${shortest_first[@]}"; do
    read -r usual_cycles scenario <<< "$row"
    # A hung mutant ends here.
    cycle_limit=$((4 * usual_cycles + 1000))
    turn=$((turn + 1))
    grep -qx "$model $scenario" "$folder/finished.txt" && continue
    mapfile -t mutants < <(living "$turn")
    progress "MODEL=$model: ${#mutants[@]} mutants live before scenario $turn of ${#scenarios[@]}"
    half=$((${#mutants[@]} / 2))
    try "$scenario" "${mutants[@]:0:half}"
    try "$scenario" "${mutants[@]:half}"
    echo "$model $scenario" >> "$folder/finished.txt"
done
