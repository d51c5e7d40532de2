// Merges the sources into one stream in time order. One queue notes, for each cycle in which
// anything was accepted, the time and which sources it came from. A report's mark travels as one
// more source, below the others, so it follows exactly the events before its time.
//
// Only the low 16 bits of a time go down the pipeline. The others, the epoch, change when the
// pipeline is empty.
`default_nettype none

module sonde_trace_order #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer HEAD_BITS = 18
) (
    input wire clk,
    input wire rst,
    input wire [55:0] stamp,
    input wire new_epoch,
    input wire [TRACE_SOURCES-1:0] accepted,
    input wire mark,
    output wire [TRACE_SOURCES-1:0] head_pop,
    input wire [TRACE_SOURCES*HEAD_BITS-1:0] heads,
    input wire next_ready,
    output reg next_event,
    output reg next_mark,
    output reg [TRACE_SOURCES-1:0] next_source,  // one-hot
    output reg [HEAD_BITS-1:0] next_head,
    output reg [15:0] next_time,
    input wire packer_empty,
    output reg [55:16] epoch,
    output reg epoch_changes,  // at the end of this cycle
    output wire backlog,
    output wire empty
);

  reg [TRACE_SOURCES:0] left_q, read_q;  // stage 1: not yet picked; stage 2: its head is being read
  reg [15:0] left_time_q, read_time_q;
  reg epoch_unsent_q, epoch_ready_q;

  wire [TRACE_SOURCES:0] entry_sources;
  wire [55:0] entry_time;
  wire [HEAD_BITS-1:0] head;
  wire entry_new_epoch, queue_empty;

  reg [TRACE_SOURCES:0] pick;
  reg any;
  integer s;
  always @* begin
    any = 1'b0;
    for (s = 0; s <= TRACE_SOURCES; s = s + 1) begin
      pick[s] = left_q[s] && !any;
      any = any || left_q[s];
    end
  end

  wire push = accepted != 0 || mark;
  wire [TRACE_SOURCES:0] others = left_q & ~pick;
  wire refill = next_ready && others == 0;
  wire may_leave = backlog && (!entry_new_epoch || epoch_ready_q);
  wire drained = !any && read_q == 0 && !next_event && !next_mark;

  assign head_pop = next_ready ? pick[TRACE_SOURCES:1] : {TRACE_SOURCES{1'b0}};
  assign empty = queue_empty && drained && accepted == 0;

  sonde_fifo #(
      .WIDTH(TRACE_SOURCES + 58),
      .ENTRIES(TRACE_SOURCES * TRACE_QUEUE_DEPTH + 1)
  ) u_queue (
      .clk(clk),
      .rst(rst),
      .push(push),
      .push_data({epoch_unsent_q || new_epoch, accepted, mark, stamp}),
      .pop(refill && may_leave),
      .valid(backlog),
      .data({entry_new_epoch, entry_sources, entry_time}),
      .empty(queue_empty)
  );

  sonde_select #(
      .COUNT(TRACE_SOURCES),
      .WIDTH(HEAD_BITS)
  ) u_head (
      .select(read_q[TRACE_SOURCES:1]),
      .elements(heads),
      .element(head)
  );

  always @(posedge clk) begin
    epoch_unsent_q <= !push && (epoch_unsent_q || new_epoch);
    epoch_changes <= backlog && entry_new_epoch && !epoch_ready_q && !epoch_changes && drained && packer_empty;
    epoch_ready_q <= epoch_changes || epoch_ready_q && !refill;
    if (epoch_changes) epoch <= entry_time[55:16];

    if (refill) left_time_q <= entry_time[15:0];
    if (next_ready) begin
      left_q <= others != 0 ? others : may_leave ? entry_sources : {TRACE_SOURCES + 1{1'b0}};
      read_q <= pick;
      read_time_q <= left_time_q;
      next_event <= read_q[TRACE_SOURCES:1] != 0;
      next_mark <= read_q[0];
      next_source <= read_q[TRACE_SOURCES:1];
      next_head <= head;
      next_time <= read_time_q;
    end

    if (rst)
      {left_q, read_q, next_event, next_mark, epoch_unsent_q, epoch_ready_q, epoch_changes} <= 0;
  end

endmodule

`resetall
