#!/bin/bash
# Runs the example SoC and says what its captures show.
# Usage: demo.sh BUILD demo|crash|tasks|bench|test
#        demo.sh BUILD record capture|loads|crash|tasks
set -euo pipefail

build=$1
dir=$build/demo
names=$(dirname "$0")/names.csv

# The bits of the SoC's options.
sampling=1 one_port=2 pc_by_cycles=4 pc_by_loads=8

# simulate RUN CORE0 CORE1 OPTIONS [+ARGUMENT] leaves RUN.bin and RUN.log. Registers and shared memory start
# from random values. A failed check of the firmware exits with its line number.
simulate() {
    local run=$1 core
    if ! "$dir/soc/program" "+core0=$dir/$2.hex" "+core1=$dir/$3.hex" "+options=$4" "${@:5}" \
        "+dump=$run.bin" +verilator+rand+reset+2 +verilator+seed+1 >"$run.log" 2>&1; then
        cat "$run.log" >&2
        return 1
    fi
    for core in 0 1; do
        if [ "$(fact "$run" "core${core}_exit_code")" != 0 ]; then
            echo "core $core failed its check in line $(fact "$run" "core${core}_exit_code")" >&2
            return 1
        fi
    done
    expect "traps of core 1" "$(fact "$run" core1_trapped)" 0
}

fact() {
    awk -v name="$2" '$1 == name { print $2; found = 1 } END { exit !found }' "$1.log"
}

expect() {
    [ "$2" = "$3" ] && return
    echo "$1: got '$2', wanted '$3'" >&2
    return 1
}

run_workload() {
    simulate "$1" workload observer "$2" "${@:3}" && expect "traps of core 0" "$(fact "$1" core0_trapped)" 0
}

# record KIND RUN also leaves RUN.truth. Core 0 stays in reset while core 1 runs the tasks.
record() {
    local truth=+truth=$2.truth
    case $1 in
    capture) run_workload "$2" $((sampling | pc_by_cycles)) "$truth" ;;
    loads) run_workload "$2" $pc_by_loads "$truth" ;;
    crash) simulate "$2" crash recorder 0 "$truth" && expect "traps of core 0" "$(fact "$2" core0_trapped)" 1 ;;
    tasks) simulate "$2" crash tasks 0 "$truth" ;;
    *) usage ;;
    esac
}

usage() {
    sed -n '3,4s/^# //p' "$0" >&2
    exit 2
}

check_bytes() {
    "$dir/summary" "$1.bin" bytes "$(fact "$1" memory_bytes_read)" "$(fact "$1" memory_bytes_written)"
}

# extra_cycles SAMPLED_RUN [OPTIONS] runs the workload again with sampling off.
extra_cycles() {
    run_workload "$1-unsampled" "${2-0}" || return
    echo $(($(fact "$1" core0_cycles) - $(fact "$1-unsampled" core0_cycles)))
}

# Runs the command as a user would type it. The captures hold their own names.
show() {
    echo -e "\n\$ $build/bin/sonde $*"
    "$build/bin/sonde" "$@"
}

# Prints the cycles of the loop, of the injection and of preparing its packet.
copy_costs() {
    local loop inject prepare
    simulate "$1" workload bench 0 || return
    "$build/bin/sonde" events --csv "$1.bin" | tail -n 1 | {
        IFS=', ' read -r _ _ _ _ _ loop inject prepare
        echo $((0x$loop)) $((0x$inject)) $((0x$prepare))
    }
}

demo() {
    local run=$dir/capture elf=$dir/workload.elf extra
    record capture "$run"
    echo "Two PicoRV32 cores ran for $(fact "$run" cycles) cycles, with Sonde in lockstep with its model."
    echo -e "Core 0's phases, from the samples that the DMA wrote:\n"
    "$dir/summary" "$run.bin" phases "$names"
    echo
    "$dir/summary" "$run.bin" counts
    check_bytes "$run"
    "$dir/summary" "$run.bin" interrupts
    "$dir/summary" "$run.bin" losses
    extra=$(extra_cycles "$run")
    expect "extra cycles of core 0" "$extra" 0
    echo "Core 0 took $(fact "$run" core0_cycles) cycles both with sampling on and with it off."
    show profile --elf "$elf" "$run.bin"
    cat <<NEXT

The capture is $run.bin. Try:
  $build/bin/sonde profile --elf $elf --lines $run.bin
  $build/bin/sonde report --elf $elf -o $dir/report.html $run.bin
  $build/bin/sonde export --elf $elf --perfetto $dir/demo.pftrace $run.bin
  make demo-crash demo-tasks
NEXT
}

crash() {
    record crash "$dir/crash"
    "$dir/summary" "$dir/crash.bin" recorder
    show crash --elf "$dir/crash.elf" --last 6 "$dir/crash.bin"
}

tasks() {
    local run=$dir/tasks
    record tasks "$run"
    echo "Core 1 ran three tasks under a preemptive scheduler for $(fact "$run" cycles) cycles."
    show profile --elf "$run.elf" --tasks "$run.bin" | sed -n '1,17p; 18s/.*/.../p'
    show spans --elf "$run.elf" "$run.bin"
    show counters --elf "$run.elf" --tasks "$run.bin"
    echo -e "\nTheir messages: $build/bin/sonde events --elf $run.elf --class log $run.bin"
}

