#!/usr/bin/env bash
# Usage: demo.sh BUILD top|record|serve [PROGRAM]
# Starts the simulated SoC and OpenOCD, on a free port of 127.0.0.1, and ends both when it ends.
set -euo pipefail

build=$1 action=$2 program=${3:-firmware}
jtag=$build/jtag
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
started=()

finish() {
    ((${#started[@]} == 0)) || kill "${started[@]}" 2> /dev/null || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT
# Ctrl-C ends the command that runs, and that needs its link to tidy up.
trap : INT

# In a session of its own, which Ctrl-C does not reach.
start() {
    setsid "$@" < /dev/null &
    started+=($!)
}

await() {
    until "$@"; do
        for process in "${started[@]}"; do
            kill -0 "$process" 2> /dev/null || {
                cat "$scratch"/*.log >&2
                exit 1
            }
        done
        sleep 0.05
    done
}

port_for() {
    sed -n "s/.*Listening on port \([0-9]*\) for $1 .*/\1/p" "$scratch/openocd.log"
}

show() {
    echo
    echo "\$ sonde $*"
    "$build/bin/sonde" "$@"
}

start "$jtag/soc/program" "+firmware=$jtag/$program.hex" "+jtag=$scratch/jtag.socket" \
    > "$scratch/soc.log" 2>&1
await test -S "$scratch/jtag.socket"
start env -C "$scratch" openocd -c 'tcl_port 0' -c 'gdb_port 0' -f "$here/openocd.cfg" -c init \
    > "$scratch/openocd.log" 2>&1
await grep -qs 'for tcl connections' "$scratch/openocd.log"
link=(--openocd "127.0.0.1:$(port_for tcl)" --target "$jtag/target.csv")

case $action in
top)
    # Without a terminal, nobody could end it.
    [[ -t 1 ]] || link+=(--time 3s)
    show top "${link[@]}"
    ;;
record)
    show stat "${link[@]}"
    show record "${link[@]}" --time 3s --force -o "$jtag/capture.bin"
    show profile --elf "$jtag/firmware.elf" "$jtag/capture.bin"
    ;;
serve)
    echo "The SoC runs until Ctrl-C. GDB's port is $(port_for gdb). In another terminal:"
    echo "  $build/bin/sonde top ${link[*]}"
    trap 'exit 0' INT TERM
    wait -n
    ;;
esac
