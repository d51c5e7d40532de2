// The epoch of the events that the packer places, for a queue that keeps only 16 bits of their time.
//
// It follows the time while the queues are empty, and otherwise counts the changes of epoch that
// reach the packer. Each stands for just one step. So that no second step can come before the first
// is queued, the queues close when half an epoch has brought no event and older ones still wait.
`default_nettype none

module sonde_trace_epoch (
    input wire clk,
    input wire rst,
    input wire [55:15] now,
    input wire any_queued,  // an event of the cycle before
    input wire holds_events,  // earlier ones are still to be written to the pool
    input wire epoch_unsent,  // a change waits for an event to go with
    input wire sends_epoch,  // it is queued in this cycle
    input wire epoch_passes,  // one leaves the packer
    output reg [55:16] epoch,
    output reg closed  // the queues count as full until they are empty
);

  reg drained_q, followed_q;
  reg known_q;  // the next change to pass has been followed already

  wire follows = drained_q && !any_queued;

  always @(posedge clk) begin
    drained_q <= !any_queued && !holds_events;
    followed_q <= follows;
    known_q <= sends_epoch && followed_q || known_q && !epoch_passes;
    closed <= !drained_q && (closed || epoch_unsent && !sends_epoch && now[15]);

    // This adds 1. Adding `follows` to the other bits lets one LUT both load and count each.
    if (follows || epoch_passes && !known_q)
      epoch <= follows ? now[55:16] : epoch + {{39{follows}}, 1'b1};

    if (rst) {drained_q, known_q, closed} <= 3'b100;
  end

endmodule

`resetall
