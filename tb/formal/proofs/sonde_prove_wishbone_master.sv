// The Wishbone master obeys both buses, moves each beat of a burst once and in order, and passes
// errors on. Every word, written or read, holds the number of its own beat.
`default_nettype none

module sonde_prove_wishbone_master #(
    parameter integer PIPELINED = 0
) (
    input wire clk,
    input wire offers,  // a burst
    input wire offers_write,
    input wire [2:0] offered_first,
    input wire [2:0] offered_last,
    input wire offers_beat,
    input wire s_axi_bready,
    input wire s_axi_rready,
    input wire m_wb_stall,
    input wire slave_answers,
    input wire slave_fails
);

  localparam integer BURST_BEATS = 2, TIMEOUT = 3;

  wire [31:0] s_axi_rdata, m_wb_adr, m_wb_dat_w;
  wire [3:0] m_wb_sel;
  wire [2:0] m_wb_cti;
  wire [1:0] s_axi_bresp, s_axi_rresp, m_wb_bte;
  wire s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rlast, s_axi_rvalid;
  wire rst, m_wb_cyc, m_wb_stb, m_wb_we;

  // ---- Sonde, with one burst at a time

  reg [3:0] first_q, last_q;
  reg [3:0] moved_q, requested_q, answered_q;  // the next beat on AXI, and on Wishbone
  reg open_q, write_q, addressing_q, beat_offered_q, failed_q;

  wire [31:0] s_axi_awaddr = 4 * first_q, s_axi_araddr = 4 * first_q, s_axi_wdata = moved_q;
  wire [7:0] s_axi_arlen = last_q - first_q;
  wire s_axi_awvalid = addressing_q && write_q, s_axi_arvalid = addressing_q && !write_q;
  wire s_axi_wvalid = open_q && write_q && moved_q <= last_q && (offers_beat || beat_offered_q);
  wire s_axi_wlast = moved_q == last_q;
  wire reads_beat = s_axi_rvalid && s_axi_rready;
  wire burst_ends = s_axi_bvalid && s_axi_bready || reads_beat && s_axi_rlast;

  // ---- A slave that answers only what it was asked

  reg [1:0] silent_q;

  wire
      may_answer = PIPELINED != 0 ? answered_q != requested_q || m_wb_stb && !m_wb_stall : m_wb_stb;
  wire m_wb_ack = m_wb_cyc && may_answer && slave_answers && !slave_fails;
  wire m_wb_err = m_wb_cyc && may_answer && slave_answers && slave_fails;
  wire [31:0] m_wb_dat_r = answered_q;
  wire requests = m_wb_stb && (PIPELINED != 0 ? !m_wb_stall : m_wb_ack);
  wire fails = m_wb_err || m_wb_cyc && !m_wb_ack && silent_q == TIMEOUT - 1;

  always @(posedge clk) begin
    addressing_q <= addressing_q && !s_axi_awready && !s_axi_arready;
    beat_offered_q <= s_axi_wvalid && !s_axi_wready;
    moved_q <= moved_q + (s_axi_wvalid && s_axi_wready || reads_beat);
    requested_q <= requested_q + requests;
    answered_q <= answered_q + m_wb_ack;
    silent_q <= m_wb_cyc && !m_wb_ack ? silent_q + 1'b1 : 0;
    if (fails) failed_q <= 1'b1;
    if (burst_ends) open_q <= 1'b0;
    if (!open_q && offers && offered_first <= offered_last) begin
      {open_q, addressing_q, write_q, failed_q} <= {2'b11, offers_write, 1'b0};
      {first_q, moved_q, requested_q, answered_q} <= {4{1'b0, offered_first}};
      last_q <= offered_last;
    end
    if (rst) {open_q, addressing_q, beat_offered_q, silent_q} <= 0;
  end

  sonde_first_cycle u_reset (.*);
  sonde_wishbone_master #(
      .PIPELINED(PIPELINED),
      .BURST_BEATS(BURST_BEATS),
      .TIMEOUT(TIMEOUT)
  ) u_master (
      .aclk(clk),
      .aresetn(!rst),
      .*
  );

  wire request_stands, b_stands, r_stands;

  sonde_channel_rules u_request (
      .valid(m_wb_stb),
      .ready(requests || fails),
      .payload(m_wb_we),
      .legal(request_stands),
      .begins(),
      .taken(),
      .*
  );
  sonde_channel_rules #(
      .WIDTH(2)
  ) u_b (
      .valid(s_axi_bvalid),
      .ready(s_axi_bready),
      .payload(s_axi_bresp),
      .legal(b_stands),
      .begins(),
      .taken(),
      .*
  );
  sonde_channel_rules #(
      .WIDTH(7)
  ) u_r (
      .valid(s_axi_rvalid),
      .ready(s_axi_rready),
      .payload({s_axi_rlast, s_axi_rresp, s_axi_rdata[3:0]}),
      .legal(r_stands),
      .begins(),
      .taken(),
      .*
  );

  wire ends_piece = requested_q == last_q || requested_q % BURST_BEATS == BURST_BEATS - 1;

  always @*
    if (!rst) begin
      offers_stand_until_taken : assert (request_stands && b_stands && r_stands);
      cycle_has_a_burst_that_has_not_failed : assert (!m_wb_cyc || open_q && !failed_q);
      cycle_covers_its_requests :
      assert (m_wb_cyc || !m_wb_stb && (!open_q || failed_q || answered_q == requested_q));
      request_is_the_next_beat :
      assert (!m_wb_stb || m_wb_adr == 4 * requested_q && requested_q <= last_q &&
              m_wb_we == write_q && (!write_q || m_wb_dat_w[3:0] == requested_q));
      last_request_ends_the_cycle :
      assert (!m_wb_stb || m_wb_cti == (ends_piece ? 3'b111 : 3'b010));
      write_is_answered_when_it_is_over :
      assert (!s_axi_bvalid || open_q && write_q && moved_q > last_q &&
              s_axi_bresp[1] == failed_q && (failed_q || answered_q > last_q));
      read_gives_the_next_beat :
      assert (!s_axi_rvalid || open_q && !write_q && s_axi_rlast == (moved_q == last_q) &&
              s_axi_rresp[1] == failed_q && (failed_q || s_axi_rdata[3:0] == moved_q));

      write_of_three_pieces_ends : cover (s_axi_bvalid && !failed_q && last_q - first_q == 4);
      read_of_three_pieces_ends :
      cover (burst_ends && !write_q && !failed_q && last_q - first_q == 4);
      silent_slave_fails_the_burst : cover (s_axi_bvalid && s_axi_bresp == 2'b11);
    end

endmodule

`resetall
