// Lets a format 2 recorder keep the newest events when memory falls behind.
//
// The queues cannot give up their oldest events, since a stalling source's may be among them. So
// before a dropping source's queue fills, all events are diverted to the overflow: a ring in the
// same RAMs, with a slot for each cycle that brings any. Stalling sources wait meanwhile. Until the
// trigger, the oldest slot gives way when the ring is nearly full. Once the order has read all that
// was queued before, it replays the overflow, and new events are queued again behind that.
`default_nettype none

module sonde_trace_overflow #(
    parameter integer OVERFLOW_BITS = 5  // of a slot's number
) (
    input wire clk,
    input wire rst,
    input wire keeps_newest,  // this is a format 2 recorder
    input wire armed,  // its trigger is still to come
    // From the sources
    input wire nearly_full,  // a dropping source's queue has room for at most one more event
    input wire any_diverted,  // an event of the cycle before
    input wire uncounted,  // some diverted event is neither placed nor counted as dropped
    // From the order
    input wire queued,  // its queue has an entry to fetch
    input wire fetches,  // an entry in this cycle, if there is one
    input wire in_stages,  // its stages may hold a token of the overflow
    // Writing
    output reg diverting,  // the events of this cycle
    output reg was_diverting,  // those of the cycle before
    output wire [OVERFLOW_BITS-1:0] write_slot,  // for the events of this cycle
    output reg [OVERFLOW_BITS-1:0] push_slot,  // of those of the cycle before
    output wire pushes,  // which are kept there
    // Reading
    output wire replaying,  // the next entry to fetch is the overflow's
    output reg [OVERFLOW_BITS-1:0] read_slot,  // its oldest
    output reg gives_way,  // that slot is given up, and all that the stages hold of older ones
    output reg drained,  // every diverted event has been placed, or is gone
    output reg overflowing  // not all of them are accounted for yet
);

  // Of the slots beyond FULL, five may be in the stages, and three are filled or written while
  // `full_q` catches up. Slots give way early enough that it stays low until after the trigger.
  localparam integer SLOTS = 1 << OVERFLOW_BITS;
  localparam integer FULL = SLOTS - 8, NEARLY_FULL = FULL - 2;

  reg [OVERFLOW_BITS-1:0] replay_end_q;  // where the latest diversion ended
  reg before_end_q;  // `read_slot` has not passed that
  reg full_q, was_full_q;

  wire [OVERFLOW_BITS-1:0] used = push_slot - read_slot;
  wire queue_has_caught_up = was_diverting && !replaying && !queued;
  wire in_use = diverting || was_diverting || push_slot != read_slot || in_stages;

  assign pushes = any_diverted && !was_full_q;
  assign write_slot = pushes ? push_slot + 1'b1 : push_slot;
  assign replaying = before_end_q && read_slot != replay_end_q;

  always @(posedge clk) begin
    diverting <= keeps_newest && nearly_full || diverting && !queue_has_caught_up;
    was_diverting <= diverting;
    push_slot <= write_slot;
    {was_full_q, full_q} <= {full_q, used >= FULL[OVERFLOW_BITS-1:0]};

    if (!was_diverting) replay_end_q <= push_slot;
    before_end_q <= !was_diverting || replaying;
    gives_way <= armed && used >= NEARLY_FULL[OVERFLOW_BITS-1:0];
    if (gives_way || fetches && replaying) read_slot <= read_slot + 1'b1;

    drained <= !in_use;
    overflowing <= in_use || uncounted;

    if (rst) begin
      {diverting, was_diverting, push_slot, read_slot} <= 0;
      {before_end_q, full_q, was_full_q, gives_way, overflowing} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  wire [OVERFLOW_BITS-1:0] to_replay = replay_end_q - read_slot;

  always @* replay_ends_in_the_overflow : assert (!before_end_q || to_replay <= used);
`endif

endmodule

`resetall
