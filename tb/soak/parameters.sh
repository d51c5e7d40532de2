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
# The random scenario needs 4 MiB.
draw FIXED_WINDOW_PAGES one_of 0 0 0 0 1024 524288
draw FIXED_WINDOW_FIRST one_of 0 "${value[FIXED_WINDOW_PAGES]}"
echo "${words[*]}"
