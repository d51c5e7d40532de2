// The write half of the AXI4 master, for two clients: 0 is the DMA and 1 the trace.
//
// A client sends a transfer beat by beat, each with its address and the number of beats that
// follow. This module cuts transfers into legal bursts, and switches clients between bursts.
// A burst outside the window is swallowed, and fails in its turn among the responses.
`default_nettype none

module sonde_bus_write #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer BURST_BITS = 8
) (
    input wire clk,
    input wire rst,
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [2*11-1:0] attributes,
    input wire [1:0] write_valid,
    output wire [1:0] write_ready,
    input wire [2*AXI_ADDR_WIDTH-1:0] write_addr,
    input wire [2*12-1:0] write_more,
    input wire [2*5-1:0] write_tag,
    input wire [2*AXI_DATA_WIDTH-1:0] write_data,
    output wire [1:0] answer_valid,  // one for each burst
    output wire answer_error,
    output wire answer_final,  // the burst ended its transfer
    output wire [4:0] answer_tag,
    output wire [12:0] answer_end,  // offset in its page of the byte after it
    output wire [1:0] fault,
    output wire [AXI_ADDR_WIDTH-1:0] fault_addr,
    output wire fault_client,
    output wire idle,
    output reg [AXI_ADDR_WIDTH-1:0] m_axi_awaddr,
    output reg [7:0] m_axi_awlen,
    output reg [10:0] aw_attributes,
    output reg m_axi_awvalid,
    input wire m_axi_awready,
    output reg [AXI_DATA_WIDTH-1:0] m_axi_wdata,
    output reg m_axi_wlast,
    output reg m_axi_wvalid,
    input wire m_axi_wready,
    input wire [1:0] m_axi_bresp,
    input wire m_axi_bvalid,
    output wire m_axi_bready
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  // ---- Stage 1: one beat of the granted client.

  reg [AXI_ADDR_WIDTH-1:0] addr_q;
  reg [AXI_DATA_WIDTH-1:0] data_q;
  reg [11:0] more_q;
  reg [4:0] tag_q;
  reg valid_q, first_q, grant_q;
  reg last_q;  // the latest beat ended a burst; also holds while the stage is empty
  reg switch_q;  // the other client waits, and it is its turn
  reg served_q;  // the granted client has sent a beat since it was granted
  reg aw_free_q, skid_valid_q;

  wire leave = !skid_valid_q && (!first_q || aw_free_q);
  wire advance = !valid_q || leave;
  wire switching = switch_q && last_q;
  wire take = advance && !switching && write_valid[grant_q];

  wire [AXI_ADDR_WIDTH-1:0] addr = write_addr[grant_q*AXI_ADDR_WIDTH+:AXI_ADDR_WIDTH];
  wire [11:0] more = write_more[grant_q*12+:12];

  assign write_ready = {2{advance && !switching}} & {grant_q, !grant_q};

  reg client_q;
  always @(posedge clk) begin
    if (advance) begin
      valid_q <= take;
      first_q <= last_q;
      client_q <= grant_q;
      addr_q <= addr;
      more_q <= more;
      tag_q <= write_tag[grant_q*5+:5];
      data_q <= write_data[grant_q*AXI_DATA_WIDTH+:AXI_DATA_WIDTH];
    end
    if (take) last_q <= more == 0 || &addr[BEAT_BITS+:BURST_BITS];

    grant_q <= grant_q ^ switching;
    served_q <= !switching && (served_q || take);
    switch_q <= !switching && write_valid[!grant_q] && (served_q || !write_valid[grant_q]);

    if (rst) begin
      {valid_q, grant_q, served_q, switch_q} <= 0;
      last_q <= 1'b1;
    end
  end

  // ---- Stage 2: the AW register, and the W register with a skid buffer behind it.

  reg [AXI_DATA_WIDTH-1:0] skid_data_q;
  reg [4:0] aw_tag_q;
  reg skid_last_q, begun_q, refused_q, aw_client_q, aw_final_q;

  wire allowed, whole, room;
  wire [7:0] length;
  wire begin_burst = valid_q && first_q && leave;
  wire send = valid_q && leave && (first_q ? allowed : !refused_q);
  wire w_free = !m_axi_wvalid || m_axi_wready;

  sonde_burst #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_burst (
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .page(addr_q[AXI_ADDR_WIDTH-1:12]),
      .beat(addr_q[BEAT_BITS+:BURST_BITS]),
      .more(more_q),
      .allowed(allowed),
      .whole(whole),
      .length(length)
  );

  always @(posedge clk) begin
    if (aw_free_q) begin
      m_axi_awaddr <= addr_q;
      m_axi_awlen <= length;
      aw_attributes <= attributes[client_q*11+:11];
      aw_client_q <= client_q;
      aw_tag_q <= tag_q;
      aw_final_q <= whole;
    end
    begun_q <= begin_burst;
    if (begin_burst) refused_q <= !allowed;
    m_axi_awvalid <= begin_burst && allowed || m_axi_awvalid && !m_axi_awready;
    aw_free_q <= !begin_burst && (!m_axi_awvalid || m_axi_awready) && room;

    if (!skid_valid_q) {skid_data_q, skid_last_q} <= {data_q, last_q};
    if (w_free)
      {m_axi_wdata, m_axi_wlast} <= skid_valid_q ? {skid_data_q, skid_last_q} : {data_q, last_q};
    m_axi_wvalid <= !w_free || skid_valid_q || send;
    skid_valid_q <= !w_free && (skid_valid_q || send);

    if (rst) {begun_q, refused_q, aw_free_q, m_axi_awvalid, m_axi_wvalid, skid_valid_q} <= 0;
  end

  wire answered;
  assign idle = !valid_q && answered;

  sonde_bus_answer #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .BEAT_BITS(BEAT_BITS)
  ) u_answer (
      .clk(clk),
      .rst(rst),
      .burst_valid(begun_q),
      .burst_addr(m_axi_awaddr[AXI_ADDR_WIDTH-1:BEAT_BITS]),
      .burst_length(m_axi_awlen),
      .burst_client(aw_client_q),
      .burst_tag(aw_tag_q),
      .burst_final(aw_final_q),
      .burst_refused(refused_q),
      .swallowing(refused_q && (valid_q ? !first_q : !last_q)),
      .room(room),
      .idle(answered),
      .answer_valid(answer_valid),
      .answer_error(answer_error),
      .answer_final(answer_final),
      .answer_tag(answer_tag),
      .answer_end(answer_end),
      .fault(fault),
      .fault_addr(fault_addr),
      .fault_client(fault_client),
      .m_axi_bresp(m_axi_bresp),
      .m_axi_bvalid(m_axi_bvalid),
      .m_axi_bready(m_axi_bready)
  );

endmodule

`resetall
