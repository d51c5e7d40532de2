#!/usr/bin/env bash
# Usage: run.sh PROGRAM BENCH SIMULATOR PARAMETERS OPTIONS REPEAT [--list | --all | NAME=VALUE... +plusarg...]
# Each simulation's `run` supplies the first six. The bench reads a setting NAME as SONDE_NAME.
set -euo pipefail

program=$1 bench=$2 simulator=$3 parameters=$4
read -ra options <<< "$5"
export SONDE_REPEAT=$6
shift 6

plusargs=()
for setting in "$@"; do
    case $setting in
    --list | --all) exec "$bench.host" "${setting#--}" "$parameters" "$simulator" "${options[@]}" ;;
    [A-Z]*=*) export "SONDE_$setting" ;;
    +*) plusargs+=("$setting") ;;
    *) echo "$setting is not NAME=VALUE" >&2 && exit 2 ;;
    esac
done

[[ ${SONDE_WAVES-} ]] && plusargs+=("+waves=$SONDE_WAVES")
# `make coverage` gives the start of a plusarg that ends in a file name.
[[ ${SONDE_COUNTS-} ]] && plusargs+=("$SONDE_COUNTS$$-$RANDOM$RANDOM.dat")

case $simulator in
model) exec "$bench.host" run "$parameters" ;;
icarus) exec vvp -n -M "${bench%/*}" -m "${bench##*/}" "$program" -fst "${plusargs[@]}" ;;
verilator)
    # Verilator takes a seed from 1 to 2^31 - 1. The bench refuses one that is no number.
    digits=${SONDE_SEED-1}
    digits=000000000${digits//[^0-9]/}
    # The name's length varies the initial state among the scenarios of one seed.
    name=${SONDE_SCENARIO-}
    exec "$program" +verilator+rand+reset+2 "+verilator+seed+$((10#${digits: -9} + ${#name} + 1))" \
        "${plusargs[@]}"
    ;;
esac
