// Both address channels of the memory port obey AXI4 and stay in the window, whatever the clients
// ask for and however the window changes.
`default_nettype none

module sonde_prove_addresses #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BURST_BITS = 8
) (
    input wire clk,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [AXI_ADDR_WIDTH-1:0] read_addr,
    input wire [AXI_ADDR_WIDTH-1:0] dma_addr,
    input wire [AXI_ADDR_WIDTH-1:0] trace_addr,
    input wire [AXI_DATA_WIDTH-1:0] m_axi_rdata,
    input wire [23:0] write_more,
    input wire [21:0] attributes,
    input wire [11:0] read_more,
    input wire [1:0] write_valid,
    input wire [1:0] m_axi_rresp,
    input wire window_enable,
    input wire read_valid,
    input wire m_axi_awready,
    input wire m_axi_wready,
    input wire m_axi_arready,
    input wire m_axi_rlast,
    input wire m_axi_rvalid
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  wire [AXI_ADDR_WIDTH-1:0] m_axi_awaddr, m_axi_araddr;
  wire [10:0] aw_attributes, ar_attributes;
  wire [7:0] m_axi_awlen, m_axi_arlen;
  wire rst, m_axi_awvalid, m_axi_arvalid, beat_valid, beat_error, ar_taken;

  sonde_first_cycle u_reset (.*);

  // The open ports lead only to the data and to modules that this proof sets free.
  sonde_bus_write #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_write (
      .clk,
      .rst,
      .window_enable,
      .window_first,
      .window_last,
      .attributes,
      .write_valid,
      .write_more,
      .write_addr({trace_addr, dma_addr} & {2{{AXI_ADDR_WIDTH{1'b1}} << BEAT_BITS}}),
      .m_axi_awaddr,
      .m_axi_awlen,
      .aw_attributes,
      .m_axi_awvalid,
      .m_axi_awready,
      .m_axi_wready
  );
  sonde_bus_read #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_read (
      .attributes(attributes[10:0]),
      .read_addr(read_addr >> BEAT_BITS << BEAT_BITS),
      .read_ready(),
      .beat_data(),
      .beat_last(),
      .fault(),
      .*
  );

  sonde_address_rules #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_aw (
      .valid(m_axi_awvalid),
      .ready(m_axi_awready),
      .addr(m_axi_awaddr),
      .len(m_axi_awlen),
      .attributes(aw_attributes),
      .taken(),
      .*
  );
  sonde_address_rules #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_ar (
      .valid(m_axi_arvalid),
      .ready(m_axi_arready),
      .addr(m_axi_araddr),
      .len(m_axi_arlen),
      .attributes(ar_attributes),
      .taken(ar_taken),
      .*
  );

  reg reading_q = 1'b0, has_read_q = 1'b0;
  always @(posedge clk)
    if (!rst) begin
      reading_q <= ar_taken || reading_q && !(m_axi_rvalid && m_axi_rlast);
      has_read_q <= has_read_q || m_axi_rvalid;
    end

  always @*
    if (!rst) begin
      assume (!m_axi_rvalid || reading_q);

      one_read_is_in_flight : assert (!(m_axi_arvalid && reading_q));

      second_read : cover (ar_taken && has_read_q);
      refused_read : cover (beat_valid && beat_error && !m_axi_rvalid);
    end

endmodule

`resetall
