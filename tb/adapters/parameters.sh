#!/usr/bin/env bash
# Usage: parameters.sh RTL...
# An unsupported value of an adapter's parameter must stop elaboration with the parameter's name.
set -uo pipefail

silent=()
while read -r adapter name values; do
    for value in $values; do
        if output=$(iverilog -g2005 -t null -s "sonde_$adapter" "-Psonde_$adapter.$name=$value" "$@" 2>&1) ||
            [[ $output != *"${name}_must_be"* ]]; then
            silent+=("$adapter:$name=$value")
        fi
    done
done <<'TABLE'
stimulus TRACE_PAYLOAD_WORDS 0 9
stimulus STACK_WORDS 4 24 512
axi_monitor DATA_WIDTH 4 48 2048
axi_monitor MAX_OUTSTANDING 0 257
axi_monitor INC_WIDTH 0 9
rvfi_probe XLEN 16 128
rvfi_probe INC_WIDTH 0 9
rvfi_probe TRACE_PAYLOAD_WORDS 0 9
rvfi_probe CHANNEL 256
rvfi_probe CLASS 16
TABLE

if ((${#silent[@]} > 0)); then
    echo "FAIL adapters_refuse_unsupported_parameters_by_name: not ${silent[*]}"
    exit 1
fi
echo "PASS adapters_refuse_unsupported_parameters_by_name"
