// Fetches one injection packet at a time, from the FIFOs in turn, checks it, and holds it for the
// engine. So the next packet is fetched while the one before it runs.
`default_nettype none

module sonde_dma_fetch #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer PLAIN_COUNTERS = 0,  // 1 removes loads
    parameter [63:0] WINDOW_BASE = 0  // the address bits from AXI_ADDR_WIDTH up
) (
    input wire clk,
    input wire rst,
    // The window, from sonde_shared_regs
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    // The FIFOs
    input wire [INJECTION_FIFOS-1:0] pending,  // has a packet to fetch
    output reg [INJECTION_FIFOS-1:0] packet_fifo,  // one-hot; the next three are that FIFO's
    input wire [15:0] fetched,  // the packet's number
    input wire sampling,  // its sampler is busy
    input wire [15:0] slots,  // what its sampler has kept of `new_slots`
    // To sonde_bus_read: one burst
    output wire fetch_valid,
    input wire fetch_ready,
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    input wire beat_last,
    input wire beat_error,
    // An idle sampler takes these words as they pass, which saves holding them here
    output wire set_period,
    output wire set_records,
    output wire set_slots,
    output wire [31:0] new_period,
    output wire [31:0] new_records,
    output wire [15:0] new_slots,
    // The checked packet, with the fields of docs/format.md
    output wire packet_valid,
    input wire packet_taken,  // the fields hold for one more cycle
    output reg [3:0] packet_code,  // the completion code, as far as the checks decide it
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

  `include "sonde_regs.vh"
  `include "sonde_format.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32;
  localparam integer BEATS = SONDE_INJECTION_WORDS / BEAT_WORDS;
  localparam integer SPAN_BITS = 16 + INDEX_BITS + 1;
  localparam
      integer END_BITS = (AXI_ADDR_WIDTH > SPAN_BITS + 4 ? AXI_ADDR_WIDTH : SPAN_BITS + 4) + 1;

  // MULTIPLY finds the size of a sample packet's ring, and CHECK waits for the checks' pipeline.
  localparam [2:0] IDLE = 0, REQUEST = 1, RECEIVE = 2, MULTIPLY = 3, CHECK = 4, READY = 5;

  // ---- Control

  reg [2:0] state_q;
  reg [BEATS-1:0] beat_q;  // one-hot: the next to arrive
  reg [INDEX_BITS-1:0] multiply_left_q;  // further cycles in that state
  reg [1:0] check_left_q;
  reg sampler_busy_q, failed_q;

  wire [INJECTION_FIFOS-1:0] grant;
  wire [INDEX_BITS-1:0] last_unit;
  wire free = state_q == IDLE || packet_taken;
  wire is_sample = packet_operation == SONDE_OPERATION_SAMPLE[1:0];

  // A narrower bus fills the address check while the packet's later beats arrive.
  wire [1:0] check_cycles = state_q == MULTIPLY || AXI_DATA_WIDTH == 128 ? 2'd2 : 2'd0;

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

  sonde_dma_length #(
      .INDEX_BITS(INDEX_BITS)
  ) u_length (
      .count(packet_count),
      .values_only(packet_operation == SONDE_OPERATION_LOAD[1:0]),
      .last_unit(last_unit)
  );

  always @(posedge clk) begin
    case (state_q)
      REQUEST: if (fetch_ready) state_q <= RECEIVE;
      RECEIVE: if (beat_valid && beat_last) state_q <= is_sample && !beat_error ? MULTIPLY : CHECK;
      MULTIPLY: if (multiply_left_q == 0) state_q <= CHECK;
      CHECK: if (check_left_q == 0) state_q <= READY;
      default: if (free) state_q <= grant != 0 ? REQUEST : IDLE;
    endcase
    if (free) packet_fifo <= grant;
    if (fetch_valid) packet_number <= fetched;

    multiply_left_q <= state_q == MULTIPLY ? multiply_left_q - 1'b1 : last_unit;
    check_left_q <= state_q == CHECK ? check_left_q - 1'b1 : check_cycles;

    if (fetch_valid) beat_q <= 1;
    else if (beat_valid) beat_q <= beat_q << 1;
    if (beat_q[0]) sampler_busy_q <= sampling;
    if (beat_valid) failed_q <= beat_error;

    if (rst) state_q <= IDLE;
  end

  // ---- The fields, each taken from the beat that holds it. Bits that a legal packet cannot have
  // set are not kept: they only raise a flag.

  wire [31:0] word[0:SONDE_INJECTION_SLOTS_WORD];
  wire [SONDE_INJECTION_SLOTS_WORD:0] arrives;
  genvar w;
  generate
    for (w = 0; w <= SONDE_INJECTION_SLOTS_WORD; w = w + 1) begin : g_word
      assign word[w] = beat_data[w%BEAT_WORDS*32+:32];
      assign arrives[w] = beat_valid && beat_q[w/BEAT_WORDS];
    end
  endgenerate

  wire [31:0] command = word[SONDE_INJECTION_COMMAND_WORD];
  wire [7:0] operation = command[SONDE_INJECTION_COMMAND_OPERATION_LSB+:8];
  wire [15:0] first = word[SONDE_INJECTION_RANGE_WORD][SONDE_INJECTION_RANGE_FIRST_LSB+:16];
  wire [15:0] count = word[SONDE_INJECTION_RANGE_WORD][SONDE_INJECTION_RANGE_COUNT_LSB+:16];
  wire [63:0] addr = {word[SONDE_INJECTION_ADDRESS_HI_WORD], word[SONDE_INJECTION_ADDRESS_LO_WORD]};
  wire [15:0] slots_high;

  assign new_period = word[SONDE_INJECTION_PERIOD_WORD];
  assign new_records = word[SONDE_INJECTION_RECORDS_WORD];
  assign {slots_high, new_slots} = word[SONDE_INJECTION_SLOTS_WORD];
  assign set_period = arrives[SONDE_INJECTION_PERIOD_WORD] && !sampler_busy_q;
  assign set_records = arrives[SONDE_INJECTION_RECORDS_WORD] && !sampler_busy_q;
  assign set_slots = arrives[SONDE_INJECTION_SLOTS_WORD] && !sampler_busy_q;

  reg bad_operation_q, huge_range_q, bad_alignment_q, bad_period_q, bad_ring_q;
  reg [1:0] far_addr_q;  // by word of the address

  wire [63:0] far_bits = (addr ^ WINDOW_BASE) & ~64'd0 << AXI_ADDR_WIDTH;

  integer b;
  always @(posedge clk) begin
    if (arrives[SONDE_INJECTION_COMMAND_WORD]) begin
      packet_operation <= operation[1:0];
      packet_clear <= command[SONDE_INJECTION_COMMAND_CLEAR_LSB];
      packet_irq <= command[SONDE_INJECTION_COMMAND_IRQ_LSB];
      packet_overwrite <= command[SONDE_INJECTION_COMMAND_OVERWRITE_LSB];
      packet_tag <= command[SONDE_INJECTION_COMMAND_TAG_LSB+:16];
      bad_operation_q <= operation[1:0] == 0 || operation[7:2] != 0 ||
          PLAIN_COUNTERS != 0 && operation[1:0] == SONDE_OPERATION_LOAD[1:0] ||
          |(command & SONDE_INJECTION_COMMAND_RESERVED_MASK);
    end
    if (arrives[SONDE_INJECTION_RANGE_WORD]) begin
      {packet_first, packet_count} <= {first[INDEX_BITS-1:0], count[INDEX_BITS:0]};
      huge_range_q <= first[15:INDEX_BITS] != 0 || count[15:INDEX_BITS+1] != 0;
    end
    for (b = 4; b < AXI_ADDR_WIDTH; b = b + 1)
    if (arrives[SONDE_INJECTION_ADDRESS_LO_WORD+b/32]) packet_addr[b] <= addr[b];
    if (arrives[SONDE_INJECTION_ADDRESS_LO_WORD]) bad_alignment_q <= addr[3:0] != 0;
    if (arrives[SONDE_INJECTION_ADDRESS_LO_WORD]) far_addr_q[0] <= far_bits[31:0] != 0;
    if (arrives[SONDE_INJECTION_ADDRESS_HI_WORD]) far_addr_q[1] <= far_bits[63:32] != 0;
    if (arrives[SONDE_INJECTION_PERIOD_WORD]) bad_period_q <= new_period[31:1] == 0;
    if (arrives[SONDE_INJECTION_SLOTS_WORD]) bad_ring_q <= slots_high != 0 || new_slots == 0;
  end

  // ---- The checks, a pipeline of span, last page, comparison with the window, and code

  reg [SPAN_BITS-1:0] span_q;  // the 16-byte units that the packet touches, less one
  reg [END_BITS-1:12] end_page_q;  // it may run off the address space
  reg bad_range_q, starts_inside_q, ends_inside_q;

  wire [END_BITS-1:4] end_addr = {{END_BITS - AXI_ADDR_WIDTH{1'b0}}, packet_addr} +
      {{END_BITS - 4 - SPAN_BITS{1'b0}}, span_q};
  wire [INDEX_BITS+1:0] range_end = {2'd0, packet_first} + {1'b0, packet_count};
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
    // A ring's span starts from -1, and its slots are added once for each unit of its record.
    if (!is_sample) span_q <= {{SPAN_BITS - INDEX_BITS{1'b0}}, last_unit};
    else if (state_q == RECEIVE) span_q <= {SPAN_BITS{1'b1}};
    else if (state_q == MULTIPLY) span_q <= span_q + {{SPAN_BITS - 16{1'b0}}, slots};

    end_page_q <= end_addr[END_BITS-1:12];
    ends_inside_q <= end_page_q[END_BITS-1:AXI_ADDR_WIDTH] == 0 && !ends_outside;
    starts_inside_q <= far_addr_q == 0 && starts_inside;
    bad_range_q <= huge_range_q || packet_count == 0 || range_end > COUNTERS[INDEX_BITS+1:0];

    if (failed_q) packet_code <= SONDE_COMPLETION_FETCH_ERROR;
    else if (bad_operation_q) packet_code <= SONDE_COMPLETION_BAD_OPERATION;
    else if (bad_range_q) packet_code <= SONDE_COMPLETION_BAD_RANGE;
    else if (bad_alignment_q) packet_code <= SONDE_COMPLETION_BAD_ALIGNMENT;
    else if (is_sample && bad_period_q) packet_code <= SONDE_COMPLETION_BAD_PERIOD;
    else if (is_sample && bad_ring_q) packet_code <= SONDE_COMPLETION_BAD_RING;
    else if (is_sample && sampler_busy_q) packet_code <= SONDE_COMPLETION_BUSY;
    else if (!starts_inside_q || !ends_inside_q) packet_code <= SONDE_COMPLETION_BAD_ADDRESS;
    else packet_code <= SONDE_COMPLETION_OK;
  end

endmodule

`resetall
