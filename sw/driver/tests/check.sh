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
  for source in sw/driver/*.c sw/driver/tests/{constants,inject,positional}.c; do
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

code_bytes() {
  "$riscv-size" -t "$@" | awk 'END { print $1 }'
}

# link NAME ARGUMENT...: tests/firmware.c, with the manual's line in its linker script.
link() {
  local name=$1
  shift
  printf 'SECTIONS { .text : { *(.text* .rodata* .srodata*) } %s . = 0x10000; .bss : { *(.*bss*) } }' \
    "$(grep '^\.note\.gnu\.build-id' "$page")" >"$out/link.ld"
  "$riscv-gcc" "${rv32i[@]}" "${flags[@]}" -Os -nostdlib -ffunction-sections -fdata-sections \
    -Wl,--gc-sections,--entry=main,--defsym=registers=0x40000000,--defsym=memory=0x80000000 \
    -T "$out/link.ld" sw/driver/tests/firmware.c "$@" -o "$out/$name.elf"
}

released=(sw/driver/sonde_{counters,device,drain,errors,fifo,io,records,region,trace}.c)

firmware_without_notes_pays_nothing_for_them() {
  link plain sw/driver/*.c
  link apart "${released[@]}"
  echo "$(code_bytes "$out/plain.elf") bytes, and $(code_bytes "$out/apart.elf") with no notes to link"
  (($(code_bytes "$out/plain.elf") == $(code_bytes "$out/apart.elf")))
}

firmware_embeds_its_names_and_reaches_its_build_id() {
  link notes sw/driver/*.c -DWITH_NOTES -Wl,--build-id
  "$riscv-objcopy" -O binary "$out/notes.elf" "$out/notes.bin"
  local names=tb/examples/names.csv id
  [[ $(bytes_at names "$(wc -c <$names)") == "$(od -An -v -tx1 $names | tr -d ' \n')" ]]
  [[ $(bytes_at names_bytes 4) == "$(printf '%02x000000' "$(wc -c <$names)")" ]]
  id=$("$riscv-readelf" -n "$out/notes.elf" | sed -n 's/.*Build ID: //p')
  [[ $(bytes_at build_id_section 36) == "040000001400000003000000474e5500$id" ]]
}

# bytes_at SYMBOL COUNT, in hex. The image begins at address 0.
bytes_at() {
  local address
  address=$("$riscv-nm" -P "$out/notes.elf" | awk -v name="$1" '$1 == name { print $3 }')
  od -An -v -tx1 -j "0x$address" -N "$2" "$out/notes.bin" | tr -d ' \n'
}

# size_is_documented ROW FILES. Other compiler versions differ a little, so it may be 10 % off.
size_is_documented() {
  local stated measured
  stated=$(grep "^| $1 " "$page" | cut -d '|' -f 3 | tr -cd 0-9)
  measured=$(code_bytes "${@:2}")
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
check manual_gives_the_rv32i_code_size size_is_documented "All of it, RV32I" "$out"/rv32i-Os/sonde_*.o
check manual_gives_the_rv64_code_size size_is_documented "All of it, RV64IMAC" "$out"/rv64/sonde_*.o
check files_of_release_1_need_no_newer_one link released "${released[@]}" -Wl,--no-gc-sections
check firmware_without_notes_pays_nothing_for_them
check firmware_embeds_its_names_and_reaches_its_build_id
check manual_gives_the_size_of_a_start size_is_documented "Creating a region" "$out/plain.elf"
check manual_gives_the_size_with_notes size_is_documented "The same with" "$out/notes.elf"
check inject_takes_at_most_27_rv32i_instructions inject_is_short
check manual_quotes_the_examples_that_run examples_are_quoted
