#!/usr/bin/env bash
# Usage: verilate.sh library core|waves|coverage OBJECT
#        verilate.sh design LIBRARY_FOLDER OBJECT VERILATOR_ARGUMENT...
#        verilate.sh link PROGRAM OBJECT...
#
# Verilator's own makefile would compile its library again for every design, and refuses a path
# with spaces. All the C++ here is Verilator's; ours is only the list of files to include.
set -euo pipefail

include=$(verilator --getenv VERILATOR_ROOT)/include
read -ra compiler <<< "$CXX"
read -ra optimise <<< "$CXXFLAGS"
read -ra link_flags <<< "$LDFLAGS"

compile() {
    "${compiler[@]}" -std=gnu++20 -w -fPIE -DVL_TIME_CONTEXT -I"$include" -I"$include/vltstd" \
        "${optimise[@]}" "$@"
}

include_all() {
    printf '#include "%s"\n' "$@"
}

library() {
    local object=$2 folder=${2%/*} files
    mkdir -p "$folder"
    case $1 in
    core)
        files=(verilated{,_dpi,_threads,_timing}.cpp)
        include_all verilated{,_dpi,_timing}.h > "$folder/headers.h"
        # The compiler picks the one that suits its options. Code that runs once is not optimised.
        rm -rf "$folder/headers.h.gch" && mkdir "$folder/headers.h.gch"
        compile -O0 -x c++-header "$folder/headers.h" -o "$folder/headers.h.gch/slow"
        [[ $CXXFLAGS == -O0 ]] ||
            compile -x c++-header "$folder/headers.h" -o "$folder/headers.h.gch/fast"
        ;;
    waves) files=(verilated_fst_c.cpp) ;;
    coverage) files=(verilated_cov.cpp) ;;
    esac
    include_all "${files[@]}" | compile -x c++ -c - -o "$object"
}

design() {
    local headers=$1/headers.h object=$2 folder=${2%/*}/verilated fast=() slow=() file
    shift 2
    rm -rf "$folder"
    # Lint belongs to `make lint`. Registers and RAM start from random values. Errors go to standard
    # error, and only statistics to standard output. The compiler is slow on very long functions.
    verilator --cc --main --timing -O3 --x-initial unique --x-assign unique --prefix Vtop \
        -DSONDE_RAM_COLLISIONS --timescale 1ns/1ps --max-num-width 262144 -Wno-lint -Wno-style -Wno-fatal -Wno-UNOPTFLAT \
        -Wno-MULTIDRIVEN --output-split-cfuncs 3000 --Mdir "$folder" "$@" > /dev/null
    for file in "$folder"/*.cpp; do
        if [[ $file == *Slow.cpp || $file == *Syms.cpp ]]; then
            slow+=("${file##*/}")
        else
            fast+=("${file##*/}")
        fi
    done
    [[ $* == *--trace* ]] && optimise+=(-DVM_TRACE=1 -DVM_TRACE_FST=1)
    [[ $* == *--coverage* ]] && optimise+=(-DVM_COVERAGE=1)
    include_all "${fast[@]}" |
        compile -include "$headers" -I"$folder" -x c++ -c - -o "$folder/fast.o"
    include_all "${slow[@]}" |
        compile -O0 -include "$headers" -I"$folder" -x c++ -c - -o "$folder/slow.o"
    "${compiler[@]}" -r -nostdlib "$folder/fast.o" "$folder/slow.o" -o "$object"
}

link() {
    local libraries=(-pthread)
    [[ $* == */waves.o* ]] && libraries+=(-lz)
    # A later Verilator writes waves with a library that leaves LZ4 to the system.
    [[ $* == */waves.o* && -d $include/fstcpp ]] && libraries+=(-llz4)
    "${compiler[@]}" "${link_flags[@]}" -o "$@" "${libraries[@]}"
}

"$@"
