#!/usr/bin/env bash
# Captures as they arrive (docs/files.md), and the stored captures of every format.
# shellcheck disable=SC2317 # run_tests calls the tests
# shellcheck source=sw/cli/tests/common.sh
source "$(dirname "$0")/common.sh"
dump=$tests/format1/dump.bin
chunks=$tests/format1/chunks.bin
stored=("$dump" "$chunks" "$tests"/format2/{dump,compressed,chunks}.bin)
boot=$'\e[1mU-Boot 2023.01\e[0m\r\nDRAM:  deadbeef\r\n'

listing() { python3 "$tests/listing.py" "$@"; }

contents() {
    sonde events --csv "$@"
    sonde counters --csv "$@"
}

# reads_as CLEAN ARGUMENT...: the same events and records, with status 0 and no message.
reads_as() {
    contents "$1" >wanted
    contents "${@:2}" >got 2>err
    cmp got wanted
    [[ ! -s err ]]
}

# splice FILE OFFSET BYTES_REMOVED [TEXT_ADDED]
splice() {
    head -c "$2" "$1"
    printf %s "${4-}"
    tail -c +$(($2 + $3 + 1)) "$1"
}

# lacks_at_most PACKETS CLEAN DAMAGED: with status 3, and no event that CLEAN does not have.
lacks_at_most() {
    sonde events --csv "$2" | sort >all
    exits 3 events --csv "$3"
    [[ -z $(sort out | comm -13 all -) ]]
    (($(packets "$3") + $1 >= $(packets "$2")))
    [[ $(info_row 'samples overwritten' "$3") == 0 ]]
}

packets() {
    { sonde info "$1" 2>/dev/null || (($? == 3)); } |
        awk '/^Packets/, /^$/ { sum += $2 } END { print sum }'
}

# Usage: within_seconds CPU_SECONDS COMMAND...
within_seconds() { (ulimit -t "$1" && "${@:2}"); }

# ---------------------------------------------------------------- stored captures

# The RTL wrote these in one run of the first release, from format1/events.csv, while counter 0
# counted every cycle. They must decode for as long as format 1 is read, so never write them anew.
test_reads_stored_captures_of_format_1() {
    for capture in "$dump" "$chunks"; do
        exits 0 events --csv "$capture"
        [[ ! -s err ]]
        from_first_cycle <out | cmp - "$tests/format1/events.csv"
        exits 0 counters --csv "$capture"
        [[ $(grep -c ',sample,.*,0,,[0-9]*,1000,1000,exact,[0-9]*,exact$' out) == 5 && $(grep -c ',copy,42,' out) == 3 ]]
    done
}

# Likewise for format 2, from the RTL of `small` with TRACE_COMPRESS=1. Two counters counted every
# cycle; software cleared the second once, and the last copy cleared both.
test_reads_stored_captures_of_format_2() {
    for capture in "$tests"/format2/{dump,compressed,chunks}.bin; do
        exits 0 events --csv "$capture"
        [[ ! -s err ]]
        from_first_cycle <out | cmp - "$tests/format2/events.csv"
        sonde counters --csv "$capture" | cut -d, -f1-16 | cmp - "$tests/format2/counters.csv"
        sonde info "$capture" | grep -x '  build id  *0123456789abcdef'
        sonde info "$capture" | grep -x '  TRACE_COMPRESS=1  *NO_FORMAT_1=0  *NO_RECORDER=0'
    done
    [[ $(sonde info "$tests/format1/dump.bin") != *TRACE_COMPRESS* ]]
    (($(info_row data "$tests/format2/compressed.bin") < $(info_row data "$tests/format2/dump.bin")))
}

# The same events, from sources that drop, filled a ring of one block before an abort.
test_a_stored_full_ring_of_format_2_has_its_totals() {
    cp "$tests/format2/full.bin" c
    all_outputs_agree c
    from_first_cycle <events.csv | sort | comm -23 - <(sort "$tests/format2/events.csv") | cmp - /dev/null
    local missing=$((700 - $(info_row decoded c)))
    ((missing > 100 && $(info_row offered c) == 700 && $(discarded) == missing))
    ((missing == $(info_row dropped c) + $(info_row lost c)))
    grep -qF ">$missing</b><span>events dropped or lost<" report.html
}

test_a_capture_of_format_2_carries_its_names_until_others_are_given() {
    for capture in "$tests"/format2/{dump,chunks}.bin; do
        sonde report -o - "$capture" | grep 'title="frame: '
        sonde counters "$capture" | grep ' cleared .*partial'
        sonde counters --names "$tests/names.csv" "$capture" | grep ' instructions .*partial'
    done
}

# ---------------------------------------------------------------- wrappings

test_boot_text_or_other_memory_before_the_signature_is_skipped() {
    for capture in "${stored[@]}"; do
        splice "$capture" 0 0 "$boot" >text
        reads_as "$capture" text
        # A program that holds the signature, as firmware with the driver does.
        cat "$SONDE" "$capture" >memory
        reads_as "$capture" memory
    done
}

test_gzip_is_read_and_its_damage_is_told() {
    gzip <"$dump" >c.gz
    reads_as "$dump" c.gz
    gzip -c "$dump" | sonde events --csv - | cmp - <(sonde events --csv "$dump")
    { head -c 5000 "$dump" | gzip && tail -c +5001 "$dump" | gzip; } >members.gz
    reads_as "$dump" members.gz
    listing gdb-words <"$dump" | gzip >listing.gz
    reads_as "$dump" listing.gz
    head -c -500 c.gz >short.gz
    lacks_at_most 100 "$dump" short.gz
    grep -q 'gzip data is damaged or cut off' err
    (($(wc -l <out) > 100))
}

