#!/usr/bin/env bash
# Usage: waves.sh FOLDER VERILATOR_RUN ICARUS_RUN
# The prepared view must still find every group, state and block in a real wave file.
source mk/check.sh

folder=$1
shift

view_is_whole() {
    local view=$folder/waves.gtkw kind name rest
    rm -rf "$folder" && mkdir -p "$folder"
    "$1" SCENARIO=main LENGTH=2 "WAVES=$folder/waves.fst" &&
        python3 sim/waves/view.py "$folder/waves.fst" "$view" || return 1
    while read -r kind name rest; do
        case $kind in
        group) grep -qx -- "-$name $rest" "$view" ;;
        block) grep -q "{  model} .*model_${name}_" "$view" ;;
        state) grep -q "{$name state}" "$view" && grep -q '^1 [A-Z]' "$folder/$name.states" ;;
        esac || { echo "the view lacks $kind $name" && return 1; }
    done < sim/waves/view.txt
}

check wave_view_shows_every_block_and_state/verilator view_is_whole "$1"
check wave_view_shows_every_block_and_state/icarus view_is_whole "$2"
