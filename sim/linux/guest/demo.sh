# shellcheck shell=dash
# What `make demo-linux` does in the guest.
set -e
show() {
    printf '\n# %s\n' "$*"
    "$@"
}

insmod /uio.ko
insmod /sonde_shim.ko
show insmod /sonde.ko
show perf list --no-desc sonde/
show perf stat -a -e '{sonde/busy/,sonde/instructions/,sonde/misses/}' bench work 300000

printf '\n# sonde record --uio /dev/uio0 --names /names.csv -o capture.bin\n'
sonde record --uio /dev/uio0 --names /names.csv -o capture.bin &
await_trace
show bench work 300000
kill -INT $!
wait $!
show sonde counters capture.bin
