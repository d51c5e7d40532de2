# shellcheck shell=bash
# For scripts that print a line for each test. End them with `finish`.

failures=0

# Usage: check NAME COMMAND...
check() {
    local name=$1 output
    shift
    if output=$("$@" 2>&1); then
        echo "PASS $name"
    else
        echo "FAIL $name: ${output:-it failed without a word}"
        failures=$((failures + 1))
    fi
}

# Usage: fails_with PATTERN COMMAND...
fails_with() {
    local pattern=$1 output
    shift
    if output=$("$@" 2>&1); then
        echo "it passed" && return 1
    fi
    [[ $output =~ $pattern ]] || { echo "no \"$pattern\" in: $output" && return 1; }
}

finish() {
    ((failures == 0))
}
