// Fetches one packet at a time, from the FIFOs in turn, checks it, and holds it for the engine.
`default_nettype none

module sonde_dma_fetch #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40
) (
    input wire clk,
    input wire rst,
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [INJECTION_FIFOS-1:0] pending,
    output reg [INJECTION_FIFOS-1:0] packet_fifo,  // one-hot; these three are that FIFO's
    input wire [15:0] fetched,
    input wire sampling,
    input wire [15:0] slots,
    output wire fetch_valid,
    input wire fetch_ready,
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    input wire beat_last,
    input wire beat_error,
    output wire [2:0] set_word,  // words 6, 5 and 4, for an idle sampler
    output wire [31:0] new_period,
    output wire [31:0] new_records,
    output wire [15:0] new_slots,
    output wire packet_valid,
    input wire packet_taken,  // the fields below hold for one more cycle
    output reg [3:0] packet_code,
    output reg [1:0] packet_operation,
    output reg packet_clear,
    output reg packet_irq,
    output reg packet_overwrite,
    output reg [15:0] packet_tag,
    output reg [15:0] packet_number,
    output reg [$clog2(COUNTERS)-1:0] packet_first,
    output reg [$clog2(COUNTERS):0] packet_count,
    output reg [AXI_ADDR_WIDTH-1:4] packet_addr
);

  `include "sonde_packet.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32;
  localparam integer BEATS = 8 / BEAT_WORDS;
  localparam integer SPAN_BITS = 16 + INDEX_BITS + 1;
  localparam [63:0] ADDRESS_BITS = ~(~64'd0 << AXI_ADDR_WIDTH);

  localparam [2:0] IDLE = 0, REQUEST = 1, RECEIVE = 2, MULTIPLY = 3, CHECK = 4, READY = 5;

  // ---- Control

  reg [2:0] state_q;
  reg [BEATS-1:0] beat_q;  // one-hot
  reg [INDEX_BITS-1:0] steps_q;
  reg [1:0] settle_q;
  reg sampler_busy_q, failed_q;

  wire [INJECTION_FIFOS-1:0] grant;
  wire free = state_q == IDLE || packet_taken;
  wire is_sample = packet_operation == SAMPLE;

  // The 16-byte units of a record or a load's array, less one.
  wire [INDEX_BITS:0]
      twice_units = packet_count + (packet_operation == LOAD ? {INDEX_BITS + 1{1'b1}} : 3);
  wire [INDEX_BITS-1:0] last_unit = twice_units[INDEX_BITS:1];
  wire unused_half = twice_units[0];

  assign fetch_valid = state_q == REQUEST;
  assign packet_valid = state_q == READY;

  sonde_arbiter #(
      .COUNT(INJECTION_FIFOS)
  ) u_arbiter (
      .clk(clk),
      .rst(rst),
      .request(pending),
      .taken(free && grant != 0),
      .grant(grant)
  );

  always @(posedge clk) begin
    case (state_q)
      REQUEST: if (fetch_ready) state_q <= RECEIVE;
      RECEIVE: if (beat_valid && beat_last) state_q <= is_sample && !beat_error ? MULTIPLY : CHECK;
      MULTIPLY: if (steps_q == 0) state_q <= CHECK;
      CHECK: if (settle_q == 0) state_q <= READY;
      default: if (free) state_q <= grant != 0 ? REQUEST : IDLE;
    endcase
    if (free) packet_fifo <= grant;
    if (fetch_valid) packet_number <= fetched;

    // The address check is a pipeline, which a narrow bus fills while later beats arrive.
    steps_q <= state_q == MULTIPLY ? steps_q - 1'b1 : last_unit;
    settle_q <= state_q == CHECK ? settle_q - 1'b1 :
        state_q == MULTIPLY || BEATS == 2 ? 2'd2 : 2'd0;

    if (fetch_valid) beat_q <= 1;
    else if (beat_valid) beat_q <= beat_q << 1;
    if (beat_q[0]) sampler_busy_q <= sampling;
    if (beat_valid) failed_q <= beat_error;

    if (rst) state_q <= IDLE;
  end

  // ---- The fields, each taken from the beat that holds it

  wire [31:0] word[0:6];
  wire [6:0] arrives;
  genvar w;
  generate
    for (w = 0; w < 7; w = w + 1) begin : g_word
      assign word[w] = beat_data[w%BEAT_WORDS*32+:32];
      assign arrives[w] = beat_valid && beat_q[w/BEAT_WORDS];
    end
  endgenerate

  assign set_word = sampler_busy_q ? 3'd0 : arrives[6:4];
  assign new_period = word[4];
  assign new_records = word[5];
  assign new_slots = word[6][15:0];

  wire [63:0] addr = {word[3], word[2]};
  reg bad_operation_q, huge_range_q, bad_alignment_q, huge_addr_q, bad_period_q, bad_ring_q;

  integer b;
  always @(posedge clk) begin
    if (arrives[0]) begin
      {packet_tag, packet_operation} <= {word[0][31:16], word[0][1:0]};
      {packet_overwrite, packet_irq, packet_clear} <= word[0][10:8];
      bad_operation_q <= word[0][1:0] == 0 || word[0][7:2] != 0 || word[0][15:11] != 0;
    end
    if (arrives[1]) begin
      {packet_count, packet_first} <= {word[1][16+:INDEX_BITS+1], word[1][0+:INDEX_BITS]};
      huge_range_q <= word[1][31:17+INDEX_BITS] != 0 || word[1][15:INDEX_BITS] != 0;
    end
    for (b = 4; b < AXI_ADDR_WIDTH; b = b + 1) if (arrives[2+b/32]) packet_addr[b] <= addr[b];
    if (arrives[2]) bad_alignment_q <= addr[3:0] != 0;
    if (arrives[3]) huge_addr_q <= (addr & ~ADDRESS_BITS) != 0;
    if (arrives[4]) bad_period_q <= word[4][31:1] == 0;
    if (arrives[6]) bad_ring_q <= word[6][31:16] != 0 || word[6][15:0] == 0;
  end

  // ---- The checks. The span is what the packet touches, in 16-byte units, less one.

  reg [SPAN_BITS-1:0] span_q;
  reg [AXI_ADDR_WIDTH:12] end_page_q;
  reg bad_range_q, starts_inside_q, ends_inside_q;

  wire [AXI_ADDR_WIDTH:4]
      end_addr = {1'b0, packet_addr} + {{AXI_ADDR_WIDTH - 3 - SPAN_BITS{1'b0}}, span_q};
  wire unused_offset = |end_addr[11:4];
  wire starts_inside, ends_outside;

  sonde_window #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH)
  ) u_window (
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .first_page(packet_addr[AXI_ADDR_WIDTH-1:12]),
      .last_page(end_page_q[AXI_ADDR_WIDTH-1:12]),
      .starts_inside(starts_inside),
      .ends_outside(ends_outside)
  );

  always @(posedge clk) begin
    // A ring's slots are added once for each unit of its record.
    if (state_q == MULTIPLY || !is_sample)
      span_q <= is_sample ?
          span_q + {{SPAN_BITS - 16{1'b0}}, slots} : {{SPAN_BITS - INDEX_BITS{1'b0}}, last_unit};
    if (state_q == RECEIVE && is_sample) span_q <= {SPAN_BITS{1'b1}};

    end_page_q <= end_addr[AXI_ADDR_WIDTH:12];
    ends_inside_q <= !end_page_q[AXI_ADDR_WIDTH] && !ends_outside;
    starts_inside_q <= !huge_addr_q && starts_inside;
    bad_range_q <= huge_range_q || packet_count == 0 ||
        {2'd0, packet_first} + {1'b0, packet_count} > COUNTERS[INDEX_BITS+1:0];

    if (failed_q) packet_code <= FETCH_ERROR;
    else if (bad_operation_q) packet_code <= BAD_OPERATION;
    else if (bad_range_q) packet_code <= BAD_RANGE;
    else if (bad_alignment_q) packet_code <= BAD_ALIGNMENT;
    else if (is_sample && bad_period_q) packet_code <= BAD_PERIOD;
    else if (is_sample && bad_ring_q) packet_code <= BAD_RING;
    else if (is_sample && sampler_busy_q) packet_code <= BUSY;
    else if (!starts_inside_q || !ends_inside_q) packet_code <= BAD_ADDRESS;
    else packet_code <= OK;
  end

endmodule

`resetall
