#!/usr/bin/env bash
# Usage: histograms.sh HISTOGRAM_CAPTURE
# A latency monitor's histogram in every view.
# shellcheck disable=SC2317 # run_tests calls the tests
# shellcheck source=sw/cli/tests/common.sh
source "$(dirname "$0")/common.sh"
histogram_capture=$(realpath "$1")
# Reads, in steps of 16 cycles: the bins are 0 to 15, and 16 or more.
stopped=0x41 running=0x80000041

# view_all NAME CONTROL LONGEST FAST SLOW UNTIMED HANGS
view_all() {
    "$histogram_capture" c "$@"
    sonde counters c >counters.txt
    sonde counters --histograms c >text
    sonde counters --histograms --csv c >csv
    sonde counters --histograms --json c >json
    sonde report -f -o report.html c
    cmp <(tail -n "$(wc -l <text)" counters.txt) text
}

has_line() { tr -s ' ' <text | grep -qxF -- " $1"; }

test_histogram_has_its_percentiles_as_ranges_and_its_maximum() {
    view_all 'memory latency' $stopped 40 950 50 0 0
    has_line 'memory latency: 1,000 reads of 0x1000 to 0x1fff'
    has_line '0 to 15 950 95.00% ####################################'
    has_line '16 or more 50 5.00% ##'
    has_line 'p90 0 to 15 cycles'
    has_line 'p99 16 to 40 cycles'
    has_line 'maximum 40 cycles'
    [[ $(grep -c 'counter [0-3]' counters.txt || true) == 0 ]]
    cut -d, -f3- csv | diff - <(printf '%s\n' row,least,most,count,trust bin,0,15,950,exact \
        bin,16,,50,exact transactions,,,1000,exact untimed,,,0,exact hangs,,,0,exact \
        p50,0,15,,exact p90,0,15,,exact p99,16,40,,exact p99.9,16,40,,exact maximum,40,40,,exact)
    python3 "$tests/read_back.py" rows <json | cmp - <(tail -n +2 csv)
    grep -qF '<td>0 to 15 cycles<td>16 to 40 cycles<td>16 to 40 cycles<td>40 cycles' report.html
    grep -qF '<td>16 or more<td class="n">50<td class="n">5.00%' report.html
}

test_histogram_with_untimed_transactions_and_hangs_is_marked() {
    view_all '' $running 0 950 50 3 2
    has_line 'latency at counter 0: 1,000 reads of 0x1000 to 0x1fff (partial)'
    has_line 'p50 0 to 15 cycles (partial)'
    has_line 'maximum 16 or more cycles (partial)'
    local warning='Untimed, as the monitor had no free slot: 3. Hangs of more than 500 cycles: 2.'
    has_line "$warning"
    grep -qF "$warning" report.html
    grep -qx '0,,maximum,16,,,partial' csv
}

test_histogram_that_contradicts_its_maximum_is_unknown_and_leaves_its_counters() {
    view_all bus $stopped 7 950 50 0 0
    grep -q 'bus: reads of 0x1000 to 0x1fff; unknown' text
    grep -qx '0,bus,p50,,,,unknown' csv
    grep -q '950  *counter 0' counters.txt
    grep -qF 'counter 0' report.html
}

test_histogram_bins_are_no_unnamed_counters_in_the_report_or_in_shares() {
    "$histogram_capture" c bus $running 0 950 50 3 2
    printf '%s\n' kind,number,name,definition class,0,program,tasks counter,1,slow >names.csv
    sonde report --names names.csv -o report.html c
    sonde counters --tasks --names names.csv c >text
    [[ $(cat report.html text | grep -c 'counter [0-3]' || true) == 0 ]]
    grep -qF '>bus: 0 to 15 cycles<th class="n">slow<th class="n">bus: untimed<' report.html
    grep -q '<b[^>]*>slow</b>' report.html
    has_line '950 bus: 0 to 15 cycles'
    has_line '2 bus: hangs'
}

test_histogram_name_stays_text() {
    view_all $'=<b>"a",\e[2J\xff\xc3\xa4' $stopped 40 950 50 0 0
    grep -qF '=<b>"a",\x1b[2J\xffä: 1,000' text
    grep -qF "0,\"'=<b>\"\"a\"\",\\x1b[2J\\xffä\",bin" csv
    python3 -m json.tool --json-lines json >/dev/null
    grep -qF '<h2>=&lt;b&gt;' report.html
}

test_histograms_of_a_capture_without_one_are_refused() {
    make_capture records 10 c
    refuses 1 'has no histogram' counters --histograms c
    refuses 2 'exclude each other' counters --histograms --tasks c
}

run_tests
