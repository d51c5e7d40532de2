// Merges the sources into one stream in time order. One queue notes which sources had an event
// accepted in each cycle that had any, and a second the times of those cycles, which are read only
// when an event is written.
//
// The stream is one of tokens: an event, a report's mark, or the news that the epoch, bits 55:16 of
// the time, has changed. The last two go ahead of the events of their cycle. It has three stages:
//
//   unpicked  the tokens of one cycle, of which the lowest is picked and its head read
//   picked    waits for that head
//   next_*    holds the token for the packer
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
    // As on sonde_trace_source
    output wire [TRACE_SOURCES-1:0] head_pop,
    input wire [TRACE_SOURCES*HEAD_BITS-1:0] heads,
    // The next token
    input wire next_ready,  // the packer takes it, if there is one; all stages move together
    output reg next_event,  // at most one of these three is high
    output reg next_mark,
    output reg next_epoch,
    output reg next_last,  // no more events share its time
    output reg [TRACE_SOURCES-1:0] next_source,  // one-hot
    output reg [HEAD_BITS-1:0] next_head,
    // The oldest time
    input wire time_read,
    input wire time_popped,  // frees it, in the cycle after its last read
    output wire [55:0] event_time,
    output wire backlog,  // the queue has an entry to give
    output wire empty  // there is no token at all
);

  localparam integer ENTRIES = TRACE_SOURCES * TRACE_QUEUE_DEPTH + 1;
  localparam integer BITS = $clog2(ENTRIES);
  localparam integer FIRST_SOURCE = 2, TOKENS = FIRST_SOURCE + TRACE_SOURCES;

  reg [TOKENS-1:0] unpicked_q, picked_q;
  reg [BITS-1:0] time_write_q, time_read_q;
  reg picked_last_q, epoch_unsent_q;

  wire [TOKENS-1:0] entry, pick;
  wire [HEAD_BITS-1:0] head;
  wire queue_empty;

  wire any_accepted = accepted != 0;
  wire epoch_unsent = epoch_unsent_q || new_epoch;  // it waits for an event to go with
  wire [TOKENS-1:0] others = unpicked_q & ~pick;
  wire last = others == 0;
  wire stages_empty = unpicked_q == 0 && picked_q == 0 && !next_event && !next_mark && !next_epoch;

  // As in a source's queue, every cycle's time is written, and kept only if it is needed.
  wire [BITS-1:0] time_write_d = time_write_q + {{BITS - 1{1'b0}}, any_accepted};
  wire [BITS-1:0] time_read_d = time_read_q + {{BITS - 1{1'b0}}, time_popped};

  assign head_pop = next_ready ? pick[TOKENS-1:FIRST_SOURCE] : {TRACE_SOURCES{1'b0}};
  assign empty = !any_accepted && queue_empty && stages_empty;

  sonde_lowest #(
      .COUNT(TOKENS)
  ) u_pick (
      .bits(unpicked_q),
      .lowest(pick)
  );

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
      .select(picked_q[TOKENS-1:FIRST_SOURCE]),
      .elements(heads),
      .element(head)
  );

  always @(posedge clk) begin
    epoch_unsent_q <= epoch_unsent && !any_accepted;
    time_write_q <= time_write_d;
    time_read_q <= time_read_d;

    if (next_ready) begin
      unpicked_q <= !last ? others : backlog ? entry : {TOKENS{1'b0}};
      picked_q <= pick;
      picked_last_q <= last;
      {next_source, next_epoch, next_mark} <= picked_q;
      next_event <= picked_q[TOKENS-1:FIRST_SOURCE] != 0;
      next_last <= picked_last_q;
      next_head <= head;
    end

    if (rst) begin
      {unpicked_q, picked_q, next_event, next_mark, next_epoch} <= 0;
      {epoch_unsent_q, time_write_q, time_read_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  always @*
    stage_holds_one_token :
    assert ($onehot0(picked_q) && $onehot0({next_event, next_mark, next_epoch}));
`endif

endmodule

`resetall
