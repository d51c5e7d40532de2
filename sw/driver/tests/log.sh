#!/usr/bin/env bash
# Usage: log.sh FOLDER
# Checks SONDE_LOG: its events on the host, and its code and its section on bare RISC-V.
source mk/check.sh

out=$1
riscv=riscv64-unknown-elf
flags=(-pedantic -Wall -Wextra -Wconversion -Wshadow -Werror -Isw/driver)
mkdir -p "$out"

# gives_the_documented_events WORDS COMPILER...
gives_the_documented_events() {
    "${@:2}" "${flags[@]}" "-DSONDE_LOG_WORDS=$1" -fno-pie -no-pie sw/driver/tests/log.c \
        -o "$out/log" && "$out/log"
}

# link_firmware ARGUMENTS FLAG... builds one message, with the linker line that the header gives.
link_firmware() {
    {
        echo 'SECTIONS { . = 0x80000000; .text : { *(.text*) }'
        sed -n 's|^// *\(.sonde_log 0 .*\)|\1 }|p' sw/driver/sonde_log.h
    } >"$out/log.ld"
    "$riscv-gcc" -std=c99 "${flags[@]}" "${@:2}" -ffreestanding -nostdlib -T "$out/log.ld" \
        -Wl,--gc-sections,-e,receive -x c - -o "$out/log.elf" <<SOURCE
#define SONDE_LOG_PORT ((volatile uint32_t *)0x40000000)
#include "sonde_log.h"
void receive(int n, long long big) { (void)n; (void)big; SONDE_LOG($1); }
SOURCE
}

costs_a_store_a_word_and_loads_no_string() {
    link_firmware '"rx %d bytes at %lld", n, big' "$@" || return
    "$riscv-objdump" -d "$out/log.elf" >"$out/log.s"
    "$riscv-objcopy" -O binary "$out/log.elf" "$out/log.bin"
    cat "$out/log.s"
    (($(grep -cP '\ts[bhwd]\t' "$out/log.s") == 4)) && ! grep -P '\t(l[bhwd]|b[a-z]+|jal)\t' "$out/log.s" &&
        ! grep 'rx %d' "$out/log.bin" && "$riscv-readelf" -p .sonde_log "$out/log.elf" | grep 'rx %d'
}

check log_gives_its_events_with_gcc gives_the_documented_events 1 gcc -std=c99 -O2
check log_gives_its_events_with_clang gives_the_documented_events 2 clang -std=c99 -O2
check log_gives_its_events_unoptimised gives_the_documented_events 8 gcc -std=c99 -O0
check log_gives_its_events_in_cxx gives_the_documented_events 4 g++ -x c++ -std=c++11 -O2
check log_costs_a_store_a_word_on_rv32 \
    costs_a_store_a_word_and_loads_no_string -march=rv32i -mabi=ilp32 -Os
check log_costs_a_store_a_word_on_rv64 \
    costs_a_store_a_word_and_loads_no_string -march=rv64imac -mabi=lp64 -mcmodel=medany -O2
check log_refuses_a_wrong_argument refused 'expects argument of type' link_firmware '"%s", n'
check log_refuses_a_missing_argument refused 'expects a matching' link_firmware '"%d %d", n'
check log_refuses_16_words refused 15_words_of_arguments_at_most \
    link_firmware '"%lld%lld%lld%lld%lld%lld%lld%lld", big, big, big, big, big, big, big, big'
check log_refuses_a_long_double refused no_argument_wider link_firmware '"%Lf", 1.0L'
