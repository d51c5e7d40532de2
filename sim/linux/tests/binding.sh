#!/usr/bin/env bash
# Usage: binding.sh FOLDER NODES
# Checks the binding, its example and the LiteX package's NODES with dtschema.
set -euo pipefail

folder=$1 nodes=$2 binding=sw/linux/sonde,sonde.yaml
rm -rf "$folder"
mkdir -p "$folder"
failed=0

# The tools end with status 0 whatever they find. expect NAME PATTERN COMMAND...
expect() {
    local name=$1 pattern=$2 said
    shift 2
    said=$("$@" 2>&1) || said+=" (it failed)"
    if [[ $said =~ $pattern ]]; then
        echo "PASS $name"
    else
        echo "FAIL $name: $said"
        failed=1
    fi
}

# Validates a board that has the nodes on standard input.
# shellcheck disable=SC2317
validate() {
    {
        echo '/dts-v1/; / { compatible = "board"; model = "board"; #address-cells = <1>;
            #size-cells = <1>; interrupt-parent = <&intc>;
            intc: interrupt-controller { interrupt-controller; #address-cells = <0>;
                #interrupt-cells = <1>; };
            soc { compatible = "simple-bus"; #address-cells = <1>; #size-cells = <1>; ranges; }; };'
        cat
    } | dtc -o "$folder/board.dtb"
    dt-validate --schema "$folder/schema.json" "$folder/board.dtb"
}

dt-mk-schema --json --outfile "$folder/schema.json" "$binding"
example="/ { soc { $(sed '1,/^  - |$/d' "$binding") }; };"

expect binding_is_a_valid_schema '^$' dt-doc-validate "$binding"
expect example_of_the_binding_is_valid '^$' validate <<<"$example"
expect node_of_the_litex_package_is_valid '^$' validate <"$nodes"
expect binding_refuses_an_unknown_mode 'sonde,events' validate <<<"${example/<4 0 4>/<4 0 6>}"
expect binding_refuses_a_name_that_perf_cannot_take 'event-names' validate <<<"${example/misses/a\/b}"
exit "$failed"
