// Stream mode never overwrites unread data. The proof follows any one page of the ring, and counts
// blocks by itself from the addresses that are written. While there is room, a beat waits for a few
// sweeps at most.
`default_nettype none

module sonde_prove_ring #(
    parameter integer BLOCK_BITS = 2,
    parameter integer PROGRESS = 0  // 1 also bounds the wait of a beat, which takes PDR much longer
) (
    input wire clk,
    input wire [BLOCK_BITS-1:0] wants_read,
    input wire [BLOCK_BITS-1:0] new_index,
    input wire [127:0] packet_data,
    input wire [12:0] answer_end,
    input wire [3:0] packet_events,

    input wire wants_sweep,
    input wire wants_clear,
    input wire wants_index,
    input wire aborting,
    input wire write_ready,
    input wire write_settled,
    input wire offer,
    input wire packet_first,
    input wire packet_last,
    input wire packet_report,
    input wire packet_more,
    input wire answer_valid,
    input wire answer_final,
    input wire answer_report
);

  localparam integer BEAT_BITS = 10;  // as edits.txt sets it in the ring

  localparam [31:12] BASE = 20'h8000F;

  (* anyconst *) reg [BLOCK_BITS-1:0] blocks, watched;

  reg [BLOCK_BITS:0] tail = 0;
  reg [BLOCK_BITS:0] unread_q = 0;  // whole blocks written and not read
  reg [BLOCK_BITS:0] newer_q = 0;  // whole blocks written since the one in the watched page
  reg [11:BEAT_BITS] beat_q = 0;
  reg [BLOCK_BITS-1:0] next_q = 0;  // the page after the last one filled, once there is one
  reg [1:0] quiet_q = 0;
  reg begun_q = 1'b0, used_q = 1'b0, unused_q = 1'b1, stalled_q = 1'b0;
  reg [1:0] set_up_q = 0;

  wire [127:0] write_data;
  wire [43:0] head;
  wire [31:0] write_addr, write_place;
  wire [11:0] write_more;
  wire [BLOCK_BITS-1:0] index;
  wire rst, above_watermark, wrote_beat, report_done, packet_ready;
  wire write_valid, write_report, write_first, write_packet;

  // A register write takes more than two cycles, so no packet follows a setting sooner.
  wire packet_valid = stalled_q || offer && set_up_q == 0;
  wire quiet = !packet_valid && !write_valid;
  wire at_rest = quiet && &quiet_q;
  wire clear = wants_clear && at_rest;
  wire set_index = wants_index && at_rest && unused_q;

  // The sweep's comparisons, in its order but at any distance.
  reg [3:0] step_q = 0;
  reg [BLOCK_BITS:0] sum = 0;
  reg clearing = 1'b0;

  wire [31:0] block;
  wire block_steps, index_moves, index_wraps, has_room, is_full, in_ring, past_end, all_answered;
  wire comparisons_due = wants_sweep && step_q == 0;
  wire is_begun = step_q[1], is_free = step_q[2], is_index = step_q[3];

  always @(posedge clk) begin
    step_q <= {step_q[2:0], comparisons_due};
    sum <= is_begun ? blocks + sum : is_free ? blocks - index - 1'b1 : tail - block - 1'b1;
    clearing <= rst || clear || clearing && !comparisons_due;
  end

  sonde_first_cycle u_reset (.*);
  sonde_trace_room #(
      .BLOCK_BITS(BLOCK_BITS)
  ) u_room (
      .recorder(1'b0),
      .has_watermark(1'b0),
      .is_unread(1'b0),
      .is_excess(1'b0),
      .*
  );
  sonde_trace_ring #(
      .AXI_DATA_WIDTH(128),
      .AXI_ADDR_WIDTH(32),
      .BLOCK_BITS(BLOCK_BITS),
      .WORD_BITS(4),
      .MORE_BITS(1)
  ) u_ring (
      .base(BASE),
      .final_owed(1'b0),
      .final_busy(1'b0),
      .final_valid(1'b0),
      .final_first(1'b0),
      .final_data(128'd0),
      .final_ready(),
      .ring_is_full(),
      .report_answered(),
      .*
  );

  wire [31:12] page = write_addr[31:12];
  wire [BLOCK_BITS-1:0] place = page - BASE;
  wire written = write_valid && write_ready;
  wire here = page == BASE + watched;
  wire filled = written && &write_addr[11:BEAT_BITS];
  wire [BLOCK_BITS:0] read_now = wants_read <= unread_q ? wants_read : 0;

  always @(posedge clk)
    if (!rst) begin
      stalled_q <= packet_valid && !packet_ready;
      set_up_q <= {set_up_q[0], clear || set_index};
      quiet_q <= {quiet_q[0], quiet};
      unused_q <= unused_q && quiet || clear;
      tail <= tail + read_now;
      unread_q <= unread_q + filled - read_now;
      if (written) beat_q <= write_addr[11:BEAT_BITS] + 1'b1;
      if (filled)
        {used_q, newer_q} <= here ? {1'b1, {BLOCK_BITS + 1{1'b0}}} : {used_q, newer_q + used_q};
      if (filled)
        {begun_q, next_q} <= {1'b1, place + 1'b1 == blocks ? BLOCK_BITS'(0) : place + 1'b1};
      if (clear) {tail, unread_q, newer_q, beat_q, used_q, begun_q} <= 0;
    end

  // Every 128th block also waits for memory's answers, which are arbitrary here.
  wire may_begin = unread_q < blocks && (block[6:0] != 0 || head[18:12] == 0);
  wire is_late;

  sonde_watchdog #(
      .CYCLES(4)
  ) u_is_late (
      .stuck(packet_valid && !packet_ready && !write_valid && write_settled && may_begin),
      .counts(comparisons_due),
      .barks(is_late),
      .*
  );

  always @*
    if (!rst) begin
      ring_with_room_takes_a_beat : assert (PROGRESS == 0 || !is_late);
      unread_block_is_not_overwritten :
      assert (!(write_valid && here && used_q) || unread_q <= newer_q);
      block_is_written_in_order :
      assert (!write_valid || write_addr[11:0] == {beat_q, {BEAT_BITS{1'b0}}});
      blocks_follow_each_other : assert (!write_valid || !begun_q || place == next_q);
      write_is_in_the_ring : assert (!write_valid || page >= BASE && page < BASE + blocks);

      read_page_is_used_again : cover (written && here && used_q && unread_q != 0);
      full_ring_discards : cover (packet_valid && packet_ready && unread_q == blocks && used_q);
    end

endmodule

`resetall
