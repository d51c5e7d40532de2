#!/bin/sh
# Returns once a reader has started the trace, and has had time for the rest of its start.
trace_status=0x1004
for _ in $(seq 100); do
    [ "$(bench $trace_status)" = 1 ] && exec usleep 50000
    usleep 100000
done
echo 'the trace did not start' >&2
exit 1
