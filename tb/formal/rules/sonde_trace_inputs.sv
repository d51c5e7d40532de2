// The inputs of sonde_prove_events. They are free, unless `guided` leads the way to covers and faults
// that lie too deep for a solver: software starts the trace, the two sources offer events for a
// while, and then the error input flushes.
`default_nettype none

module sonde_trace_inputs (
    input wire clk,
    input wire guided,
    input wire unanswered_q,
    output reg reg_start,
    output reg reg_write,
    output reg [11:2] reg_addr,
    output reg [31:0] reg_wdata,
    output reg [1:0] trace_valid,
    output reg [15:0] trace_channel,
    output reg [7:0] trace_class,
    output reg [7:0] trace_length,
    output reg new_epoch,
    output reg error_in,
    output reg trigger_in,
    output reg counter_trigger,
    output reg write_ready,
    output reg write_settled,
    output reg answer_valid,
    output reg answer_final,
    output reg answer_report
);

  `include "sonde_regs.vh"

  // The fifth write is answered by the second sweep.
  localparam integer STARTED = 13 * 8, OFFERS_END = STARTED + 8, FLUSH = STARTED + 48;

  (* anyseq *) wire [43:0] any_access;
  (* anyseq *) wire [33:0] any_events;
  (* anyseq *) wire [8:0] any_others;

  reg [8:0] cycle_q = 0;
  always @(posedge clk) cycle_q <= cycle_q + !(&cycle_q);

  reg [11:0] address;
  always @*
    case (cycle_q >> 3)
      0: address = SONDE_TRACE_SOURCE_ENABLE;
      1: address = SONDE_TRACE_SOURCE_DROP;
      2: address = SONDE_TRACE_CLASS_ENABLE;
      3: address = SONDE_TRACE_CHANNEL_ENABLE;
      4, 5, 6, 7, 8, 9, 10, 11: address = SONDE_TRACE_BLOCKS;
      default: address = SONDE_TRACE_COMMAND;
    endcase

  always @* begin
    {reg_start, reg_write, reg_addr, reg_wdata} = any_access;
    {trace_valid, trace_channel, trace_class, trace_length} = any_events;
    {new_epoch, error_in, trigger_in, counter_trigger, write_ready} = any_others[8:4];
    {write_settled, answer_valid, answer_final, answer_report} = any_others[3:0];
    if (guided) begin
      {reg_start, reg_write, reg_addr} = {
        (cycle_q < 5 * 8 || cycle_q >> 3 == 12) && cycle_q[2:0] == 1, 1'b1, address[11:2]
      };
      reg_wdata = address == SONDE_TRACE_COMMAND[11:0] ? SONDE_TRACE_COMMAND_START_MASK : 'hFF;
      if (cycle_q < STARTED || cycle_q >= OFFERS_END) trace_valid = 0;
      {trace_channel, trace_class, trace_length} = any_events[31:0] & 32'h0707_00_33;
      {new_epoch, error_in, trigger_in, counter_trigger} = {1'b0, cycle_q == FLUSH, 2'b00};
      {write_ready, write_settled, answer_final, answer_report} = 4'hF;
      answer_valid = unanswered_q;
    end
  end

endmodule

`resetall
