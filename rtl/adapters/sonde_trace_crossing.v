// Brings a trace source from another clock to Sonde's. An event gets its time when Sonde takes it.
`default_nettype none

module sonde_trace_crossing #(
    // As Sonde's: 1 to 8
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4,
    // Events in the queue: 2 to 256, a power of two
    parameter integer DEPTH = 16
) (
    input wire source_clk,
    input wire source_resetn,  // while it is low no event is taken
    input wire source_valid,
    output wire source_ready,
    input wire [7:0] source_channel,
    input wire [3:0] source_class,
    input wire [7:0] source_id,
    input wire [3:0] source_length,
    input wire [TRACE_PAYLOAD_WORDS*32-1:0] source_payload,

    input wire aclk,
    input wire aresetn,
    output reg trace_valid,
    input wire trace_ready,
    output reg [7:0] trace_channel,
    output reg [3:0] trace_class,
    output reg [7:0] trace_id,
    output reg [3:0] trace_length,
    output reg [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload,
    // Event lines: the source's cycles in which an event found no room, and overflows of that count
    output wire [INC_WIDTH-1:0] refused_events,
    output wire [INC_WIDTH-1:0] overflows
);

  generate
    if (TRACE_PAYLOAD_WORDS < 1 || TRACE_PAYLOAD_WORDS > 8) begin : g_bad_payload_words
      TRACE_PAYLOAD_WORDS_must_be_1_to_8 unsupported ();
    end
    if (DEPTH < 2 || DEPTH > 256 || (DEPTH & DEPTH - 1) != 0) begin : g_bad_depth
      DEPTH_must_be_a_power_of_two_from_2_to_256 unsupported ();
    end
  endgenerate

  localparam integer EVENT_BITS = 8 + 4 + 8 + 4 + TRACE_PAYLOAD_WORDS * 32;

  wire [EVENT_BITS-1:0] oldest;
  wire full, readable, unused_restarting;
  wire output_free = !trace_valid || trace_ready;

  assign source_ready = !full;

  sonde_crossing_queue #(
      .WIDTH(EVENT_BITS),
      .DEPTH(DEPTH)
  ) u_queue (
      .source_clk(source_clk),
      .write(source_valid && source_resetn),
      .write_data({source_channel, source_class, source_id, source_length, source_payload}),
      .full(full),
      .restarting(unused_restarting),
      .aclk(aclk),
      .aresetn(aresetn),
      .readable(readable),
      .read(output_free),
      .read_data(oldest)
  );

  sonde_line_crossing #(
      .INC_WIDTH(INC_WIDTH)
  ) u_refusals (
      .source_clk(source_clk),
      .source_resetn(source_resetn),
      .source_lines(source_valid && full),
      .aclk(aclk),
      .aresetn(aresetn),
      .lines(refused_events),
      .overflows(overflows)
  );

  always @(posedge aclk) begin
    if (output_free) trace_valid <= readable;
    if (output_free && readable)
      {trace_channel, trace_class, trace_id, trace_length, trace_payload} <= oldest;
    if (!aresetn) trace_valid <= 1'b0;
  end

endmodule

`resetall
