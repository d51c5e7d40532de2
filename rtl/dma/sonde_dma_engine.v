// Runs one job at a time, a packet or a sampler's tick, and reports completions in order.
`default_nettype none

module sonde_dma_engine #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32
) (
    input wire clk,
    input wire rst,
    // Choosing a job
    input wire packet_valid,
    output wire packet_taken,
    input wire [INJECTION_FIFOS-1:0] packet_fifo,
    input wire [3:0] packet_code,
    input wire [1:0] packet_operation,
    input wire packet_irq,
    input wire [INJECTION_FIFOS-1:0] due,
    output reg [INJECTION_FIFOS-1:0] job_fifo,  // one-hot
    output reg job_sample,
    output reg fresh,  // the job's fields are copied in this cycle
    output reg arm,
    input wire [AXI_ADDR_WIDTH-1:4] job_addr,
    input wire [$clog2(COUNTERS):0] snap_count,
    // The bank and the record
    output wire snap_valid,
    input wire snap_ready,
    output reg snap_load,
    input wire word_next,
    input wire word_valid,
    output wire record_start,
    output reg sent,
    output wire discard,  // empties the queue of values
    // The bus. `addr` and `more` serve the record's writes and the load's reads
    output wire [AXI_ADDR_WIDTH-1:0] addr,
    output wire [11:0] more,
    input wire written,
    input wire write_last,
    output wire [4:0] write_tag,
    input wire answer_valid,
    input wire answer_error,
    input wire answer_final,
    input wire [4:0] answer_tag,
    output wire load_valid,
    input wire load_ready,
    input wire beat_valid,
    input wire beat_last,
    input wire beat_error,
    // One of these pulses for a packet that has completed, or a sampler's record that was answered
    output reg [INJECTION_FIFOS-1:0] complete,
    output reg [INJECTION_FIFOS-1:0] answered,
    output reg [3:0] complete_code,
    output reg complete_irq,
    output wire idle
);

  `include "sonde_packet.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam integer MORE_BITS = INDEX_BITS + 4 - BEAT_BITS;
  localparam integer FLIGHT_BITS = $clog2(AXI_MAX_OUTSTANDING + 4);
  localparam [2:0] FIFO_MASK = ~(3'h7 << $clog2(INJECTION_FIFOS));

  localparam [2:0] IDLE = 0, SNAP = 1, SWEEP = 2, EMIT = 3;  // of a record
  localparam [2:0] DRAIN = 4, READ = 5, RECEIVE = 6, APPLY = 7;  // of the other packets

  reg [2:0] state_q;
  reg [AXI_ADDR_WIDTH-1:BEAT_BITS] addr_q;
  reg [MORE_BITS-1:0] more_q;
  reg [FLIGHT_BITS-1:0] flying_q;  // records that memory has not answered
  reg [3:0] code_q;
  reg irq_q, failed_q;

  wire [INJECTION_FIFOS:0] request = {due, packet_valid};
  wire [INJECTION_FIFOS:0] grant;
  wire [2:0] fifo_index;
  wire take = state_q == IDLE && |(grant & request);
  wire good = grant[0] && packet_code == OK;
  wire landed = answer_valid && answer_final;
  wire drained = state_q == DRAIN && flying_q == 0 && !fresh;
  wire finish = drained && !snap_load;
  wire read_failed = beat_valid && beat_last && beat_error;

  // A record has two 16-byte units besides those of its values; `more` counts all but one beat.
  wire [INDEX_BITS:0] twice_units = snap_count + (snap_load ? {INDEX_BITS + 1{1'b1}} : 3);
  wire [INDEX_BITS+3:0] last_byte = {twice_units[INDEX_BITS:1], 4'hF};
  wire [AXI_ADDR_WIDTH-1:0] first_byte = {job_addr, 4'h0};
  wire unused_bits = |{twice_units[0], last_byte[BEAT_BITS-1:0], first_byte[BEAT_BITS-1:0]};

  assign packet_taken = state_q == IDLE && grant[0] && packet_valid;
  assign snap_valid = state_q == SNAP;
  assign record_start = state_q == SWEEP && word_next;
  assign discard = state_q == DRAIN;
  assign load_valid = state_q == READ;
  assign addr = {addr_q, {BEAT_BITS{1'b0}}};
  assign more = {{12 - MORE_BITS{1'b0}}, more_q};
  assign write_tag = {fifo_index, job_sample, irq_q};
  assign idle = state_q == IDLE && flying_q == 0;

  sonde_arbiter #(
      .COUNT(INJECTION_FIFOS + 1)
  ) u_arbiter (
      .clk(clk),
      .rst(rst),
      .request(request),
      .taken(take),
      .grant(grant)
  );

  sonde_encode #(
      .COUNT(INJECTION_FIFOS),
      .BITS(3)
  ) u_fifo_index (
      .one_hot(job_fifo),
      .index(fifo_index)
  );

  always @(posedge clk) begin
    case (state_q)
      IDLE: if (take) state_q <= !grant[0] || good && packet_operation == COPY ? SNAP : DRAIN;
      SNAP: if (snap_ready) state_q <= snap_load ? APPLY : SWEEP;
      SWEEP: if (word_next) state_q <= EMIT;
      EMIT: if (written && write_last) state_q <= IDLE;
      DRAIN: if (drained) state_q <= snap_load ? READ : IDLE;
      READ: if (load_ready) state_q <= RECEIVE;
      RECEIVE:
      if (beat_valid && beat_last) state_q <= beat_error ? DRAIN : more_q == 0 ? SNAP : READ;
      default: if (word_valid && !word_next) state_q <= DRAIN;
    endcase

    if (state_q == IDLE) begin
      job_fifo <= grant[0] ? packet_fifo : grant[INJECTION_FIFOS:1];
      job_sample <= !grant[0];
      snap_load <= good && packet_operation == LOAD;
      code_q <= packet_code;
      irq_q <= grant[0] && packet_irq && packet_code != FETCH_ERROR;
    end
    if (read_failed) code_q <= READ_ERROR;
    if (read_failed || word_valid && !word_next) snap_load <= 1'b0;
    fresh <= take;
    arm <= packet_taken && packet_code == OK && packet_operation == SAMPLE;
    sent <= written && write_last;

    // Adding `fresh` lets one LUT both load and count a bit.
    if (fresh || written || beat_valid)
      addr_q <= fresh ? first_byte[AXI_ADDR_WIDTH-1:BEAT_BITS] :
          addr_q + {{AXI_ADDR_WIDTH - BEAT_BITS - 1{fresh}}, 1'b1};
    if (state_q == SWEEP || state_q == DRAIN) more_q <= last_byte[INDEX_BITS+3:BEAT_BITS];
    else if (written || beat_valid) more_q <= more_q - 1'b1;

    // Other jobs finish only when no record is in flight, so the two kinds never meet here.
    if (record_start != landed) flying_q <= flying_q + {{FLIGHT_BITS - 1{landed}}, 1'b1};
    if (answer_valid) failed_q <= !answer_final && (failed_q || answer_error);
    {complete, answered} <= 0;
    if (landed) begin
      if (answer_tag[1]) answered <= 1 << (answer_tag[4:2] & FIFO_MASK);
      else complete <= 1 << (answer_tag[4:2] & FIFO_MASK);
    end
    if (finish) complete <= job_fifo;
    complete_code <= !answer_valid ? code_q : failed_q || answer_error ? WRITE_ERROR : OK;
    complete_irq <= answer_valid ? answer_tag[0] : irq_q;

    if (rst) {state_q, fresh, arm, sent, flying_q, failed_q, complete, answered} <= 0;
  end

endmodule

`resetall
