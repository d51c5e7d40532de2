// The DMA's end of the register bus. All FIFOs share one sonde_reg_page, and their FIFO_CODE
// registers, the completion codes of their last 128 injection packets, share one RAM.
`default_nettype none

module sonde_dma_regs #(
    parameter integer INJECTION_FIFOS = 2
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [14:2] reg_addr,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    // To each sonde_dma_fifo: see sonde_reg_page
    output wire [31:0] named,
    output wire [32*INJECTION_FIFOS-1:0] written,
    input wire [32*INJECTION_FIFOS-1:0] values,
    input wire [INJECTION_FIFOS-1:0] refuse,
    // Completions
    input wire [INJECTION_FIFOS-1:0] complete,  // one-hot or zero
    input wire [3:0] complete_code,
    input wire [7*INJECTION_FIFOS-1:0] next_entry,  // where each FIFO's next code goes
    input wire [INJECTION_FIFOS-1:0] lapped  // all of its entries have been written
);

  `include "sonde_regs.vh"

  localparam integer FIFOS = INJECTION_FIFOS;
  localparam integer ADDR_BITS = $clog2(SONDE_FIFO_CODE_ELEMENTS * FIFOS);

  wire [2:0] fifo = reg_addr[14:12];
  wire [6:0] entry = reg_addr[8:2];
  wire exists = {29'd0, fifo} < FIFOS;
  wire is_code = exists && reg_addr[11:9] == SONDE_FIFO_CODE[11:9];

  // ---- The plain registers

  reg [FIFOS-1:0] fifo_q;  // one-hot
  wire [31:0] page_written, value, page_rdata;
  wire page_done, unused_selected;

  always @(posedge clk) fifo_q <= FIFOS == 1 ? 1 : 1 << fifo;

  genvar g;
  generate
    for (g = 0; g < FIFOS; g = g + 1) begin : g_fifo
      assign written[32*g+:32] = page_written & {32{fifo_q[g]}};
    end
  endgenerate

  sonde_reg_page #(
      .MAPPED(SONDE_FIFO_MAPPED)
  ) u_page (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start && !is_code),
      .reg_write(reg_write),
      .reg_addr(reg_addr[11:2]),
      .exists(exists),
      .reg_done(page_done),
      .reg_error(reg_error),
      .reg_rdata(page_rdata),
      .named(named),
      .selected(unused_selected),
      .written(page_written),
      .value(value),
      .value_is_late(1'b0),
      .refuse(|(refuse & fifo_q))
  );

  sonde_select #(
      .COUNT(FIFOS),
      .WIDTH(32)
  ) u_value (
      .select(fifo_q),
      .elements(values),
      .element(value)
  );

  // ---- The codes. A read waits while one is written. The RAM is never zeroed: an entry that has
  // not been written since its FIFO was enabled is hidden.

  reg [3:0] code_q;
  reg waiting_q, read_q, entry_written_q, code_done_q;

  wire [9:0] write_addr;
  wire [9:0] read_addr = {fifo, entry};
  wire [3:0] code;
  wire write = complete != 0;
  wire read = waiting_q && !write;
  wire unused_addr = |{write_addr, read_addr};

  sonde_encode #(
      .COUNT(FIFOS),
      .BITS(3)
  ) u_complete_fifo (
      .one_hot(complete),
      .index(write_addr[9:7])
  );

  sonde_select #(
      .COUNT(FIFOS),
      .WIDTH(7)
  ) u_complete_entry (
      .select(complete),
      .elements(next_entry),
      .element(write_addr[6:0])
  );

  sonde_ram #(
      .WIDTH(4),
      .DEPTH(SONDE_FIFO_CODE_ELEMENTS * FIFOS)
  ) u_codes (
      .clk(clk),
      .write(write),
      .write_addr(write_addr[ADDR_BITS-1:0]),
      .write_data(complete_code),
      .read(read),
      .read_addr(read_addr[ADDR_BITS-1:0]),
      .read_data(code)
  );

  integer f;
  always @(posedge clk) begin
    waiting_q <= reg_start && is_code || waiting_q && write;
    read_q <= read;
    entry_written_q <= 1'b0;
    for (f = 0; f < FIFOS; f = f + 1)
    if (read && fifo == f[2:0]) entry_written_q <= lapped[f] || entry < next_entry[7*f+:7];
    code_done_q <= read_q;
    code_q <= entry_written_q ? code : SONDE_COMPLETION_NONE;
    if (rst) {waiting_q, read_q, entry_written_q, code_done_q, code_q} <= 0;
  end

  assign reg_done = page_done || code_done_q;
  assign reg_rdata = page_rdata | {28'd0, code_q};

endmodule

`resetall
