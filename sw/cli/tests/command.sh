#!/usr/bin/env bash
# Tests of the command on made-up captures.
# shellcheck disable=SC2317 # run_tests calls the tests
# shellcheck source=sw/cli/tests/common.sh
source "$(dirname "$0")/common.sh"
names=$tests/names.csv

test_help_and_manual_page_name_every_option() {
    exits 0 --version
    grep -qx 'sonde [0-9.]*' out
    exits 0 --help
    [[ ! -s err ]]
    local options
    options=$(grep -o 'OPTION_[A-Z_]*\] = {"[a-z-]*"' "$tests/../input/options.c" | cut -d '"' -f 2)
    for option in $options help version; do
        grep -q -- "--$option" out
        sed 's/\\-/-/g' "$tests/../sonde.1" | grep -- "--$option"
    done
}

test_bad_usage_gets_one_line_and_code_2() {
    make_capture mixed 10 c
    refuses 2 'give a command'
    refuses 2 'unknown command "evnts"' evnts c
    refuses 2 'unknown option --cvs' events --cvs c
    refuses 2 'exactly one capture' info c c
    refuses 2 'info has no option --csv' info --csv c
    refuses 2 'one of --csv and --json' events --csv --json c
    refuses 2 '--names needs a value' events c --names
    refuses 2 'export needs one of' export c
    refuses 2 'report needs -o' report c
    refuses 2 '--source 16 is not within 0-15' events --source 16 c
    refuses 2 '"idle" is no number' events --id idle --names "$names" c
    refuses 2 '"1.5" is no cycle' events --from 1.5 c
    refuses 2 'later than' events --from 9 --to 8 c
}

test_other_files_get_one_line_and_code_1() {
    make_capture mixed 10 c
    refuses 1 'not a Sonde capture' info "$names"
    refuses 1 'not a Sonde capture' info /dev/zero
    refuses 1 'it is empty' info /dev/null
    refuses 1 'Is a directory' info .
    refuses 1 'missing: No such file' info missing
    refuses 1 'control character' info --names c c
    head -c 100 c >short
    refuses 1 'inside the header' events short
    printf '\3' | dd of=c bs=1 seek=8 conv=notrunc
    refuses 1 'format 3, which is newer' events c
}

test_events_come_back_from_a_file_a_pipe_and_a_longer_dump() {
    make_capture mixed 20000 c expected
    exits 0 events --csv c
    cmp out expected
    [[ ! -s err ]]
    sonde events --csv - <c | cmp - expected
    cat c c | sonde events --csv - | cmp - expected
}

