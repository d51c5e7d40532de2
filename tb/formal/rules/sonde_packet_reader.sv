// Reads one beat of the trace's packets for the dye of sonde_prove_events. Of the beats before, it
// must know their packet's channel, and which of the next words are due to be dyed as payload.
`default_nettype none

module sonde_packet_reader #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire valid,  // and not of a report
    input wire first,
    input wire [AXI_DATA_WIDTH-1:0] data,
    input wire [7:0] dyed_words,  // of the dyed event's payload
    input wire [7:0] channel,
    input wire [7:0] due,
    output wire [7:0] next_channel,
    output reg [7:0] next_due,
    output reg [2:0] dyed_headers,
    output reg payload_is_right
);

  `include "sonde_trace_sizes.vh"

  assign next_channel = valid && first ? data[23:16] : channel;

  always @* begin
    {next_due, dyed_headers, payload_is_right} = {due, 3'd0, !(valid && first && due != 0)};
    for (int w = 0; w < BEAT_WORDS; w++)
    if (valid) begin
      payload_is_right &= data[32*w+PAYLOAD_DYE] == next_due[0];
      next_due = next_due >> 1;
      if (data[32*w+ID_DYE] && !data[32*w+31])
        {next_due, dyed_headers} = {dyed_words, dyed_headers + 3'd1};
    end
  end

endmodule

`resetall