test_swapped_words_are_put_right() {
    for bytes in 2 4 8 16; do
        listing "swapped-$bytes" <"$dump" >swapped
        reads_as "$dump" swapped
    done
}

test_intel_hex_and_s_records_are_read() {
    for capture in "$dump" "$tests/format2/dump.bin"; do
        for address in 0 0xFF000 0x8000F000; do
            for kind in ihex srec verilog; do
                objcopy -I binary -O $kind --change-addresses $address "$capture" records
                reads_as "$capture" records
            done
        done
    done
}

test_listings_of_debuggers_and_boot_loaders_are_read() {
    for style in u-boot-{bytes,halves,words,quads} openocd-{bytes,words} gdb-{bytes,words,giants} litex; do
        { echo "$boot" && listing "$style" <"$dump"; } >listed
        reads_as "$dump" listed
    done
}

test_listings_of_xxd_and_od_are_read() {
    local command
    for command in xxd 'xxd -a' 'xxd -u -g 1' 'xxd -e' 'xxd -c 32' 'xxd -p' 'od -A x -t x1z' 'od -A x -t x4'; do
        for capture in "$dump" "$tests/format2/chunks.bin"; do
            $command "$capture" >listed
            reads_as "$capture" listed
        done
    done
}

# Words that nothing wrote are x.
test_writememh_is_read_at_any_width() {
    cat >save.v <<'END'
module save;
  parameter BITS = 32;
  reg [BITS-1:0] memory[0:8*32768/BITS-1];
  integer file, at, value;
  initial begin
    file = $fopen("c", "rb");
    at = 8 * 1024;
    for (value = $fgetc(file); value >= 0; value = $fgetc(file)) begin
      memory[at/BITS][at%BITS+:8] = value;
      at = at + 8;
    end
    $writememh("memory.hex", memory);
  end
endmodule
END
    cp "$dump" c
    for bits in 8 32 64 128; do
        iverilog -P save.BITS=$bits -o save save.v
        vvp -n save
        reads_as c memory.hex
    done
}

test_a_listing_reads_the_same_however_a_terminal_saved_it() {
    listing u-boot-words <"$dump" >plain
    sed 's/$/\r/' plain >crlf
    sed 's/^/[2024-05-01 12:00:00.123] /' plain >stamped
    iconv -t UTF-16 crlf >wide
    sed '100i [  12.345678] eth0: link up' plain >interrupted
    for file in crlf stamped wide interrupted; do
        reads_as "$dump" $file
    done
}

test_a_line_that_a_listing_lacks_costs_only_its_packets() {
    listing u-boot-words <"$dump" | sed 900d >listed
    lacks_at_most 2 "$dump" listed
    objcopy -I binary -O ihex "$dump" records
    sed -i '900s/^:10/:11/' records
    lacks_at_most 2 "$dump" records
}

# ---------------------------------------------------------------- damage

test_a_lost_or_added_byte_costs_one_packet_and_gives_code_3() {
    for capture in "${stored[@]}"; do
        for offset in 1000 5000; do
            splice "$capture" $offset 1 >shorter
            lacks_at_most 1 "$capture" shorter
            splice "$capture" $offset 0 x >longer
            lacks_at_most 1 "$capture" longer
        done
    done
}

test_console_text_after_chunks_gets_a_note() {
    for capture in "$chunks" "$tests/format2/chunks.bin"; do
        { cat "$capture" && echo 'done.'; } >log
        exits 0 events --csv log
        grep -q 'note: .*text among the chunks' err
        sonde events --csv "$capture" | cmp - out
    done
}

test_each_capture_of_a_file_can_be_read_and_the_user_is_told() {
    make_capture chunks 100 second
    for capture in "${stored[@]}"; do
        { cat "$capture" && echo "$boot" && cat second; } >log
        exits 0 events --csv log
        grep -q 'first of 2 captures.*--capture' err
        sonde events --csv "$capture" | cmp - out
        sonde events --csv --capture 2 log | cmp - <(sonde events --csv second)
    done
    refuses 1 'no capture 3: the file holds 2' info --capture 3 log
}

# The pipe holds the command back, as a pager does.
test_a_file_that_is_rewritten_meanwhile_gives_an_error_and_no_row_of_the_other_run() {
    make_capture mixed 100000 c all
    make_capture tiny 100000 other
    { sonde events --csv c 2>err || echo $? >code; } |
        { read -r line && dd if=other of=c conv=notrunc && echo "$line" && cat; } >out
    [[ $(<code) == 1 ]]
    grep -q 'changed while it was being read' err
    cmp -n "$(wc -c <out)" out all
}

# ---------------------------------------------------------------- cost

test_overlapping_areas_are_refused() {
    cp "$dump" c
    chmod u+w c
    dd if="$dump" of=c bs=1 skip=128 seek=152 count=8 conv=notrunc
    refuses 1 'areas overlap' counters c
}

test_false_packet_headers_take_linear_time() {
    for format in '' -2; do
        make_capture "mixed$format" 700000 c
        python3 - <<'END'
with open("c", "r+b") as file:
    file.seek(4096)
    file.write(bytes.fromhex("3f1000a0 000000f0") * (10_000_000 // 8))
END
        within_seconds 2 sonde info c || (($? == 3))
    done
    rm c
}

test_size_takes_no_time_for_the_gaps_of_a_workload() {
    printf '%s\n' cycle,source,channel,class,id 0,0,0,0,1 1000000000000,0,0,0,2 >far.csv
    within_seconds 2 exits 0 size far.csv
}

run_tests
