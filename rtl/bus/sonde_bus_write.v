// The write half of the AXI4 master, for two clients: 0 is the DMA and 1 the trace.
//
// A client sends a transfer beat by beat, each with its address and the number of beats that
// follow. This module adds the checksum and cuts transfers into legal bursts. The clients take
// turns, a burst each. Without SPLIT_RECORDS the DMA finishes its record first, which saves keeping
// its checksum. A burst outside the window is swallowed, and fails in its turn among the responses.
//
// Stage 1 holds a beat while its checksum and its burst's window check are worked out. Stage 2 is
// the W register. WREADY reaches the clients' registers in its own cycle, through one gate.
`default_nettype none

module sonde_bus_write #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer BURST_BITS = 8,  // bursts do not cross a multiple of 2^BURST_BITS beats
    parameter integer SPLIT_RECORDS = 0  // 1 lets the trace interrupt a record
) (
    input wire clk,
    input wire rst,
    // Settings, from sonde_shared_regs
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [2*11-1:0] attributes,  // of each client
    input wire [31:0] run_id,
    input wire format_2,
    // A beat of each client
    input wire [1:0] write_valid,
    output wire [1:0] write_ready,
    input wire [2*AXI_ADDR_WIDTH-1:0] write_addr,
    input wire [2*12-1:0] write_more,  // beats of its transfer after this one
    input wire [2*5-1:0] write_tag,  // comes back with the answers
    input wire [1:0] write_first,  // it begins a transfer, and so a checksum
    input wire [2*AXI_DATA_WIDTH-1:0] write_data,  // the last beat's top word is zero
    // For the trace's checksums only
    input wire write_packet,  // the beat is of a trace packet, not of a sync record
    input wire [31:0] write_place,  // the beat's place in the stream, as in docs/format.md
    output wire write_settled,  // no trace packet is in stage 1, so a sync record may follow
    // Memory's answer to each burst, and its fault: see sonde_bus_answer
    output wire [1:0] answer_valid,
    output wire answer_error,
    output wire answer_final,
    output wire [4:0] answer_tag,
    output wire [12:0] answer_end,
    output wire [1:0] fault,
    output wire [AXI_ADDR_WIDTH-1:0] fault_addr,
    output wire fault_client,
    output wire idle,  // every beat that was taken has been answered
    // AXI4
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

  // ---- Stage 1: one beat of the granted client

  reg [AXI_DATA_WIDTH-1:0] data_q;
  reg valid_q;
  reg full_q;  // both stages hold a beat
  reg burst_ended_q, transfer_ended_q;  // with the latest beat that was taken
  reg [1:0] accepting_q;  // the client whose beat may be taken, worked out a cycle ahead
  reg grant_q;

  wire [AXI_ADDR_WIDTH-1:0]
      addr = grant_q ? write_addr[AXI_ADDR_WIDTH+:AXI_ADDR_WIDTH] : write_addr[0+:AXI_ADDR_WIDTH];
  wire [AXI_DATA_WIDTH-1:0]
      data = grant_q ? write_data[AXI_DATA_WIDTH+:AXI_DATA_WIDTH] : write_data[0+:AXI_DATA_WIDTH];
  wire [11:0] more = grant_q ? write_more[23:12] : write_more[11:0];
  wire [31:0] seal;

  wire advance = !full_q || m_axi_wready;
  wire offered = |(accepting_q & write_valid);
  wire take = advance && offered;
  wire begin_burst = take && burst_ended_q;
  wire at_boundary = &addr[BEAT_BITS+:BURST_BITS];
  wire transfer_ended_d = take ? more == 0 : transfer_ended_q;
  wire burst_ended_d = take ? more == 0 || at_boundary : burst_ended_q;

  assign write_ready = advance ? accepting_q : 2'd0;

  always @(posedge clk) begin
    if (advance) begin
      valid_q <= offered;
      data_q <= data;
      data_q[AXI_DATA_WIDTH-1-:32] <= data[AXI_DATA_WIDTH-1-:32] | seal;
    end
    {burst_ended_q, transfer_ended_q} <= {burst_ended_d, transfer_ended_d};
    if (rst) {valid_q, burst_ended_q, transfer_ended_q} <= 3'b011;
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
      .format_2(format_2),
      .advance(advance),
      .next_valid(offered),
      .next_first(write_first[grant_q]),
      .next_last(more == 0),
      .next_packet(grant_q && write_packet),
      .next_record(!grant_q),
      .next_place(write_place),
      .next_seal(seal),
      .valid(valid_q),
      .beat(data_q),
      .last(transfer_ended_q),
      .sealed(sealed),
      .in_packet(in_packet)
  );

  // ---- The AW register. It is filled with a burst's first beat, the burst is planned in the next
  // cycle, and sonde_bus_answer notes it in the one after.

  reg [11:0] more_q;
  reg [4:0] tag_q;
  reg aw_free_q, planning_q, planned_q;
  reg client_q, final_q, refused_q;  // of the latest burst

  wire [7:0] length;
  wire allowed;  // only ever with planning_q
  wire is_final, room;
  wire aw_stays = m_axi_awvalid && !m_axi_awready;
  wire aw_free_d = !begin_burst && !planning_q && !aw_stays && room;

  sonde_burst #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(BURST_BITS)
  ) u_burst (
      .window_enable(window_enable && planning_q),
      .window_first(window_first),
      .window_last(window_last),
      .page(m_axi_awaddr[AXI_ADDR_WIDTH-1:12]),
      .beat(m_axi_awaddr[BEAT_BITS+:BURST_BITS]),
      .more(more_q),
      .allowed(allowed),
      .is_final(is_final),
      .length(length)
  );

  always @(posedge clk) begin
    if (aw_free_q) begin
      {m_axi_awaddr, more_q, client_q} <= {addr, more, grant_q};
      aw_attributes <= grant_q ? attributes[21:11] : attributes[10:0];
      tag_q <= grant_q ? write_tag[9:5] : write_tag[4:0];
    end
    if (planning_q) {m_axi_awlen, final_q, refused_q} <= {length, is_final, !allowed};
    {aw_free_q, planning_q, planned_q} <= {aw_free_d, begin_burst, planning_q};
    m_axi_awvalid <= allowed || aw_stays;
    if (rst) {aw_free_q, planning_q, planned_q, refused_q, m_axi_awvalid} <= 0;
  end

  // ---- Taking turns

  reg served_q;  // the granted client has sent a beat since it was granted
  reg yield_q;  // the other client waits, and gets the grant where this one may be interrupted

  wire interruptible = grant_q || SPLIT_RECORDS != 0 ? burst_ended_q : transfer_ended_q;
  wire switching = advance && yield_q && interruptible;
  wire grant_d = grant_q ^ switching;
  wire had_its_turn = served_q || !write_valid[grant_q];
  // The seal keeps no sum for a final report, which comes without gaps.
  wire in_final_report = grant_q && write_valid[1] && !write_packet && write_tag[5];
  wire yield_d = !switching && write_valid[!grant_q] && had_its_turn && !in_final_report;
  wire dma_yields_d = yield_d && (SPLIT_RECORDS != 0 || transfer_ended_d);

  always @(posedge clk) begin
    {grant_q, yield_q} <= {grant_d, yield_d};
    served_q <= !switching && (served_q || take);
    // A burst that has begun goes on. A new one needs the AW register, and the turn.
    accepting_q[0] <= !grant_d && (!burst_ended_d || aw_free_d && !dma_yields_d);
    accepting_q[1] <= grant_d && (!burst_ended_d || aw_free_d && !yield_d);
    if (rst) {grant_q, yield_q, served_q, accepting_q} <= 0;
  end

  // ---- Stage 2: the W register

  wire later_beat = valid_q && !planning_q;  // than the first of its burst, or one that waited
  wire send = allowed || later_beat && !refused_q;
  wire w_stays = m_axi_wvalid && !m_axi_wready;

  always @(posedge clk) begin
    if (!w_stays) {m_axi_wdata, m_axi_wlast} <= {sealed, burst_ended_q};
    m_axi_wvalid <= w_stays || send;
    full_q <= (w_stays || send) && (!advance || offered);
    if (rst) {m_axi_wvalid, full_q} <= 0;
  end

  // ---- The responses

  wire all_answered;
  wire beats_to_come = valid_q || !burst_ended_q;

  assign idle = !valid_q && !planning_q && all_answered;

  sonde_bus_answer #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .BEAT_BITS(BEAT_BITS)
  ) u_answer (
      .clk(clk),
      .rst(rst),
      .burst_valid(planned_q),
      .burst_addr(m_axi_awaddr[AXI_ADDR_WIDTH-1:BEAT_BITS]),
      .burst_length(m_axi_awlen),
      .burst_client(client_q),
      .burst_tag(tag_q),
      .burst_final(final_q),
      .burst_refused(refused_q),
      .swallowing(refused_q && beats_to_come),
      .room(room),
      .idle(all_answered),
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

`ifdef SONDE_FORMAL
  always @* begin
    burst_is_begun_once : assert ($onehot0({aw_free_q, planning_q, planned_q}));
    planned_burst_has_its_beat : assert (!planning_q || valid_q);
    offered_address_is_left_alone : assert (!(m_axi_awvalid && (aw_free_q || planning_q)));
    only_the_granted_client_is_accepted : assert (!accepting_q[!grant_q]);
    burst_begins_only_when_free : assert (!burst_ended_q || accepting_q == 0 || aw_free_q);
    burst_is_not_interrupted : assert (burst_ended_q || accepting_q != 0 && !transfer_ended_q);
    full_means_both_stages : assert (full_q == (valid_q && m_axi_wvalid));
  end
`endif

endmodule

`resetall
