// The write port takes each client's transfers and answers them in order, if the slave does its part.
// It never rests for long with a beat offered or an answer owed, and the clients take turns.
`default_nettype none

module sonde_prove_answers #(
    parameter integer AXI_MAX_OUTSTANDING = 1,
    parameter integer SPLIT_RECORDS = 0
) (
    input wire clk,
    input wire [1:0] offers,
    input wire [1:0] any_beat,
    input wire [3:0] any_more,
    input wire [1:0] m_axi_bresp,
    input wire window_enable,
    input wire m_axi_awready,
    input wire m_axi_wready,
    input wire responds
);

  localparam integer REST_CYCLES = 10;

  wire [63:0] write_addr;
  wire [23:0] write_more;
  wire [9:0] write_tag;
  wire [4:0] answer_tag;
  wire [1:0] write_valid, write_ready, answer_valid;
  wire rst, answer_final, write_settled, m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready;

  // ---- The slave, with the addresses and the whole bursts of data that it has not answered

  reg [1:0] addresses_q, bursts_q;

  wire response_due = addresses_q != 0 && bursts_q != 0;
  wire m_axi_bvalid = response_due && responds;
  wire responded = m_axi_bvalid && m_axi_bready;
  wire slave_has_work = m_axi_awvalid || m_axi_wvalid || response_due && m_axi_bready;

  always @(posedge clk) begin
    addresses_q <= addresses_q + (m_axi_awvalid && m_axi_awready) - responded;
    bursts_q <= bursts_q + (m_axi_wvalid && m_axi_wready && m_axi_wlast) - responded;
    if (rst) {addresses_q, bursts_q} <= 0;
  end

  sonde_first_cycle u_reset (.*);
  sonde_bus_write #(
      .AXI_DATA_WIDTH(32),
      .AXI_ADDR_WIDTH(32),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .BURST_BITS(1),
      .SPLIT_RECORDS(SPLIT_RECORDS)
  ) u_write (
      .window_first(20'd0),
      .window_last(20'hFFFFF),
      .attributes(22'd0),
      .run_id(32'd0),
      .format_2(1'b0),
      .write_first(2'd0),
      .write_data(64'd0),
      .write_packet(1'b1),
      .write_place(32'd0),
      .answer_error(),
      .answer_end(),
      .fault(),
      .fault_addr(),
      .fault_client(),
      .idle(),
      .m_axi_awaddr(),
      .m_axi_awlen(),
      .aw_attributes(),
      .m_axi_wdata(),
      .*
  );

  // ---- The clients. Their transfers have up to 4 beats, in bursts of up to 2, and alternate tags

  wire [1:0] taken = write_valid & write_ready;
  wire [1:0] ends, pauses, owed, answer_is_right, overtaken, was_cut;

  for (genvar c = 0; c < 2; c++) begin : g_client
    reg [1:0] more_q, owed_q;
    reg valid_q, beat_q, tag_q, holds_port_q, overtaken_q, cut_q;

    wire answered = answer_valid[c] && answer_final;

    assign {write_valid[c], write_tag[5*c+:5]} = {valid_q, 3'd0, tag_q, 1'b0};
    assign {write_addr[32*c+:32], write_more[12*c+:12]} = {29'd0, beat_q, 12'd0, more_q};
    assign ends[c] = taken[c] && more_q == 0;
    assign {pauses[c], owed[c]} = {holds_port_q && !valid_q, owed_q != 0};
    assign answer_is_right[c] = !answered || owed_q != 0 && answer_tag[1] == (tag_q ^ owed_q[0]);
    assign {overtaken[c], was_cut[c]} = {overtaken_q, cut_q && answered};

    always @(posedge clk) begin
      valid_q <= offers[c] || valid_q && !taken[c];
      if (taken[c]) begin
        {beat_q, more_q} <= {!beat_q, more_q - 1'b1};
        holds_port_q <= more_q != 0 && (!beat_q || c == 0 && SPLIT_RECORDS == 0);
      end
      if (rst || ends[c]) {beat_q, more_q, tag_q} <= {any_beat[c], any_more[2*c+:2], !tag_q};
      owed_q <= owed_q + ends[c] - answered;
      overtaken_q <= valid_q && !taken[c] && (overtaken_q || ends[1-c]);
      if (answer_valid[c]) cut_q <= !answer_final;
      if (rst) {valid_q, tag_q, owed_q, holds_port_q, overtaken_q, cut_q} <= 0;
    end
  end

  wire [1:0] rests;

  sonde_watchdog #(
      .CYCLES(REST_CYCLES)
  ) u_beat_rests (
      .stuck(write_valid != 0 && taken == 0 && !slave_has_work && pauses == 0),
      .counts(1'b1),
      .barks(rests[0]),
      .*
  );
  sonde_watchdog #(
      .CYCLES(REST_CYCLES)
  ) u_answer_rests (
      .stuck(owed != 0 && answer_valid == 0 && !slave_has_work && pauses == 0),
      .counts(1'b1),
      .barks(rests[1]),
      .*
  );

  reg unsettled_q;  // in the cycle before, the trace gave a beat, or the slave had one to take

  always @(posedge clk) unsettled_q <= rst || taken[1] || m_axi_wvalid;

  always @*
    if (!rst) begin
      offered_beat_is_taken : assert (!rests[0]);
      transfer_is_answered : assert (!rests[1]);
      answers_come_once_and_in_order : assert (&answer_is_right);
      clients_take_turns : assert ((overtaken & {ends[0], ends[1]}) == 0);
      trace_packet_settles : assert (write_settled || unsettled_q);

      transfer_of_two_bursts_is_answered : cover (was_cut[0]);
      overtaken_client_is_served : cover (overtaken[1] && taken[1]);
    end

endmodule

`resetall
