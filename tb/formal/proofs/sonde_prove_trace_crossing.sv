// The trace crossing conserves events: each that it takes comes out once, in order, and has come out
// once its source is quiet and Sonde is ready. Events carry their number as their id.
`default_nettype none

module sonde_prove_trace_crossing (
    input wire clk,
    input wire source_clk,
    input wire aclk,
    input wire source_resetn,
    input wire source_valid,
    input wire trace_ready
);

  reg [2:0] sent_q = 0, received_q = 0;

  wire [7:0] trace_id;
  wire aresetn, carrying, quiet, source_ready, trace_valid;
  wire offered = source_clk && source_resetn && source_valid;

  sonde_two_clocks #(
      .QUIET_CYCLES(7)
  ) u_clocks (
      .busy(offered || carrying && !trace_ready),
      .*
  );
  sonde_trace_crossing #(
      .TRACE_PAYLOAD_WORDS(1),
      .DEPTH(2)
  ) u_crossing (
      .source_channel(8'd0),
      .source_class(4'd0),
      .source_id({5'd0, sent_q}),
      .source_length(4'd0),
      .source_payload(32'd0),
      .trace_channel(),
      .trace_class(),
      .trace_length(),
      .trace_payload(),
      .refused_events(),
      .overflows(),
      .*
  );

  always @(posedge clk) begin
    if (offered && source_ready) sent_q <= sent_q + 1'b1;
    if (carrying && aclk && trace_valid && trace_ready) received_q <= received_q + 1'b1;
  end

  always @*
    if (carrying) begin
      events_keep_their_order :
      assert (!trace_valid || received_q != sent_q && trace_id == {5'd0, received_q});
      no_event_stays_behind : assert (!quiet || received_q == sent_q);

      source_is_held_up : cover (!source_ready && sent_q == 3 && received_q == 0);
      queue_is_used_twice : cover (received_q == 5);
    end

endmodule

`resetall
