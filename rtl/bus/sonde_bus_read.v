// The read half of the AXI4 master. A request gets one burst, as much of it as is legal; the
// client asks again for the rest. A burst outside the window is answered by one failed beat.
`default_nettype none

module sonde_bus_read #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BURST_BITS = 8
) (
    input wire clk,
    input wire rst,
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [10:0] attributes,
    input wire read_valid,
    output wire read_ready,
    input wire [AXI_ADDR_WIDTH-1:0] read_addr,
    input wire [11:0] read_more,
    output wire beat_valid,
    output wire [AXI_DATA_WIDTH-1:0] beat_data,
    output wire beat_last,
    output wire beat_error,  // this or an earlier beat of the burst failed
    output reg [1:0] fault,  // with m_axi_araddr
    output reg [AXI_ADDR_WIDTH-1:0] m_axi_araddr,
    output reg [7:0] m_axi_arlen,
    output reg [10:0] ar_attributes,
    output reg m_axi_arvalid,
    input wire m_axi_arready,
    input wire [AXI_DATA_WIDTH-1:0] m_axi_rdata,
    input wire [1:0] m_axi_rresp,
    input wire m_axi_rlast,
    input wire m_axi_rvalid
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam [1:0] OUTSIDE_WINDOW = 2'd1;

  reg [11:0] more_q;
  reg [1:0] cause_q;
  reg busy_q, plan_q, refused_q;

  wire allowed, unused_whole;
  wire [7:0] length;
  wire [1:0] cause = cause_q != 0 ? cause_q : m_axi_rresp & {2{m_axi_rresp[1]}};

  assign read_ready = !busy_q;
  assign beat_valid = m_axi_rvalid || refused_q;
  assign beat_last = m_axi_rlast || refused_q;
  assign beat_data = m_axi_rdata;
  assign beat_error = cause != 0;

  sonde_burst #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_burst (
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .page(m_axi_araddr[AXI_ADDR_WIDTH-1:12]),
      .beat(m_axi_araddr[BEAT_BITS+:BURST_BITS]),
      .more(more_q),
      .allowed(allowed),
      .whole(unused_whole),
      .length(length)
  );

  always @(posedge clk) begin
    if (!busy_q) begin
      m_axi_araddr <= read_addr;
      more_q <= read_more;
      ar_attributes <= attributes;
    end
    busy_q <= busy_q ? !(beat_valid && beat_last) : read_valid;
    plan_q <= read_valid && read_ready;

    if (plan_q) m_axi_arlen <= length;
    m_axi_arvalid <= plan_q && allowed || m_axi_arvalid && !m_axi_arready;
    refused_q <= plan_q && !allowed;

    if (plan_q) cause_q <= allowed ? 2'd0 : OUTSIDE_WINDOW;
    else if (m_axi_rvalid) cause_q <= cause;
    fault <= beat_valid && beat_last ? cause : 2'd0;

    if (rst) {busy_q, plan_q, refused_q, m_axi_arvalid, fault} <= 0;
  end

endmodule

`resetall
