// A bridge to AXI4-Lite: each access of the other bus becomes one legal request, unchanged, and the
// response is its answer in the next cycle.
`default_nettype none

module sonde_bridge_rules (
    input wire clk,
    input wire rst,
    // The other bus
    input wire offers,  // an access, which begins unless one is open
    input wire write,
    input wire [16:0] address,
    input wire [31:0] wdata,
    input wire [3:0] wstrb,
    input wire gives_up,  // the master no longer wants the answer
    input wire okay,
    input wire error,
    input wire [31:0] rdata,
    output reg open_q,
    // AXI4-Lite
    input wire [16:0] m_axil_awaddr,
    input wire [16:0] m_axil_araddr,
    input wire [31:0] m_axil_wdata,
    input wire [3:0] m_axil_wstrb,
    input wire m_axil_awvalid,
    input wire m_axil_wvalid,
    input wire m_axil_bready,
    input wire m_axil_arvalid,
    input wire m_axil_rready,
    input wire m_axil_awready,
    input wire m_axil_wready,
    input wire [1:0] m_axil_bresp,
    input wire m_axil_bvalid,
    input wire m_axil_arready,
    input wire [31:0] m_axil_rdata,
    input wire [1:0] m_axil_rresp,
    input wire m_axil_rvalid
);

  sonde_axil_rules #(
      .PROVES_MASTER(1)
  ) u_axil (
      .clk,
      .rst,
      .s_axil_awaddr(m_axil_awaddr[16:2]),
      .s_axil_araddr(m_axil_araddr[16:2]),
      .s_axil_wdata(m_axil_wdata),
      .s_axil_rdata(m_axil_rdata),
      .s_axil_wstrb(m_axil_wstrb),
      .s_axil_bresp(m_axil_bresp),
      .s_axil_rresp(m_axil_rresp),
      .s_axil_awvalid(m_axil_awvalid),
      .s_axil_wvalid(m_axil_wvalid),
      .s_axil_bvalid(m_axil_bvalid),
      .s_axil_arvalid(m_axil_arvalid),
      .s_axil_rvalid(m_axil_rvalid),
      .s_axil_awready(m_axil_awready),
      .s_axil_wready(m_axil_wready),
      .s_axil_bready(m_axil_bready),
      .s_axil_arready(m_axil_arready),
      .s_axil_rready(m_axil_rready)
  );

  reg [16:0] address_q;
  reg [35:0] wdata_q;
  reg [31:0] rdata_q;
  reg [2:0] unsent_q;  // AW, W and AR
  reg write_q, wanted_q, responded_q, failed_q;

  wire [2:0] valid = {m_axil_awvalid, m_axil_wvalid, m_axil_arvalid};
  wire [2:0] ready = {m_axil_awready, m_axil_wready, m_axil_arready};

  always @(posedge clk) begin
    open_q <= open_q ? !responded_q : offers;
    wanted_q <= !open_q || wanted_q && !gives_up;
    unsent_q <= !open_q && offers ? {write, write, !write} : unsent_q & ~ready;
    if (!open_q) {write_q, address_q, wdata_q} <= {write, address, wstrb, wdata};
    responded_q <= m_axil_bvalid && m_axil_bready || m_axil_rvalid && m_axil_rready;
    failed_q <= write_q ? m_axil_bresp != 0 : m_axil_rresp != 0;
    rdata_q <= m_axil_rdata;
    if (rst) {open_q, unsent_q, responded_q} <= 0;
  end

  always @*
    if (!rst) begin
      access_is_requested_once : assert (valid == unsent_q);
      request_is_the_access :
      assert ((!m_axil_awvalid || m_axil_awaddr == address_q) &&
              (!m_axil_wvalid || {m_axil_wstrb, m_axil_wdata} == wdata_q) &&
              (!m_axil_arvalid || m_axil_araddr == address_q));
      answer_is_the_wanted_response :
      assert ({error, okay} == (responded_q && wanted_q ? {failed_q, !failed_q} : 2'b00));
      read_gives_the_data : assert (!okay || write_q || rdata == rdata_q);

      read_is_answered : cover (okay && !write_q && rdata != 0);
      write_fails : cover (error && write_q);
    end

endmodule

`resetall
