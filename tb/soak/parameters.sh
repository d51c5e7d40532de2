#!/usr/bin/env bash
# Usage: parameters.sh SEED NUMBER
# Prints a random legal parameter set, which depends only on the arguments. Sizes are log-uniform:
# each doubling is as likely as the next.
set -euo pipefail

# Each byte of the hash serves one draw. Unlike $RANDOM, it is the same in every version of bash.
hash=$(sha512sum <<< "$1 $2")

below() {
    drawn=$((16#${hash:0:2} * $1 / 256))
    hash=${hash:2}
}

one_of() {
    below $#
    shift "$drawn"
    drawn=$1
}

between() {
    below $(($2 - $1 + 1))
    drawn=$(($1 + drawn))
}

# Usage: up_to POWER_OF_TWO...
# Chooses one, and then a size above its half.
up_to() {
    one_of "$@"
    ((drawn == 0)) || between $((drawn / 2 + 1)) "$drawn"
}

# One set in three has a fixed window. The random scenario needs 4 MiB.
window_pages() {
    one_of 0 0 1
    ((drawn == 0)) || one_of 1024 2048 4096 8192 16384 32768 65536 131072 262144 524288
}

# Usage: window_first PAGES ADDRESS_WIDTH
# The lowest place, the highest, or one between.
window_first() {
    local places=$(($1 == 0 ? 1 : (1 << ($2 < 43 ? $2 - 12 : 31)) / $1))
    below "$places"
    one_of 0 "$drawn" $((places - 1))
    drawn=$((drawn * $1))
}

declare -A value
words=()

draw() {
    "${@:2}"
    value[$1]=$drawn
    words+=("$1=$drawn")
}

draw COUNTERS one_of 0 4 8 16 32 64 128 256 512 1024
draw EVENTS_PER_COUNTER up_to 1 2 4 8 16
draw INC_WIDTH up_to 1 2 4 8
draw INJECTION_FIFOS up_to 1 2 4 8
# With neither half, cycles would be quick and show nothing.
if ((value[COUNTERS] == 0)); then
    draw TRACE_SOURCES up_to 1 2 4 8 16
else
    draw TRACE_SOURCES up_to 0 1 2 4 8 16
fi
draw TRACE_CHANNELS up_to 1 2 4 8 16 32 64 128 256
draw TRACE_CLASSES up_to 1 2 4 8 16
draw TRACE_PAYLOAD_WORDS up_to 1 2 4 8
draw TRACE_QUEUE_DEPTH one_of 2 4 8 16 32 64 128 256
draw TRACE_BUFFERS up_to 2 4 8 16 32
draw TRACE_BUFFER_BYTES one_of 64 128 256 512 1024 2048
draw AXI_DATA_WIDTH one_of 32 64 128
draw AXI_ADDR_WIDTH between 32 64
draw AXI_ID_WIDTH up_to 1 2 4 8 16
draw AXI_MAX_BURST one_of 16 32 64 128 256
draw AXI_MAX_OUTSTANDING up_to 1 2 4 8 16 32 64
draw EXTERNAL_TIME one_of 0 1
draw TRACE_COMPRESS one_of 0 1
draw NO_FORMAT_1 one_of 0 0 1
draw NO_RECORDER one_of 0 0 1
draw PLAIN_COUNTERS one_of 0 0 1
draw FIXED_WINDOW_PAGES window_pages
draw FIXED_WINDOW_FIRST window_first "${value[FIXED_WINDOW_PAGES]}" "${value[AXI_ADDR_WIDTH]}"
echo "${words[*]}"
