// Sonde's `tiny` configuration beside a PicoRV32, on the iCE40-HX8K breakout board. The core runs
// from the board's SPI flash. firmware/link.ld gives the address map, and docs/hx8k.md the rest.
`default_nettype none

module sonde_hx8k (
    // 12 MHz
    input wire clk,
    output wire flash_cs_n,
    output wire flash_clk,
    output wire flash_mosi,
    input wire flash_miso,
    output wire uart_tx,
    // The firmware's status, and in bit 7 the core's trap
    output wire [7:0] leds
);
  localparam integer CYCLES_PER_BIT = 12;
  localparam [1:0] RAM = 2'd0, FLASH = 2'd1, SONDE = 2'd2, DEVICES = 2'd3;
  localparam [1:0] SAMPLER = 2'd0, UART = 2'd1, STATUS = 2'd2;

  // The board has no reset button, and its block RAM needs some microseconds after configuration.
  reg [7:0] boot_q = 8'd0;
  wire resetn = boot_q[7];
  always @(posedge clk) if (!resetn) boot_q <= boot_q + 1'b1;

  // ---- The core. RISCV_FORMAL gives it the ports that show the retired PC.

  wire valid, retires, trap;
  wire [31:0] address, wdata, retired_pc;
  wire [3:0] wstrb;
  reg ready_q;
  reg [31:0] rdata_q;

  picorv32 #(
      .ENABLE_COUNTERS(0),
      .PROGADDR_RESET(32'h0010_0000)
  ) cpu (
      .clk(clk),
      .resetn(resetn),
      .trap(trap),
      .mem_valid(valid),
      .mem_ready(ready_q),
      .mem_addr(address),
      .mem_wdata(wdata),
      .mem_wstrb(wstrb),
      .mem_rdata(rdata_q),
      .pcpi_wr(1'b0),
      .pcpi_rd(32'd0),
      .pcpi_wait(1'b0),
      .pcpi_ready(1'b0),
      .irq(32'd0),
      .rvfi_valid(retires),
      .rvfi_pc_rdata(retired_pc)
  );

  // ---- Its bus. Selects and answers are registered, which keeps them off the core's longest paths.

  wire ram_ready, flash_ready, sonde_ready, sampler_ready, uart_ready;
  wire [31:0] ram_rdata, flash_rdata, sonde_rdata, sampler_rdata;
  reg to_ram_q, to_flash_q, to_sonde_q, to_sampler_q, to_uart_q, to_status_q;
  reg [6:0] status_q;

  wire [1:0] area = address[21:20], device = address[9:8];
  wire answered = ram_ready || flash_ready || sonde_ready || sampler_ready || uart_ready ||
      to_status_q;
  wire asks = resetn && valid && !answered && !ready_q;

  always @(posedge clk) begin
    to_ram_q <= asks && area == RAM;
    to_flash_q <= asks && area == FLASH;
    to_sonde_q <= asks && area == SONDE;
    to_sampler_q <= asks && area == DEVICES && device == SAMPLER;
    to_uart_q <= asks && area == DEVICES && device == UART;
    to_status_q <= asks && area == DEVICES && device >= STATUS;
    ready_q <= resetn && answered;
    case (area)
      RAM: rdata_q <= ram_rdata;
      FLASH: rdata_q <= flash_rdata;
      SONDE: rdata_q <= sonde_rdata;
      default: rdata_q <= sampler_rdata;
    endcase
    if (to_status_q) status_q <= wdata[6:0];
    if (!resetn) status_q <= 7'd0;
  end

  assign leds = {trap, status_q};

  wire flash_seeks;

  sonde_hx8k_flash flash (
      .clk(clk),
      .resetn(resetn),
      .valid(to_flash_q),
      .word(address[17:2]),
      .ready(flash_ready),
      .rdata(flash_rdata),
      .seeks(flash_seeks),
      .flash_cs_n(flash_cs_n),
      .flash_clk(flash_clk),
      .flash_mosi(flash_mosi),
      .flash_miso(flash_miso)
  );

  sonde_hx8k_uart #(
      .CYCLES_PER_BIT(CYCLES_PER_BIT)
  ) uart (
      .clk(clk),
      .resetn(resetn),
      .valid(to_uart_q),
      .data(wdata[7:0]),
      .ready(uart_ready),
      .tx(uart_tx)
  );

  // ---- Sonde, its PC sampler, and the RAM that Sonde shares with the core

  wire awvalid, awready, wvalid, wready, wlast, bvalid, bready;
  wire arvalid, arready, rvalid, rready, rlast;
  wire [12:2] awaddr, araddr;
  wire [7:0] arlen;
  wire [31:0] burst_wdata;

  sonde_hx8k_monitor monitor (
      .clk(clk),
      .resetn(resetn),
      // firmware/names.csv names these counters, from the last to the first.
      .counted({ram_ready, to_flash_q, flash_seeks, flash_ready, retires, 1'b1}),
      .sampled(flash_seeks),
      .retire_valid(retires),
      // The bus decodes no higher bit, and leaving them out saves their flip-flops.
      .retire_pc({10'd0, retired_pc[21:2], 2'd0}),
      .address(address),
      .wdata(wdata),
      .wstrb(wstrb),
      .sonde_valid(to_sonde_q),
      .sonde_ready(sonde_ready),
      .sonde_rdata(sonde_rdata),
      .sampler_valid(to_sampler_q),
      .sampler_ready(sampler_ready),
      .sampler_rdata(sampler_rdata),
      .m_axi_awaddr(awaddr),
      .m_axi_awvalid(awvalid),
      .m_axi_awready(awready),
      .m_axi_wdata(burst_wdata),
      .m_axi_wlast(wlast),
      .m_axi_wvalid(wvalid),
      .m_axi_wready(wready),
      .m_axi_bvalid(bvalid),
      .m_axi_bready(bready),
      .m_axi_araddr(araddr),
      .m_axi_arlen(arlen),
      .m_axi_arvalid(arvalid),
      .m_axi_arready(arready),
      .m_axi_rdata(ram_rdata),
      .m_axi_rlast(rlast),
      .m_axi_rvalid(rvalid),
      .m_axi_rready(rready)
  );

  sonde_hx8k_ram ram (
      .clk(clk),
      .resetn(resetn),
      .rdata(ram_rdata),
      .valid(to_ram_q),
      .address(address[12:2]),
      .wdata(wdata),
      .wstrb(wstrb),
      .ready(ram_ready),
      .s_axi_awaddr(awaddr),
      .s_axi_awvalid(awvalid),
      .s_axi_awready(awready),
      .s_axi_wdata(burst_wdata),
      .s_axi_wlast(wlast),
      .s_axi_wvalid(wvalid),
      .s_axi_wready(wready),
      .s_axi_bvalid(bvalid),
      .s_axi_bready(bready),
      .s_axi_araddr(araddr),
      .s_axi_arlen(arlen),
      .s_axi_arvalid(arvalid),
      .s_axi_arready(arready),
      .s_axi_rlast(rlast),
      .s_axi_rvalid(rvalid),
      .s_axi_rready(rready)
  );
endmodule

`resetall
