// Gives sonde_trace_crossing its two clocks: each rises in the middle of the ticks that the bench names.
`default_nettype none

module sonde_trace_crossing_clocked #(
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer INC_WIDTH = 4,
    parameter integer DEPTH = 8
) (
    input wire tick,
    input wire source_edge,
    input wire aclk_edge,
    input wire pointer_late,  // these two reach the synchronisers by name
    input wire restart_late,
    input wire source_resetn,
    input wire aresetn,
    input wire source_valid,
    output wire source_ready,
    input wire [7:0] source_channel,
    input wire [3:0] source_class,
    input wire [7:0] source_id,
    input wire [3:0] source_length,
    input wire [TRACE_PAYLOAD_WORDS*32-1:0] source_payload,
    output wire trace_valid,
    input wire trace_ready,
    output wire [7:0] trace_channel,
    output wire [3:0] trace_class,
    output wire [7:0] trace_id,
    output wire [3:0] trace_length,
    output wire [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload,
    output wire [INC_WIDTH-1:0] refused_events,
    output wire [INC_WIDTH-1:0] overflows
);

  sonde_trace_crossing #(
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .INC_WIDTH(INC_WIDTH),
      .DEPTH(DEPTH)
  ) u_crossing (
      .source_clk(source_edge && !tick),
      .aclk(aclk_edge && !tick),
      .*
  );

endmodule

`resetall
