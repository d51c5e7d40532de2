// Merges the sources into one stream in time order. A queue has a slot for each cycle in which any
// event was accepted: one RAM notes whose, and another the time, which is read only when an event
// is written. The slots of sonde_trace_overflow follow the queue's in both RAMs.
//
// The stream is one of tokens: an event, a report's mark, or the news that the epoch, bits 55:16 of
// the time, has changed. The last two go ahead of the events of their cycle. A token's slot travels
// with it through the stages:
//
//   entry     the tokens of one cycle, as fetched from the RAM
//   unpicked  those that are left of them. The lowest is picked, and its head read
//   picked    waits for that head
//   next_*    holds the token for the packer
//   waiting   is the packer's
`default_nettype none

module sonde_trace_order #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer HEAD_BITS = 18,
    parameter integer OVERFLOW_BITS = 5,
    parameter integer EXTERNAL_TIME = 0,
    parameter integer NO_RECORDER = 0
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    input wire new_epoch,  // these four tell of the cycle before
    input wire [TRACE_SOURCES-1:0] queued,
    input wire [TRACE_SOURCES-1:0] diverted,
    input wire mark,
    // As on sonde_trace_overflow
    input wire keeps_newest,
    input wire armed,
    input wire nearly_full,
    input wire uncounted,
    output wire diverting,
    output wire drained,
    output wire overflowing,
    // As on sonde_trace_epoch
    input wire holds_events,
    input wire epoch_passes,
    output wire closed,
    // As on sonde_trace_source
    output wire [TRACE_SOURCES-1:0] head_pop,
    input wire [TRACE_SOURCES*HEAD_BITS-1:0] heads,
    output wire [OVERFLOW_BITS-1:0] write_slot,
    output wire [OVERFLOW_BITS-1:0] head_slot,
    output wire [OVERFLOW_BITS-1:0] payload_slot,
    output wire head_diverted,
    output wire payload_diverted,
    output reg popped_diverted,
    // The next token
    input wire next_ready,  // the packer takes it, if there is one; all stages move together
    output reg next_event,  // at most one of these three is high
    output reg next_mark,
    output reg next_epoch,
    output reg [TRACE_SOURCES-1:0] next_source,  // one-hot
    output reg [HEAD_BITS-1:0] next_head,
    // The packer's waiting token
    output reg gave_way,  // its slot is about to be overwritten
    input wire time_read,
    output wire [55:0] event_time,
    output reg backlog,  // the first stage has an entry
    output wire empty  // there is no token at all, and no drop still to count
);

  localparam integer FIRST_SOURCE = 2, TOKENS = FIRST_SOURCE + TRACE_SOURCES;
  // Each queued event may have a slot of its own, and so may a mark and the cycle that is arriving.
  localparam integer QUEUE_BITS = $clog2(TRACE_SOURCES * TRACE_QUEUE_DEPTH + 2);
  localparam integer BITS = QUEUE_BITS > OVERFLOW_BITS ? QUEUE_BITS : OVERFLOW_BITS;
  localparam integer SLOTS = (1 << BITS) + (NO_RECORDER != 0 ? 0 : 1 << OVERFLOW_BITS);
  localparam integer SLOT_BITS = $clog2(SLOTS);
  localparam integer DIVERTED = BITS;  // the bit of a slot's number that says so
  // A recorder must take events however long the old ones wait, and an external time may jump.
  localparam integer TIME_BITS = NO_RECORDER != 0 && EXTERNAL_TIME == 0 ? 16 : 56;

  function automatic [BITS:0] slot(input reg is_diverted, input reg [BITS-1:0] in_queue,
                                   input reg [OVERFLOW_BITS-1:0] in_overflow);
    begin
      slot = {is_diverted, is_diverted ? {BITS{1'b0}} : in_queue};
      if (is_diverted) slot[OVERFLOW_BITS-1:0] = in_overflow;
    end
  endfunction

  reg [BITS-1:0] write_q, read_q;
  reg [BITS:0] entry_slot_q, unpicked_slot_q, picked_slot_q, next_slot_q, waiting_slot_q;

  wire [OVERFLOW_BITS-1:0] push_slot, read_slot;
  wire [TOKENS-1:0] entry;
  wire was_diverting, pushes_diverted, replaying, gives_way, fetches;
  wire stored = write_q != read_q;

  generate
    if (NO_RECORDER == 0) begin : g_overflow
      wire in_stages = entry_slot_q[DIVERTED] || unpicked_slot_q[DIVERTED] ||
          picked_slot_q[DIVERTED] || next_slot_q[DIVERTED] || waiting_slot_q[DIVERTED];

      sonde_trace_overflow #(
          .OVERFLOW_BITS(OVERFLOW_BITS)
      ) u_overflow (
          .clk(clk),
          .rst(rst),
          .keeps_newest(keeps_newest),
          .armed(armed),
          .nearly_full(nearly_full),
          .any_diverted(diverted != 0),
          .uncounted(uncounted),
          .queued(stored),
          .fetches(fetches),
          .in_stages(in_stages),
          .diverting(diverting),
          .was_diverting(was_diverting),
          .write_slot(write_slot),
          .push_slot(push_slot),
          .pushes(pushes_diverted),
          .replaying(replaying),
          .read_slot(read_slot),
          .gives_way(gives_way),
          .drained(drained),
          .overflowing(overflowing)
      );
    end else begin : g_no_overflow
      wire unused_overflow = keeps_newest || armed || nearly_full || uncounted;

      assign {diverting, was_diverting, write_slot, push_slot, pushes_diverted} = 0;
      assign {replaying, read_slot, gives_way, drained, overflowing} = 0;
    end
  endgenerate

  // ---- Writing. As in a source's queue, every cycle is written, and kept only if it is needed.

  reg epoch_unsent_q, mark_unsent_q;

  wire any_queued = queued != 0;
  wire epoch_unsent = epoch_unsent_q || new_epoch;  // it waits for an event to go with
  wire mark_unsent = mark_unsent_q || mark;  // it waits for the end of a diversion
  wire sends_epoch = epoch_unsent && (any_queued || pushes_diverted);
  wire sends_mark = mark_unsent && !was_diverting;
  wire [BITS-1:0] write_d = write_q + {{BITS - 1{1'b0}}, any_queued || sends_mark};
  wire [BITS:0] fetch_slot = slot(replaying, read_q, read_slot);
  wire [BITS:0] tokens_slot = slot(was_diverting, write_q, push_slot);
  wire [BITS:0] time_slot = slot(diverting, write_d, write_slot);
  wire unused_bits = |{tokens_slot, time_slot};

  sonde_ram #(
      .WIDTH(TOKENS),
      .DEPTH(SLOTS)
  ) u_tokens (
      .clk(clk),
      .write(1'b1),
      .write_addr(tokens_slot[SLOT_BITS-1:0]),
      .write_data({queued | diverted, sends_epoch, sends_mark}),
      .read(fetches),
      .read_addr(fetch_slot[SLOT_BITS-1:0]),
      .read_data(entry)
  );

  sonde_ram #(
      .WIDTH(TIME_BITS),
      .DEPTH(SLOTS)
  ) u_times (
      .clk(clk),
      .write(1'b1),
      .write_addr(time_slot[SLOT_BITS-1:0]),
      .write_data(now[TIME_BITS-1:0]),
      .read(time_read),
      .read_addr(waiting_slot_q[SLOT_BITS-1:0]),
      .read_data(event_time[TIME_BITS-1:0])
  );

  generate
    if (TIME_BITS == 16) begin : g_epoch
      sonde_trace_epoch u_epoch (
          .clk(clk),
          .rst(rst),
          .now(now[55:15]),
          .any_queued(any_queued),
          .holds_events(holds_events),
          .epoch_unsent(epoch_unsent_q),
          .sends_epoch(sends_epoch),
          .epoch_passes(epoch_passes),
          .epoch(event_time[55:16]),
          .closed(closed)
      );
    end else begin : g_whole_times
      wire unused_epoch = holds_events || epoch_passes;

      assign closed = 1'b0;
    end
  endgenerate

  always @(posedge clk) begin
    write_q <= write_d;
    mark_unsent_q <= mark_unsent && !sends_mark;
    // A change of epoch may give way with its slot, so one is sent after each diversion.
    epoch_unsent_q <= epoch_unsent && !sends_epoch || was_diverting && !diverting;
    if (rst) {write_q, mark_unsent_q, epoch_unsent_q} <= 0;
  end

  // ---- The stages

  reg [TOKENS-1:0] unpicked_q, picked_q;
  reg after_gap_q;  // a slot has given way, perhaps with a change of epoch

  wire [TOKENS-1:0] pick;
  wire [HEAD_BITS-1:0] head;
  wire [TOKENS-1:0] others = unpicked_q & ~pick;
  wire picks_last = (unpicked_q & unpicked_q - 1'b1) == 0;  // as `others == 0`, but sooner
  wire takes_entry = next_ready && picks_last;
  wire replays_entry = backlog && entry_slot_q[DIVERTED];
  wire [TOKENS-1:0] extra_epoch = {{TRACE_SOURCES{1'b0}}, replays_entry && after_gap_q, 1'b0};
  wire stages_empty = unpicked_q == 0 && picked_q == 0 && !next_event && !next_mark && !next_epoch;

  wire [BITS:0] entry_slot_d = fetches ? fetch_slot : entry_slot_q;
  wire [BITS:0] unpicked_slot_d = takes_entry ? entry_slot_q : unpicked_slot_q;
  wire [BITS:0] picked_slot_d = next_ready ? unpicked_slot_q : picked_slot_q;
  wire [BITS:0] next_slot_d = next_ready ? picked_slot_q : next_slot_q;
  wire [BITS:0] waiting_slot_d = next_ready ? next_slot_q : waiting_slot_q;

  assign fetches = !backlog || takes_entry;
  assign head_pop = next_ready ? pick[TOKENS-1:FIRST_SOURCE] : {TRACE_SOURCES{1'b0}};
  assign {head_diverted, head_slot} = {
    unpicked_slot_q[DIVERTED], unpicked_slot_q[OVERFLOW_BITS-1:0]
  };
  assign payload_diverted = waiting_slot_q[DIVERTED];
  assign payload_slot = waiting_slot_q[OVERFLOW_BITS-1:0];
  assign empty = !any_queued && !stored && !backlog && stages_empty && !overflowing;

  sonde_lowest #(
      .COUNT(TOKENS)
  ) u_pick (
      .bits(unpicked_q),
      .lowest(pick)
  );

  sonde_select #(
      .COUNT(TRACE_SOURCES),
      .WIDTH(HEAD_BITS),
      .FROM_RAM(1)
  ) u_head (
      .select(picked_q[TOKENS-1:FIRST_SOURCE]),
      .elements(heads),
      .element(head)
  );

  always @(posedge clk) begin
    if (fetches) backlog <= replaying || stored;
    if (fetches && stored && !replaying) read_q <= read_q + 1'b1;
    if (next_ready) begin
      unpicked_q <= takes_entry && backlog ? entry | extra_epoch : others;
      picked_q <= pick;
      {next_source, next_epoch, next_mark} <= picked_q;
      next_event <= picked_q[TOKENS-1:FIRST_SOURCE] != 0;
      next_head <= head;
    end
    {entry_slot_q, unpicked_slot_q} <= {entry_slot_d, unpicked_slot_d};
    {picked_slot_q, next_slot_q, waiting_slot_q} <= {picked_slot_d, next_slot_d, waiting_slot_d};
    popped_diverted <= waiting_slot_q[DIVERTED];

    // Tokens of the overflow that are under way are older than the slot that gives way.
    if (gives_way && entry_slot_d[DIVERTED]) backlog <= 1'b0;
    if (gives_way && unpicked_slot_d[DIVERTED]) unpicked_q <= 0;
    if (gives_way && picked_slot_d[DIVERTED]) picked_q <= 0;
    if (gives_way && next_slot_d[DIVERTED]) {next_event, next_epoch} <= 0;
    gave_way <= gives_way && waiting_slot_d[DIVERTED];
    after_gap_q <= gives_way || after_gap_q && !(takes_entry && replays_entry);

    if (rst) begin
      {read_q, backlog, unpicked_q, picked_q, next_event, next_mark, next_epoch} <= 0;
      {entry_slot_q[DIVERTED], unpicked_slot_q[DIVERTED], picked_slot_q[DIVERTED]} <= 0;
      {next_slot_q[DIVERTED], waiting_slot_q[DIVERTED], gave_way, after_gap_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  always @*
    stage_holds_one_token :
    assert ($onehot0(picked_q) && $onehot0({next_event, next_mark, next_epoch}));
`endif

endmodule

`resetall
