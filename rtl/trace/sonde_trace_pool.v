// The buffers' RAM and its writer. The RAM has LANES banks of one word, so LANES neighbouring words
// go in at once, wherever they start. After the buffers comes room for one report.
`default_nettype none

module sonde_trace_pool #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer LENGTH_BITS = 3,
    parameter integer WORD_BITS = 6,
    parameter integer LANES = 4,
    parameter integer POOL_WORDS = 1096
) (
    input wire clk,
    input wire rst,
    // From sonde_trace_packer and the sources
    output reg go,
    input wire place_event,
    input wire place_timed,
    input wire place_close,
    input wire [2:0] place_reason,
    input wire [$clog2(TRACE_BUFFERS)-1:0] place_buffer,
    input wire [WORD_BITS-1:0] place_word,
    input wire [TRACE_SOURCES-1:0] place_source,
    input wire [LENGTH_BITS-1:0] place_length,
    input wire [7:0] place_id,
    input wire [TRACE_SOURCES*32*TRACE_PAYLOAD_WORDS-1:0] payloads,
    input wire [55:0] event_time,
    // From sonde_trace_report, which writes only in the cycle after `hold`
    input wire hold,
    input wire report_write,
    input wire [$clog2(POOL_WORDS)-1:0] report_addr,
    input wire [31:0] report_word,  // zero unless written
    // To sonde_trace_unloader
    output wire closing,
    output reg [2:0] closing_reason,
    output reg [$clog2(TRACE_BUFFERS)-1:0] closing_buffer,
    input wire pool_read,
    input wire [$clog2(POOL_WORDS/LANES)-1:0] pool_row,
    output wire [32*LANES-1:0] pool_data
);

  localparam integer LANE_BITS = $clog2(LANES);
  localparam integer ROW_BITS = $clog2(POOL_WORDS / LANES);
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  localparam integer PAYLOAD_WIDTH = 32 * TRACE_PAYLOAD_WORDS;
  // The words that an event can write: a time entry, its header and its payload.
  localparam integer WORDS = TRACE_PAYLOAD_WORDS + 3;

  reg [PAYLOAD_WIDTH-1:0] payload_q;
  reg [31:0] header_q;
  reg [WORDS-1:0] wanted_q;  // the words that this event has
  reg [WORDS-1:0] left_q;  // a thermometer of those not yet written
  reg close_q, held_q;

  wire [PAYLOAD_WIDTH-1:0] payload;
  wire [3:0] source;
  // With one lane the time's RAM reaches the pool in time; with more, it gets a register.
  reg [55:16] epoch_q;
  wire [55:16] epoch = LANES == 1 ? event_time[55:16] : epoch_q;
  wire [32*WORDS-1:0] words = {payload_q, header_q, 16'd0, epoch[55:40], 8'hF0, epoch[39:16]};

  wire [WORDS-1:0] untimed = place_event ? ~({WORDS{1'b1}} << 1 << place_length) : {WORDS{1'b0}};
  wire [WORDS-1:0] all = place_event ? {untimed[WORDS-3:0], 2'b11} : {WORDS{1'b0}};
  wire [WORDS-1:0] left_d = go ? (place_timed ? all : untimed) : held_q ? left_q : left_q >> LANES;

  assign closing = go && close_q;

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
      .BITS(4)
  ) u_source (
      .one_hot(place_source),
      .index(source)
  );

  always @(posedge clk) begin
    left_q <= left_d;
    held_q <= hold;
    go <= !hold && left_d >> LANES == 0;
    if (go) begin
      payload_q <= payload;
      epoch_q <= event_time[55:16];
      header_q <= {{4 - LENGTH_BITS{1'b0}}, place_length, source, place_id, event_time[15:0]};
      wanted_q <= all;
      {close_q, closing_reason, closing_buffer} <= {place_close, place_reason, place_buffer};
    end
    if (rst) {left_q, held_q, go, close_q} <= 0;
  end

  genvar l;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : g_lane
      reg [WORDS-1:0] pick_q;  // one-hot: the word that falls in this lane in this cycle
      reg [WORD_BITS-LANE_BITS-1:0] row_q;
      reg [ROW_BITS-1:0] write_row_q;
      reg [31:0] write_data_q;
      reg write_q;

      // How far this lane is after the one in which the event starts.
      wire [WORD_BITS-1:0] distance = l[WORD_BITS-1:0] - place_word & LANES[WORD_BITS-1:0] - 1'b1;
      wire [WORD_BITS-1:0] first_word = place_word + distance;
      wire [ROW_BITS:0] row = {
        {ROW_BITS + 1 + LANE_BITS - WORD_BITS - $clog2(TRACE_BUFFERS) {1'b0}}, closing_buffer, row_q
      };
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
        if (go) begin
          pick_q <= (place_timed ? 1 : 4) << distance;
          row_q <= first_word[WORD_BITS-1:LANE_BITS];
        end else if (!held_q) begin
          pick_q <= pick_q << LANES;
          row_q <= row_q + 1'b1;
        end

        write_q <= held_q ? report_write && (report_addr & LANES[ADDR_BITS-1:0] - 1'b1) == l :
            |(pick_q & wanted_q);
        write_row_q <= held_q ? report_addr[ADDR_BITS-1:LANE_BITS] : row[ROW_BITS-1:0];
        write_data_q <= held_q ? report_word : word;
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

endmodule

`resetall
