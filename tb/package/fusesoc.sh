#!/usr/bin/env bash
# Usage: fusesoc.sh VERSION RTL_FILE...
# The FuseSoC core lists the right files, and works by itself and as a dependency.
source mk/check.sh
version=$1
files=("${@:2}")

# A copy keeps FuseSoC from searching build/, and the user's own libraries are left out.
mkdir "$scratch/library" "$scratch/user"
cp --parents sonde.core "${files[@]}" tb/package/sonde_smoke_tb.v "$scratch/library"
: >"$scratch/fusesoc.conf"
run() {
    (cd "$scratch" && XDG_CACHE_HOME=$scratch MAKEFLAGS='' \
        fusesoc --config fusesoc.conf --cores-root library --cores-root user run "$@")
}

fusesoc_core_lists_the_files_of_sonde_f_and_the_adapters() {
    diff <(grep -o 'rtl/[a-z0-9_/]*\.vh\?' sonde.core | sort) <(printf '%s\n' "${files[@]}" | sort) ||
        fail 'sonde.core is out of date; run: make update-core'
    grep -qx "name: ::sonde:$version" sonde.core || fail "sonde.core is not version $version"
}

fusesoc_lints_with_the_given_parameters() {
    run --target=lint sonde --COUNTERS=4 --TRACE_SOURCES=1
    refused COUNTERS_must_ run --target=lint sonde --COUNTERS=5
}

fusesoc_simulates() {
    run --target=sim sonde | grep 'Sonde counted all'
}

fusesoc_synthesizes() {
    run --target=synth sonde --COUNTERS=4 --TRACE_SOURCES=0 --INJECTION_FIFOS=1 --AXI_DATA_WIDTH=32
    grep -q '"type": "LUT4"' "$scratch"/build/*/synth/*.json
}

fusesoc_core_serves_as_a_dependency() {
    sed 's/sonde_smoke_tb/user_tb/' tb/package/sonde_smoke_tb.v >"$scratch/user/user_tb.v"
    cat >"$scratch/user/user.core" <<'END'
CAPI=2:
name: ::user:0
filesets:
  bench: {files: [user_tb.v], file_type: verilogSource, depend: ["::sonde"]}
targets:
  default: {filesets: [bench], toplevel: user_tb, flow: sim, flow_options: {tool: icarus}}
END
    run user | grep 'Sonde counted all'
}

check fusesoc_core_lists_the_files_of_sonde_f_and_the_adapters
check fusesoc_lints_with_the_given_parameters
check fusesoc_simulates
check fusesoc_synthesizes
check fusesoc_core_serves_as_a_dependency
