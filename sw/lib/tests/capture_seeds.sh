#!/usr/bin/env bash
# Usage: capture_seeds.sh MAKE_CAPTURE CAPTURE_CORPUS FILE_CORPUS
# Small captures of each kind for the fuzzers, and one of them in each wrapping.
set -euo pipefail
make_capture=$1 captures=$2 files=$3

for kind in {chunks,lossy,records}{,-2,-compressed}; do
    "$make_capture" "$kind" 30 "$captures/$kind"
done
cp sw/cli/tests/format2/*.bin "$captures"

small=$files/plain
"$make_capture" chunks-compressed 3 "$small"
gzip <"$small" >"$files/gzip"
cat "$small" "$captures/chunks" >"$files/two"
for kind in ihex srec verilog; do
    objcopy -I binary -O $kind --change-addresses 0x8000FF00 "$small" "$files/$kind"
done
for style in u-boot-words gdb-giants litex swapped-4; do
    python3 sw/cli/tests/listing.py $style <"$small" >"$files/$style"
done
od -A x -t x1z "$captures/records-2" >"$files/od"
