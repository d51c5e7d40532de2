#!/usr/bin/env bash
# Usage: boot.sh FOLDER KERNEL SONDE JOB RESULTS BUILD...
# Boots the kernel in KERNEL on the simulated board, runs the script JOB there, and leaves the files
# that it made in RESULTS. FOLDER holds the device, the modules and the guest's programs.
set -euo pipefail

folder=$1 kernel=$2 sonde=$3 job=$4 results=$5
shift 5
guest=$(dirname "$0")/guest
root=$results.root
trap 'rm -rf "$root" "$results.cpio" "$results.tar"' EXIT
rm -rf "$root" "$results"
mkdir -p "$root"/{bin,dev,out,proc,sys,tmp} "$results"

# Debian's /usr/bin/perf and busybox, with this machine's libraries.
programs=("$(command -v busybox)" /usr/bin/perf "$sonde" "$folder"/guest/*)
cp "${programs[@]}" "$root/bin"
{ ldd "${programs[@]}" 2>/dev/null || true; } | grep -oP '\s\K/\S+(?= \(0x)' | sort -u |
    xargs cp --parents --dereference -t "$root"
cp "$kernel/uio.ko" "$folder"/{module/sonde,shim/sonde_shim}.ko "$guest/names.csv" "$root"
install "$guest/init.sh" "$root/init"
install "$guest/await_trace.sh" "$root/bin/await_trace"
install "$job" "$root/job.sh"
(cd "$root" && find . | busybox cpio -o -H newc -R 0:0 2>/dev/null) >"$results.cpio"

options=(console=ttyS0 loglevel=1 panic=-1 oops=panic mitigations=off cryptomgr.notests
    maxcpus=1 # a second CPU that only waits would be most of the work
    nopat)    # or x86 complains when UIO maps RAM as it would a device
# The guest's clock counts instructions, so that a busy machine causes no time-outs in it.
timeout --foreground 600 "$folder/device" "$@" -- qemu-system-x86_64 \
    -nodefaults -display none -no-reboot -accel tcg -icount shift=2,sleep=off -smp 2 \
    -machine pc,memory-backend=ram -m 256M -object memory-backend-memfd,id=ram,size=256M,share=on \
    -serial stdio -serial "file:$results.tar" -kernel "$kernel/vmlinux" -initrd "$results.cpio" \
    -append "${options[*]}" </dev/null | sed -u 's/\r$//; /reboot: Power down/d'

[[ -s $results.tar ]] || { echo 'the guest ended before its job did' >&2 && exit 1; }
tar --extract --touch --no-same-owner --file "$results.tar" --directory "$results"
exit "$(<"$results/status")"
