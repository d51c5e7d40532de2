# shellcheck shell=bash
# Runs every function test_NAME of the script that sources this, each in an empty folder and with
# `set -e`. SONDE and MAKE_CAPTURE name the programs, and SCRATCH a folder to work in.

tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
SONDE=$(realpath "$SONDE")
MAKE_CAPTURE=$(realpath "$MAKE_CAPTURE")

sonde() { "$SONDE" "$@"; }
make_capture() { "$MAKE_CAPTURE" "$@"; }

# exits CODE ARGUMENT...: runs sonde, with its output in the files `out` and `err`.
exits() {
    local code=0
    sonde "${@:2}" >out 2>err || code=$?
    [[ $code == "$1" ]]
}

# refuses CODE MESSAGE ARGUMENT...: one line on standard error, and no result.
refuses() {
    exits "$1" "${@:3}"
    [[ ! -s out && $(wc -l <err) == 1 ]]
    grep -qF -- "$2" err
}

# What babeltrace2 reads in a CTF folder, as the rows of a workload. Its warnings go to `warnings`.
ctf_as_csv() {
    babeltrace2 --clock-cycles --no-delta "$1" 2>warnings | awk -f "$tests/babeltrace.awk"
}

from_first_cycle() {
    awk -F, -v OFS=, 'NR == 2 { first = $1 } NR > 1 { $1 -= first } 1'
}

discarded() {
    awk '/^WARNING: Tracer discarded [0-9]+ event/ { sum += $4 } END { print sum + 0 }' warnings
}

# A figure of `sonde info`, by the name of its row.
info_row() {
    sonde info "$2" 2>/dev/null | sed -n "s/^  $1  *\([0-9,]*\).*/\1/p" | tr -d , || true
}

# Every way to read a capture gives the same events. Further arguments go to each command.
all_outputs_agree() {
    sonde events --csv "$@" >events.csv
    [[ $(wc -l <events.csv) == $(($(info_row decoded "$1") + 1)) ]]
    [[ $(sonde events "$@" | grep -cvE '^ *[0-9]+  --- ') == $(wc -l <events.csv) ]]
    sonde events --json "$@" | python3 "$tests/read_back.py" json | cmp - events.csv
    sonde export -f --ctf ctf "$@"
    ctf_as_csv ctf | cmp - events.csv
    sonde export -f --perfetto trace.pb "$@"
    python3 "$tests/read_back.py" perfetto <trace.pb >perfetto.txt
    sed -n 's/^event //p' perfetto.txt | cmp - <(tail -n +2 events.csv | cut -d, -f1,5,6)
    sonde report -f -o report.html "$@"
    grep -q '</html>' report.html
}

run_tests() {
    local status=0 name
    for name in $(compgen -A function test_); do
        rm -rf "${SCRATCH:?}/$name"
        mkdir -p "$SCRATCH/$name"
        # Not as a condition, which would switch `set -e` off inside.
        (
            cd "$SCRATCH/$name" || exit
            set -eE -o pipefail
            trap 'echo "line $LINENO: $BASH_COMMAND" >why' ERR
            "$name"
        ) >"$SCRATCH/$name/log" 2>&1
        local code=$?
        if ((code == 0)); then
            echo "PASS sonde_${name#test_}"
        else
            echo "FAIL sonde_${name#test_}: $(head -n 1 "$SCRATCH/$name/why"); see $SCRATCH/$name"
            status=1
        fi
    done
    return $status
}
