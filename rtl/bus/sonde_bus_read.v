// The read half of the AXI4 master. A request gets one burst, as much of it as is legal; the
// client asks again for the rest. A burst outside the window is answered by one failed beat.
//
// The request goes into the AR register, and the burst is planned from there in the next cycle, so
// that the window's comparators have a cycle to themselves.
`default_nettype none

module sonde_bus_read #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BURST_BITS = 8  // bursts do not cross a multiple of 2^BURST_BITS beats
) (
    input wire clk,
    input wire rst,
    // Settings, from sonde_shared_regs
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [10:0] attributes,
    // The request
    input wire read_valid,
    output wire read_ready,  // the previous burst has ended
    input wire [AXI_ADDR_WIDTH-1:0] read_addr,
    input wire [11:0] read_more,  // beats wanted after the first
    // The burst's beats, which cannot be stalled
    output wire beat_valid,
    output wire [AXI_DATA_WIDTH-1:0] beat_data,
    output wire beat_last,
    output wire beat_error,  // this or an earlier beat of the burst failed
    output reg [1:0] fault,  // after the last beat: a cause of BUS_ERROR for m_axi_araddr, or 0
    // AXI4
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

  `include "sonde_regs.vh"

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  reg [11:0] more_q;
  reg [1:0] cause_q;  // of the burst's first failure
  reg busy_q, planning_q, refused_q;

  wire allowed, unused_final;
  wire [7:0] length;
  wire [1:0] beat_cause = m_axi_rresp[1] ? m_axi_rresp : SONDE_FAULT_CAUSE_NONE;
  wire [1:0] cause = cause_q != SONDE_FAULT_CAUSE_NONE ? cause_q : beat_cause;
  wire burst_ends = beat_valid && beat_last;

  assign read_ready = !busy_q;
  assign beat_valid = m_axi_rvalid || refused_q;
  assign beat_last = m_axi_rlast || refused_q;
  assign beat_data = m_axi_rdata;
  assign beat_error = cause != SONDE_FAULT_CAUSE_NONE;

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
      .is_final(unused_final),
      .length(length)
  );

  always @(posedge clk) begin
    if (!busy_q) {m_axi_araddr, more_q, ar_attributes} <= {read_addr, read_more, attributes};
    busy_q <= busy_q ? !burst_ends : read_valid;
    planning_q <= read_valid && read_ready;

    if (planning_q) m_axi_arlen <= length;
    m_axi_arvalid <= planning_q && allowed || m_axi_arvalid && !m_axi_arready;
    refused_q <= planning_q && !allowed;

    if (planning_q) cause_q <= allowed ? SONDE_FAULT_CAUSE_NONE : SONDE_FAULT_CAUSE_WINDOW;
    else if (m_axi_rvalid) cause_q <= cause;
    fault <= burst_ends ? cause : SONDE_FAULT_CAUSE_NONE;

    if (rst) {busy_q, planning_q, refused_q, m_axi_arvalid, fault} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* burst_is_planned_once : assert (!planning_q || busy_q && !refused_q);
`endif

endmodule

`resetall
