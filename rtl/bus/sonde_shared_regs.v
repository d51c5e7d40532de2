// The registers that both halves share: identity, interrupts, time, the window and bus errors.
// This page also answers for every address that belongs to no block.
`default_nettype none

module sonde_shared_regs #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer INJECTION_FIFOS = 2,
    parameter [17*16-1:0] PARAMETERS = 0  // what the PARAMETER registers read
) (
    input wire clk,
    input wire rst,
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    input wire [55:0] now,
    output reg [31:0] run_id,
    output reg window_enable,
    output wire [AXI_ADDR_WIDTH-1:12] window_first,
    output wire [AXI_ADDR_WIDTH-1:12] window_last,
    output reg [10:0] dma_attributes,  // QOS, PROT, CACHE
    output reg [10:0] trace_attributes,
    input wire [1:0] read_fault,  // a cause of BUS_ERROR, or 0
    input wire [AXI_ADDR_WIDTH-1:0] read_fault_addr,
    input wire [1:0] write_fault,
    input wire [AXI_ADDR_WIDTH-1:0] write_fault_addr,
    input wire write_fault_trace,
    input wire counter_irq,
    input wire trace_irq,
    input wire [INJECTION_FIFOS-1:0] fifo_irq,
    output reg irq
);

  `include "sonde_regs.vh"

  localparam [32*16-1:0] PADDED = {{15 * 16{1'b0}}, PARAMETERS};
  localparam [15:0] IRQ_BITS = {~(8'hFF << INJECTION_FIFOS), 8'h07};
  localparam [31:0] MAPPED = 1 << SONDE_ID[6:2] | 1 << SONDE_VERSION[6:2] | 1 << SONDE_RUN_ID[6:2] |
      1 << SONDE_IRQ_STATUS[6:2] | 1 << SONDE_IRQ_ENABLE[6:2] | 3 << SONDE_TIME_LO[6:2] | 3 <<
      SONDE_WINDOW_FIRST_LO[6:2] | 3 << SONDE_WINDOW_LAST_LO[6:2] | 1 << SONDE_WINDOW_CONTROL[6:2] |
      1 << SONDE_DMA_ATTRIBUTES[6:2] | 1 << SONDE_TRACE_ATTRIBUTES[6:2] |
      1 << SONDE_BUS_ERROR[6:2] | 3 << SONDE_BUS_ERROR_ADDRESS_LO[6:2];

  reg [AXI_ADDR_WIDTH-1:12] not_first_q, not_last_q;  // inverted for sonde_exceeds
  reg [63:0] fault_addr_q;
  reg [15:0] irq_enable_q;
  reg [1:0] cause_q, origin_q;
  reg lock_q, more_q, parameter_q;

  wire [31:0] selected;
  wire [31:0] written = reg_write ? selected : 32'd0;
  wire frozen = window_enable || lock_q;
  wire faulted = cause_q != 0;
  wire [15:0] irq_status = {
    {8 - INJECTION_FIFOS{1'b0}}, fifo_irq, 5'd0, trace_irq, counter_irq, faulted
  };

  wire [63:12] first = {{64 - AXI_ADDR_WIDTH{1'b0}}, window_first};
  wire [63:12] last = {{64 - AXI_ADDR_WIDTH{1'b0}}, window_last};

  assign window_first = ~not_first_q;
  assign window_last = ~not_last_q;

  // The parameters follow the page, and are answered as if they were its VERSION word.
  wire is_parameter = reg_addr[16:7] == SONDE_PARAMETER[16:7] &&
      reg_addr[6:2] < (reg_write ? 17 : 18);
  reg [31:0] value;
  always @* begin
    (* parallel_case *)
    case (1'b1)
      selected[SONDE_ID[6:2]]: value = SONDE_ID_RESET;
      selected[SONDE_VERSION[6:2]]:
      value = parameter_q ? {16'd0, PADDED[16*reg_addr[6:2]+:16]} : SONDE_VERSION_RESET;
      selected[SONDE_RUN_ID[6:2]]: value = run_id;
      selected[SONDE_IRQ_STATUS[6:2]]: value = {16'd0, irq_status};
      selected[SONDE_IRQ_ENABLE[6:2]]: value = {16'd0, irq_enable_q};
      selected[SONDE_TIME_LO[6:2]]: value = now[31:0];
      selected[SONDE_TIME_HI[6:2]]: value = {8'd0, now[55:32]};
      selected[SONDE_WINDOW_FIRST_LO[6:2]]: value = {first[31:12], 12'd0};
      selected[SONDE_WINDOW_FIRST_HI[6:2]]: value = first[63:32];
      selected[SONDE_WINDOW_LAST_LO[6:2]]: value = {last[31:12], 12'd0};
      selected[SONDE_WINDOW_LAST_HI[6:2]]: value = last[63:32];
      selected[SONDE_WINDOW_CONTROL[6:2]]: value = {30'd0, lock_q, window_enable};
      selected[SONDE_DMA_ATTRIBUTES[6:2]]:
      value = {20'd0, dma_attributes[10:7], 1'b0, dma_attributes[6:0]};
      selected[SONDE_TRACE_ATTRIBUTES[6:2]]:
      value = {20'd0, trace_attributes[10:7], 1'b0, trace_attributes[6:0]};
      selected[SONDE_BUS_ERROR[6:2]] && faulted:
      value = {22'd0, origin_q, 2'd0, cause_q, 2'd0, more_q, 1'b1};
      selected[SONDE_BUS_ERROR_ADDRESS_LO[6:2]] && faulted: value = fault_addr_q[31:0];
      selected[SONDE_BUS_ERROR_ADDRESS_HI[6:2]] && faulted: value = fault_addr_q[63:32];
      default: value = 0;
    endcase
  end

  sonde_reg_page #(
      .MAPPED(MAPPED)
  ) u_page (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start),
      .reg_write(reg_write),
      .reg_addr(is_parameter ? SONDE_VERSION[6:2] : reg_addr[6:2]),
      .beyond(reg_addr[16:7] != 0 && !is_parameter),
      .reg_done(reg_done),
      .reg_error(reg_error),
      .reg_rdata(reg_rdata),
      .selected(selected),
      .value(value),
      .refuse(frozen && |selected[SONDE_WINDOW_FIRST_LO[6:2]+:4] ||
              lock_q && selected[SONDE_WINDOW_CONTROL[6:2]])
  );

  integer b;
  always @(posedge clk) begin
    parameter_q <= reg_addr[7];
    if (written[SONDE_RUN_ID[6:2]]) run_id <= reg_wdata;
    if (written[SONDE_IRQ_ENABLE[6:2]]) irq_enable_q <= reg_wdata[15:0] & IRQ_BITS;
    if (written[SONDE_DMA_ATTRIBUTES[6:2]]) dma_attributes <= {reg_wdata[11:8], reg_wdata[6:0]};
    if (written[SONDE_TRACE_ATTRIBUTES[6:2]]) trace_attributes <= {reg_wdata[11:8], reg_wdata[6:0]};
    for (b = 12; b < AXI_ADDR_WIDTH; b = b + 1) begin
      if (written[SONDE_WINDOW_FIRST_LO/4+b/32] && !frozen) not_first_q[b] <= !reg_wdata[b%32];
      if (written[SONDE_WINDOW_LAST_LO/4+b/32] && !frozen) not_last_q[b] <= !reg_wdata[b%32];
    end
    if (written[SONDE_WINDOW_CONTROL[6:2]] && !lock_q) {lock_q, window_enable} <= reg_wdata[1:0];

    // The latch is open until it holds a fault, and in the cycle that software clears it.
    if (!faulted || written[SONDE_BUS_ERROR[6:2]] && reg_wdata[0]) begin
      cause_q <= read_fault != 0 ? read_fault : write_fault;
      origin_q <= read_fault != 0 ? 2'd1 : {1'b1, write_fault_trace};
      fault_addr_q <= 0;
      fault_addr_q[AXI_ADDR_WIDTH-1:0] <= read_fault != 0 ? read_fault_addr : write_fault_addr;
      more_q <= read_fault != 0 && write_fault != 0;
    end else if (read_fault != 0 || write_fault != 0) begin
      more_q <= 1'b1;
    end

    irq <= |(irq_status & irq_enable_q);

    if (rst) begin
      {run_id, irq_enable_q, lock_q, window_enable, cause_q, irq} <= 0;
      {not_first_q, not_last_q} <= {2 * (AXI_ADDR_WIDTH - 12) {1'b1}};
      dma_attributes <= {SONDE_DMA_ATTRIBUTES_RESET[11:8], SONDE_DMA_ATTRIBUTES_RESET[6:0]};
      trace_attributes <= {SONDE_TRACE_ATTRIBUTES_RESET[11:8], SONDE_TRACE_ATTRIBUTES_RESET[6:0]};
    end
  end

endmodule

`resetall