bench() {
    local extra
    copy_costs "$dir/bench" | awk '{
        print "cpu_loop_cycles", $1; print "cpu_inject_cycles", $2; print "cpu_prepare_cycles", $3
        printf "cpu_cycles_saved_ratio %.2f\n", $1 / $2 }'
    run_workload "$dir/bench-sampled" $sampling
    extra=$(extra_cycles "$dir/bench-sampled")
    echo "measured_core_extra_cycles $extra"
    echo "measured_core_cycles $(fact "$dir/bench-sampled" core0_cycles)"

    run_workload "$dir/bench-shared" $((sampling | one_port))
    extra=$(extra_cycles "$dir/bench-shared" $one_port)
    echo "shared_core_extra_cycles $extra"
    awk -v alone="$(fact "$dir/bench-sampled" core0_cycles)" \
        -v shared="$(fact "$dir/bench-shared" core0_cycles)" \
        'BEGIN { printf "shared_core_slowdown %.4f\n", shared / alone - 1 }'
}

# ---- Tests. They read the runs that make has recorded for all suites, and make some of their own.

tested=$dir/capture own=$dir/test

capture_loses_no_event_or_sample() { "$dir/summary" "$tested.bin" losses; }
samples_equal_rdinstret_and_rdcycle() { "$dir/summary" "$tested.bin" counts; }
monitor_bytes_equal_the_memorys() { check_bytes "$tested"; }
interrupts_inside_long_events_corrupt_none() { "$dir/summary" "$tested.bin" interrupts; }
sampling_costs_core0_no_cycle() { expect "extra cycles" "$(extra_cycles "$tested")" 0; }

# against_truth CHECK RUN PROGRAM CORE
against_truth() {
    python3 "$(dirname "$0")/test_truth.py" "$1" "$build/bin/sonde" "$2" "$dir/$3.elf" "$4"
}

call_trace_tells_every_change_of_function() { against_truth calls "$tested" workload 0; }
samples_by_cycles_match_the_simulators_record() { against_truth cycles "$tested" workload 0; }
samples_by_loads_match_the_simulators_record() { against_truth loads "$dir/loads" workload 0; }
scheduler_runs_its_tasks_and_loses_nothing() { "$dir/summary" "$dir/tasks.bin" losses; }
call_trace_follows_the_scheduler() { against_truth calls "$dir/tasks" tasks 1; }
messages_survive_preemption() { against_truth preempted "$dir/tasks" tasks 1; }

a_full_ring_hangs_no_core_and_every_event_is_counted() { simulate "$own-flood" crash flood 0; }

# A beat has 8 bytes. The memory also waits for Sonde within a burst, so a beat may cost two cycles.
core0_on_the_same_port_loses_cycles_to_the_bursts() {
    local run=$own-shared lost beats
    run_workload "$run" $((sampling | one_port))
    lost=$(($(fact "$run" core0_cycles) - $(fact "$tested" core0_cycles)))
    beats=$((($(fact "$run" memory_bytes_read) + $(fact "$run" memory_bytes_written)) / 8))
    echo "it lost $lost cycles to $beats beats"
    ((lost >= beats / 2 && lost <= 2 * beats))
}

lockstep_in_the_soc_finds_a_planted_fault() {
    ! simulate "$own-fault" crash recorder 0 +fault=1000 &&
        grep -E 'cycle (999|1000)' "$own-fault.log" && grep trigger_out "$own-fault.log"
}

multiplying_phase_has_the_lowest_ipc() {
    expect "slowest phase" "$("$dir/summary" "$tested.bin" phases "$names" |
        sed 1d | sort -n -k 4 | awk 'NR == 1 { print $1 }')" matrix
}

# The load is 5 bytes into `message`, and code 4 is a misaligned load.
crash_dump_ends_with_the_trap_its_cause_and_its_address() {
    local symbols message last
    "$dir/summary" "$dir/crash.bin" recorder
    symbols=$(riscv64-unknown-elf-nm "$dir/crash.elf")
    message=$(awk '$3 == "message" { print $1 }' <<<"$symbols")
    last=$(awk '$2 == 0 { pc = $3 } END { print pc }' "$dir/crash.truth")
    expect "last events" "$("$build/bin/sonde" events --csv "$dir/crash.bin" | tail -n 3 |
        cut -d , -f 5,6 | cut -d ' ' -f 1 | paste -s)" \
        "$(printf '2,%s\t7,%08x\t8,%08x' "$last" 4 $((0x$message + 5)))"
}

injection_is_15_times_cheaper_than_a_loop() {
    copy_costs "$own-bench" | awk '{ print } END { exit !($2 > 0 && $1 >= 15 * $2) }'
}

tests() {
    local name
    set +e
    source mk/check.sh
    rm -f "$own"*.bin "$own"*.log
    for name in capture_loses_no_event_or_sample \
        samples_equal_rdinstret_and_rdcycle monitor_bytes_equal_the_memorys \
        interrupts_inside_long_events_corrupt_none sampling_costs_core0_no_cycle \
        call_trace_tells_every_change_of_function samples_by_cycles_match_the_simulators_record \
        samples_by_loads_match_the_simulators_record scheduler_runs_its_tasks_and_loses_nothing \
        call_trace_follows_the_scheduler messages_survive_preemption \
        a_full_ring_hangs_no_core_and_every_event_is_counted \
        core0_on_the_same_port_loses_cycles_to_the_bursts \
        multiplying_phase_has_the_lowest_ipc crash_dump_ends_with_the_trap_its_cause_and_its_address \
        lockstep_in_the_soc_finds_a_planted_fault injection_is_15_times_cheaper_than_a_loop; do
        check "$name/demo" "$name"
    done
}

case $2 in
demo) demo ;;
record) record "${3-}" "$dir/${3-}" ;;
crash) crash ;;
tasks) tasks ;;
bench) bench ;;
test) tests ;;
*) usage ;;
esac
