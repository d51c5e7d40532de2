# shellcheck shell=bash
# What the test scripts share. Source it from the project's root.

set -uo pipefail
scratch=$(mktemp -d)
failures=0
trap 'status=$?; rm -rf "$scratch"; exit $((status != 0 || failures > 0))' EXIT

# check NAME [COMMAND...] runs COMMAND, or else the function NAME, until its first failing step.
check() {
    local name=$1 status
    (($# > 1)) && shift
    (
        set -e
        "$@"
    ) >"$scratch/output" 2>&1
    status=$?
    if ((status == 0)); then
        echo "PASS $name"
    else
        echo "FAIL $name: $(tail -n 1 "$scratch/output")"
        tail -n 20 "$scratch/output" | sed 's/^/    /'
        failures=$((failures + 1))
    fi
}

fail() {
    echo "$*"
    exit 1
}

# refused PATTERN COMMAND... demands that COMMAND fails, and says something that matches PATTERN.
refused() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) && fail "was accepted: $*"
    [[ $output =~ $pattern ]] || fail "$output"$'\n'"failed without saying $pattern: ${*:1:3}"
}
