# shellcheck shell=dash
# What `make test-linux` does in the guest. It judges nothing: tests/test_guest.py reads the output.

device=/sys/bus/platform/devices/sonde.0
pmu=/sys/bus/event_source/devices/sonde
fed=sonde/instructions/,sonde/busy/,sonde/misses/,sonde/miss-cycles/
clocks=sonde/cycles/,sonde/counter=31/
window_control=0x30 trace_status=0x1004 counter_1=0x10020

# step NAME COMMAND... leaves the command's output and status in NAME.txt.
step() {
    local name=$1
    shift
    "$@" >"$name.txt" 2>&1
    echo "status=$?" >>"$name.txt"
}

count() {
    local events=$1
    shift
    perf stat -a -x ';' -e "$events" "$@"
}

start_reader() {
    local name=$1
    shift
    sonde record --uio /dev/uio0 --names /names.csv -o "$name.bin" "$@" &
    reader=$!
    await_trace
}

stop_reader() {
    kill -INT "$reader"
    wait "$reader"
}

interrupts() {
    echo "interrupts=$(cat /sys/class/uio/uio0/event)"
}

# record NAME CYCLES OPTION...
record() {
    local name=$1 cycles=$2
    shift 2
    start_reader "$name" "$@"
    bench work "$cycles"
    interrupts
    stop_reader
}

# ---------------------------------------------------------------- perf

two_users() {
    count sonde/instructions/,sonde/misses/ -o outer.txt \
        perf stat -a -x ';' -e sonde/instructions/,sonde/bytes/ bench work 20000
}

wrap() {
    bench $counter_1 0xFFFFF000
    bench $((counter_1 + 4)) 0xFFFFFFFF
    count sonde/instructions/ bench work 20000
    echo "flags=$(bench $((counter_1 + 0x14)))"
}

unplug_cpu() {
    echo "before=$(cat $pmu/cpumask)"
    count "{$fed}" sh -c \
        'bench work 10000; echo 0 >/sys/devices/system/cpu/cpu1/online; bench work 10000'
    echo "after=$(cat $pmu/cpumask)"
}

failing_writes() {
    count "$2" sh -c "bench work 10000; bench fail $1"
    bench fail 0
    echo "inexact=$(cat $device/inexact_reads) latch=$(bench 0x40)"
}

# ---------------------------------------------------------------- the trace

record_beside_perf() {
    count "{$fed}" -I 20 -o beside-perf.txt sh -c \
        "sonde record --uio /dev/uio0 --names /names.csv -o beside.bin & await_trace
         echo owner=\$(cat $device/counters_owner); bench work 100000 1000; kill -INT \$!; wait \$!"
}

perf_beside_record() {
    start_reader first -e none
    count "{$fed}" bench work 20000
    stop_reader
}

record_bus_error() {
    start_reader lossy -e none
    bench work 20000 >/dev/null
    bench fail 2
    bench work 20000 >/dev/null
    stop_reader
}

kill_reader() {
    start_reader killed
    bench work 100000
    echo "during=$(cat $device/counters_owner)"
    rmmod sonde
    sonde record --uio /dev/uio0 -o second.bin
    kill -KILL $reader
    wait "$reader"
    echo "after=$(cat $device/counters_owner) trace=$(bench $trace_status)"
}

# ---------------------------------------------------------------- coming and going

unload() {
    rmmod sonde
    echo "window=$(bench $window_control) running=$(bench 0x2000) fifo=$(bench 0x8008)"
    ls $pmu /dev/uio0
}

remove_under_perf() {
    count sonde/instructions/ sh -c 'rmmod sonde_shim & usleep 500000; bench work 10000'
    while grep -q sonde_shim /proc/modules; do usleep 10000; done
    ls $pmu
}

# replug BUILD SHIM_PARAMETER... gives the driver another device.
replug() {
    rmmod sonde_shim 2>/dev/null
    bench rebuild "$1"
    shift
    insmod /sonde_shim.ko "$@"
}

refusals() {
    replug 0 cells=64
    replug 0 first_name=a/b
    replug 0 first_name=BUSY
    rmmod sonde_shim
    bench $window_control 3
    insmod /sonde_shim.ko
    dmesg -c
    ls $pmu /dev/uio0
}

# As firmware would: the first 4 GiB.
lock_window() {
    rmmod sonde_shim
    bench rebuild 0
    bench 0x28 0xFFFFF000
    bench $window_control 3
    insmod /sonde_shim.ko
}

insmod /uio.ko
insmod /sonde_shim.ko
echo 1 >/sys/devices/system/cpu/cpu1/online
taskset 2 insmod /sonde.ko memory_kib=64

step unplug unplug_cpu
step list perf list --no-desc sonde/
step named count $fed bench work 20000
step raw count sonde/counter=2,line=1/,sonde/counter=3,mode=5/,sonde/counter=1,line=0,mode=2/ \
    bench work 20000
step intervals count "{$clocks,sonde/instructions/}" -I 20 bench work 40000 5000
step ungrouped count $clocks -I 20 bench work 40000 5000
step two-users two_users
step multiplexed count sonde/busy/,sonde/bytes/ --no-scale bench work 100000 1000
step conflict count '{sonde/busy/,sonde/bytes/}' true
step wrap wrap
step one-error failing_writes 1 "{$clocks,$fed}"
step all-errors failing_writes 1000 "{$fed}"
step requests requests

step record record record 600000 --period 499
step beside record_beside_perf
step first perf_beside_record
step lossy record_bus_error
step killed kill_reader
step after-kill count $fed bench work 20000
step stat sonde stat --uio /dev/uio0 --names /names.csv --time 100ms
step no-uio sonde record --uio /dev/null -o none.bin
step elsewhere sonde record --uio /dev/uio0 --region 0x1000,64K -o none.bin

step unload unload
insmod /sonde.ko memory_kib=64
step reloaded count $fed bench work 20000
step removed remove_under_perf

replug 1 polled=1
step small count "{$fed}" bench work 20000
step polled record polled 20000
replug 2
step no-counters record no-counters 20000
replug 3
step no-trace count "{$fed}" bench work 20000
lock_window
step locked-perf count "{$fed}" bench work 20000
step locked record locked 20000
replug 0 generic=1
step generic record generic 200000

# The driver's complaints about a wrong description are kept apart from the rest of the log.
dmesg -r -c >earlier.log
step refusals refusals
step refused bench refused
