// The buffers: each one in use is open, or is closed and once on its way to the unloader.
`default_nettype none

module sonde_buffer_invariants #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire dye_pooled,
    input wire [31:0] read_whole,
    input wire [7:0] read_buffer,  // of the unloader's stage 1
    input wire [7:0] dyed_buffer,
    output wire [31:0] writable,  // the pool may still have words for these
    output reg [3:0] reports,
    output wire buffer_behind_report,
    output wire dye_behind_report
);

  `include "sonde_format.vh"
  `include "sonde_trace_sizes.vh"

  localparam integer WIDTH = 3 + BUFFER_BITS, BITS = BUFFER_BITS;
  localparam integer STAGES = 2 + (1 << BITS) + 1;

  (* peek = "u_trace.u_packer.g_buffer[].u_buffer.*" *)
  wire [BUFFERS*(CHANNEL_BITS+1)-1:0] category;
  (* peek = "u_trace.u_packer.g_buffer[].*" *) wire [BUFFERS*WORD_BITS-1:0] words;
  (* peek = "u_trace.u_packer.g_buffer[].*" *) wire [BUFFERS-1:0] has_reserve;
  (* peek = "u_trace.u_packer.*" *)
  wire [BUFFERS-1:0] used, open, needs_time, target_q, candidate;
  (* peek = "u_trace.u_packer.*" *) wire [CHANNEL_BITS:0] category_q;
  (* peek = "u_trace.u_packer.*" *) wire event_q, assigned_q, close, pass_report;
  (* peek = "u_trace.*" *) wire [BUFFER_BITS-1:0] place_buffer;
  (* peek = "u_trace.*" *) wire [2:0] closing_reason;
  (* peek = "u_trace.u_packer.*" *) wire closing_q, filled;
  (* peek = "u_trace.u_unloader.u_closed.u_ram.memory[]" *) wire [(WIDTH<<BITS)-1:0] ram;
  (* peek = "u_trace.u_unloader.u_closed.*" *) wire [BITS-1:0] write_q, read_q;
  (* peek = "u_trace.u_unloader.u_closed.*" *) wire [WIDTH-1:0] data;
  (* peek = "u_trace.u_unloader.u_closed.*" *) wire valid;
  (* peek = "u_trace.u_unloader.*" *) wire [BUFFER_BITS-1:0] buffer_q;
  (* peek = "u_trace.u_unloader.*" *) wire unstarted_q, report_q, valid1_q, report1_q;

  wire [(WIDTH<<BITS)-1:0] entries;
  wire [(1<<BITS)-1:0] present;

  sonde_fifo_view #(
      .WIDTH(WIDTH),
      .BITS(BITS)
  ) u_view (
      .*
  );

  // The closings, the oldest first.
  wire [2*WIDTH-1:0] in_unloader = {
    {3{report_q}}, buffer_q, {3{report1_q}}, read_buffer[BUFFER_BITS-1:0]
  };
  wire [STAGES*WIDTH-1:0] stages = {closing_reason, place_buffer, entries, in_unloader};
  wire [STAGES-1:0] in_use = {closing_q || filled, present, unstarted_q, valid1_q};

  reg [BUFFERS-1:0] held, twice, behind, closed, read_out;

  always @* begin
    {held, twice, behind, reports} = {read_whole[BUFFERS-1:0], {2 * BUFFERS{1'b0}}, 4'd0};
    for (int i = 0; i < STAGES; i++) begin
      if (i == STAGES - 1) read_out = held;
      closed = 0;
      if (in_use[i] && stages[i*WIDTH+BUFFER_BITS+:3] == SONDE_REASON_REPORT) reports += 1'b1;
      else if (in_use[i]) closed = 1 << stages[i*WIDTH+:BUFFER_BITS];
      twice |= held & closed;
      held |= closed;
      if (reports != 0) behind |= closed;
    end
    if (reports != 0 || pass_report) behind |= open;
  end

  assign writable = used & ~read_out;
  assign buffer_behind_report = behind != 0;
  assign dye_behind_report = dye_pooled && behind[dyed_buffer];

  wire [BUFFERS-1:0] matched, has_words;

  for (genvar b = 0; b < BUFFERS; b++) begin : g_buffer
    wire [WORD_BITS-1:0] own_words = words[b*WORD_BITS+:WORD_BITS];
    wire [CHANNEL_BITS:0] own = category[b*(CHANNEL_BITS+1)+:CHANNEL_BITS+1];
    wire [BUFFERS-1:0] same;
    wire just_assigned = open[b] && own_words == 1 && needs_time[b] && assigned_q && target_q[b] &&
        !(close && candidate[b]);

    for (genvar other = 0; other < BUFFERS; other++) begin : g_other
      assign same[other] = category[other*(CHANNEL_BITS+1)+:CHANNEL_BITS+1] == own;
    end
    assign matched[b] = !open[b] ||
        (same & open) == 1 << b && target_q[b] == (event_q && own == category_q);
    assign has_words[b] = !used[b] ||
        !own[CHANNEL_BITS] && (own_words >= 4 || just_assigned) && (!open[b] || has_reserve[b]);
  end

  always @* begin
    buffer_is_in_one_place : assert (twice == 0 && (held & open) == 0 && (held | open) == used);
    event_matches_its_category : assert (&matched);
    only_a_new_buffer_is_empty : assert (&has_words);
  end

endmodule

`resetall
