#!/usr/bin/env bash
# Usage: run-tests.sh LOG JOBS SUITE...
# Runs the suites in one make, so that what they share is built once, and counts their results.
set -uo pipefail

log=$1 jobs=$2
shift 2

# The outer make's job server is not ours to use, but its variables are.
overrides=
[[ ${MAKEFLAGS-} == *' -- '* ]] && overrides="-- ${MAKEFLAGS#* -- }"
MAKEFLAGS=$overrides make --silent --keep-going --jobs="$jobs" --output-sync=target \
    "${@/#/finish-suite-}" 2>&1 | tee "$log"

broken=0
for suite in "$@"; do
    if ! grep -qx "suite $suite passed" "$log"; then
        echo "suite $suite failed; repeat it with: make test-$suite"
        broken=$((broken + 1))
    fi
done
grep -a '^FAIL ' "$log"

passed=$(grep -ac '^PASS ' "$log")
failed=$(grep -ac '^FAIL ' "$log")
# A suite that does not build prints no FAIL line, and still counts.
((failed < broken)) && failed=$broken
echo "$passed passed, $failed failed"
((passed > 0 && failed == 0))
