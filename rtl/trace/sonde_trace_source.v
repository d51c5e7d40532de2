// One source: its filter, and its queue. What the packer needs to place an event (the head) is
// read first, and the payload only when it is written, so that no pipeline stage has to hold it.
//
// The pointers catch up a cycle late, so that the slow decisions that move them end in one
// flip-flop each. Every offer is written to the free slot, and kept only if it was accepted.
//
// The slots of sonde_trace_overflow are in the same RAMs. Nobody looks whose events a slot held
// when it gives way, so each source counts its diverted events up, and those that are placed down.
// What is left when the overflow has drained, or is more than it can hold, was dropped.
`default_nettype none

module sonde_trace_source #(
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer CHANNEL_BITS = 4,
    parameter integer CLASS_BITS = 3,
    parameter integer LENGTH_BITS = 3,
    parameter integer OVERFLOW_BITS = 5,
    parameter integer NO_RECORDER = 0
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
    output reg queued,
    output reg diverted,
    output reg dropped,  // or an earlier one has given way
    output reg filtered,
    output reg out_of_range,
    // The queue
    input wire closed,  // it counts as full
    output wire crowded,  // it is half full
    output wire holds_events,  // but for one that was just queued
    input wire head_pop,  // reads the next head
    output wire [CHANNEL_BITS+CLASS_BITS+8+LENGTH_BITS-1:0] head,  // class, channel, id and length
    input wire payload_read,  // reads the oldest payload
    input wire payload_popped,  // frees it, in the cycle after its last read
    output wire [32*TRACE_PAYLOAD_WORDS-1:0] payload,
    // The overflow. The first four are as on sonde_trace_overflow, for this source
    input wire diverting,
    input wire drained,
    output wire nearly_full,
    output wire uncounted,
    input wire [OVERFLOW_BITS-1:0] write_slot,  // where each access goes that concerns it
    input wire [OVERFLOW_BITS-1:0] head_slot,
    input wire [OVERFLOW_BITS-1:0] payload_slot,
    input wire head_diverted,  // whether `head_pop`, `payload_read` and `payload_popped` do
    input wire payload_diverted,
    input wire popped_diverted
);

  localparam integer BITS = $clog2(TRACE_QUEUE_DEPTH);
  localparam integer SLOTS = (NO_RECORDER != 0 ? 0 : 1 << OVERFLOW_BITS) + TRACE_QUEUE_DEPTH;
  localparam integer SLOT_BITS = $clog2(SLOTS);

  // A bit for each legal value. Looking one up takes fewer LUTs than a comparison's carry chain.
  localparam [255:0] CHANNELS = ~(~256'd0 << TRACE_CHANNELS);
  localparam [15:0] CLASSES = ~(~16'd0 << TRACE_CLASSES);
  localparam [15:0] LENGTHS = ~(~16'd1 << TRACE_PAYLOAD_WORDS);

  // The overflow's slots come first.
  function automatic [OVERFLOW_BITS:0] slot(input reg is_diverted, input reg [BITS-1:0] in_queue,
                                            input reg [OVERFLOW_BITS-1:0] in_overflow);
    slot = is_diverted ? {1'b0, in_overflow} : {1'b1, {OVERFLOW_BITS - BITS{1'b0}}, in_queue};
  endfunction

  reg [BITS-1:0] write_q, head_q, payload_q;
  reg [BITS:0] level_q;  // events in the queue, but for one that was just queued
  reg [OVERFLOW_BITS:0] uncounted_q;

  wire dequeued = payload_popped && !popped_diverted;
  wire replayed = payload_popped && popped_diverted;
  wire [BITS-1:0] write_d = queued ? write_q + 1'b1 : write_q;
  wire [BITS-1:0] payload_d = dequeued ? payload_q + 1'b1 : payload_q;
  wire one_slot_left = &level_q[BITS-1:0];
  wire full = level_q[BITS] || one_slot_left && queued || closed;
  wire two_slots_left = level_q == TRACE_QUEUE_DEPTH[BITS:0] - 2;
  wire must_drop = full && !diverting;

  wire [CHANNEL_BITS-1:0] channel = trace_channel[CHANNEL_BITS-1:0];
  wire [CLASS_BITS-1:0] event_class = trace_class[CLASS_BITS-1:0];
  wire offers = trace_valid && trace_ready;
  wire in_range = CHANNELS[trace_channel] && CLASSES[trace_class] && LENGTHS[trace_length];
  wire enabled = channel_enable[channel] && class_enable[event_class];
  wire wanted = offers && on && in_range && enabled;
  wire stores = trace_valid && !must_drop;

  wire any_gone = uncounted && (uncounted_q[OVERFLOW_BITS] || drained);
  wire counts_drop = any_gone && !replayed && !must_drop;  // in a cycle that counts nothing else
  wire accounted = replayed || counts_drop;

  wire [OVERFLOW_BITS:0] write_addr = slot(diverting, write_d, write_slot);
  wire [OVERFLOW_BITS:0] head_addr = slot(head_diverted, head_q, head_slot);
  wire [OVERFLOW_BITS:0] payload_addr = slot(payload_diverted, payload_d, payload_slot);
  wire unused_bits = |{write_addr, head_addr, payload_addr};

  assign crowded = level_q[BITS-:2] != 0;
  assign trace_ready = !on || drop || !full && !diverting;
  assign nearly_full = drop && (level_q[BITS] || one_slot_left || two_slots_left && queued);
  assign uncounted = NO_RECORDER == 0 && uncounted_q != 0;
  assign holds_events = level_q != 0;

  sonde_ram #(
      .WIDTH(CHANNEL_BITS + CLASS_BITS + 8 + LENGTH_BITS),
      .DEPTH(SLOTS)
  ) u_heads (
      .clk(clk),
      .write(stores),
      .write_addr(write_addr[SLOT_BITS-1:0]),
      .write_data({event_class, channel, trace_id, trace_length[LENGTH_BITS-1:0]}),
      .read(head_pop),
      .read_addr(head_addr[SLOT_BITS-1:0]),
      .read_data(head)
  );

  sonde_ram #(
      .WIDTH(32 * TRACE_PAYLOAD_WORDS),
      .DEPTH(SLOTS)
  ) u_payloads (
      .clk(clk),
      .write(stores),
      .write_addr(write_addr[SLOT_BITS-1:0]),
      .write_data(trace_payload),
      .read(payload_read),
      .read_addr(payload_addr[SLOT_BITS-1:0]),
      .read_data(payload)
  );

  always @(posedge clk) begin
    offered <= offers;
    queued <= wanted && !full && !diverting;
    diverted <= wanted && diverting;
    dropped <= wanted && must_drop || counts_drop;
    filtered <= offers && (!on || in_range && !enabled);
    out_of_range <= offers && on && !in_range;

    write_q <= write_d;
    payload_q <= payload_d;
    if (head_pop && !head_diverted) head_q <= head_q + 1'b1;
    // These add 1 or -1.
    if (queued != dequeued) level_q <= level_q + {{BITS{dequeued}}, 1'b1};
    if (diverted != accounted) uncounted_q <= uncounted_q + {{OVERFLOW_BITS{accounted}}, 1'b1};

    if (rst) begin
      {offered, queued, diverted, dropped, filtered, out_of_range} <= 0;
      {write_q, head_q, payload_q, level_q, uncounted_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  wire [2:0] other_fates = {2'd0, queued} + diverted + filtered + out_of_range;

  always @* offer_meets_one_fate : assert (other_fates == offered || other_fates == 0 && dropped);
`endif

endmodule

`resetall
