// Merges the sources into one stream in time order. One queue notes which sources had an event
// accepted in each cycle that had any, and a second the times of those cycles, which are read only
// when an event is written.
//
// Two tokens travel like sources, ahead of the events of their cycle: a report's mark, and the news
// that the epoch, bits 55:16 of the time, has changed.
`default_nettype none

module sonde_trace_order #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer HEAD_BITS = 18
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    input wire new_epoch,  // these three tell of the cycle before
    input wire [TRACE_SOURCES-1:0] accepted,
    input wire mark,
    output wire [TRACE_SOURCES-1:0] head_pop,
    input wire [TRACE_SOURCES*HEAD_BITS-1:0] heads,
    input wire next_ready,
    output reg next_event,
    output reg next_mark,
    output reg next_epoch,
    output reg next_last,  // no more events share its time
    output reg [TRACE_SOURCES-1:0] next_source,  // one-hot
    output reg [HEAD_BITS-1:0] next_head,
    input wire time_read,
    input wire time_popped,  // in the cycle after its last read
    output wire [55:0] event_time,
    output wire backlog,
    output wire empty
);

  localparam integer ENTRIES = TRACE_SOURCES * TRACE_QUEUE_DEPTH + 1;
  localparam integer BITS = $clog2(ENTRIES);
  localparam integer TOKENS = TRACE_SOURCES + 2;

  reg [TOKENS-1:0] left_q, read_q;  // stage 1: not yet picked; stage 2: its head is being read
  reg [BITS-1:0] time_write_q, time_read_q;
  reg read_last_q, epoch_unsent_q;

  wire [TOKENS-1:0] entry;
  wire [HEAD_BITS-1:0] head;
  wire queue_empty;

  reg [TOKENS-1:0] pick;
  reg any;
  integer s;
  always @* begin
    any = 1'b0;
    for (s = 0; s < TOKENS; s = s + 1) begin
      pick[s] = left_q[s] && !any;
      any = any || left_q[s];
    end
  end

  wire any_accepted = accepted != 0;
  wire epoch_unsent = epoch_unsent_q || new_epoch;
  wire [TOKENS-1:0] others = left_q & ~pick;
  wire last = others == 0;

  // As in a source's queue, every cycle's time is written, and kept only if it is needed.
  wire [BITS-1:0] time_write_d = time_write_q + {{BITS - 1{1'b0}}, any_accepted};
  wire [BITS-1:0] time_read_d = time_read_q + {{BITS - 1{1'b0}}, time_popped};

  assign head_pop = next_ready ? pick[TOKENS-1:2] : {TRACE_SOURCES{1'b0}};
  assign empty = queue_empty && !any && read_q == 0 && !next_event && !next_mark && !next_epoch &&
      !any_accepted;

  sonde_fifo #(
      .WIDTH(TOKENS),
      .ENTRIES(ENTRIES)
  ) u_sources (
      .clk(clk),
      .rst(rst),
      .push(any_accepted || mark),
      .push_data({accepted, any_accepted && epoch_unsent, mark}),
      .pop(next_ready && last),
      .valid(backlog),
      .data(entry),
      .empty(queue_empty)
  );

  sonde_ram #(
      .WIDTH(56),
      .DEPTH(1 << BITS)
  ) u_times (
      .clk(clk),
      .write(1'b1),
      .write_addr(time_write_d),
      .write_data(now),
      .read(time_read),
      .read_addr(time_read_d),
      .read_data(event_time)
  );

  sonde_select #(
      .COUNT(TRACE_SOURCES),
      .WIDTH(HEAD_BITS)
  ) u_head (
      .select(read_q[TOKENS-1:2]),
      .elements(heads),
      .element(head)
  );

  always @(posedge clk) begin
    epoch_unsent_q <= epoch_unsent && !any_accepted;
    time_write_q <= time_write_d;
    time_read_q <= time_read_d;

    if (next_ready) begin
      left_q <= !last ? others : backlog ? entry : {TOKENS{1'b0}};
      read_q <= pick;
      read_last_q <= last;
      {next_source, next_epoch, next_mark} <= read_q;
      next_event <= read_q[TOKENS-1:2] != 0;
      next_last <= read_last_q;
      next_head <= head;
    end

    if (rst)
      {left_q, read_q, next_event, next_mark, next_epoch, epoch_unsent_q, time_write_q, time_read_q}
          <= 0;
  end

endmodule

`resetall
