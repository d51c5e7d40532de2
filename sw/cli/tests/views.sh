#!/usr/bin/env bash
# Usage: views.sh SCRIPTED_CAPTURE
# Spans, counts and losses whose truth is known, in every view.
# shellcheck disable=SC2317 # run_tests calls the tests
# shellcheck source=sw/cli/tests/common.sh
source "$(dirname "$0")/common.sh"
scripted_capture=$(realpath "$1")
names=$tests/views.csv
frame=1 decode=2 copy=3

# Writes the capture `c` from standard input, and every view of it into a file of the view's name.
view_all() {
    "$scripted_capture" c
    look "$@"
}

# Arguments go to the commands that take filters.
look() {
    local view
    for view in events spans; do
        sonde $view --names "$names" "$@" c >$view.txt || (($? == 3))
    done
    sonde spans --csv --names "$names" "$@" c >spans.csv || (($? == 3))
    sonde spans --json --names "$names" "$@" c >spans.json || (($? == 3))
    sonde counters --names "$names" c >counters.txt || (($? == 3))
    sonde counters --csv --names "$names" c >counters.csv || (($? == 3))
    sonde counters --json --names "$names" c >counters.json || (($? == 3))
    sonde info --names "$names" c >info.txt || (($? == 3))
    sonde report -f -o report.html --names "$names" c || (($? == 3))
    sonde export -f --ctf ctf --names "$names" "$@" c || (($? == 3))
    babeltrace2 --clock-cycles --no-delta ctf >ctf.txt 2>warnings
    sonde export -f --perfetto trace.pb --names "$names" "$@" c || (($? == 3))
    python3 "$tests/read_back.py" perfetto <trace.pb >perfetto.txt
    python3 "$tests/read_back.py" rows <spans.json | cmp - <(tail -n +2 spans.csv)
}

begin() { echo "e $1 0 0 1 $((0x40 + $2))"; }
end() { echo "e $1 0 0 1 $((0x80 + $2))"; }
span() { begin "$1" "$3" && end "$2" "$3"; }
switch_to() { echo "e $1 1 0 2 0x10 $2"; }

# spans_are NAME,BEGIN,END,STATUS,TASK...
spans_are() {
    tail -n +2 spans.csv | cut -d, -f4- | sort | diff - <(printf '%s\n' "$@" | sort)
}

# slices_are NAME,BEGIN,END...: those of the sources' tracks, in cycles.
slices_are() {
    python3 "$tests/read_back.py" slices <trace.pb | grep -v -e ' dropped by' -e '^the trace' |
        sort | diff - <(printf '%s\n' "$@" | sort)
}

