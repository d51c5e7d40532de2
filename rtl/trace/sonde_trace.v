// The trace: events in, trace packets out to a ring in memory. docs/internals.md has the tour.
//
//   queues -> packer -> pool -> unloader -> ring -> sonde_bus_write
//     '-> sweep -> report -^ '---> final ----^
//           '-> control, room ---------------'
`default_nettype none

module sonde_trace #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer TRACE_BUFFER_BYTES = 256,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer TRACE_COMPRESS = 0,
    parameter integer EXTERNAL_TIME = 0,
    parameter integer NO_FORMAT_1 = 0,
    parameter integer NO_RECORDER = 0,
    parameter [63:0] WINDOW_BASE = 0  // the address bits beyond AXI_ADDR_WIDTH
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [11:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    // From sonde_timebase
    input wire [55:0] now,
    input wire new_epoch,  // bits 55:16 of the time changed in the cycle before
    // The fields of FORMAT
    input wire format_2,
    input wire compress,
    // As on the top module
    input wire [TRACE_SOURCES-1:0] trace_valid,
    output wire [TRACE_SOURCES-1:0] trace_ready,
    input wire [8*TRACE_SOURCES-1:0] trace_channel,
    input wire [4*TRACE_SOURCES-1:0] trace_class,
    input wire [8*TRACE_SOURCES-1:0] trace_id,
    input wire [4*TRACE_SOURCES-1:0] trace_length,
    input wire [32*TRACE_PAYLOAD_WORDS*TRACE_SOURCES-1:0] trace_payload,
    input wire error_in,
    input wire trigger_in,
    output wire trigger_out,
    input wire counter_trigger,  // a pulse from the counter bank
    // Beats for sonde_bus_write. A transfer is one sync record or one trace packet
    output wire write_valid,
    input wire write_ready,
    output wire [AXI_ADDR_WIDTH-1:0] write_addr,  // of this beat
    output wire [11:0] write_more,  // beats that follow in its transfer
    output wire write_report,  // the transfer is a report
    output wire write_first,  // of its transfer
    output wire write_packet,  // the transfer is no sync record
    output wire [31:0] write_place,  // the beat's position, as the checksum mixes it in
    input wire write_settled,  // the port has put an interrupted transfer's checksum aside
    output wire [AXI_DATA_WIDTH-1:0] write_data,
    // Memory's answers, one for each burst
    input wire answer_valid,
    input wire answer_final,  // the burst ended its transfer
    input wire answer_report,  // which was a report
    input wire [12:0] answer_end,  // offset in its block of the byte after the burst
    output wire irq,  // some flag is set and enabled
    output reg idle  // nothing is on its way to memory
);

  `include "sonde_format.vh"

  localparam integer SOURCES = TRACE_SOURCES;
  localparam integer CHANNEL_BITS = TRACE_CHANNELS == 1 ? 1 : $clog2(TRACE_CHANNELS);
  localparam integer CLASS_BITS = TRACE_CLASSES == 1 ? 1 : $clog2(TRACE_CLASSES);
  localparam integer CATEGORY_BITS = CHANNEL_BITS + CLASS_BITS;
  localparam integer LENGTH_BITS = $clog2(TRACE_PAYLOAD_WORDS + 1);
  localparam integer HEAD_BITS = CATEGORY_BITS + 8 + LENGTH_BITS;
  localparam integer BUFFER_BITS = $clog2(TRACE_BUFFERS);
  localparam integer WORD_BITS = $clog2(TRACE_BUFFER_BYTES / 4);
  localparam integer BLOCK_BITS = AXI_ADDR_WIDTH < 43 ? AXI_ADDR_WIDTH - 12 : 31;
  // A pool twice as wide as a 64-bit bus keeps that bus busy with events of any length.
  localparam integer LANES = AXI_DATA_WIDTH == 32 ? 1 : 4;
  localparam integer REPORT_ADDR = TRACE_BUFFERS << WORD_BITS;
  localparam integer REPORT_WORDS = SONDE_REPORT_HEAD_WORDS + SONDE_REPORT_SOURCE_WORDS * SOURCES +
      SONDE_REPORT_TAIL_WORDS;
  localparam integer REPORT_BYTES = 4 * (REPORT_WORDS + 1);  // with its checksum
  localparam integer FINAL_ADDR = REPORT_ADDR + REPORT_BYTES / 4;
  localparam integer POOL_WORDS = FINAL_ADDR + REPORT_BYTES / 4;
  localparam integer BUFFER_BYTES = TRACE_BUFFER_BYTES << TRACE_COMPRESS;  // a packet can grow
  localparam integer LONGEST = REPORT_BYTES > BUFFER_BYTES ? REPORT_BYTES : BUFFER_BYTES;
  localparam integer MORE_BITS = $clog2(8 * LONGEST / AXI_DATA_WIDTH);
  localparam integer SWEEP_CYCLES = 28 + 2 * SONDE_REPORT_SOURCE_WORDS * SOURCES;
  // A post-trigger limit's flip-flops count more beats than a sweep and its pipeline have cycles.
  localparam integer LIMIT_BITS = $clog2(SWEEP_CYCLES + 16) + $clog2(AXI_DATA_WIDTH / 8);
  // Only one word of the pool reaches the ring's register within a cycle.
  localparam integer OUTPUT_DELAY = LANES > 1 || TRACE_COMPRESS != 0 ? 1 : 0;

  // ---- Registers and control

  wire [AXI_ADDR_WIDTH-1:12] base;
  wire [BLOCK_BITS-1:0] index;
  wire [SOURCES-1:0] source_on, source_drop;
  wire [TRACE_CHANNELS-1:0] channel_enable;
  wire [TRACE_CLASSES-1:0] class_enable;
  wire [43:0] head;
  wire [31:0] setting_bits, sum;
  wire [23:3] age;
  wire [3:0] triggers, trigger_causes;
  wire [1:0] state, is_limit, borrow, borrow_taken;
  wire clear, start, flush, stop, abort, software_trigger, at_rest, set_index, set_age;
  wire recorder, no_byte_limit, no_cycle_limit, final_report, has_age, has_watermark;
  wire armed, running, flushing, has_stopped, aborting, above_watermark, wrote_beat, age_tick;
  wire request_error, request_trigger, request_stop, dropped, report_done, flush_done, stop_done;
  wire reads_total, accesses_setting, sweep_done, is_answer, stamp_trigger, triggered;

  sonde_trace_regs #(
      .TRACE_SOURCES(TRACE_SOURCES),
      .TRACE_CHANNELS(TRACE_CHANNELS),
      .TRACE_CLASSES(TRACE_CLASSES),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BLOCK_BITS(BLOCK_BITS),
      .NO_FORMAT_1(NO_FORMAT_1),
      .NO_RECORDER(NO_RECORDER),
      .WINDOW_BASE(WINDOW_BASE)
  ) u_regs (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start),
      .reg_write(reg_write),
      .reg_addr(reg_addr),
      .reg_wdata(reg_wdata),
      .reg_done(reg_done),
      .reg_error(reg_error),
      .reg_rdata(reg_rdata),
      .format_2(format_2),
      .clear(clear),
      .start(start),
      .flush(flush),
      .stop(stop),
      .abort(abort),
      .software_trigger(software_trigger),
      .recorder(recorder),
      .no_byte_limit(no_byte_limit),
      .no_cycle_limit(no_cycle_limit),
      .final_report(final_report),
      .triggers(triggers),
      .base(base),
      .age(age),
      .has_age(has_age),
      .has_watermark(has_watermark),
      .source_on(source_on),
      .source_drop(source_drop),
      .channel_enable(channel_enable),
      .class_enable(class_enable),
      .at_rest(at_rest),
      .set_index(set_index),
      .set_age(set_age),
      .state(state),
      .running(running),
      .flushing(flushing),
      .trigger_causes(trigger_causes),
      .index(index),
      .head(head),
      .flush_done(flush_done),
      .trigger_out(trigger_out),
      .has_stopped(has_stopped),
      .dropped(dropped),
      .above_watermark(above_watermark),
      .reads_total(reads_total),
      .accesses_setting(accesses_setting),
      .setting_bits(setting_bits),
      .sum(sum),
      .is_answer(is_answer),
      .sweep_done(sweep_done),
      .irq(irq)
  );

  sonde_trace_control #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .LIMIT_BITS(LIMIT_BITS),
      .NO_RECORDER(NO_RECORDER)
  ) u_control (
      .clk(clk),
      .rst(rst),
      .error_in(error_in),
      .trigger_in(trigger_in),
      .counter_trigger(counter_trigger),
      .trigger_out(trigger_out),
      .clear(clear),
      .start(start),
      .stop(stop),
      .abort(abort),
      .software_trigger(software_trigger),
      .recorder(recorder),
      .no_byte_limit(no_byte_limit),
      .no_cycle_limit(no_cycle_limit),
      .triggers(triggers),
      .age(age),
      .has_age(has_age),
      .set_age(set_age),
      .sum(sum),
      .is_limit(is_limit),
      .borrow(borrow),
      .borrow_taken(borrow_taken),
      .triggered(triggered),
      .stamp_trigger(stamp_trigger),
      .state(state),
      .armed(armed),
      .running(running),
      .trigger_causes(trigger_causes),
      .has_stopped(has_stopped),
      .request_error(request_error),
      .request_trigger(request_trigger),
      .request_stop(request_stop),
      .stop_done(stop_done),
      .flushing(flushing),
      .wrote_beat(wrote_beat),
      .aborting(aborting),
      .age_tick(age_tick)
  );

  // ---- Sources, their totals, and the reports on them

  wire [SOURCES*32*TRACE_PAYLOAD_WORDS-1:0] payloads;
  wire [SOURCES*4-1:0] fates;
  wire [SOURCES-1:0] next_source, payload_read, payload_popped;
  wire [HEAD_BITS-1:0] next_head;
  wire [55:0] event_time;
  wire next_ready, next_event, next_mark, next_epoch, gave_way, time_read;
  wire crowded, backlog, queues_empty, overflowing, final_wanted, final_composed;
  wire [$clog2(POOL_WORDS)-1:0] report_addr;
  wire [31:0] report_word;
  wire [2:0] mark_reason;
  wire [31:0] block;
  wire stamp_drop, report_due, drop_time_due, count_due, trigger_time_due, causes_due;
  wire comparisons_due, clearing, is_begun, is_free, is_index, is_unread, is_excess;
  wire mark, report_claim, composing, report_idle, place_event, epoch_passes;

  sonde_trace_queues #(
      .TRACE_SOURCES(TRACE_SOURCES),
      .TRACE_CHANNELS(TRACE_CHANNELS),
      .TRACE_CLASSES(TRACE_CLASSES),
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
      .CHANNEL_BITS(CHANNEL_BITS),
      .CLASS_BITS(CLASS_BITS),
      .LENGTH_BITS(LENGTH_BITS),
      .EXTERNAL_TIME(EXTERNAL_TIME),
      .NO_RECORDER(NO_RECORDER)
  ) u_queues (
      .clk(clk),
      .rst(rst),
      .now(now),
      .new_epoch(new_epoch),
      .trace_valid(trace_valid),
      .trace_ready(trace_ready),
      .trace_channel(trace_channel),
      .trace_class(trace_class),
      .trace_id(trace_id),
      .trace_length(trace_length),
      .trace_payload(trace_payload),
      .source_on(source_on),
      .source_drop(source_drop),
      .channel_enable(channel_enable),
      .class_enable(class_enable),
      .keeps_newest(format_2 && recorder),
      .armed(armed),
      .overflowing(overflowing),
      .fates(fates),
      .dropped(dropped),
      .mark(mark),
      .next_ready(next_ready),
      .next_event(next_event),
      .next_mark(next_mark),
      .next_epoch(next_epoch),
      .next_source(next_source),
      .next_head(next_head),
      .gave_way(gave_way),
      .place_event(place_event),
      .epoch_passes(epoch_passes),
      .time_read(time_read),
      .payload_read(payload_read),
      .payload_popped(payload_popped),
      .event_time(event_time),
      .payloads(payloads),
      .crowded(crowded),
      .backlog(backlog),
      .empty(queues_empty)
  );

  sonde_trace_sweep #(
      .TRACE_SOURCES(TRACE_SOURCES),
      .EXTERNAL_TIME(EXTERNAL_TIME),
      .BLOCK_BITS(BLOCK_BITS),
      .LIMIT_BITS(LIMIT_BITS),
      .NO_RECORDER(NO_RECORDER)
  ) u_sweep (
      .clk(clk),
      .rst(rst),
      .now(now),
      .fates(fates),
      .stamp_drop(stamp_drop),
      .stamp_trigger(stamp_trigger),
      .clear(clear),
      .reads_total(reads_total),
      .accesses_setting(accesses_setting),
      .reg_write(reg_write),
      .reg_addr(reg_addr[9:2]),
      .reg_wdata(reg_wdata),
      .setting_bits(setting_bits),
      .done(sweep_done),
      .triggered(triggered),
      .borrow(borrow),
      .borrow_taken(borrow_taken),
      .block(block[BLOCK_BITS:0]),
      .head_block(head[12+:BLOCK_BITS+1]),
      .index(index),
      .comparisons_due(comparisons_due),
      .clearing(clearing),
      .sum(sum),
      .is_answer(is_answer),
      .is_limit(is_limit),
      .is_begun(is_begun),
      .is_free(is_free),
      .is_index(is_index),
      .is_unread(is_unread),
      .is_excess(is_excess),
      .report_due(report_due),
      .drop_time_due(drop_time_due),
      .count_due(count_due),
      .trigger_time_due(trigger_time_due),
      .causes_due(causes_due)
  );

  sonde_trace_report #(
      .POOL_WORDS(POOL_WORDS),
      .REPORT_ADDR(REPORT_ADDR),
      .FINAL_ADDR(FINAL_ADDR),
      .SWEEP_CYCLES(SWEEP_CYCLES)
  ) u_report (
      .clk(clk),
      .rst(rst),
      .clear(clear),
      .request_flush(flush),
      .request_error(request_error),
      .request_trigger(request_trigger),
      .request_stop(request_stop),
      .dropped(dropped),
      .trigger_causes(trigger_causes),
      .overflowing(overflowing),
      .final_wanted(final_wanted),
      .final_composed(final_composed),
      .stamp_drop(stamp_drop),
      .report_due(report_due),
      .drop_time_due(drop_time_due),
      .count_due(count_due),
      .trigger_time_due(trigger_time_due),
      .causes_due(causes_due),
      .sum(sum),
      .mark(mark),
      .mark_reason(mark_reason),
      .report_claim(report_claim),
      .report_addr(report_addr),
      .report_word(report_word),
      .composing(composing),
      .report_done(report_done),
      .flush_done(flush_done),
      .stop_done(stop_done),
      .flushing(flushing),
      .idle(report_idle)
  );

  // ---- Into the pool

  wire [SOURCES-1:0] place_source;
  wire [CATEGORY_BITS-1:0] closed_category;
  wire [BUFFER_BITS-1:0] place_buffer, closed_buffer;
  wire [WORD_BITS-1:0] place_word, closed_words, closed_events;
  wire [LENGTH_BITS-1:0] coming_length, place_length;
  wire [TRACE_BUFFERS-1:0] unloaded;
  wire [$clog2(POOL_WORDS)-1:$clog2(AXI_DATA_WIDTH/32)] pool_addr;
  wire [AXI_DATA_WIDTH-1:0] pool_data;
  wire [7:0] place_id;
  wire [2:0] closing_reason;
  wire place_ready, coming_event, coming_timed, closing, pool_read, packer_empty;

  sonde_trace_packer #(
      .TRACE_SOURCES(TRACE_SOURCES),
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .TRACE_BUFFERS(TRACE_BUFFERS),
      .CATEGORIES(TRACE_CHANNELS * TRACE_CLASSES),
      .CATEGORY_BITS(CATEGORY_BITS),
      .LENGTH_BITS(LENGTH_BITS),
      .WORD_BITS(WORD_BITS)
  ) u_packer (
      .clk(clk),
      .rst(rst),
      .next_ready(next_ready),
      .next_event(next_event),
      .next_mark(next_mark),
      .next_epoch(next_epoch),
      .next_source(next_source),
      .next_head(next_head),
      .gave_way(gave_way),
      .time_read(time_read),
      .payload_read(payload_read),
      .payload_popped(payload_popped),
      .crowded(crowded),
      .backlog(backlog),
      .mark_reason(mark_reason),
      .age_tick(age_tick),
      .epoch_passes(epoch_passes),
      .place_ready(place_ready),
      .coming_event(coming_event),
      .coming_timed(coming_timed),
      .coming_length(coming_length),
      .place_event(place_event),
      .place_buffer(place_buffer),
      .place_word(place_word),
      .place_source(place_source),
      .place_length(place_length),
      .place_id(place_id),
      .closing(closing),
      .closing_reason(closing_reason),
      .closed_buffer(closed_buffer),
      .closed_category(closed_category),
      .closed_words(closed_words),
      .closed_events(closed_events),
      .unloaded(unloaded),
      .empty(packer_empty)
  );

  sonde_trace_pool #(
      .TRACE_SOURCES(TRACE_SOURCES),
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .TRACE_BUFFERS(TRACE_BUFFERS),
      .LENGTH_BITS(LENGTH_BITS),
      .WORD_BITS(WORD_BITS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .LANES(LANES),
      .POOL_WORDS(POOL_WORDS)
  ) u_pool (
      .clk(clk),
      .rst(rst),
      .place_ready(place_ready),
      .coming_event(coming_event),
      .coming_timed(coming_timed),
      .coming_length(coming_length),
      .place_buffer(place_buffer),
      .place_word(place_word),
      .place_source(place_source),
      .place_length(place_length),
      .place_id(place_id),
      .payloads(payloads),
      .event_time(event_time),
      .report_claim(report_claim),
      .report_addr(report_addr),
      .report_word(report_word),
      .pool_read(pool_read),
      .pool_addr(pool_addr),
      .pool_data(pool_data)
  );

  // ---- Out to the ring

  wire [AXI_DATA_WIDTH-1:0] plain_data, packet_data;
  wire [MORE_BITS-1:0] plain_more, packet_more;
  wire [WORD_BITS-1:0] plain_events, packet_events;
  wire plain_valid, plain_ready, plain_first, plain_last, plain_report, compressor_empty;
  wire packet_valid, packet_ready, packet_first, packet_last, packet_report;
  wire [AXI_DATA_WIDTH-1:0] final_data;
  wire [$clog2(POOL_WORDS)-1:$clog2(AXI_DATA_WIDTH/32)] unloader_addr;
  wire unloader_read, pool_lent, ring_is_full, report_answered;
  wire final_owed, final_busy, final_valid, final_ready, final_first;

  sonde_trace_unloader #(
      .TRACE_BUFFERS(TRACE_BUFFERS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .CHANNEL_BITS(CHANNEL_BITS),
      .CLASS_BITS(CLASS_BITS),
      .WORD_BITS(WORD_BITS),
      .POOL_WORDS(POOL_WORDS),
      .REPORT_ADDR(REPORT_ADDR),
      .REPORT_WORDS(REPORT_WORDS),
      .MORE_BITS(MORE_BITS),
      .OUTPUT_DELAY(OUTPUT_DELAY)
  ) u_unloader (
      .clk(clk),
      .rst(rst),
      .composing(composing),
      .closing(closing),
      .closing_reason(closing_reason),
      .closing_buffer(place_buffer),
      .pool_lent(pool_lent),
      .may_be_lent(final_report),
      .pool_read(unloader_read),
      .pool_addr(unloader_addr),
      .pool_data(pool_data),
      .closed_buffer(closed_buffer),
      .closed_category(closed_category),
      .closed_words(closed_words),
      .closed_events(closed_events),
      .unloaded(unloaded),
      .packet_valid(plain_valid),
      .packet_ready(plain_ready),
      .packet_data(plain_data),
      .packet_first(plain_first),
      .packet_last(plain_last),
      .packet_more(plain_more),
      .packet_report(plain_report),
      .packet_events(plain_events)
  );

  sonde_trace_final #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .POOL_WORDS(POOL_WORDS),
      .REPORT_WORDS(REPORT_WORDS)
  ) u_final (
      .clk(clk),
      .rst(rst),
      .final_report(final_report && format_2),
      .request_stop(request_stop),
      .has_stopped(has_stopped),
      .final_wanted(final_wanted),
      .final_composed(final_composed),
      .pool_lent(pool_lent),
      .unloader_read(unloader_read),
      .unloader_addr(unloader_addr),
      .pool_read(pool_read),
      .pool_addr(pool_addr),
      .pool_data(pool_data),
      .ring_is_full(ring_is_full),
      .final_owed(final_owed),
      .final_busy(final_busy),
      .final_valid(final_valid),
      .final_ready(final_ready),
      .final_first(final_first),
      .final_data(final_data),
      .report_answered(report_answered)
  );

  generate
    if (TRACE_COMPRESS != 0) begin : g_compressor
      sonde_compressor #(
          .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
          .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
          .WORD_BITS(WORD_BITS),
          .MORE_BITS(MORE_BITS)
      ) u_compressor (
          .clk(clk),
          .rst(rst),
          .compress(compress),
          .empty(compressor_empty),
          .plain_valid(plain_valid),
          .plain_ready(plain_ready),
          .plain_data(plain_data),
          .plain_first(plain_first),
          .plain_last(plain_last),
          .plain_more(plain_more),
          .plain_report(plain_report),
          .plain_events(plain_events),
          .packet_valid(packet_valid),
          .packet_ready(packet_ready),
          .packet_data(packet_data),
          .packet_first(packet_first),
          .packet_last(packet_last),
          .packet_more(packet_more),
          .packet_report(packet_report),
          .packet_events(packet_events)
      );
    end else begin : g_no_compressor
      assign {packet_valid, packet_first, packet_last} = {plain_valid, plain_first, plain_last};
      assign {packet_data, packet_more} = {plain_data, plain_more};
      assign {packet_report, packet_events} = {plain_report, plain_events};
      assign {plain_ready, compressor_empty} = {packet_ready, 1'b1};

      wire unused_compress = compress;
    end
  endgenerate

  wire block_steps, index_moves, index_wraps, has_room, is_full, in_ring, past_end, all_answered;

  sonde_trace_room #(
      .BLOCK_BITS(BLOCK_BITS)
  ) u_room (
      .clk(clk),
      .rst(rst),
      .clear(clear),
      .recorder(recorder),
      .has_watermark(has_watermark),
      .head(head),
      .above_watermark(above_watermark),
      .answer_valid(answer_valid && !final_busy),
      .answer_end(answer_end),
      .comparisons_due(comparisons_due),
      .clearing(clearing),
      .sum(sum[BLOCK_BITS:0]),
      .is_begun(is_begun),
      .is_free(is_free),
      .is_index(is_index),
      .is_unread(is_unread),
      .is_excess(is_excess),
      .block(block),
      .block_steps(block_steps),
      .index_moves(index_moves),
      .index_wraps(index_wraps),
      .has_room(has_room),
      .is_full(is_full),
      .in_ring(in_ring),
      .past_end(past_end),
      .all_answered(all_answered)
  );

  sonde_trace_ring #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BLOCK_BITS(BLOCK_BITS),
      .WORD_BITS(WORD_BITS),
      .MORE_BITS(MORE_BITS),
      .REPORT_BYTES(REPORT_BYTES)
  ) u_ring (
      .clk(clk),
      .rst(rst),
      .clear(clear),
      .base(base),
      .at_rest(at_rest),
      .set_index(set_index),
      .new_index(reg_wdata[BLOCK_BITS-1:0]),
      .index(index),
      .block(block),
      .block_steps(block_steps),
      .index_moves(index_moves),
      .index_wraps(index_wraps),
      .has_room(has_room),
      .is_full(is_full),
      .in_ring(in_ring),
      .past_end(past_end),
      .all_answered(all_answered),
      .aborting(aborting),
      .wrote_beat(wrote_beat),
      .report_done(report_done),
      .packet_valid(packet_valid),
      .packet_ready(packet_ready),
      .packet_data(packet_data),
      .packet_first(packet_first),
      .packet_last(packet_last),
      .packet_more(packet_more),
      .packet_report(packet_report),
      .packet_events(packet_events),
      .ring_is_full(ring_is_full),
      .final_owed(final_owed),
      .final_busy(final_busy),
      .final_valid(final_valid),
      .final_ready(final_ready),
      .final_first(final_first),
      .final_data(final_data),
      .report_answered(report_answered),
      .write_valid(write_valid),
      .write_ready(write_ready),
      .write_addr(write_addr),
      .write_more(write_more),
      .write_report(write_report),
      .write_first(write_first),
      .write_packet(write_packet),
      .write_place(write_place),
      .write_settled(write_settled),
      .write_data(write_data),
      .answer_valid(answer_valid),
      .answer_final(answer_final),
      .answer_report(answer_report)
  );

  // A buffer counts as used until its last beat is in the unloader's stage 2.
  wire all_written = queues_empty && packer_empty && !plain_valid && compressor_empty &&
      !write_valid;

  always @(posedge clk) idle <= rst || all_written && report_idle;

endmodule

`resetall
