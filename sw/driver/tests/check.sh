#!/usr/bin/env bash
# Usage: check.sh FOLDER
# Builds the driver for bare targets in FOLDER, and checks docs/programming.md against it.
source mk/check.sh

out=$1
page=docs/programming.md
riscv=riscv64-unknown-elf
rv32i=(-march=rv32i -mabi=ilp32)
flags=(-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror -ffreestanding
  -fno-stack-protector -fno-pic -Isw/driver)

# builds_alone NAME TOOL_PREFIX COMPILER...: sees only the compiler's own headers, and must need no
# symbol from anywhere and have no writable data.
builds_alone() {
  local folder=$out/$1 prefix=$2 source strays
  shift 2
  rm -rf "$folder" && mkdir -p "$folder"
  local headers
  headers=$("$1" -print-file-name=include)
  for source in sw/driver/*.c sw/driver/tests/{inject,positional}.c; do
    "$@" "${flags[@]}" -nostdinc -isystem "$headers" -c "$source" \
      -o "$folder/$(basename "$source" .c).o" || return
  done
  "${prefix}nm" -P "$folder"/*.o >"$folder/symbols" || return
  strays=$(awk '$2 == "U" { used[$1] } $2 == "T" { defined[$1] }
    $2 ~ /^[BbDdCGgSs]$/ && $1 !~ /^[.$]/ { print "writable: " $1 }
    END { for (name in used) if (!(name in defined)) print "undefined: " name }' "$folder/symbols")
  echo "$strays"
  [[ -z $strays ]]
}

# Other compiler versions differ a little, so a figure may be 10 % off.
size_is_documented() {
  local stated measured
  stated=$(grep "^| $1 " "$page" | cut -d '|' -f 3 | tr -cd 0-9)
  measured=$("$riscv-size" -t "$out/$2"/sonde_*.o | awk 'END { print $1 }')
  echo "the page says ${stated:-nothing}, and it is $measured bytes"
  ((${stated:-0} * 10 >= measured * 9 && ${stated:-0} * 10 <= measured * 11))
}

# The first return ends the direct path; the compiler puts both unlikely paths after it.
inject_is_short() {
  local path
  path=$("$riscv-objdump" -d "$out/rv32i-O2/inject.o" |
    awk -F '\t' 'NF >= 3 { if ($3 ~ /^ret/) exit; print $3 }')
  echo "$(wc -l <<<"$path") instructions, $(grep -c '^sw' <<<"$path") of them stores"
  (($(wc -l <<<"$path") <= 27 && $(grep -c '^sw' <<<"$path") == 6))
}

# Each C block of the page is an example without its #include, and each example is there.
examples_are_quoted() {
  local name names
  names=$(sed -n 's/^<!-- \(.*\.c\) -->$/\1/p' "$page")
  diff <(sort <<<"$names") <(printf '%s\n' tb/examples/*.c | sort) || return
  diff <(sed -n '/^\x60\{3\}c$/,/^\x60\{3\}$/{/^\x60/!p}' "$page") \
    <(for name in $names; do tail -n +3 "$name"; done)
}

check driver_builds_alone_for_rv32i_O0 builds_alone rv32i-O0 $riscv- $riscv-gcc "${rv32i[@]}" -O0
check driver_builds_alone_for_rv32i_Os builds_alone rv32i-Os $riscv- $riscv-gcc "${rv32i[@]}" -Os
check driver_builds_alone_for_rv32i_O2 builds_alone rv32i-O2 $riscv- $riscv-gcc "${rv32i[@]}" -O2
check driver_builds_alone_for_rv32i_clang \
  builds_alone rv32i-clang $riscv- clang --target=riscv32 "${rv32i[@]}" -O2
check driver_builds_alone_for_rv64 \
  builds_alone rv64 $riscv- $riscv-gcc -march=rv64imac -mabi=lp64 -Os
check driver_builds_alone_for_the_host builds_alone host '' gcc -O2
check manual_gives_the_rv32i_code_size size_is_documented RV32I rv32i-Os
check manual_gives_the_rv64_code_size size_is_documented RV64IMAC rv64
check inject_takes_at_most_27_rv32i_instructions inject_is_short
check manual_quotes_the_examples_that_run examples_are_quoted
