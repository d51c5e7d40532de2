// The write half of the AXI4 master, for two clients: 0 is the DMA and 1 the trace.
//
// A client sends a transfer beat by beat, each with its address and the number of beats that
// follow. This module adds the checksum and cuts transfers into legal bursts. The clients take
// turns, a burst each. Without SPLIT_RECORDS the DMA finishes its record first, which saves keeping
// its checksum. A burst outside the window is swallowed, and fails in its turn among the responses.
`default_nettype none

module sonde_bus_write #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer BURST_BITS = 8,
    parameter integer SPLIT_RECORDS = 0
) (
    input wire clk,
    input wire rst,
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [2*11-1:0] attributes,
    input wire [31:0] run_id,
    input wire [1:0] write_valid,
    output wire [1:0] write_ready,
    input wire [2*AXI_ADDR_WIDTH-1:0] write_addr,
    input wire [2*12-1:0] write_more,
    input wire [2*5-1:0] write_tag,
    input wire [1:0] write_first,
    input wire write_packet,  // the trace's beat is not of a sync record
    input wire [31:0] write_place,
    output wire write_settled,  // a sync record may follow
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

  // ---- Stage 1: one beat of the granted client. A burst's first beat also fills the AW register.

  reg [AXI_DATA_WIDTH-1:0] data_q;
  reg [11:0] more_q;
  reg [4:0] tag_q;
  reg [1:0] open_q;  // the client whose beat can be taken, if there is room
  reg valid_q, grant_q, client_q, aw_free_q, skid_valid_q;
  reg last_q, final_q;  // the latest beat ended a burst, and a transfer
  reg switch_q;  // the other client waits, and it is its turn
  reg served_q;  // the granted client has sent a beat since it was granted
  reg plan_q, begun_q;  // the two cycles after a burst's first beat was taken

  wire room;
  wire advance = !valid_q || !skid_valid_q;
  wire offered = |(open_q & write_valid);
  wire take = advance && offered;
  wire switching = advance && switch_q && (grant_q || SPLIT_RECORDS != 0 ? last_q : final_q);

  wire [AXI_ADDR_WIDTH-1:0]
      addr = grant_q ? write_addr[AXI_ADDR_WIDTH+:AXI_ADDR_WIDTH] : write_addr[0+:AXI_ADDR_WIDTH];
  wire [11:0] more = grant_q ? write_more[23:12] : write_more[11:0];

  wire grant_d = grant_q ^ switching;
  wire final_d = take ? more == 0 : final_q;
  wire last_d = take ? more == 0 || &addr[BEAT_BITS+:BURST_BITS] : last_q;
  wire switch_d = !switching && write_valid[!grant_q] && (served_q || !write_valid[grant_q]);
  wire aw_free_d = !(take && last_q) && !plan_q && (!m_axi_awvalid || m_axi_awready) && room;

  assign write_ready = advance ? open_q : 2'd0;

  always @(posedge clk) begin
    if (advance) begin
      valid_q <= offered;
      data_q <= grant_q ? write_data[AXI_DATA_WIDTH+:AXI_DATA_WIDTH] :
          write_data[0+:AXI_DATA_WIDTH];
    end
    if (aw_free_q) begin
      {m_axi_awaddr, more_q, client_q} <= {addr, more, grant_q};
      {aw_attributes, tag_q} <= grant_q ?
          {attributes[21:11], write_tag[9:5]} : {attributes[10:0], write_tag[4:0]};
    end

    {grant_q, final_q, last_q, switch_q, aw_free_q} <= {
      grant_d, final_d, last_d, switch_d, aw_free_d
    };
    served_q <= !switching && (served_q || take);
    open_q[0] <= !grant_d &&
        (!last_d || aw_free_d && !(switch_d && (SPLIT_RECORDS != 0 || final_d)));
    open_q[1] <= grant_d && (!last_d || aw_free_d && !switch_d);
    {begun_q, plan_q} <= {plan_q, take && last_q};

    if (rst) begin
      {valid_q, grant_q, served_q, switch_q, open_q, aw_free_q, plan_q, begun_q} <= 0;
      {final_q, last_q} <= 2'b11;
    end
  end

  wire [AXI_DATA_WIDTH-1:0] sealed;
  wire in_packet;

  assign write_settled = !(valid_q && in_packet);

  sonde_bus_seal #(
      .WIDTH(AXI_DATA_WIDTH),
      .SPLIT_RECORDS(SPLIT_RECORDS)
  ) u_seal (
      .clk(clk),
      .run_id(run_id),
      .advance(advance),
      .next_valid(offered),
      .next_first(write_first[grant_q]),
      .next_packet(grant_q && write_packet),
      .next_record(!grant_q),
      .next_place(write_place),
      .valid(valid_q),
      .beat(data_q),
      .seal(final_q),
      .sealed(sealed),
      .in_packet(in_packet)
  );

  // ---- Stage 2: the W register, with a skid buffer behind it.

  reg [AXI_DATA_WIDTH-1:0] skid_data_q;
  reg skid_last_q, refused_q, whole_q;

  wire allowed;  // only ever with plan_q
  wire whole;
  wire [7:0] length;
  wire send = allowed || valid_q && !plan_q && !refused_q;
  wire w_free = !m_axi_wvalid || m_axi_wready;

  sonde_burst #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_burst (
      .window_enable(window_enable && plan_q),
      .window_first(window_first),
      .window_last(window_last),
      .page(m_axi_awaddr[AXI_ADDR_WIDTH-1:12]),
      .beat(m_axi_awaddr[BEAT_BITS+:BURST_BITS]),
      .more(more_q),
      .allowed(allowed),
      .whole(whole),
      .length(length)
  );

  always @(posedge clk) begin
    if (plan_q) {m_axi_awlen, whole_q, refused_q} <= {length, whole, !allowed};
    m_axi_awvalid <= allowed || m_axi_awvalid && !m_axi_awready;

    if (!skid_valid_q) {skid_data_q, skid_last_q} <= {sealed, last_q};
    if (w_free)
      {m_axi_wdata, m_axi_wlast} <= skid_valid_q ? {skid_data_q, skid_last_q} : {sealed, last_q};
    m_axi_wvalid <= !w_free || skid_valid_q || send;
    skid_valid_q <= !w_free && (skid_valid_q || send);

    if (rst) {refused_q, m_axi_awvalid, m_axi_wvalid, skid_valid_q} <= 0;
  end

  wire answered;
  assign idle = !valid_q && !plan_q && answered;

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
      .burst_client(client_q),
      .burst_tag(tag_q),
      .burst_final(whole_q),
      .burst_refused(refused_q),
      .swallowing(refused_q && (valid_q || !last_q)),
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
