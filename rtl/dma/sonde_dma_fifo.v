// The register page of one injection FIFO: its ring, its counts and its interrupt.
`default_nettype none

module sonde_dma_fifo #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter [63:0] WINDOW_BASE = 0  // the address bits from AXI_ADDR_WIDTH up
) (
    input wire clk,
    input wire rst,
    // Its registers: see sonde_reg_page
    input wire [31:0] named,
    input wire [31:0] written,
    input wire [31:0] reg_wdata,
    output reg [31:0] value,
    output wire refuse,
    // Fetching
    output reg pending,  // a submitted injection packet has not been fetched
    output wire [AXI_ADDR_WIDTH-1:5] slot_addr,  // where that is
    output reg [15:0] fetched,  // its number
    input wire fetching,  // it is about to be read
    input wire fetch,  // the read begins
    // Completion
    input wire complete,  // of the oldest packet
    input wire complete_irq,  // it asks for FIFO_FLAGS.DONE
    input wire complete_failed,  // its code, or that of a sampler's record, is not OK
    output wire [6:0] next_entry,  // of FIFO_CODE
    output wire lapped,  // all entries of FIFO_CODE have been written
    // To sonde_dma_sampler
    output wire sample_stop,
    output wire set_tail,
    input wire sampling,
    input wire sample_answered,
    input wire sample_ends,
    input wire [31:0] sample_head,
    input wire [15:0] sample_tail,
    // Status
    output reg busy,  // a fetched packet has not completed, or the sampler is busy
    output reg irq
);

  `include "sonde_regs.vh"

  localparam integer FLAGS = SONDE_FIFO_IRQ_ENABLE_MASK_WIDTH;
  localparam [63:0] ADDRESS_BITS = ~(~64'd0 << AXI_ADDR_WIDTH);

  reg [63:5] base_q;
  reg [15:0] doorbell_q, done_q;
  reg [FLAGS-1:0] flags_q, irq_enable_q;
  reg [2:0] size_q;
  reg enable_q, lapped_q;
  reg restart_q;  // enabling takes this cycle more, which zeroes the counts

  wire [6:0] slot_mask = ~(7'h7F << size_q);
  wire new_enable = reg_wdata[SONDE_FIFO_CONTROL_ENABLE_LSB];
  wire enabling = written[SONDE_FIFO_CONTROL_WORD] && new_enable && !enable_q;
  wire ring_frozen = enable_q || busy;
  wire ring_named = |named[SONDE_FIFO_SIZE_WORD:SONDE_FIFO_BASE_LO_WORD];

  assign refuse = named[SONDE_FIFO_DOORBELL_WORD] && !enable_q || enabling && busy ||
      ring_named && ring_frozen;
  assign slot_addr = {
    base_q[AXI_ADDR_WIDTH-1:12], base_q[11:5] & ~slot_mask | fetched[6:0] & slot_mask
  };
  assign next_entry = done_q[6:0];
  assign lapped = lapped_q || done_q[7];
  assign set_tail = written[SONDE_FIFO_SAMPLE_TAIL_WORD];
  assign sample_stop = !enable_q ||
      written[SONDE_FIFO_SAMPLE_STOP_WORD] && reg_wdata[SONDE_FIFO_SAMPLE_STOP_STOP_LSB];

  always @* begin
    value = 0;
    (* parallel_case *)
    case (1'b1)
      named[SONDE_FIFO_DOORBELL_WORD]: value[15:0] = doorbell_q;
      named[SONDE_FIFO_DONE_WORD]: value[15:0] = done_q;
      named[SONDE_FIFO_CONTROL_WORD]: value[SONDE_FIFO_CONTROL_ENABLE_LSB] = enable_q;
      named[SONDE_FIFO_STATUS_WORD]: begin
        value[SONDE_FIFO_STATUS_BUSY_LSB] = busy || sampling;
        value[SONDE_FIFO_STATUS_SAMPLING_LSB] = sampling;
      end
      named[SONDE_FIFO_FLAGS_WORD]: value[FLAGS-1:0] = flags_q;
      named[SONDE_FIFO_IRQ_ENABLE_WORD]: value[FLAGS-1:0] = irq_enable_q;
      named[SONDE_FIFO_BASE_LO_WORD]: value[31:5] = WINDOW_BASE[31:5] | base_q[31:5];
      named[SONDE_FIFO_BASE_HI_WORD]: value = WINDOW_BASE[63:32] | base_q[63:32];
      named[SONDE_FIFO_SIZE_WORD]: value[2:0] = size_q;
      named[SONDE_FIFO_SAMPLE_HEAD_WORD]: value = sample_head;
      named[SONDE_FIFO_SAMPLE_TAIL_WORD]: value[15:0] = sample_tail;
      default: ;
    endcase
  end

  wire [FLAGS-1:0] cleared = written[SONDE_FIFO_FLAGS_WORD] ? reg_wdata[FLAGS-1:0] : {FLAGS{1'b0}};
  wire [FLAGS-1:0] raised;

  assign raised[SONDE_FIFO_FLAGS_DONE_LSB] = complete && complete_irq;
  assign raised[SONDE_FIFO_FLAGS_FAILED_LSB] = complete && complete_failed;
  assign raised[SONDE_FIFO_FLAGS_SAMPLE_RECORD_LSB] = sample_answered;
  assign raised[SONDE_FIFO_FLAGS_SAMPLE_END_LSB] = sample_ends;
  assign raised[SONDE_FIFO_FLAGS_SAMPLE_ERROR_LSB] = sample_answered && complete_failed;

  // Fewer than 128 packets are ever under way, so the low bits tell.
  wire under_way = fetched[6:0] != done_q[6:0];

  always @(posedge clk) begin
    if (written[SONDE_FIFO_DOORBELL_WORD] && enable_q) doorbell_q <= reg_wdata[15:0];
    if (written[SONDE_FIFO_CONTROL_WORD] && !new_enable) enable_q <= 1'b0;
    if (written[SONDE_FIFO_IRQ_ENABLE_WORD]) irq_enable_q <= reg_wdata[FLAGS-1:0];
    if (!ring_frozen) begin
      if (written[SONDE_FIFO_BASE_LO_WORD]) base_q[31:5] <= reg_wdata[31:5] & ADDRESS_BITS[31:5];
      if (written[SONDE_FIFO_BASE_HI_WORD]) base_q[63:32] <= reg_wdata & ADDRESS_BITS[63:32];
      if (written[SONDE_FIFO_SIZE_WORD]) size_q <= reg_wdata[2:0];
    end

    if (fetch) fetched <= fetched + 1'b1;
    if (complete) done_q <= done_q + 1'b1;
    lapped_q <= lapped;
    pending <= enable_q && doorbell_q != fetched;
    busy <= fetching || under_way || sampling;

    flags_q <= raised | flags_q & ~cleared;
    irq <= |(flags_q & irq_enable_q);

    restart_q <= enabling && !busy;
    if (restart_q) enable_q <= 1'b1;
    if (rst || restart_q) {doorbell_q, fetched, done_q, lapped_q} <= 0;
    if (rst) {base_q, size_q, flags_q, irq_enable_q, enable_q, busy, restart_q, pending, irq} <= 0;
  end

endmodule

`resetall
