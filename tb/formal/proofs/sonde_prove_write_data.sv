// The W channel obeys AXI4: each address gets exactly its beats, in order, the last one marked.
// Bursts keep to their limit, and a transfer is answered once, after its last beat.
`default_nettype none

module sonde_prove_write_data #(
    parameter integer AXI_DATA_WIDTH = 32,
    parameter integer AXI_ADDR_WIDTH = 32,
    parameter integer AXI_MAX_OUTSTANDING = 4,
    parameter integer BURST_BITS = 4,
    parameter integer SPLIT_RECORDS = 0
) (
    input wire clk,
    input wire [2*AXI_ADDR_WIDTH-1:0] write_addr,
    input wire [2*AXI_DATA_WIDTH-1:0] write_data,
    input wire [31:0] run_id,
    input wire [31:0] write_place,
    input wire [23:0] write_more,
    input wire [21:0] attributes,
    input wire [9:0] write_tag,
    input wire [1:0] write_valid,
    input wire [1:0] write_first,
    input wire [1:0] m_axi_bresp,
    input wire window_enable,
    input wire format_2,
    input wire write_packet,
    input wire m_axi_awready,
    input wire m_axi_wready,
    input wire m_axi_bvalid
);

  wire [AXI_ADDR_WIDTH-1:0] m_axi_awaddr, fault_addr;
  wire [AXI_DATA_WIDTH-1:0] m_axi_wdata;
  wire [12:0] answer_end;
  wire [10:0] aw_attributes;
  wire [7:0] m_axi_awlen;
  wire [4:0] answer_tag;
  wire [1:0] write_ready, answer_valid, fault, client_legal;
  wire write_settled, answer_error, answer_final, fault_client, idle;
  wire rst, m_axi_awvalid, m_axi_wlast, m_axi_wvalid, m_axi_bready;
  wire aw_begins, w_legal, w_taken;

  // With a window over all memory, its enable alone allows or refuses any burst.
  wire [AXI_ADDR_WIDTH-1:12] window_first = 0, window_last = '1;

  sonde_first_cycle u_reset (.*);
  sonde_bus_write #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .BURST_BITS(BURST_BITS),
      .SPLIT_RECORDS(SPLIT_RECORDS)
  ) u_write (
      .*
  );
  sonde_channel_rules u_aw (
      .valid(m_axi_awvalid),
      .ready(m_axi_awready),
      .payload(1'b0),
      .legal(),
      .begins(aw_begins),
      .taken(),
      .*
  );
  sonde_channel_rules #(
      .WIDTH(AXI_DATA_WIDTH + 1)
  ) u_w (
      .valid(m_axi_wvalid),
      .ready(m_axi_wready),
      .payload({m_axi_wlast, m_axi_wdata}),
      .legal(w_legal),
      .begins(),
      .taken(w_taken),
      .*
  );

  for (genvar c = 0; c < 2; c++) begin : g_client
    sonde_transfer_rules #(
        .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
        .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH)
    ) u_rules (
        .valid(write_valid[c]),
        .ready(write_ready[c]),
        .addr(write_addr[c*AXI_ADDR_WIDTH+:AXI_ADDR_WIDTH]),
        .more(write_more[c*12+:12]),
        .tag(write_tag[c*5+:5]),
        .legal(client_legal[c]),
        .*
    );
  end

  // `due` has a bit for each beat that the offered addresses still call for, the next one in
  // bit 0, and `ends` marks those that end a burst.
  localparam integer BEATS = (1 << BURST_BITS) + 3;

  reg [BEATS-1:0] due_q = 0, ends_q = 0;
  reg [1:0]
      starved_q = 0;  // cycles for which a due beat is offered by its client, but not on the bus

  (* peek = "u_write.*" *) wire grant_q;

  wire [BEATS-1:0] new_end = (~due_q & {due_q, 1'b1}) << m_axi_awlen;
  wire [BEATS-1:0] due = aw_begins ? ~(~{due_q, 1'b1} << m_axi_awlen) : due_q;
  wire [BEATS-1:0] ends = aw_begins ? ends_q | new_end : ends_q;

  always @(posedge clk)
    if (!rst) begin
      due_q <= due >> w_taken;
      ends_q <= ends >> w_taken;
      starved_q <= due[0] && write_valid[grant_q] && !m_axi_wvalid ? starved_q + 1'b1 : 2'd0;
    end

  // Without a response or answer yet: addresses, whole bursts of data, and the trace's reports.
  reg [7:0] addresses_q = 0, bursts_q = 0, reports_q = 0;

  wire responds = m_axi_bvalid && m_axi_bready;
  wire report_ends = write_valid[1] && write_ready[1] && write_tag[5] && write_more[23:12] == 0;
  wire report_answered = answer_valid[1] && answer_final && answer_tag[0];

  always @(posedge clk)
    if (!rst) begin
      addresses_q <= addresses_q + (m_axi_awvalid && m_axi_awready) - responds;
      bursts_q <= bursts_q + (w_taken && m_axi_wlast) - responds;
      reports_q <= reports_q + report_ends - report_answered;
    end

  always @*
    if (!rst) begin
      assume (&client_legal);
      assume (!m_axi_bvalid || addresses_q != 0 && bursts_q != 0);

      data_stands_until_taken : assert (w_legal);
      data_has_an_address : assert (!m_axi_wvalid || due[0]);
      last_beat_matches_the_length : assert (!m_axi_wvalid || m_axi_wlast == ends[0]);
      every_beat_is_tracked : assert (!aw_begins || new_end != 0);
      data_waits_for_no_ready : assert (starved_q != 3);
      outstanding_bursts_keep_their_limit :
      assert (addresses_q + m_axi_awvalid <= AXI_MAX_OUTSTANDING);
      answer_follows_its_transfer : assert (!report_answered || reports_q != 0);

      burst_ends_before_its_address_is_taken :
      cover (w_taken && m_axi_wlast && m_axi_awvalid && !aw_begins);
      longest_burst_behind_another : cover (aw_begins && due_q[0] && &m_axi_awlen[BURST_BITS-1:0]);
      bursts_back_to_back : cover (w_taken && m_axi_wlast && due[1] && write_ready[1]);
      most_bursts_outstanding : cover (addresses_q == AXI_MAX_OUTSTANDING);
      refused_report_is_answered : cover (report_answered && fault == 1);
    end

  sonde_write_invariants #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .BURST_BITS(BURST_BITS)
  ) u_invariants (
      .*
  );

endmodule

`resetall