# total_is COUNT TRUST: of counter 0, in every view that gives totals.
total_is() {
    local plain=${1//,/} mark='$'
    [[ $2 == exact ]] || mark=' .*partial'
    grep -qE "^ *$1 +cycles$mark" counters.txt
    [[ $(grep ',0,cycles,' counters.csv | tail -n 1) == *",$plain,$2" ]]
    tail -n 1 counters.json | grep -qE "\"cycles\"[^}]*\"total\":$plain,\"total_trust\":\"$2\""
    grep '"cycles"' ctf.txt | tail -n 1 | grep -F "total = $plain, total_trust = ( \"$2\""
    if [[ $2 == exact ]]; then
        grep -qF ">$1 in all<" report.html
    else
        grep -qF ">at least $1 (partial)<" report.html
        grep -q '^TYPE_SLICE_BEGIN|[0-9]*|not exact|' perfetto.txt
    fi
}

# ---------------------------------------------------------------- spans

test_an_undisturbed_run_has_no_mark_in_any_view() {
    {
        for n in {1..200}; do
            span $((1000 * n)) $((1001 * n)) $frame
            echo "s $((1000 * n + 500)) $((1000 * n)) $((100 * n)) $n"
        done
    } | view_all
    grep -qE '^frame +work +- +200 +20,100 +1 +100 +198 +200$' spans.txt
    grep -qF '>200<td class="n">20,100<td class="n">1<td class="n">100<td class="n">198<' report.html
    total_is 200,000 exact
    [[ $(cat ./*.txt ./*.csv ./*.json report.html | grep -cE 'partial|gap[ ,"]|<s |[0-9]\|not exact') == 0 ]]
}

test_an_end_closes_the_span_of_its_number() {
    { begin 915 $frame && begin 1015 $decode && end 1215 $frame && end 1915 $decode; } | view_all
    spans_are frame,915,1215,whole, decode,1015,1915,whole,
    slices_are frame,915,1215 decode,1015,1915
    grep -q 'title="frame: 300 cycles' report.html
    grep -q 'title="decode: 900 cycles' report.html
}

test_recursive_spans_close_from_the_inside() {
    { begin 10 $frame && span 20 30 $frame && end 50 $frame; } | view_all
    spans_are frame,10,50,whole, frame,20,30,whole,
    grep -q 'top:18px" title="frame: 10 cycles' report.html
}

test_a_span_that_never_ends_takes_no_other_end_and_holds_no_other_span() {
    {
        begin 915 $frame && begin 1015 $decode && end 1215 $frame
        span 1915 2215 $frame
        end 2300 $copy
    } | view_all
    spans_are frame,915,1215,whole, frame,1915,2215,whole, decode,1015,,no_end, copy,,2300,no_begin,
    slices_are frame,915,1215 frame,1915,2215 'decode (no end),1015,2301'
    grep -qE '^decode .* partial: 1 no_end$' spans.txt
    [[ $(grep -o 'top:0px" title="frame: 300 cycles' report.html | wc -l) == 2 ]]
}

test_a_span_whose_end_was_dropped_gets_no_length() {
    {
        begin 915 $frame
        printf '%s\n' 'd 1039 0 4' 'e 1040 0 0 0 0' 'p 1086 1'
        span 1915 2015 $frame
    } | view_all
    spans_are frame,915,,no_end, frame,1915,2015,whole,
    slices_are 'frame (no end),915,1039' frame,1915,2015
    grep -q 'title="frame (no end): cycle 915"' report.html
    awk '{ print $1, $2 == "---" }' events.txt | xargs |
        grep -x 'cycle 0 915 0 1039 1 1040 0 1087 1 1915 0 2015 0'
    grep -qx ' 1039  --- gap up to cycle 1087: 4 events dropped by source 0' events.txt
}

test_only_a_loss_of_its_own_source_puts_a_span_in_doubt() {
    {
        begin 100 $frame && printf '%s\n' 'd 150 1 2' 'p 160 1' && end 200 $frame
        begin 300 $frame && printf '%s\n' 'd 350 0 2' 'p 360 1' && end 900 $frame
    } | view_all
    # Where tasks are traced, source 1 might have dropped a switch.
    sonde spans --csv --names <(grep -v tasks "$names") c | cut -d, -f5- | xargs |
        grep -x 'begin,end,status 100,200,whole 300,900,gap'
    grep -q 'frame (across a gap)' perfetto.txt report.html
}

test_a_span_across_a_pause_of_the_trace_is_in_doubt_if_events_were_filtered() {
    {
        begin 100 $frame && echo 'p 200 16' && end 300 $frame && echo 'p 310 2'
        begin 400 $frame && printf '%s\n' 'p 500 16' 'f 600 0 2' && end 900 $frame
        span 901 950 $frame
    } | view_all
    spans_are frame,100,300,whole, frame,400,900,gap, frame,901,950,whole,
    grep -qx '  cycles 401 to 899: the trace was stopped' info.txt
}

test_events_out_of_range_may_have_been_ends() {
    { begin 100 $frame && echo 'o 150 0 1' && end 200 $frame; } | view_all
    spans_are frame,100,200,gap,
}

test_spans_are_clipped_to_a_window() {
    {
        span 100 200 $copy
        begin 915 $frame && begin 1015 $decode && span 1915 2015 $copy
        end 2415 $decode && end 5915 $frame
    } | view_all --from 1415 --to 2915
    spans_are frame,1415,2915,clipped, decode,1415,2415,clipped, copy,1915,2015,whole,
    slices_are frame,1415,2915 decode,1415,2415 copy,1915,2015
    grep -qE '^frame +work +- +1 +1,500 +- .*partial: 1 clipped$' spans.txt
}

test_a_loss_before_a_window_may_hide_a_span_across_it() {
    {
        printf '%s\n' 'd 100 0 1' 'p 110 1'
        span 1000 1100 $frame && end 5000 $frame
    } | view_all --from 900 --to 2000
    grep -qE '^frame +work +- +1 +100 .*partial' spans.txt
}

test_no_track_of_an_export_nests_deeper_than_perfetto_can() {
    {
        for n in {1..700}; do echo "e $n 0 0 3 0"; done
        for n in {1..700}; do echo "e $((1000 + n)) 0 0 3 1"; done
    } | view_all
    python3 "$tests/read_back.py" slices <trace.pb | sort -t, -k2n |
        cmp - <(for n in {1..700}; do echo "call,$n,$((1701 - n))"; done)
}

test_each_task_has_its_own_spans_and_share_of_the_counters() {
    {
        switch_to 100 1 && echo 'r 110 0 0 0xFF00 10 0' && begin 150 $frame
        switch_to 200 2 && echo 'r 210 0 1 0xFF00 110 50' && begin 250 $frame
        printf '%s\n' 'e 260 1 0 2 0x12 7' 'e 280 1 0 2 0x13 7'
        switch_to 500 1 && echo 'r 510 0 2 0xFF00 410 80' && end 550 $frame
        switch_to 600 2 && echo 'r 610 0 3 0xFF00 510 130' && end 700 $frame
    } | view_all
    spans_are frame,150,550,whole,network frame,250,700,whole,2 'interrupt 7,260,280,whole,'
    slices_are frame,150,550 frame,250,700 'interrupt 7,260,280' \
        network,100,200 'task 2,200,500' network,500,600 'task 2,600,700'
    sonde counters --tasks --csv --names "$names" c | tail -n +2 >shares.csv
    diff shares.csv - <<'END'
0,2,1,300,0,cycles,300,exact
0,2,1,300,1,accesses,30,exact
0,2,1,300,,accesses per cycle,0.1,exact
0,network,2,200,0,cycles,200,exact
0,network,2,200,1,accesses,100,exact
0,network,2,200,,accesses per cycle,0.5,exact
END
    sonde counters --tasks --json --names "$names" c | python3 "$tests/read_back.py" rows |
        cmp - shares.csv
    sonde counters --tasks --names "$names" c | grep 'task network: 200 cycles .* in 2 slices'
    grep -qF '<td>task network<td class="n">2<td class="n">200<td class="n">200<td class="n">100' report.html
}

test_a_lost_switch_gives_its_slice_and_spans_to_no_task() {
    {
        switch_to 100 1 && echo 'r 110 0 0 0xFF00 10'
        switch_to 200 2 && echo 'r 210 0 1 0xFF00 110' && begin 220 $frame
        printf '%s\n' 'd 300 1 1' 'r 310 0 2 0xFF00 210' 'p 320 1' && end 350 $frame
        switch_to 400 1 && echo 'r 410 0 3 0xFF00 310'
    } | view_all
    spans_are frame,220,,no_end,2 frame,,350,no_begin,
    sonde counters --tasks --csv --names "$names" c | tail -n +2 | xargs |
        grep -x '0,network,1,100,0,cycles,100,partial 0,,2,200,0,cycles,200,partial'
}

# ---------------------------------------------------------------- counters

test_missing_copies_leave_no_delta_and_a_partial_total() {
    printf 'r %s\n' '685 2 0 0 95' '103709 2 94 0 1096' '104805 2 95 0 1096' | view_all
    grep -q '^103709,.*,cycles,1096,,,unknown,' counters.csv
    total_is 1,191 partial
    [[ $(grep -c '^TYPE_COUNTER.*cycles, per cycle' perfetto.txt) == 1 ]]
}

test_a_samplers_packet_between_copies_is_no_missing_copy() {
    printf 'r %s\n' '100 2 0 0 100' '200 2 2 0 100' '650 1 0 0 450' '1150 1 1 0 950' | view_all
    total_is 1,150 exact
}

test_a_late_first_sample_makes_its_packet_no_missing_copy() {
    printf 'r %s\n' '100 0 1 0 100' '1500 1 0 0 1500' '1550 1 1 0 1550' '2300 1 2 0 2300' | view_all
    total_is 2,300 exact
}

test_a_clear_and_a_sample_of_one_time_count_nothing_twice() {
    printf '%s\n' x 'r 4 1 0 0 10120' 'r 7 2 1 0 20197' 'r 7 1 1 0 20120' 'r 11 1 2 0 9923' \
        'r 14 2 2 0 20107' 'r 14 1 3 0 5' 'r 17 1 4 0 10005' 'r 20 1 5 0 20005' | view_all
    total_is 60,309 exact
    grep ',sample,.*,cycles,' counters.csv | cut -d, -f12 | paste -sd/ | grep -x '/////10000'
}

test_a_ratio_covers_the_same_time_in_both_counters() {
    printf 'r %s\n' '2964 0 0 0 2051 2051' '5050 0 1 0 4137' '7136 0 2 0 6223' | view_all
    grep -qE '# +1.000  accesses per cycle \(partial\)$' counters.txt
    grep -qE '2,051 +accesses +up to cycle 2,964$' counters.txt
    grep -qF '>1 overall (partial)<' report.html
    total_is 6,223 exact
}

test_a_clear_through_the_register_makes_the_totals_of_format_1_partial() {
    printf 'r %s\n' '1988 1 0 0 1075 1075' '2988 5 1 0 2075 680' '3988 1 2 0 3075 1680' | view_all
    total_is 2,075 partial
}

test_a_context_switch_makes_the_totals_of_format_1_partial() {
    printf 'r %s\n' '1955 2 0 0 1000' '3041 2 1 0 1000' '4208 6 3 0 2000' '5375 6 5 0 2000' | view_all
    total_is 2,000 partial
}

test_a_ratio_has_no_value_while_its_denominator_is_zero() {
    printf 's %s\n' '1000 0 0 0' '2000 1000 100 80' '8000 7000 100 80' '9000 8000 200 130' | view_all
    sed -n 's/^TYPE_COUNTER|\(.*\)0|miss percent|/\1=/p' perfetto.txt | xargs |
        grep -x '1000=80.0 2000=nan 8000=50.0'
    grep -q '"cycle":8000.*"miss percent":null.*"miss percent":"unknown"' counters.json
    [[ $(grep -c 'miss percent' counters.csv) == 2 && $(grep -c 'miss percent' ctf.txt) == 2 ]]
}

# ---------------------------------------------------------------- losses

events() {
    for ((time = $1; time < $2; time += 10)); do echo "e $time 0 0 0 0 1 2"; done
}

test_losses_are_unknown_without_a_report_and_partial_without_a_flush() {
    { echo n && events 1000 9000; } | view_all
    grep -qE '^  dropped +unknown' info.txt
    grep -qF '>Unknown</b><span>events dropped or lost<' report.html
    grep -q 'losses are unknown' events.txt
    grep -q 'losses are unknown' perfetto.txt
    grep -q 'loss = "unreported"' ctf.txt
    { printf '%s\n' n 'd 500 0 7' 'p 600 1' && events 1000 9000; } | view_all
    grep -qE '^  dropped +7 .*\(partial\)$' info.txt
    grep -qF '>7</b><span>events dropped or lost (partial)<' report.html
}

test_without_a_flush_a_quiet_category_may_lack_all_after_its_last_event() {
    { echo n && span 500 600 $frame && echo 'p 700 2' && events 1000 30000; } | view_all --to 2000
    grep -qE '^frame +work +- +1 +100 .*partial' spans.txt
    grep -qE '^  cycles 701 to [0-9,]+: losses are unknown$' info.txt
}

test_a_flush_does_not_end_the_pause_between_reports_of_drops() {
    {
        printf '%s\n' n 'd 500 0 7' 'p 600 1' 'p 700 2'
        for n in {400..2200}; do span $((2 * n)) $((2 * n + 1)) $frame; done
    } | view_all
    [[ $(grep -c ',gap,' spans.csv) -gt 1700 && $(grep -c ',whole,' spans.csv) == 0 ]]
}

test_a_dump_of_a_running_recorder_has_whole_spans_between_its_ends() {
    { printf '%s\n' n 'w 3' && for n in {1..3000}; do span $((100 * n)) $((100 * n + 30)) $frame; done; } | view_all
    (($(grep -c ',whole,' spans.csv) > 900))
    tail -n 2 spans.csv | grep ',gap,'
}

test_overwritten_events_cover_the_time_up_to_the_busy_categorys_first() {
    { printf '%s\n' 'w 2' 'e 955 0 1 0 7' && events 965 50965; } | view_all
    local whole_from count
    whole_from=$(sonde events --csv --channel 0 c | sed -n 2p | cut -d, -f1)
    count=$((5001 - $(info_row decoded c)))
    ((whole_from > 40000))
    tr -d , <info.txt | grep -x "  cycles 955 to $whole_from: $count events overwritten"
    grep -q "^  955  --- gap up to cycle $whole_from:" events.txt
    grep -q "^\[0*$whole_from\] sonde:loss_end" ctf.txt
    [[ $(discarded) == "$count" ]]
    python3 "$tests/read_back.py" slices <trace.pb | grep "overwritten,955,$whole_from\$"
    grep -qE '<s style="left:0.0%;width:[89][0-9]\.[05]%">' report.html
}

test_every_trigger_is_shown() {
    printf '%s\n' 'e 1285 0 0 0 0' 'p 1485 0x108' 'p 1485 0x110' 'p 2650 0x408' 'p 2650 0x410' \
        'e 3000 0 0 0 0' | view_all
    grep '^  trigger' info.txt | xargs |
        grep -x 'trigger input, in cycle 1,485 trigger counter, in cycle 2,650'
    [[ $(grep -c '^TYPE_INSTANT|[0-9]*|trigger|' perfetto.txt) == 2 ]]
    [[ $(grep -c sonde:trigger ctf.txt) == 2 ]]
    grep -qF '<td>counter<td class="n">2,650' report.html
}

test_every_ctf_packet_of_losses_holds_an_event() {
    make_capture lossy 1000 c
    sonde export --ctf ctf c
    [[ $(python3 "$tests/read_back.py" ctf_packets <ctf/dropped_1 | xargs) == \
        "0 100 100 200 200 300 300 400 400 500" ]]
}

run_tests
