// A flush ends, part 4. The unloader makes one trace packet of each closed buffer and of the report, in
// their order, and frees each buffer. It never rests for long, unless the report is being composed.
`default_nettype none

module sonde_prove_unloading #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire wants_closing,
    input wire of_report,
    input wire closing_buffer,
    input wire is_longer,
    input wire composing,
    input wire may_be_lent,
    input wire packet_ready
);

  `include "sonde_format.vh"

  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32, REPORT = 2, REST_CYCLES = 6;

  reg [2:0] closed_q;  // the two buffers until they are free, and the report until it has left
  reg [2:0] packets_q, ahead_q;  // all that have not left, and those before the report
  reg [2:0] beats_q;

  wire [1:0] unloaded;
  wire rst, packet_valid, packet_last, packet_report, rests;
  wire [2:0] wanted = 3'b001 << (of_report ? REPORT : closing_buffer);
  wire closing = wants_closing && (closed_q & wanted) == 0;
  wire leaves = packet_valid && packet_ready && packet_last;

  sonde_first_cycle u_reset (.*);
  sonde_trace_unloader #(
      .TRACE_BUFFERS(2),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .CHANNEL_BITS(1),
      .CLASS_BITS(1),
      .WORD_BITS(4),
      .POOL_WORDS(64),
      .REPORT_ADDR(32),
      .REPORT_WORDS(2 * BEAT_WORDS),
      .MORE_BITS(2),
      .OUTPUT_DELAY(BEAT_WORDS != 1)
  ) u_unloader (
      .closing_reason(of_report ? SONDE_REASON_REPORT : SONDE_REASON_FLUSHED),
      .closed_words(4'(is_longer ? 3 * BEAT_WORDS : BEAT_WORDS)),
      .closed_category(2'd0),
      .closed_events(4'd0),
      .pool_lent(1'b0),
      .pool_data(AXI_DATA_WIDTH'(0)),
      .pool_read(),
      .pool_addr(),
      .closed_buffer(),
      .packet_data(),
      .packet_first(),
      .packet_more(),
      .packet_events(),
      .*
  );
  sonde_watchdog #(
      .CYCLES(REST_CYCLES)
  ) u_rests (
      .stuck(packets_q != 0 && !packet_valid && !composing),
      .counts(1'b1),
      .barks(rests),
      .*
  );

  always @(posedge clk) begin
    closed_q <= closed_q & ~{leaves && packet_report, unloaded} | (closing ? wanted : 0);
    packets_q <= packets_q + closing - leaves;
    ahead_q <= (closed_q[REPORT] ? ahead_q : packets_q) - leaves;
    beats_q <= leaves ? 0 : beats_q + (packet_valid && packet_ready);
    if (rst) {closed_q, packets_q, beats_q} <= 0;
  end

  always @*
    if (!rst) begin
      unloader_goes_on : assert (!rests);
      packet_was_closed_and_ends : assert (!packet_valid || packets_q != 0 && beats_q <= 3);
      packet_has_no_gap : assert (packet_valid || beats_q == 0);
      report_keeps_its_place :
      assert (!packet_valid || packet_report == (closed_q[REPORT] && ahead_q == 0));
      sent_buffer_is_free : assert ($countones(closed_q) <= packets_q);

      report_waits_for_two_buffers : cover (closed_q[REPORT] && ahead_q == 2 && leaves);
      report_leaves : cover (leaves && packet_report);
    end

endmodule

`resetall
