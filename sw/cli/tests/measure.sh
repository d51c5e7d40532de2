#!/usr/bin/env bash
# Usage: measure.sh speed|scaling, with the variables of common.sh.
# Times are CPU seconds, user and system, so that other load on the machine matters little.
set -euo pipefail
# shellcheck source=sw/cli/tests/common.sh
source "$(dirname "$0")/common.sh"
mkdir -p "$SCRATCH"
cd "$SCRATCH"
trap 'rm -rf capture ctf timing' EXIT

seconds() {
    local TIMEFORMAT='%U %S'
    { time "$@" >/dev/null 2>&3; } 3>&2 2>timing || return
    awk '{ print $1 + $2 }' timing
}

speed() {
    make_capture mixed 2000000 capture
    sonde export -f --ctf ctf capture
    local ours theirs
    ours=$(seconds sonde events --csv capture)
    theirs=$(seconds babeltrace2 ctf)
    echo "sonde $ours s, babeltrace2 $theirs s" >&2
    awk -v a="$theirs" -v b="$ours" 'BEGIN { printf "decode_speed_ratio %.1f\n", a / b }'
}

# The kernel refuses the command more heap than a tenth of the file.
within_a_tenth() (
    ulimit -d $(($(stat -c %s capture) / 10240))
    sonde "$@" capture
)

# scale KIND EVENTS COMMAND: EVENTS make 100 MB.
scale() {
    local bytes=() took=()
    for events in "$2" $((10 * $2)); do
        make_capture "$1" "$events" capture
        bytes+=("$(stat -c %s capture)")
        took+=("$(seconds within_a_tenth "$3" --csv)")
        ((events > $2)) || within_a_tenth report -o /dev/null
    done
    awk -v kind="$1" -v b0="${bytes[0]}" -v b1="${bytes[1]}" -v t0="${took[0]}" -v t1="${took[1]}" 'BEGIN {
        growth = (t1 / b1) / (t0 / b0)
        printf "%s %s: %d MB in %.2f s, %d MB in %.2f s, time a byte x %.2f, heap under a tenth\n",
            growth < 1.5 ? "PASS" : "FAIL", kind, b0 / 1e6, t0, b1 / 1e6, t1, growth
        exit growth >= 1.5
    }'
}

scaling() {
    scale mixed 7650000 events
    scale tiny 4150000 events
    scale chunks 2500000 events
    scale records 1570000 counters
}

case $1 in
speed) speed ;;
scaling) scaling ;;
*) exit 2 ;;
esac
