// Shows that a packaged copy of the RTL is whole and alive: counts pulses, and reads the count
// over APB. The real tests are those of `make test`.
`default_nettype none

module sonde_smoke_tb;
  `include "sonde_regs.vh"

  localparam integer PULSES = 37, MODE_RISE = 4, UNMAPPED = 'h3000;

  reg aclk = 1'b0, aresetn = 1'b0, line = 1'b0;
  reg psel = 1'b0, penable = 1'b0, pwrite = 1'b0;
  reg [16:0] paddr = 17'd0;
  reg [31:0] pwdata = 32'd0;
  wire pready, pslverr;
  wire [31:0] prdata;

  wire [31:0] wdata, rdata;
  wire [16:0] awaddr, araddr;
  wire [3:0] wstrb;
  wire [2:0] awprot, arprot;
  wire [1:0] bresp, rresp;
  wire awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;

  sonde_apb adapter (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_apb_psel(psel),
      .s_apb_penable(penable),
      .s_apb_pwrite(pwrite),
      .s_apb_paddr(paddr),
      .s_apb_pwdata(pwdata),
      .s_apb_pready(pready),
      .s_apb_prdata(prdata),
      .s_apb_pslverr(pslverr),
      .s_apb_pprot(3'd0),
      .s_apb_pstrb(4'hF),
      .m_axil_awaddr(awaddr),
      .m_axil_awprot(awprot),
      .m_axil_awvalid(awvalid),
      .m_axil_awready(awready),
      .m_axil_wdata(wdata),
      .m_axil_wstrb(wstrb),
      .m_axil_wvalid(wvalid),
      .m_axil_wready(wready),
      .m_axil_bresp(bresp),
      .m_axil_bvalid(bvalid),
      .m_axil_bready(bready),
      .m_axil_araddr(araddr),
      .m_axil_arprot(arprot),
      .m_axil_arvalid(arvalid),
      .m_axil_arready(arready),
      .m_axil_rdata(rdata),
      .m_axil_rresp(rresp),
      .m_axil_rvalid(rvalid),
      .m_axil_rready(rready)
  );

  // The memory port is never used, so its inputs are idle and its outputs open.
  sonde #(
      .COUNTERS(4),
      .EVENTS_PER_COUNTER(1),
      .INC_WIDTH(1),
      .TRACE_SOURCES(1)
  ) dut (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(awaddr),
      .s_axil_awprot(awprot),
      .s_axil_awvalid(awvalid),
      .s_axil_awready(awready),
      .s_axil_wdata(wdata),
      .s_axil_wstrb(wstrb),
      .s_axil_wvalid(wvalid),
      .s_axil_wready(wready),
      .s_axil_bresp(bresp),
      .s_axil_bvalid(bvalid),
      .s_axil_bready(bready),
      .s_axil_araddr(araddr),
      .s_axil_arprot(arprot),
      .s_axil_arvalid(arvalid),
      .s_axil_arready(arready),
      .s_axil_rdata(rdata),
      .s_axil_rresp(rresp),
      .s_axil_rvalid(rvalid),
      .s_axil_rready(rready),
      .event_lines({3'd0, line}),
      .m_axi_awready(1'd0),
      .m_axi_wready(1'd0),
      .m_axi_bvalid(1'd0),
      .m_axi_bid(1'd0),
      .m_axi_bresp(2'd0),
      .m_axi_arready(1'd0),
      .m_axi_rvalid(1'd0),
      .m_axi_rid(1'd0),
      .m_axi_rdata(64'd0),
      .m_axi_rresp(2'd0),
      .m_axi_rlast(1'd0),
      .freeze(1'd0),
      .trace_valid(1'd0),
      .trace_channel(8'd0),
      .trace_class(4'd0),
      .trace_id(8'd0),
      .trace_length(4'd0),
      .trace_payload(128'd0),
      .error_in(1'd0),
      .trigger_in(1'd0),
      .time_in(56'd0)
  );

  always #1 aclk = !aclk;

  // For a read, `data` is the value that must come back.
  task automatic transfer(input reg write, input integer address, input integer data,
                          input reg refused);
    begin
      @(negedge aclk) {psel, pwrite, paddr, pwdata} = {1'b1, write, address[16:0], data};
      @(negedge aclk) penable = 1'b1;
      while (pready !== 1'b1) @(negedge aclk);
      if (pslverr !== refused || !write && prdata !== data)
        $fatal(1, "address %h answered %0d with PSLVERR %b", paddr, prdata, pslverr);
      @(negedge aclk) {psel, penable} = 2'b00;
    end
  endtask

  initial begin
    @(posedge aclk) aresetn <= 1'b1;
    transfer(1'b0, SONDE_ID, SONDE_ID_RESET, 1'b0);
    transfer(1'b0, UNMAPPED, 0, 1'b1);
    transfer(1'b1, SONDE_COUNTER + SONDE_COUNTER_CONFIG, MODE_RISE, 1'b0);
    transfer(1'b1, SONDE_COUNTER_CONTROL, SONDE_COUNTER_CONTROL_RUN_MASK, 1'b0);
    repeat (2 * PULSES) @(negedge aclk) line = !line;
    repeat (8) @(negedge aclk);
    transfer(1'b0, SONDE_COUNTER + SONDE_COUNTER_VALUE_LO, PULSES, 1'b0);
    $display("Sonde counted all %0d pulses", PULSES);
    $finish;
  end

  initial #10000 $fatal(1, "a transfer was never answered");
endmodule

`resetall