test_filters_select_by_number_range_name_and_time() {
    make_capture tiny 20000 c all
    sonde events --csv --source 1,4-6 --source 0xf --channel 0-99 --class 2-9 --id 10-200 c |
        cmp - <(awk -F, 'NR == 1 || $2 ~ /^(1|4|5|6|15)$/ && $3 < 100 && $4 >= 2 && $4 <= 9 &&
                         $5 >= 10 && $5 <= 200' all)
    sonde events --csv --names "$names" --id sort,tick --class phase,3 c >named
    cmp named <(awk -F, 'NR == 1 || $4 == 1 && $5 ~ /^(5|69|133|7|71|135)$/ || $4 == 3 && $5 == 7' all)
    (($(wc -l <named) > 10))
    local last
    last=$(sed -n 5000p all | cut -d, -f1)
    sonde events --csv --from 0.1ms --to "$last" c |
        cmp - <(awk -F, -v last="$last" 'NR == 1 || $1 >= 10000 && $1 <= last' all)
}

test_damage_gives_the_whole_packets_an_offset_and_code_3() {
    make_capture mixed 5000 c all
    head -c 30000 c >short
    exits 3 events --csv short
    grep -q 'offset 30000 .*truncated' err
    (($(wc -l <out) > 1500))
    [[ -z $(comm -23 <(sort out) <(sort all)) ]]
    printf 'damage' | dd of=c bs=1 seek=4120 conv=notrunc
    exits 3 events --csv c
    grep -q 'offset 4112 .*no valid packet' err
    local lost=$(($(wc -l <all) - $(wc -l <out)))
    grep -q ": $lost lost" err
    exits 3 export --ctf ctf c
    ctf_as_csv ctf >read.csv
    [[ $(discarded) == "$lost" ]]
    exits 3 report -o - c
    grep -q "<td>lost<td class=\"n\">$lost<" out
}

test_drops_are_shown_everywhere_and_are_no_damage() {
    make_capture lossy 1000 c
    exits 0 events c
    grep -q '1,000 dropped' err
    [[ $(info_row dropped c) == 1000 && $(info_row offered c) == 2000 ]]
    all_outputs_agree c
    [[ $(discarded) == 1000 ]]
    [[ $(grep -c '^TYPE_COUNTER.*|dropped by source [01]|500.0$' perfetto.txt) == 2 ]]
    grep -q '^TYPE_INSTANT.*|trigger|software$' perfetto.txt
    grep -q 'source 1 dropped 500 of' report.html
}

test_counters_give_totals_ratios_and_intervals() {
    make_capture records 11 c
    exits 0 counters --names "$names" c
    grep -q '^ *2,000 *instructions *# *2.000  insn per cycle$' out
    grep -q '^ *4,000 *counter 3 (line 1, sum)$' out
    exits 0 counters --csv --names "$names" c
    grep -qx '0,0,sample,0,0,0,0,0,1,instructions,0,,,unknown,0,exact' out
    grep -qx '300,0,sample,0,3,0,0,0,1,instructions,600,200,100,exact,600,exact' out
    grep -qx '300,0,sample,0,3,0,0,0,,insn per cycle,2,,100,exact,2,exact' out
    exits 0 counters --json --names "$names" c
    python3 -m json.tool --json-lines --compact out | sed -n 4p >record
    grep -qF '"name":"instructions","value":600,"delta":200,"interval":100,"trust":"exact","total":600,"total_trust":"exact"}' record
    grep -qF '"ratios":{"insn per cycle":2,"<b>percent</b>":50}' record
    sonde export --perfetto - --names "$names" c | python3 "$tests/read_back.py" perfetto >tracks
    [[ $(grep -c '^TYPE_COUNTER|[0-9]*|insn per cycle|2.0$' tracks) == 10 ]]
}

test_names_stay_text_in_every_format() {
    make_capture lossy 3000 c
    all_outputs_agree c --names "$names"
    [[ $(grep -cE '<script|<b>percent' report.html) == 0 ]]
    grep -qF '&lt;script&gt;alert(&quot;\&quot;)' report.html
    [[ $(grep -cE 'src=|href=|url\(|@import' report.html) == 0 ]]
    babeltrace2 ctf | grep -F '*/ calls; }:id '
    sonde counters --csv --names "$names" c | grep -F ",2,\"'=1+1, \"\"café\"\"\","
}

test_ctf_of_4096_categories_opens_with_1024_files() {
    make_capture tiny 40000 c all
    [[ $(tail -n +2 all | cut -d, -f3,4 | sort -u | wc -l) == 4096 ]]
    ulimit -n 1024
    sonde export --ctf ctf c
    ctf_as_csv ctf | cmp - all
}

test_an_empty_trace_exports_too() {
    make_capture mixed 0 c
    all_outputs_agree c
}

test_an_empty_result_gets_a_note_with_its_cause() {
    make_capture filtered 1234 c
    exits 0 events c
    grep -q '1,234 events were filtered' err
    exits 0 counters c
    grep -q 'no counter record' err
    make_capture records 2 c
    exits 0 counters c
    [[ ! -s err ]]
}

test_size_sweeps_pools_and_refuses_what_the_rtl_would() {
    local workload=$tests/workload.csv
    exits 0 size --config small "$workload"
    [[ $(wc -l <out) == 25 ]]
    sonde size --json --buffers 2,4 --buffer-bytes 64 --latency 5 - <"$workload" |
        python3 -m json.tool --json-lines --compact >rows
    grep -q '^{"buffers":2,"buffer_bytes":64,"latency":5,.*"evicted":[1-9]' rows
    grep -q '^{"buffers":4,.*"evicted":0' rows
    refuses 2 'TRACE_BUFFER_BYTES=100 is not supported' size --buffer-bytes 64,100 "$workload"
    refuses 2 'no parameter BUFFERS' size --param BUFFERS=4 "$workload"
    refuses 2 'not one of tiny, small, default, large' size --config huge "$workload"
    refuses 1 'workload.csv:4: source 1 is out of range' size --param TRACE_SOURCES=1 "$workload"
}

test_size_gives_fewer_bytes_and_more_ram_with_compression() {
    for compress in 0 1; do
        sonde size --csv --buffers 4 --buffer-bytes 128 --latency 0 --config small \
            --param TRACE_COMPRESS=$compress "$tests/format2/events.csv" | tail -n 1
    done | awk -F, 'NR == 2 { exit !($8 < 0.8 * bytes && $9 > bits) } { bytes = $8; bits = $9 }'
}

test_results_replace_nothing_unasked() {
    make_capture mixed 100 c
    echo mine >kept
    refuses 1 'use --force' report -o kept c
    refuses 1 'use --force' export --perfetto kept c
    refuses 1 'Not a directory' export --force --ctf kept c
    refuses 1 'is an input' report --force -o c c
    [[ $(<kept) == mine ]]
    mkdir ctf
    exits 0 export --ctf ctf/ c
    refuses 1 'use --force' export --ctf ctf c
    exits 0 export --force --ctf ctf c
    mv kept ctf
    refuses 1 'holds "kept"' export --force --ctf ctf c
    [[ $(<ctf/kept) == mine ]]
}

test_a_failed_export_leaves_nothing_and_keeps_the_old_result() {
    make_capture mixed 20000 c
    mkdir results
    echo old >results/old
    (
        ulimit -f 8
        refuses 1 'File too large' export --ctf results/ctf c
        refuses 1 'File too large' export --perfetto results/trace c
        refuses 1 'File too large' report --force -o results/old c
    )
    [[ $(ls -A results) == old && $(<results/old) == old ]]
    local code=0
    sonde events --csv c >/dev/full || code=$?
    ((code == 1))
}

test_long_work_shows_progress_on_a_terminal_and_can_be_interrupted() {
    make_capture mixed 3000000 c
    mkdir results
    "$SONDE" export --perfetto results/trace c &
    until [[ -n $(ls -A results) ]]; do kill -0 $!; sleep 0.01; done
    kill $!
    wait $! || true
    [[ -z $(ls -A results) ]]
    SONDE=$SONDE script -qec "\"\$SONDE\" events c >/dev/null" terminal </dev/null
    grep -qE 'sonde: decoding +[0-9]+%' terminal
    rm c
}

run_tests
