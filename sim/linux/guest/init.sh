#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. It runs /job.sh in /out, and sends that folder to the second UART.
/bin/busybox --install -s /bin
export PATH=/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
exec </dev/null >/dev/console 2>&1

cd /out || poweroff -f
dmesg -c >boot.log
sh /job.sh
echo $? >status
dmesg -r >kernel.log
stty -F /dev/ttyS1 raw
tar -c . >/dev/ttyS1
poweroff -f
