// A buffer never belongs to two categories, nor a category to two filling buffers. The buffers'
// states are rebuilt here from what the packer tells the pool.
`default_nettype none

module sonde_prove_buffers #(
    parameter integer TRACE_BUFFERS = 3,
    parameter integer CATEGORY_BITS = 2
) (
    input wire clk,
    input wire [CATEGORY_BITS-1:0] next_category,
    input wire [$clog2(TRACE_BUFFERS)-1:0] closed_buffer,
    input wire [TRACE_BUFFERS-1:0] unloaded,
    input wire [2:0] mark_reason,
    input wire next_event,
    input wire next_mark,
    input wire next_epoch,
    input wire next_last,
    input wire next_source,
    input wire next_length,
    input wire gave_way,
    input wire crowded,
    input wire backlog,
    input wire age_tick,
    input wire place_ready
);

  `include "sonde_format.vh"

  localparam integer WORD_BITS = 4;

  wire [$clog2(TRACE_BUFFERS)-1:0] place_buffer;
  wire [CATEGORY_BITS-1:0] closed_category;
  wire [WORD_BITS-1:0] place_word, closed_words, closed_events;
  wire [7:0] place_id;
  wire [2:0] closing_reason;
  wire rst, next_ready, time_read, time_popped, payload_read, payload_popped;
  wire place_event, place_source, place_length, closing, empty;
  wire epoch_passes, coming_event, coming_timed, coming_length;

  // The packer only carries the id, so a copy of the category there shows whose event is placed.
  wire [CATEGORY_BITS+8:0] next_head = {next_category, 8'(next_category), next_length};
  wire [CATEGORY_BITS-1:0] category = place_id[CATEGORY_BITS-1:0];

  sonde_first_cycle u_reset (.*);
  sonde_trace_packer #(
      .TRACE_SOURCES(1),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_BUFFERS(TRACE_BUFFERS),
      .CATEGORY_BITS(CATEGORY_BITS),
      .LENGTH_BITS(1),
      .WORD_BITS(WORD_BITS)
  ) u_packer (
      .*
  );

  reg [TRACE_BUFFERS-1:0] filling_q = 0, closed_q = 0;
  reg reused_q = 1'b0;

  (* peek = "u_packer.*" *) wire mark_q;

  wire placing = !rst && place_ready && place_event;
  wire closes = !rst && closing && closing_reason != SONDE_REASON_REPORT;
  wire [TRACE_BUFFERS-1:0] chosen = 1 << place_buffer;
  wire [TRACE_BUFFERS-1:0] placed = placing ? chosen : 0;
  wire [TRACE_BUFFERS-1:0] closed = closes ? chosen : 0;
  wire [TRACE_BUFFERS-1:0] same_category, mislabelled;

  for (genvar b = 0; b < TRACE_BUFFERS; b++) begin : g_buffer
    reg [CATEGORY_BITS-1:0] owner_q = 0;
    always @(posedge clk) if (placed[b]) owner_q <= category;

    assign same_category[b] = owner_q == category;
    assign mislabelled[b] = closed_buffer == b && closed_category != owner_q;
  end

  always @(posedge clk)
    if (!rst) begin
      filling_q <= (filling_q | placed) & ~closed;
      closed_q <= closed_q & ~unloaded | closed;
      reused_q <= reused_q || unloaded[0];
    end

  always @*
    if (!rst) begin
      assume ((unloaded & ~closed_q) == 0);
      assume (2'(next_event) + next_mark + next_epoch <= 1);
      assume (!gave_way || !mark_q);
      assume (mark_reason == 0 || mark_reason == SONDE_REASON_ERROR ||
              mark_reason == SONDE_REASON_FLUSHED);

      buffer_has_one_category : assert ((placed & filling_q & ~same_category) == 0);
      category_has_one_buffer : assert (!placing || (filling_q & same_category & ~chosen) == 0);
      closed_buffer_is_left_alone : assert ((placed & closed_q) == 0);
      packet_names_its_category : assert ((closed_q & mislabelled) == 0);
      no_empty_buffer_is_closed : assert ((closed & ~filling_q & ~placed) == 0);
      buffer_exists : assert (!(placing || closes) || chosen != 0);

      eviction_from_a_full_pool :
      cover (closes && closing_reason == SONDE_REASON_EVICTED && &filling_q);
      buffer_fills : cover (closes && closing_reason == SONDE_REASON_FULL);
      buffer_ages : cover (closes && closing_reason == SONDE_REASON_AGED);
      buffer_changes_category : cover (reused_q && placed[0] && !same_category[0]);
    end

endmodule

`resetall
