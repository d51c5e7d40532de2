// The buffers' RAM, and the writer that turns the packer's orders into entries. After the buffers
// comes room for one report, and for the final report.
//
// The RAM has LANES banks of one word, so LANES neighbouring words go in at once, wherever they
// start. An event with more words than that holds the packer up for a cycle for each further LANES.
// Meanwhile the queues' RAMs hold its time and payload, so that it needs no copy.
`default_nettype none

module sonde_trace_pool #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer LENGTH_BITS = 3,
    parameter integer WORD_BITS = 6,  // of a word's place in a buffer
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer LANES = 4,  // a row, which has a word of each, is one beat or two
    parameter integer POOL_WORDS = 1168
) (
    input wire clk,
    input wire rst,
    // An order, as on sonde_trace_packer
    output reg place_ready,
    input wire coming_event,
    input wire coming_timed,
    input wire [LENGTH_BITS-1:0] coming_length,
    input wire [$clog2(TRACE_BUFFERS)-1:0] place_buffer,
    input wire [WORD_BITS-1:0] place_word,
    input wire [TRACE_SOURCES-1:0] place_source,
    input wire [LENGTH_BITS-1:0] place_length,
    input wire [7:0] place_id,
    // The rest of its event, straight from the queues' RAMs
    input wire [TRACE_SOURCES*32*TRACE_PAYLOAD_WORDS-1:0] payloads,
    input wire [55:0] event_time,
    // As on sonde_trace_report
    input wire report_claim,
    input wire [$clog2(POOL_WORDS)-1:0] report_addr,
    input wire [31:0] report_word,
    // To sonde_trace_unloader
    input wire pool_read,
    input wire [$clog2(POOL_WORDS)-1:$clog2(AXI_DATA_WIDTH/32)] pool_addr,  // of a beat
    output wire [AXI_DATA_WIDTH-1:0] pool_data  // from the cycle after the read
);

  `include "sonde_format.vh"

  localparam integer LANE_BITS = $clog2(LANES);
  localparam integer ROW_BITS = $clog2(POOL_WORDS / LANES);
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  localparam integer LAST_LANE = LANES - 1;
  localparam integer PAYLOAD_WIDTH = 32 * TRACE_PAYLOAD_WORDS;
  localparam integer EPOCH_LSB = SONDE_ENTRY_TIME_WIDTH;
  // With several lanes, choosing the source and choosing each lane's word take a cycle each.
  localparam integer DELAY = LANES > 1 ? 1 : 0;

  // ---- The entries of one event: a time entry, which it may skip, its header and its payload

  localparam integer HEADER_WORD = SONDE_TIME_ENTRY_WORDS;
  localparam integer WORDS = HEADER_WORD + 1 + TRACE_PAYLOAD_WORDS;

  reg [31:0] header, time_lo, time_hi;

  wire [32*WORDS-1:0] words;
  wire [PAYLOAD_WIDTH-1:0] payload;
  wire [31:0] late_report_word;
  wire [SONDE_ENTRY_SOURCE_WIDTH-1:0] source;

  always @* begin
    {time_lo, time_hi, header} = 0;
    time_lo[SONDE_ENTRY_KIND_LSB+:SONDE_ENTRY_KIND_WIDTH] = SONDE_ENTRY_KIND_TIME;
    {time_hi[SONDE_TIME_ENTRY_HI_EPOCH_LSB+:SONDE_TIME_ENTRY_HI_EPOCH_WIDTH], time_lo[
     SONDE_TIME_ENTRY_LO_EPOCH_LSB+:SONDE_TIME_ENTRY_LO_EPOCH_WIDTH]} = event_time[55:EPOCH_LSB];

    header[SONDE_ENTRY_KIND_LSB+:LENGTH_BITS] = place_length;
    header[SONDE_ENTRY_SOURCE_LSB+:SONDE_ENTRY_SOURCE_WIDTH] = source;
    header[SONDE_ENTRY_ID_LSB+:SONDE_ENTRY_ID_WIDTH] = place_id;
    header[SONDE_ENTRY_TIME_LSB+:SONDE_ENTRY_TIME_WIDTH] = event_time[EPOCH_LSB-1:0];
  end

  // Source 0 is the default, so one source needs no choice, and two need only one bit.
  localparam [TRACE_SOURCES-1:0] FIRST_SOURCE = 1;

  sonde_select #(
      .COUNT(TRACE_SOURCES),
      .WIDTH(PAYLOAD_WIDTH),
      .FROM_RAM(1)
  ) u_payload (
      .select(source == 0 ? FIRST_SOURCE : place_source & ~FIRST_SOURCE),
      .elements(payloads),
      .element(payload)
  );

  sonde_encode #(
      .COUNT(TRACE_SOURCES),
      .BITS(SONDE_ENTRY_SOURCE_WIDTH)
  ) u_source (
      .one_hot(place_source),
      .index(source)
  );

  sonde_trace_delay #(
      .WIDTH(32 + 32 * WORDS),
      .CYCLES(DELAY)
  ) u_words (
      .clk(clk),
      .enable(1'b1),
      .early({report_word, payload, header, time_hi, time_lo}),
      .late({late_report_word, words})
  );

  // ---- Progress. A number of words is kept as that many ones, so that it counts by shifting.

  localparam [WORDS-1:0] NONE = 0;
  localparam integer ROWS_BITS = $clog2(WORDS / LANES + 2);

  reg [WORDS-1:0] unwritten_q;
  reg [WORDS-1:0] first_q;  // one-hot: the first of `words` that is still to write
  reg [ROWS_BITS-1:0] rows_q;  // that have been written
  reg reporting_q;  // the report has the RAM in this cycle

  wire [WORDS-1:0] untimed_words = ~(~NONE << 1 << coming_length);
  wire [WORDS-1:0] timed_words = ~(~untimed_words << HEADER_WORD);
  wire [WORDS-1:0] new_words = !coming_event ? NONE : coming_timed ? timed_words : untimed_words;
  wire [WORDS-1:0] words_left = reporting_q ? unwritten_q : unwritten_q >> LANES;
  wire [WORDS-1:0] unwritten_d = place_ready ? new_words : words_left;
  wire ends_next_cycle = unwritten_d >> LANES == 0;

  always @(posedge clk) begin
    unwritten_q <= unwritten_d;
    reporting_q <= report_claim;
    place_ready <= ends_next_cycle && !report_claim;
    if (!reporting_q) begin
      first_q <= !place_ready ? first_q << LANES : coming_timed ? 1 : 1 << HEADER_WORD;
      rows_q <= place_ready ? {ROWS_BITS{1'b0}} : rows_q + 1'b1;
    end
    if (rst) {unwritten_q, reporting_q, place_ready} <= 0;
  end

  // ---- The lanes. Each picks its word in one cycle, and writes it in the next.

  reg upper_half_q;  // of `read_row` is the beat

  wire [WORD_BITS-1:0] first_lane = place_word & LAST_LANE[WORD_BITS-1:0];
  wire [WORD_BITS+ROWS_BITS-1:LANE_BITS]
      this_row = {{ROWS_BITS{1'b0}}, place_word[WORD_BITS-1:LANE_BITS]} +
      {{WORD_BITS - LANE_BITS{1'b0}}, rows_q};
  wire [WORD_BITS-1:LANE_BITS] next_row = this_row[WORD_BITS-1:LANE_BITS] + 1'b1;
  wire [32*LANES-1:0] read_row;

  assign pool_data = upper_half_q ? read_row[32*LANES-1-:AXI_DATA_WIDTH] :
      read_row[AXI_DATA_WIDTH-1:0];

  always @(posedge clk) if (pool_read) upper_half_q <= pool_addr[$clog2(AXI_DATA_WIDTH/32)];

  genvar l;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : g_lane
      reg [ROW_BITS-1:0] write_row_q;
      reg [31:0] write_data_q;
      reg write_q;

      // How many of the event's words come before its first in this lane, and where that one goes.
      wire [WORD_BITS-1:0] distance = (l[WORD_BITS-1:0] - first_lane) & LAST_LANE[WORD_BITS-1:0];
      wire in_next_row = l[WORD_BITS-1:0] < first_lane;
      wire [ROW_BITS:0] event_row = {
        {ROW_BITS + 1 + LANE_BITS - WORD_BITS - $clog2(TRACE_BUFFERS) {1'b0}},
        place_buffer,
        in_next_row ? next_row : this_row[WORD_BITS-1:LANE_BITS]
      };
      wire has_word = |(unwritten_q & 1 << distance);
      wire has_report_word = (report_addr & LAST_LANE[ADDR_BITS-1:0]) == l;
      wire unused_bits = |{this_row, event_row[ROW_BITS]};

      wire [WORDS-1:0] pick;  // one-hot: which of `words` falls in this lane
      wire [ROW_BITS-1:0] row;
      wire [31:0] word;
      wire writes;

      sonde_trace_delay #(
          .WIDTH(1 + ROW_BITS + WORDS),
          .CYCLES(DELAY)
      ) u_pick (
          .clk(clk),
          .enable(1'b1),
          .early(reporting_q ? {has_report_word, report_addr[ADDR_BITS-1:LANE_BITS], NONE} :
                 {has_word, event_row[ROW_BITS-1:0], first_q << distance}),
          .late({writes, row, pick})
      );

      sonde_select #(
          .COUNT(WORDS),
          .WIDTH(32)
      ) u_word (
          .select(pick),
          .elements(words),
          .element(word)
      );

      always @(posedge clk)
        {write_q, write_row_q, write_data_q} <= {
          writes, row, word | late_report_word
        };

      sonde_ram #(
          .WIDTH(32),
          .DEPTH(POOL_WORDS / LANES)
      ) u_ram (
          .clk(clk),
          .write(write_q),
          .write_addr(write_row_q),
          .write_data(write_data_q),
          .read(pool_read),
          .read_addr(pool_addr[ADDR_BITS-1:LANE_BITS]),
          .read_data(read_row[32*l+:32])
      );
    end
  endgenerate

`ifdef SONDE_FORMAL
  always @* begin
    order_waits_for_the_last_words :
    assert (!place_ready || !reporting_q && unwritten_q >> LANES == 0);
    words_are_counted_in_ones : assert ((unwritten_q & unwritten_q + 1'b1) == 0);
  end
`endif

endmodule

`resetall
