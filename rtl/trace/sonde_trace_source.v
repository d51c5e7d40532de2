// One source: its filter, and its queue. What the packer needs to place an event (the head) is
// read first, and the payload only when it is written, so that no pipeline stage has to hold it.
//
// The pointers catch up a cycle late, so that the slow decisions that move them end in one
// flip-flop each. Every offer is written to the free slot, and kept only if it was accepted.
`default_nettype none

module sonde_trace_source #(
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer CHANNEL_BITS = 4,
    parameter integer CLASS_BITS = 3,
    parameter integer LENGTH_BITS = 3
) (
    input wire clk,
    input wire rst,
    // Settings
    input wire on,  // the source is enabled, and the trace runs
    input wire drop,  // when its queue is full, instead of stalling
    input wire [TRACE_CHANNELS-1:0] channel_enable,
    input wire [TRACE_CLASSES-1:0] class_enable,
    // Its share of the pins of `sonde`
    input wire trace_valid,
    output wire trace_ready,
    input wire [7:0] trace_channel,
    input wire [3:0] trace_class,
    input wire [7:0] trace_id,
    input wire [3:0] trace_length,
    input wire [32*TRACE_PAYLOAD_WORDS-1:0] trace_payload,
    // What became of the event of the cycle before
    output reg offered,
    output reg accepted,
    output reg dropped,
    output reg filtered,
    output reg out_of_range,
    // The queue
    output wire crowded,  // it is half full
    input wire head_pop,  // reads the next head
    output wire [CHANNEL_BITS+CLASS_BITS+8+LENGTH_BITS-1:0] head,  // class, channel, id and length
    input wire payload_read,  // reads the oldest payload
    input wire payload_popped,  // frees it, in the cycle after its last read
    output wire [32*TRACE_PAYLOAD_WORDS-1:0] payload
);

  localparam integer BITS = $clog2(TRACE_QUEUE_DEPTH);

  reg [BITS-1:0] write_q, head_q, payload_q;
  reg [BITS:0] level_q;  // events in the queue, but for one that was just accepted

  wire [BITS-1:0] write_d = accepted ? write_q + 1'b1 : write_q;
  wire [BITS-1:0] payload_d = payload_popped ? payload_q + 1'b1 : payload_q;
  wire one_slot_left = &level_q[BITS-1:0];
  wire full = level_q[BITS] || one_slot_left && accepted;

  wire [CHANNEL_BITS-1:0] channel = trace_channel[CHANNEL_BITS-1:0];
  wire [CLASS_BITS-1:0] event_class = trace_class[CLASS_BITS-1:0];
  wire offers = trace_valid && trace_ready;
  wire in_range = {24'd0, trace_channel} < TRACE_CHANNELS && {28'd0, trace_class} < TRACE_CLASSES &&
      {28'd0, trace_length} <= TRACE_PAYLOAD_WORDS;
  wire enabled = channel_enable[channel] && class_enable[event_class];
  wire wanted = offers && on && in_range && enabled;
  wire stores = trace_valid && !full;

  assign crowded = level_q[BITS-:2] != 0;
  assign trace_ready = !on || drop || !full;

  sonde_ram #(
      .WIDTH(CHANNEL_BITS + CLASS_BITS + 8 + LENGTH_BITS),
      .DEPTH(TRACE_QUEUE_DEPTH)
  ) u_heads (
      .clk(clk),
      .write(stores),
      .write_addr(write_d),
      .write_data({event_class, channel, trace_id, trace_length[LENGTH_BITS-1:0]}),
      .read(head_pop),
      .read_addr(head_q),
      .read_data(head)
  );

  sonde_ram #(
      .WIDTH(32 * TRACE_PAYLOAD_WORDS),
      .DEPTH(TRACE_QUEUE_DEPTH)
  ) u_payloads (
      .clk(clk),
      .write(stores),
      .write_addr(write_d),
      .write_data(trace_payload),
      .read(payload_read),
      .read_addr(payload_d),
      .read_data(payload)
  );

  always @(posedge clk) begin
    offered <= offers;
    accepted <= wanted && !full;
    dropped <= wanted && full;
    filtered <= offers && (!on || in_range && !enabled);
    out_of_range <= offers && on && !in_range;

    write_q <= write_d;
    payload_q <= payload_d;
    if (head_pop) head_q <= head_q + 1'b1;
    if (accepted != payload_popped) level_q <= level_q + {{BITS{payload_popped}}, 1'b1};  // +1, -1

    if (rst) begin
      {offered, accepted, dropped, filtered, out_of_range} <= 0;
      {write_q, head_q, payload_q, level_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  always @*
    offer_meets_one_fate :
    assert ({2'd0, accepted} + dropped + filtered + out_of_range == offered);
`endif

endmodule

`resetall
