// The buffers' RAM, and the writer that turns the packer's orders into entries. After the buffers
// comes room for one report, and for the final report.
//
// The RAM has LANES banks of one word, so LANES neighbouring words go in at once, wherever they
// start. An event with more words than that holds the packer up for a cycle for each further LANES.
`default_nettype none

module sonde_trace_pool #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer LENGTH_BITS = 3,
    parameter integer WORD_BITS = 6,  // of a word's place in a buffer
    parameter integer LANES = 4,
    parameter integer POOL_WORDS = 1168
) (
    input wire clk,
    input wire rst,
    // An order, as on sonde_trace_packer
    output reg place_ready,
    input wire place_event,
    input wire place_timed,
    input wire [$clog2(TRACE_BUFFERS)-1:0] place_buffer,
    input wire [WORD_BITS-1:0] place_word,
    input wire [TRACE_SOURCES-1:0] place_source,
    input wire [LENGTH_BITS-1:0] place_length,
    input wire [7:0] place_id,
    input wire place_close,
    input wire [2:0] place_reason,
    // The rest of its event, straight from the queues' RAMs
    input wire [TRACE_SOURCES*32*TRACE_PAYLOAD_WORDS-1:0] payloads,
    input wire [55:0] event_time,
    // As on sonde_trace_report
    input wire report_claim,
    input wire report_write,
    input wire [$clog2(POOL_WORDS)-1:0] report_addr,
    input wire [31:0] report_word,
    // To sonde_trace_unloader
    output wire closing,  // a pulse: a buffer or the report has all its words
    output reg [2:0] closing_reason,
    output reg [$clog2(TRACE_BUFFERS)-1:0] closing_buffer,
    input wire pool_read,
    input wire [$clog2(POOL_WORDS/LANES)-1:0] pool_row,  // a row has a word of each lane
    output wire [32*LANES-1:0] pool_data  // from the cycle after the read
);

  `include "sonde_format.vh"

  localparam integer LANE_BITS = $clog2(LANES);
  localparam integer ROW_BITS = $clog2(POOL_WORDS / LANES);
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  localparam integer LAST_LANE = LANES - 1;
  localparam integer PAYLOAD_WIDTH = 32 * TRACE_PAYLOAD_WORDS;
  localparam integer EPOCH_LSB = SONDE_ENTRY_TIME_WIDTH;

  // ---- The entries of one event: a time entry, which it may skip, its header and its payload

  localparam integer HEADER_WORD = SONDE_TIME_ENTRY_WORDS;
  localparam integer WORDS = HEADER_WORD + 1 + TRACE_PAYLOAD_WORDS;

  reg [PAYLOAD_WIDTH-1:0] payload_q;
  reg [55:EPOCH_LSB] epoch_q;
  reg [31:0] header_q, header, time_lo, time_hi;

  wire [PAYLOAD_WIDTH-1:0] payload;
  wire [SONDE_ENTRY_SOURCE_WIDTH-1:0] source;
  // With one lane the time's RAM reaches the pool in time; with more, it gets a register.
  wire [55:EPOCH_LSB] epoch = LANES == 1 ? event_time[55:EPOCH_LSB] : epoch_q;
  wire [32*WORDS-1:0] words = {payload_q, header_q, time_hi, time_lo};

  always @* begin
    {time_lo, time_hi, header} = 0;
    time_lo[SONDE_ENTRY_KIND_LSB+:SONDE_ENTRY_KIND_WIDTH] = SONDE_ENTRY_KIND_TIME;
    {time_hi[SONDE_TIME_ENTRY_HI_EPOCH_LSB+:SONDE_TIME_ENTRY_HI_EPOCH_WIDTH],
     time_lo[SONDE_TIME_ENTRY_LO_EPOCH_LSB+:SONDE_TIME_ENTRY_LO_EPOCH_WIDTH]} = epoch;

    header[SONDE_ENTRY_KIND_LSB+:LENGTH_BITS] = place_length;
    header[SONDE_ENTRY_SOURCE_LSB+:SONDE_ENTRY_SOURCE_WIDTH] = source;
    header[SONDE_ENTRY_ID_LSB+:SONDE_ENTRY_ID_WIDTH] = place_id;
    header[SONDE_ENTRY_TIME_LSB+:SONDE_ENTRY_TIME_WIDTH] = event_time[EPOCH_LSB-1:0];
  end

  sonde_select #(
      .COUNT(TRACE_SOURCES),
      .WIDTH(PAYLOAD_WIDTH)
  ) u_payload (
      .select(place_source),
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

  // ---- Progress. A number of words is kept as that many ones, so that it counts by shifting.

  localparam [WORDS-1:0] NONE = 0;

  reg [WORDS-1:0] present_q;  // those of `words` that this event has
  reg [WORDS-1:0] unwritten_q;
  reg close_q;
  reg reporting_q;  // the report has the RAM in this cycle

  wire [WORDS-1:0] untimed_words = place_event ? ~(~NONE << 1 << place_length) : NONE;
  wire [WORDS-1:0] timed_words = place_event ? ~(~untimed_words << HEADER_WORD) : NONE;
  wire [WORDS-1:0] new_words = place_timed ? timed_words : untimed_words;
  wire [WORDS-1:0] words_left = reporting_q ? unwritten_q : unwritten_q >> LANES;
  wire [WORDS-1:0] unwritten_d = place_ready ? new_words : words_left;
  wire ends_next_cycle = unwritten_d >> LANES == 0;

  assign closing = place_ready && close_q;

  always @(posedge clk) begin
    unwritten_q <= unwritten_d;
    reporting_q <= report_claim;
    place_ready <= ends_next_cycle && !report_claim;
    if (place_ready) begin
      {payload_q, header_q, epoch_q} <= {payload, header, event_time[55:EPOCH_LSB]};
      present_q <= timed_words;
      {close_q, closing_reason, closing_buffer} <= {place_close, place_reason, place_buffer};
    end
    if (rst) {unwritten_q, reporting_q, place_ready, close_q} <= 0;
  end

  // ---- The lanes. Each picks its word in one cycle, and writes it in the next.

  genvar l;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : g_lane
      reg [WORDS-1:0] pick_q;  // one-hot: which of `words` falls in this lane in this cycle
      reg [WORD_BITS-1:LANE_BITS] row_q;  // its row in the buffer
      reg [ROW_BITS-1:0] write_row_q;
      reg [31:0] write_data_q;
      reg write_q;

      // How many of the event's words come before its first in this lane, and where that one goes.
      wire [WORD_BITS-1:0] distance = (l[WORD_BITS-1:0] - place_word) & LAST_LANE[WORD_BITS-1:0];
      wire [WORD_BITS-1:0] first_word = place_word + distance;
      wire [ROW_BITS:0] row = {
        {ROW_BITS + 1 + LANE_BITS - WORD_BITS - $clog2(TRACE_BUFFERS) {1'b0}}, closing_buffer, row_q
      };
      wire has_word = |(pick_q & present_q);
      wire has_report_word = report_write && (report_addr & LAST_LANE[ADDR_BITS-1:0]) == l;
      wire [31:0] word;
      wire unused_bits = |{first_word, row[ROW_BITS]};

      sonde_select #(
          .COUNT(WORDS),
          .WIDTH(32)
      ) u_word (
          .select(pick_q),
          .elements(words),
          .element(word)
      );

      always @(posedge clk) begin
        if (place_ready) begin
          pick_q <= (place_timed ? 1 : 1 << HEADER_WORD) << distance;
          row_q <= first_word[WORD_BITS-1:LANE_BITS];
        end else if (!reporting_q) begin
          pick_q <= pick_q << LANES;
          row_q <= row_q + 1'b1;
        end

        write_q <= reporting_q ? has_report_word : has_word;
        write_row_q <= reporting_q ? report_addr[ADDR_BITS-1:LANE_BITS] : row[ROW_BITS-1:0];
        write_data_q <= reporting_q ? report_word : word;
      end

      sonde_ram #(
          .WIDTH(32),
          .DEPTH(POOL_WORDS / LANES)
      ) u_ram (
          .clk(clk),
          .write(write_q),
          .write_addr(write_row_q),
          .write_data(write_data_q),
          .read(pool_read),
          .read_addr(pool_row),
          .read_data(pool_data[32*l+:32])
      );
    end
  endgenerate

`ifdef SONDE_FORMAL
  always @*
    order_waits_for_the_last_words :
    assert (!place_ready || !reporting_q && unwritten_q >> LANES == 0);
`endif

endmodule

`resetall
