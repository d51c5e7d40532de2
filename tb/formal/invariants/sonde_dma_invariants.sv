// What makes sonde_prove_records inductive. Only a checked count reaches a record, and the engine
// counts its beats.
`default_nettype none

module sonde_dma_invariants #(
    parameter integer COUNTERS = 8,
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire [31:0] write_addr,
    input wire [31:0] m_axi_araddr,
    input wire [11:0] write_more,
    input wire [8:0] beats_due_q,
    input wire [7:0] m_axi_arlen,
    input wire [4:0] write_tag,
    input wire [$clog2(COUNTERS):0] snap_count,
    input wire rst,
    input wire snap_load,
    input wire m_axi_arvalid
);

  `include "sonde_regs.vh"

  localparam integer COUNT_BITS = $clog2(COUNTERS) + 1;
  localparam integer UNIT_BEATS = 128 / AXI_DATA_WIDTH, BEATS = 2 * UNIT_BEATS;
  localparam [2:0] IDLE = 0, EMIT = 3, DRAIN = 4, LOAD_RECEIVE = 6;  // of the engine
  localparam [2:0] RECEIVE = 2, READY = 5;  // of the fetch

  (* peek = "u_dma.u_engine.state_q" *) wire [2:0] engine;
  (* peek = "u_dma.u_fetch.state_q" *) wire [2:0] fetch;
  (* peek = "u_dma.u_fetch.*" *) wire [BEATS-1:0] beat_q;
  (* peek = "u_dma.u_fetch.*" *) wire [COUNT_BITS-1:0] packet_count;
  (* peek = "u_dma.u_fetch.*" *) wire [3:0] packet_code;
  (* peek = "u_dma.g_fifo[].u_sampler.*" *) wire [2*COUNT_BITS-1:0] count;
  (* peek = "u_dma.g_fifo[].u_sampler.*" *) wire [1:0] armed_q;
  (* peek = "u_dma.*" *) wire job_starts, load_reads_q;
  (* peek = "u_read.*" *) wire busy_q, planning_q, refused_q;
  (* peek = "u_read.more_q" *) wire [11:0] read_more;
  (* peek = "u_transfers.*" *) wire [31:0] addr_q;
  (* peek = "u_transfers.*" *) wire [11:0] more_q;
  (* peek = "u_transfers.*" *) wire [4:0] tag_q;
  (* peek = "u_transfers.*" *) wire goes_on_q;

  function automatic in_range(input reg [COUNT_BITS-1:0] counters);
    in_range = counters != 0 && counters <= COUNTERS;
  endfunction

  wire [3:0] read_places = {planning_q, refused_q, m_axi_arvalid, beats_due_q != 0};
  wire needs_count = engine != IDLE && (engine != DRAIN || snap_load);
  wire fetching = busy_q && !load_reads_q;

  always @* begin
    reset_is_over : assert (!rst);
    read_is_in_one_place : assert ($countones(read_places) == busy_q);
    fetch_waits_for_its_beats : assert (fetching == (fetch == RECEIVE));
    load_waits_for_its_beats : assert ((busy_q && load_reads_q) == (engine == LOAD_RECEIVE));
    if (fetching && beats_due_q == 0) begin
      fetch_asks_for_a_packet :
      assert (beat_q == 1 && read_more == BEATS - 1 && m_axi_araddr[4:0] == 0);
      packet_is_one_burst : assert (planning_q || m_axi_arlen == BEATS - 1);
    end else if (fetching) begin
      fetch_counts_its_beats : assert (beats_due_q <= BEATS && beat_q == 1 << BEATS - beats_due_q);
    end

    packet_has_a_count :
    assert (fetch != READY || packet_code != SONDE_COMPLETION_OK || in_range(packet_count));
    sampler_0_has_a_count : assert (!armed_q[0] || in_range(count));
    sampler_1_has_a_count : assert (!armed_q[1] || in_range(count >> COUNT_BITS));
    job_has_a_count : assert (job_starts || !needs_count || in_range(snap_count));

    if (engine == EMIT) begin
      record_goes_on :
      assert (!goes_on_q || {write_addr, write_more, write_tag} == {addr_q, more_q, tag_q});
    end else begin
      no_record_is_under_way : assert (!goes_on_q);
    end
  end

endmodule

`resetall
