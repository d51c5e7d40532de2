// The register page of one injection FIFO: its ring, its counts and its interrupt.
`default_nettype none

module sonde_dma_fifo #(
    parameter integer AXI_ADDR_WIDTH = 40
) (
    input wire clk,
    input wire rst,
    input wire [31:0] selected,  // from sonde_reg_page; zero for other FIFOs
    input wire reg_write,
    input wire [31:0] reg_wdata,
    output reg [31:0] value,
    output wire refuse,
    // Fetching
    output reg pending,  // a submitted packet has not been fetched
    output wire [AXI_ADDR_WIDTH-1:5] slot_addr,
    output reg [15:0] fetched,
    input wire fetching,  // the next packet is about to be read
    input wire fetch,
    // Completion
    input wire complete,
    input wire complete_irq,
    input wire complete_failed,
    output wire [6:0] next_entry,  // of FIFO_CODE
    output wire lapped,  // all entries of FIFO_CODE have been written
    // The sampler
    output wire sample_stop,
    output wire set_tail,
    input wire sampling,
    input wire [2:0] sample_flags,  // pulses: error, end, record
    input wire [31:0] sample_head,
    input wire [15:0] sample_tail,
    output reg busy,
    output reg irq
);

  `include "sonde_regs.vh"

  localparam [63:0] ADDRESS_BITS = ~(~64'd0 << AXI_ADDR_WIDTH);

  reg [63:5] base_q;
  reg [15:0] doorbell_q, done_q;
  reg [4:0] flags_q, irq_enable_q;
  reg [2:0] size_q;
  reg enable_q, restart_q, lapped_q;

  wire [31:0] written = reg_write ? selected : 32'd0;
  wire [6:0] slot_mask = ~(7'h7F << size_q);
  wire frozen = enable_q || busy;
  wire enabling = written[SONDE_FIFO_CONTROL[6:2]] && reg_wdata[0] && !enable_q;

  assign slot_addr = {
    base_q[AXI_ADDR_WIDTH-1:12], base_q[11:5] & ~slot_mask | fetched[6:0] & slot_mask
  };
  assign sample_stop = !enable_q || written[SONDE_FIFO_SAMPLE_STOP[6:2]] && reg_wdata[0];
  assign next_entry = done_q[6:0];
  assign lapped = lapped_q || done_q[7];
  assign set_tail = written[SONDE_FIFO_SAMPLE_TAIL[6:2]];
  assign refuse = selected[SONDE_FIFO_DOORBELL[6:2]] && !enable_q || enabling && busy ||
      |selected[SONDE_FIFO_BASE_LO[6:2]+:3] && frozen;

  always @* begin
    (* parallel_case *)
    case (1'b1)
      selected[SONDE_FIFO_DOORBELL[6:2]]: value = {16'd0, doorbell_q};
      selected[SONDE_FIFO_DONE[6:2]]: value = {16'd0, done_q};
      selected[SONDE_FIFO_CONTROL[6:2]]: value = {31'd0, enable_q};
      selected[SONDE_FIFO_STATUS[6:2]]: value = {30'd0, sampling, busy || sampling};
      selected[SONDE_FIFO_FLAGS[6:2]]: value = {27'd0, flags_q};
      selected[SONDE_FIFO_IRQ_ENABLE[6:2]]: value = {27'd0, irq_enable_q};
      selected[SONDE_FIFO_BASE_LO[6:2]]: value = {base_q[31:5], 5'd0};
      selected[SONDE_FIFO_BASE_HI[6:2]]: value = base_q[63:32];
      selected[SONDE_FIFO_SIZE[6:2]]: value = {29'd0, size_q};
      selected[SONDE_FIFO_SAMPLE_HEAD[6:2]]: value = sample_head;
      selected[SONDE_FIFO_SAMPLE_TAIL[6:2]]: value = {16'd0, sample_tail};
      default: value = 0;
    endcase
  end

  always @(posedge clk) begin
    if (written[SONDE_FIFO_DOORBELL[6:2]] && enable_q) doorbell_q <= reg_wdata[15:0];
    if (written[SONDE_FIFO_CONTROL[6:2]]) enable_q <= reg_wdata[0] && enable_q;
    if (written[SONDE_FIFO_IRQ_ENABLE[6:2]]) irq_enable_q <= reg_wdata[4:0];
    if (!frozen) begin
      if (written[SONDE_FIFO_BASE_LO[6:2]]) base_q[31:5] <= reg_wdata[31:5];
      if (written[SONDE_FIFO_BASE_HI[6:2]]) base_q[63:32] <= reg_wdata & ADDRESS_BITS[63:32];
      if (written[SONDE_FIFO_SIZE[6:2]]) size_q <= reg_wdata[2:0];
    end

    if (fetch) fetched <= fetched + 1'b1;
    if (complete) done_q <= done_q + 1'b1;
    lapped_q <= lapped;
    pending <= enable_q && doorbell_q != fetched;
    // Fewer than 128 packets are ever under way, so the low bits tell.
    busy <= fetching || fetched[6:0] != done_q[6:0] || sampling;

    flags_q <= {sample_flags, complete && complete_failed, complete && complete_irq} |
        flags_q & ~(written[SONDE_FIFO_FLAGS[6:2]] ? reg_wdata[4:0] : 5'd0);
    irq <= |(flags_q & irq_enable_q);

    restart_q <= enabling && !busy;
    if (restart_q) enable_q <= 1'b1;
    if (rst || restart_q) {doorbell_q, fetched, done_q, lapped_q} <= 0;
    if (rst) {base_q, size_q, flags_q, irq_enable_q, enable_q, busy, restart_q, pending, irq} <= 0;
  end

endmodule

`resetall
