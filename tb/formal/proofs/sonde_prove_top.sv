// The whole of sonde obeys AXI4-Lite for any legal master: its blocks answer each access once, as
// sonde_prove_control_port assumes, and get the register bus that the other proofs assume.
`default_nettype none

module sonde_prove_top (
    input wire clk
);

  localparam integer AXI_DATA_WIDTH = 32, AXI_ADDR_WIDTH = 32;

  (* anyseq *) wire [55:0] time_in;
  (* anyseq *) wire [31:0] s_axil_wdata, m_axi_rdata, trace_payload;
  (* anyseq *) wire [16:0] s_axil_awaddr, s_axil_araddr;
  (* anyseq *) wire [7:0] trace_channel, trace_id;
  (* anyseq *) wire [3:0] s_axil_wstrb, event_lines, trace_class, trace_length;
  (* anyseq *) wire [2:0] s_axil_awprot, s_axil_arprot;
  (* anyseq *) wire [1:0] m_axi_bresp, m_axi_rresp;
  (* anyseq *) wire s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready;
  (* anyseq *) wire m_axi_awready, m_axi_wready, m_axi_bid, m_axi_bvalid;
  (* anyseq *) wire m_axi_arready, m_axi_rid, m_axi_rlast, m_axi_rvalid;
  (* anyseq *) wire freeze, trace_valid, error_in, trigger_in;

  wire [55:0] time_out;
  wire [31:0] s_axil_rdata, m_axi_awaddr, m_axi_wdata, m_axi_araddr;
  wire [7:0] m_axi_awlen, m_axi_arlen;
  wire [3:0] m_axi_awcache, m_axi_awqos, m_axi_wstrb, m_axi_arcache, m_axi_arqos;
  wire [2:0] m_axi_awsize, m_axi_awprot, m_axi_arsize, m_axi_arprot;
  wire [1:0] s_axil_bresp, s_axil_rresp, m_axi_awburst, m_axi_arburst;
  wire s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  wire m_axi_awid, m_axi_awlock, m_axi_awvalid, m_axi_wlast, m_axi_wvalid, m_axi_bready;
  wire m_axi_arid, m_axi_arlock, m_axi_arvalid, m_axi_rready;
  wire rst, trace_ready, trigger_out, idle, irq, fifo_irq;

  sonde_first_cycle u_reset (.*);
  sonde #(
      .COUNTERS(4),
      .EVENTS_PER_COUNTER(1),
      .INC_WIDTH(1),
      .INJECTION_FIFOS(1),
      .TRACE_SOURCES(1),
      .TRACE_CHANNELS(2),
      .TRACE_CLASSES(1),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_QUEUE_DEPTH(2),
      .TRACE_BUFFERS(2),
      .TRACE_BUFFER_BYTES(64),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_MAX_BURST(16),
      .AXI_MAX_OUTSTANDING(2)
  ) u_sonde (
      .aclk(clk),
      .aresetn(!rst),
      .*
  );

  (* peek = "u_sonde.*" *) wire [31:0] reg_wdata;
  (* peek = "u_sonde.*" *) wire [16:2] reg_addr;
  (* peek = "u_sonde.reg_done" *) wire [3:0] blocks_done;
  (* peek = "u_sonde.*" *) wire reg_start, reg_write;

  wire accessing, request_legal, answer_legal;

  sonde_axil_rules u_axil (
      .s_axil_awaddr(s_axil_awaddr[16:2]),
      .s_axil_araddr(s_axil_araddr[16:2]),
      .*
  );
  sonde_register_rules u_registers (
      .reg_done(blocks_done != 0),
      .*
  );

  always @*
    if (!rst) begin
      registers_get_legal_requests : assert (request_legal);
      each_access_has_one_answer : assert (answer_legal && $onehot0(blocks_done));
      bursts_are_plain :
      assert ({m_axi_awsize, m_axi_arsize, m_axi_awburst, m_axi_arburst} == {3'd2, 3'd2, 2'd1, 2'd1}
              && &m_axi_wstrb && {m_axi_awid, m_axi_arid, m_axi_awlock, m_axi_arlock} == 0);
    end

endmodule

`resetall
