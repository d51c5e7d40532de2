// The injection DMA: fetches injection packets from FIFOs in memory, and moves counters for them.
// This module is the wiring that docs/internals.md draws.
`default_nettype none

module sonde_dma #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer WORD_WIDTH = 64,  // the bank's: 32 with a 32-bit bus, else 64
    parameter integer PLAIN_COUNTERS = 0,  // 1 removes loads
    parameter [63:0] WINDOW_BASE = 0  // the address bits from AXI_ADDR_WIDTH up
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [14:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    // Shared settings and time
    input wire [55:0] now,
    input wire keep_notes,
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    // To sonde_counter_bank
    output wire snap_valid,
    input wire snap_ready,
    output wire [$clog2(COUNTERS)-1:0] snap_first,
    output wire [$clog2(COUNTERS):0] snap_count,
    output wire snap_clear,
    output wire snap_load,
    input wire snap_taken,
    input wire word_next,
    input wire word_valid,
    input wire [WORD_WIDTH-1:0] word,
    output wire [WORD_WIDTH-1:0] load_word,
    input wire loaded,
    input wire reg_cleared,
    input wire reg_loaded,
    input wire reg_configured,
    input wire [$clog2(COUNTERS)-1:0] change_index,
    // To sonde_bus_read
    output wire read_valid,
    input wire read_ready,
    output wire [AXI_ADDR_WIDTH-1:0] read_addr,
    output wire [11:0] read_more,
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    input wire beat_last,
    input wire beat_error,
    // To sonde_bus_write
    output wire write_valid,
    input wire write_ready,
    output wire [AXI_ADDR_WIDTH-1:0] write_addr,
    output wire [11:0] write_more,
    output wire [4:0] write_tag,
    output wire write_first,
    output wire [AXI_DATA_WIDTH-1:0] write_data,
    input wire answer_valid,
    input wire answer_error,
    input wire answer_final,
    input wire [4:0] answer_tag,
    // Status
    output wire [INJECTION_FIFOS-1:0] irq,
    output reg idle  // no packet, sampler or record was pending in the cycle before
);

  `include "sonde_regs.vh"
  `include "sonde_format.vh"

  localparam integer FIFOS = INJECTION_FIFOS;
  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer FETCH_BITS = AXI_ADDR_WIDTH - 5 + 16 + 1 + 16;
  localparam integer JOB_BITS = AXI_ADDR_WIDTH - 4 + 16 + 2 * INDEX_BITS + 1 + 1;
  localparam integer SAMPLE_BITS = 32 + 24 + JOB_BITS;
  localparam integer FETCH_MORE = 8 * SONDE_INJECTION_BYTES / AXI_DATA_WIDTH - 1;

  wire [AXI_ADDR_WIDTH-1:5] fetch_addr;
  wire [AXI_ADDR_WIDTH-1:4] packet_addr, job_addr;
  wire [AXI_DATA_WIDTH-1:0] oldest;
  wire [WORD_WIDTH-1:0] record_word;
  wire [INDEX_BITS-1:0] packet_first, job_first;
  wire [INDEX_BITS:0] packet_count, job_count;
  wire [FIFOS-1:0] pending, busy, due, lapped, refuse, packet_fifo, job_fifo, complete, answered;
  wire [FIFOS*FETCH_BITS-1:0] fetch_fields;
  wire [FIFOS*SAMPLE_BITS-1:0] sample_jobs;
  wire [FIFOS*32-1:0] written, reg_values;
  wire [FIFOS*7-1:0] next_entry;
  wire [31:0] named, new_period, new_records, sample_number;
  wire [23:0] sample_missed;
  wire [15:0] new_slots, packet_tag, packet_number, job_tag, fetch_number, fetch_slots;
  wire [3:0] packet_code, complete_code;
  wire [2:0] job_fifo_index;
  wire [1:0] packet_operation;
  wire set_period, set_records, set_slots, fetch_valid, fetch_sampling, load_valid, engine_idle;
  wire packet_valid, packet_taken, packet_clear, packet_irq, packet_overwrite;
  wire job_sample, job_clear, job_starts, arm, record_sent, discard, complete_irq;
  wire job_runs, fields_read, number_read, record_valid, oldest_valid, emitting;
  wire beat_written = write_valid && write_ready;

  sonde_dma_regs #(
      .INJECTION_FIFOS(INJECTION_FIFOS)
  ) u_regs (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start),
      .reg_write(reg_write),
      .reg_addr(reg_addr),
      .reg_done(reg_done),
      .reg_error(reg_error),
      .reg_rdata(reg_rdata),
      .named(named),
      .written(written),
      .values(reg_values),
      .refuse(refuse),
      .complete(complete),
      .complete_code(complete_code),
      .next_entry(next_entry),
      .lapped(lapped)
  );

  // ---- The FIFOs and their samplers

  wire fetch_ready = read_ready && !load_valid;

  genvar f;
  generate
    for (f = 0; f < FIFOS; f = f + 1) begin : g_fifo
      wire [AXI_ADDR_WIDTH-1:5] slot_addr;
      wire [AXI_ADDR_WIDTH-1:4] addr;
      wire [INDEX_BITS-1:0] first;
      wire [INDEX_BITS:0] count;
      wire [31:0] sample_head, number;
      wire [23:0] missed;
      wire [15:0] fetched, slots, tag, sample_tail;
      wire sample_stop, set_tail, sampling, sample_ends, clear;
      wire own_job = job_sample && job_fifo[f];
      wire fetching = fetch_valid && packet_fifo[f];

      assign fetch_fields[f*FETCH_BITS+:FETCH_BITS] = {slot_addr, fetched, sampling, slots};
      assign sample_jobs[f*SAMPLE_BITS+:SAMPLE_BITS] = {
        number, missed, addr, tag, first, count, clear
      };

      sonde_dma_fifo #(
          .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
          .WINDOW_BASE(WINDOW_BASE)
      ) u_fifo (
          .clk(clk),
          .rst(rst),
          .named(named),
          .written(written[f*32+:32]),
          .reg_wdata(reg_wdata),
          .value(reg_values[f*32+:32]),
          .refuse(refuse[f]),
          .pending(pending[f]),
          .slot_addr(slot_addr),
          .fetched(fetched),
          .fetching(fetching),
          .fetch(fetching && fetch_ready),
          .complete(complete[f]),
          .complete_irq(complete_irq),
          .complete_failed(complete_code != SONDE_COMPLETION_OK),
          .next_entry(next_entry[7*f+:7]),
          .lapped(lapped[f]),
          .sample_stop(sample_stop),
          .set_tail(set_tail),
          .sampling(sampling),
          .sample_answered(answered[f]),
          .sample_ends(sample_ends),
          .sample_head(sample_head),
          .sample_tail(sample_tail),
          .busy(busy[f]),
          .irq(irq[f])
      );

      sonde_dma_sampler #(
          .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
          .INDEX_BITS(INDEX_BITS)
      ) u_sampler (
          .clk(clk),
          .rst(rst),
          .set_period(set_period && packet_fifo[f]),
          .set_records(set_records && packet_fifo[f]),
          .set_slots(set_slots && packet_fifo[f]),
          .new_period(new_period),
          .new_records(new_records),
          .new_slots(new_slots),
          .slots(slots),
          .arm(arm && job_fifo[f]),
          .packet_addr(packet_addr),
          .packet_tag(packet_tag),
          .packet_first(packet_first),
          .packet_count(packet_count),
          .packet_clear(packet_clear),
          .packet_overwrite(packet_overwrite),
          .sample_stop(sample_stop),
          .set_tail(set_tail),
          .new_tail(reg_wdata[15:0]),
          .due(due[f]),
          .in_job(job_runs && own_job),
          .take(fields_read && own_job),
          .numbered(number_read && own_job),
          .addr(addr),
          .tag(tag),
          .first(first),
          .count(count),
          .clear(clear),
          .number(number),
          .missed(missed),
          .sent(record_sent && own_job),
          .end_addr(write_addr[AXI_ADDR_WIDTH-1:4]),
          .answered(answered[f]),
          .sampling(sampling),
          .sample_ends(sample_ends),
          .sample_head(sample_head),
          .sample_tail(sample_tail)
      );
    end
  endgenerate

  // ---- Fetching. It shares the read port with loads, which go first.

  reg load_reads_q;  // the burst under way is a load's
  always @(posedge clk) begin
    if (read_ready || PLAIN_COUNTERS != 0) load_reads_q <= load_valid;
    idle <= rst || engine_idle && busy == 0 && pending == 0;
  end

  assign read_valid = fetch_valid || load_valid;
  assign read_addr = load_valid ? write_addr : {fetch_addr, 5'd0};
  assign read_more = load_valid ? write_more : FETCH_MORE[11:0];

  sonde_select #(
      .COUNT(FIFOS),
      .WIDTH(FETCH_BITS)
  ) u_fetch_fields (
      .select(FIFOS == 1 ? {FIFOS{1'b1}} : packet_fifo),
      .elements(fetch_fields),
      .element({fetch_addr, fetch_number, fetch_sampling, fetch_slots})
  );

  sonde_dma_fetch #(
      .COUNTERS(COUNTERS),
      .INJECTION_FIFOS(INJECTION_FIFOS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .PLAIN_COUNTERS(PLAIN_COUNTERS),
      .WINDOW_BASE(WINDOW_BASE)
  ) u_fetch (
      .clk(clk),
      .rst(rst),
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .pending(pending),
      .packet_fifo(packet_fifo),
      .fetched(fetch_number),
      .sampling(fetch_sampling),
      .slots(fetch_slots),
      .fetch_valid(fetch_valid),
      .fetch_ready(fetch_ready),
      .beat_valid(beat_valid && !load_reads_q),
      .beat_data(beat_data),
      .beat_last(beat_last),
      .beat_error(beat_error),
      .set_period(set_period),
      .set_records(set_records),
      .set_slots(set_slots),
      .new_period(new_period),
      .new_records(new_records),
      .new_slots(new_slots),
      .packet_valid(packet_valid),
      .packet_taken(packet_taken),
      .packet_code(packet_code),
      .packet_operation(packet_operation),
      .packet_clear(packet_clear),
      .packet_irq(packet_irq),
      .packet_overwrite(packet_overwrite),
      .packet_tag(packet_tag),
      .packet_number(packet_number),
      .packet_first(packet_first),
      .packet_count(packet_count),
      .packet_addr(packet_addr)
  );

  // ---- Running a job

  wire [JOB_BITS-1:0] sample_job;
  wire [JOB_BITS-1:0] packet_job = {
    packet_addr, packet_tag, packet_first, packet_count, packet_clear
  };

  assign {job_addr, job_tag, job_first, job_count, job_clear} = job_sample ? sample_job :
      packet_job;
  assign write_valid = emitting && oldest_valid;

  sonde_select #(
      .COUNT(FIFOS),
      .WIDTH(SAMPLE_BITS)
  ) u_sample_job (
      .select(FIFOS == 1 ? {FIFOS{1'b1}} : job_fifo),
      .elements(sample_jobs),
      .element({sample_number, sample_missed, sample_job})
  );

  sonde_dma_engine #(
      .COUNTERS(COUNTERS),
      .INJECTION_FIFOS(INJECTION_FIFOS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .PLAIN_COUNTERS(PLAIN_COUNTERS)
  ) u_engine (
      .clk(clk),
      .rst(rst),
      .packet_valid(packet_valid),
      .packet_taken(packet_taken),
      .packet_fifo(packet_fifo),
      .packet_code(packet_code),
      .packet_operation(packet_operation),
      .packet_irq(packet_irq),
      .due(due),
      .job_fifo(job_fifo),
      .job_sample(job_sample),
      .job_fifo_index(job_fifo_index),
      .job_starts(job_starts),
      .job_runs(job_runs),
      .arm(arm),
      .job_addr(job_addr),
      .snap_count(snap_count),
      .snap_valid(snap_valid),
      .snap_ready(snap_ready),
      .snap_load(snap_load),
      .word_next(word_next),
      .word_valid(word_valid),
      .fields_read(fields_read),
      .emitting(emitting),
      .record_sent(record_sent),
      .discard(discard),
      .addr(write_addr),
      .more(write_more),
      .beat_written(beat_written),
      .write_tag(write_tag),
      .answer_valid(answer_valid),
      .answer_error(answer_error),
      .answer_final(answer_final),
      .answer_tag(answer_tag),
      .load_valid(load_valid),
      .load_ready(read_ready),
      .beat_valid(beat_valid && load_reads_q),
      .beat_last(beat_last),
      .beat_error(beat_error),
      .complete(complete),
      .answered(answered),
      .complete_code(complete_code),
      .complete_irq(complete_irq),
      .idle(engine_idle)
  );

  sonde_dma_values #(
      .COUNTERS(COUNTERS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .WORD_WIDTH(WORD_WIDTH)
  ) u_values (
      .clk(clk),
      .discard(discard),
      .record_valid(record_valid),
      .record_word(record_word),
      .oldest_valid(oldest_valid),
      .oldest(oldest),
      .beat_written(beat_written),
      .beat_valid(beat_valid && load_reads_q),
      .beat_data(beat_data),
      .load_word(load_word),
      .word_loaded(word_valid && snap_load)
  );

  wire [63:0] whole_packet_addr = WINDOW_BASE | {{64 - AXI_ADDR_WIDTH{1'b0}}, packet_addr, 4'd0};
  wire unused_addr_bits = |whole_packet_addr;
  wire [31:4] source;
  wire [(COUNTERS<32?COUNTERS : 32)-1:0] changed;
  wire [15:0] order;
  wire [4:0] era, group;
  wire all_groups, replaced, reconfigured, resumed, discarded;

  sonde_dma_changes #(
      .COUNTERS(COUNTERS),
      .WORD_WIDTH(WORD_WIDTH)
  ) u_changes (
      .clk(clk),
      .keep_notes(keep_notes),
      .job_starts(job_starts),
      .job_sample(job_sample),
      .packet_addr(whole_packet_addr[31:4]),
      .record_sent(record_sent),
      .snap_first(snap_first),
      .snap_count(snap_count),
      .snap_clear(snap_clear),
      .snap_load(snap_load),
      .snap_taken(snap_taken),
      .word_next(word_next),
      .word_valid(word_valid),
      .word(word),
      .reg_cleared(reg_cleared),
      .reg_loaded(reg_loaded),
      .reg_configured(reg_configured),
      .change_index(change_index),
      .order(order),
      .era(era),
      .changed(changed),
      .group(group),
      .all_groups(all_groups),
      .replaced(replaced),
      .reconfigured(reconfigured),
      .resumed(resumed),
      .discarded(discarded),
      .source(source)
  );

  sonde_dma_record #(
      .COUNTERS(COUNTERS),
      .INJECTION_FIFOS(INJECTION_FIFOS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .WORD_WIDTH(WORD_WIDTH),
      .PLAIN_COUNTERS(PLAIN_COUNTERS)
  ) u_record (
      .clk(clk),
      .rst(rst),
      .now(now),
      .job_starts(job_starts),
      .job_fifo(job_fifo),
      .job_fifo_index(job_fifo_index),
      .job_sample(job_sample),
      .job_clear(job_clear),
      .job_tag(job_tag),
      .job_first(job_first),
      .job_count(job_count),
      .packet_number(packet_number),
      .sample_missed(sample_missed),
      .fields_read(fields_read),
      .sample_number(sample_number),
      .number_read(number_read),
      .snap_first(snap_first),
      .snap_count(snap_count),
      .snap_clear(snap_clear),
      .snap_accepted(snap_valid && snap_ready),
      .snap_load(snap_load),
      .snap_taken(snap_taken),
      .word_next(word_next),
      .word_valid(word_valid),
      .word(word),
      .loaded(loaded),
      .order(order),
      .era(era),
      .changed(changed),
      .group(group),
      .all_groups(all_groups),
      .replaced(replaced),
      .reconfigured(reconfigured),
      .resumed(resumed),
      .discarded(discarded),
      .source(source),
      .record_valid(record_valid),
      .record_word(record_word),
      .oldest(oldest),
      .beat_written(beat_written),
      .write_data(write_data),
      .write_first(write_first)
  );

endmodule

`resetall
