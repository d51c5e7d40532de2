// What makes sonde_prove_write_data inductive. The beats that are due are those in the stages and
// those that the client still owes, and each burst without an answer is in the queue.
`default_nettype none

module sonde_write_invariants #(
    parameter integer AXI_DATA_WIDTH = 32,
    parameter integer AXI_ADDR_WIDTH = 32,
    parameter integer AXI_MAX_OUTSTANDING = 4,
    parameter integer BURST_BITS = 4
) (
    input wire [(1<<BURST_BITS)+2:0] due,
    input wire [(1<<BURST_BITS)+2:0] ends,
    input wire [7:0] addresses_q,
    input wire [7:0] bursts_q,
    input wire [7:0] reports_q,
    input wire rst,
    input wire report_answered,
    input wire m_axi_awvalid,
    input wire m_axi_wvalid,
    input wire m_axi_wlast
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8), BEATS = (1 << BURST_BITS) + 3;
  localparam integer WIDTH = AXI_ADDR_WIDTH - BEAT_BITS + 16;
  localparam integer BITS = AXI_MAX_OUTSTANDING < 8 ? 3 : $clog2(AXI_MAX_OUTSTANDING);

  (* peek = "g_client[].u_rules.*" *) wire [2*AXI_ADDR_WIDTH-1:0] addr_q;
  (* peek = "g_client[].u_rules.*" *) wire [23:0] more_q;
  (* peek = "g_client[].u_rules.tag_q" *) wire [9:0] tags;
  (* peek = "g_client[].u_rules.*" *) wire [1:0] goes_on_q;
  (* peek = "u_write.*" *) wire [7:0] length;
  (* peek = "u_write.*" *) wire [4:0] tag_q;
  (* peek = "u_write.*" *) wire valid_q, grant_q, burst_ended_q, transfer_ended_q;
  (* peek = "u_write.*" *) wire aw_free_q, planning_q, planned_q, client_q, refused_q, is_final,
      final_q;
  (* peek = "u_write.u_answer.*" *) wire [$clog2(AXI_MAX_OUTSTANDING+1)-1:0] count_q;
  (* peek = "u_write.u_answer.*" *) wire responded_q, pop_q;
  (* peek = "u_write.u_answer.g_queue.u_bursts.u_ram.memory[]" *) wire [(WIDTH<<BITS)-1:0] ram;
  (* peek = "u_write.u_answer.g_queue.u_bursts.*" *) wire [BITS-1:0] write_q, read_q;
  (* peek = "u_write.u_answer.g_queue.u_bursts.*" *) wire [WIDTH-1:0] data;
  (* peek = "u_write.u_answer.g_queue.u_bursts.*" *) wire valid;

  // ---- The beats

  wire [BURST_BITS-1:0] beat = addr_q >> AXI_ADDR_WIDTH * grant_q + BEAT_BITS, to_boundary = ~beat;
  wire [11:0] more = more_q >> 12 * grant_q;
  wire [4:0] tag = tags >> 5 * grant_q;
  wire owes_all = more <= to_boundary;
  wire [8:0] owed = burst_ended_q ? 0 : 1 + (owes_all ? more : to_boundary);
  wire sending = !planning_q && !refused_q;

  reg [BEATS-1:0] own_due, own_ends;
  always @* begin
    own_due = sending ? ~({BEATS{1'b1}} << owed) : 0;
    own_ends = own_due & ~(own_due >> 1);
    if (sending && valid_q)
      {own_due, own_ends} = {own_due[BEATS-2:0], 1'b1, own_ends[BEATS-2:0], burst_ended_q};
    if (m_axi_wvalid)
      {own_due, own_ends} = {own_due[BEATS-2:0], 1'b1, own_ends[BEATS-2:0], m_axi_wlast};
  end

  // ---- The bursts. The low bits of an entry are its client, tag, and whether it is final and refused.

  wire [(WIDTH<<BITS)-1:0] entries;
  wire [(1<<BITS)-1:0] present;

  sonde_fifo_view #(
      .WIDTH(WIDTH),
      .BITS(BITS)
  ) u_view (
      .*
  );

  wire [7:0] latest = {client_q, tag_q, planning_q ? is_final : final_q, refused_q && !planning_q};
  wire [7:0] ending = 8'(sending && (valid_q || !burst_ended_q)) + (m_axi_wvalid && m_axi_wlast);

  reg [7:0] entry, newest, unanswered, sent, reports;
  always @* begin
    {newest, unanswered, sent, reports} = 0;
    for (int i = 0; i <= 1 << BITS; i++) begin
      entry = i == 1 << BITS ? latest : entries[i*WIDTH+:8];
      if (i == 1 << BITS ? planning_q || planned_q : present[i] && !(i == 0 && pop_q)) begin
        newest = entry;
        unanswered += 1'b1;
        sent += !entry[0];
        reports += entry[7] && entry[2:1] == 2'b11;
      end
    end
  end

  wire report_unfinished = !burst_ended_q && newest[7] && newest[2:1] == 2'b11;

  always @* begin
    reset_is_over : assert (!rst);
    free_means_room : assert (unanswered + pop_q + aw_free_q <= AXI_MAX_OUTSTANDING);
    if (!burst_ended_q) begin
      client_owes_the_rest : assert (goes_on_q[grant_q] && beat != 0);
      length_is_what_is_owed : assert (!planning_q || length == owed);
      burst_is_the_newest : assert (unanswered != 0 && newest[7:1] == {grant_q, tag, owes_all});
      refusal_is_noted : assert (planning_q || newest[0] == refused_q);
    end
    lone_beat_is_its_burst :
    assert (!(planning_q && burst_ended_q) || length == 0 && is_final == transfer_ended_q);
    beats_are_those_due : assert (due == own_due && ends == own_ends);
    queue_counts_its_bursts : assert (count_q + planning_q + planned_q == 9'(unanswered) + pop_q);
    addresses_await_responses :
    assert (sent == 9'(addresses_q) + m_axi_awvalid + planning_q + responded_q);
    data_awaits_responses : assert (sent == 9'(bursts_q) + ending + planning_q + responded_q);
    reports_await_answers :
    assert (9'(reports_q) + report_unfinished == 9'(reports) + report_answered);
  end

endmodule

`resetall
