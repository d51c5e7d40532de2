// Runs one job at a time, an injection packet or a sampler's tick, and reports completions in order.
//
// A job that makes a record is over when its last beat has left, and completes when memory answers:
// the write's tag says whose it was. Any other job first waits for all those answers, so that it
// completes after them, and so that a load sees what earlier copies wrote.
`default_nettype none

module sonde_dma_engine #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer PLAIN_COUNTERS = 0  // 1 removes loads
) (
    input wire clk,
    input wire rst,
    // The candidates: the packet that sonde_dma_fetch holds, and the samplers
    input wire packet_valid,
    output wire packet_taken,
    input wire [INJECTION_FIFOS-1:0] packet_fifo,
    input wire [3:0] packet_code,
    input wire [1:0] packet_operation,
    input wire packet_irq,
    input wire [INJECTION_FIFOS-1:0] due,
    // The job
    output reg job_starts,  // its first cycle, in which its address and range are copied
    output wire job_runs,
    output reg [INJECTION_FIFOS-1:0] job_fifo,  // one-hot
    output wire [2:0] job_fifo_index,
    output reg job_sample,  // it is a sampler's tick
    output reg arm,  // with job_starts: it is a packet that starts its FIFO's sampler
    input wire [AXI_ADDR_WIDTH-1:4] job_addr,  // with job_starts
    input wire [$clog2(COUNTERS):0] snap_count,  // after job_starts
    // To sonde_counter_bank
    output wire snap_valid,
    input wire snap_ready,
    output wire snap_load,
    input wire word_next,
    input wire word_valid,
    // To sonde_dma_record and sonde_dma_values
    input wire fields_read,
    output wire emitting,  // the values have begun to come, so the record may leave
    input wire beat_written,
    output reg record_sent,  // its last beat left in the cycle before
    output wire discard,  // empties the queue
    // The next beat of the record's writes, or of the load's reads
    output wire [AXI_ADDR_WIDTH-1:0] addr,
    output wire [11:0] more,
    // To sonde_bus_write
    output wire [4:0] write_tag,
    input wire answer_valid,
    input wire answer_error,
    input wire answer_final,
    input wire [4:0] answer_tag,
    // To sonde_bus_read, for a load
    output wire load_valid,
    input wire load_ready,
    input wire beat_valid,
    input wire beat_last,
    input wire beat_error,
    // Completions, as a pulse for the FIFO
    output reg [INJECTION_FIFOS-1:0] complete,  // of a packet
    output reg [INJECTION_FIFOS-1:0] answered,  // of a sampler's record
    output reg [3:0] complete_code,  // with either
    output reg complete_irq,  // the packet asks for an interrupt
    output wire idle
);

  `include "sonde_regs.vh"
  `include "sonde_format.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam integer MORE_BITS = INDEX_BITS + 4 - BEAT_BITS;
  localparam integer FLIGHT_BITS = $clog2(AXI_MAX_OUTSTANDING + 4);
  localparam [2:0] FIFO_MASK = ~(3'h7 << $clog2(INJECTION_FIFOS));

  // A record: IDLE, SNAP, SWEEP, EMIT.  A load: IDLE, DRAIN, READ and RECEIVE for each burst, SNAP,
  // APPLY, DRAIN.  A packet that fails or arms a sampler: IDLE, DRAIN.
  localparam [2:0] IDLE = 0, SNAP = 1, SWEEP = 2, EMIT = 3;
  localparam [2:0] DRAIN = 4, READ = 5, RECEIVE = 6, APPLY = 7;

  reg [2:0] state_q;
  reg [AXI_ADDR_WIDTH-1:BEAT_BITS] addr_q;
  reg [MORE_BITS-1:0] more_q;
  reg [FLIGHT_BITS-1:0] in_flight_q;  // records that memory has not answered
  reg [3:0] code_q;  // of a job without a record
  reg irq_q, load_q;

  // ---- Choosing and running a job

  wire [INJECTION_FIFOS:0] request = {due, packet_valid};
  wire [INJECTION_FIFOS:0] grant;
  wire packet_granted = grant[0];
  wire good_packet = packet_granted && packet_code == SONDE_COMPLETION_OK;
  wire makes_record = !packet_granted ||
      good_packet && packet_operation == SONDE_OPERATION_COPY[1:0];
  wire take = state_q == IDLE && |(grant & request);

  wire drained = state_q == DRAIN && in_flight_q == 0 && !job_starts;
  wire record_ends = beat_written && more_q == 0;
  wire record_start = state_q == SWEEP && word_next;
  wire burst_ends = beat_valid && beat_last;
  wire read_fails = burst_ends && beat_error;
  wire last_word = word_valid && !word_next;

  assign packet_taken = fields_read && !job_sample || job_starts && state_q == DRAIN;
  assign job_runs = state_q != IDLE;
  assign snap_valid = state_q == SNAP;
  assign snap_load = load_q && PLAIN_COUNTERS == 0;
  assign emitting = state_q == EMIT;
  assign discard = state_q == IDLE || state_q == DRAIN;
  assign load_valid = state_q == READ && PLAIN_COUNTERS == 0;
  assign idle = state_q == IDLE && in_flight_q == 0;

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
      .index(job_fifo_index)
  );

  always @(posedge clk) begin
    case (state_q)
      IDLE: if (take) state_q <= makes_record ? SNAP : DRAIN;
      SNAP: if (snap_ready) state_q <= snap_load ? APPLY : SWEEP;
      SWEEP: if (word_next) state_q <= EMIT;
      EMIT: if (record_ends) state_q <= IDLE;
      DRAIN: if (drained) state_q <= snap_load ? READ : IDLE;
      READ: if (load_ready) state_q <= RECEIVE;
      RECEIVE: if (burst_ends) state_q <= beat_error ? DRAIN : more_q == 0 ? SNAP : READ;
      default: if (last_word) state_q <= DRAIN;
    endcase

    if (state_q == IDLE) begin
      job_fifo <= packet_granted ? packet_fifo : grant[INJECTION_FIFOS:1];
      job_sample <= !packet_granted;
      load_q <= good_packet && packet_operation == SONDE_OPERATION_LOAD[1:0];
      code_q <= packet_code;
      irq_q <= packet_granted && packet_irq && packet_code != SONDE_COMPLETION_FETCH_ERROR;
    end
    if (read_fails) code_q <= SONDE_COMPLETION_READ_ERROR;
    if (read_fails || last_word) load_q <= 1'b0;
    job_starts <= take;
    arm <= take && good_packet && packet_operation == SONDE_OPERATION_SAMPLE[1:0];
    record_sent <= record_ends;

    if (rst) {state_q, job_starts, arm, record_sent} <= 0;
  end

  // ---- Following the beats

  wire [INDEX_BITS-1:0] last_unit;
  wire [INDEX_BITS+3:0] last_byte = {last_unit, 4'hF};
  wire [AXI_ADDR_WIDTH-1:0] first_byte = {job_addr, 4'h0};
  wire unused_bits = |{last_byte[BEAT_BITS-1:0], first_byte[BEAT_BITS-1:0]};
  wire beat_passes = beat_written || beat_valid;

  // The job's address is added to zero, which saves a multiplexer after the adder.
  wire [AXI_ADDR_WIDTH-1:BEAT_BITS]
      addend = job_starts ? first_byte[AXI_ADDR_WIDTH-1:BEAT_BITS] : 1;

  assign addr = {addr_q, {BEAT_BITS{1'b0}}};
  assign more = {{12 - MORE_BITS{1'b0}}, more_q};

  sonde_dma_length #(
      .INDEX_BITS(INDEX_BITS)
  ) u_length (
      .count(snap_count),
      .values_only(snap_load),
      .last_unit(last_unit)
  );

  always @(posedge clk) begin
    if (state_q == IDLE) addr_q <= 0;
    else if (job_starts || beat_passes) addr_q <= addr_q + addend;
    if (state_q == SWEEP || state_q == DRAIN) more_q <= last_byte[INDEX_BITS+3:BEAT_BITS];
    else if (beat_passes) more_q <= more_q - 1'b1;
  end

  // ---- Completions. A job without a record has drained, so the two kinds never meet here.

  reg burst_failed_q;  // an earlier one of the record that memory is answering

  wire [2:0] answer_fifo_index;
  wire answer_sample, answer_irq;
  wire [INJECTION_FIFOS-1:0] answer_fifo = 1 << (answer_fifo_index & FIFO_MASK);
  wire record_answered = answer_valid && answer_final;
  wire record_failed = burst_failed_q || answer_error;
  wire [FLIGHT_BITS-1:0] plus_or_minus_1 = {{FLIGHT_BITS - 1{record_answered}}, 1'b1};

  assign write_tag = {job_fifo_index, job_sample, irq_q};
  assign {answer_fifo_index, answer_sample, answer_irq} = answer_tag;

  always @(posedge clk) begin
    if (record_start != record_answered) in_flight_q <= in_flight_q + plus_or_minus_1;
    if (answer_valid) burst_failed_q <= record_failed && !answer_final;

    {complete, answered} <= 0;
    if (record_answered && answer_sample) answered <= answer_fifo;
    if (record_answered && !answer_sample) complete <= answer_fifo;
    if (drained && !snap_load) complete <= job_fifo;

    {complete_code, complete_irq} <= {code_q, irq_q};
    if (answer_valid) begin
      complete_code <= record_failed ? SONDE_COMPLETION_WRITE_ERROR : SONDE_COMPLETION_OK;
      complete_irq <= answer_irq;
    end

    if (rst) {in_flight_q, burst_failed_q, complete, answered} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* begin
    only_a_record_sweeps : assert (!(snap_load && (state_q == SWEEP || state_q == EMIT)));
    job_starts_in_its_first_state : assert (!job_starts || state_q == SNAP || state_q == DRAIN);
  end
`endif

endmodule

`resetall
