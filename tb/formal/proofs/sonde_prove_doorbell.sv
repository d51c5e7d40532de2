// A rung doorbell completes, if the memory port and the bank answer. A packet passes four places:
//
//   rung -> held by the fetch -> running -> sent, if it has a record -> complete
//
// It is in exactly one of them. None rests for long unless it waits for the next, the port or the
// bank; a job asks only so much of those two; and nobody is served twice ahead of it.
`default_nettype none

module sonde_prove_doorbell (
    input wire clk,
    input wire guided
);

  `include "sonde_regs.vh"

  localparam integer COUNTERS = 4, FIFOS = 2, FETCH_CYCLES = 7, ENGINE_CYCLES = 7;
  localparam integer LONGEST = 8 + 2 * COUNTERS;  // beats of a record

  (* anyseq *) wire [31:0] m_axi_rdata, word, any_data;
  (* anyseq *) wire [31:12] window_first, window_last;
  (* anyseq *) wire [14:2] any_addr;
  (* anyseq *) wire [1:0] m_axi_rresp;
  (* anyseq *) wire wants_access, reg_write, window_enable, m_axi_arready, m_axi_rlast,
      m_axi_rvalid;
  (* anyseq *) wire snap_ready, snap_taken, word_next, word_valid;
  (* anyseq *) wire takes_beat, wants_answer, answer_error, ends_record;

  wire [31:0] beat_data, read_addr, write_addr, m_axi_araddr;
  wire [11:0] read_more, write_more;
  wire [7:0] m_axi_arlen;
  wire [4:0] write_tag, words_left;
  wire [2:0] snap_count;
  wire [1:0] snap_first;
  wire rst, snap_valid, snap_load, snap_waits, snapping, dma_legal, bank_legal, m_axi_arvalid;
  wire read_valid, read_ready, beat_valid, beat_last, beat_error, write_valid;

  // ---- Software, whose accesses are five cycles apart or more

  reg [3:0] accessed_q;

  wire reg_start = wants_access && accessed_q == 0;
  wire [14:2] reg_addr = guided ? any_addr & 13'h403 : any_addr;
  wire [31:0] reg_wdata = guided ? any_data[1:0] : any_data;

  always @(posedge clk) accessed_q <= rst ? 0 : {accessed_q, reg_start};

  // ---- Memory. The write port answers records in order, and has room for two

  reg [8:0] beats_due_q;
  reg [4:0] older_tag_q, newer_tag_q;
  reg [1:0] sent_q;  // a bit for each

  wire write_ready = takes_beat && !sent_q[1];
  wire answer_valid = wants_answer, answer_final = ends_record && sent_q[0];
  wire [4:0] answer_tag = older_tag_q;
  wire sends = write_valid && write_ready && write_more == 0;
  wire answers = answer_valid && answer_final;

  always @(posedge clk) begin
    beats_due_q <= m_axi_arvalid && m_axi_arready ? m_axi_arlen + 1'b1 : beats_due_q - m_axi_rvalid;
    if (sends != answers) sent_q <= sends ? {sent_q[0], 1'b1} : sent_q >> 1;
    if (!sent_q[1]) newer_tag_q <= write_tag;
    if (answers || !sent_q[0]) older_tag_q <= sent_q[1] ? newer_tag_q : write_tag;
    if (rst) {beats_due_q, sent_q} <= 0;
  end

  sonde_first_cycle u_reset (.*);
  sonde_dma #(
      .COUNTERS(COUNTERS),
      .INJECTION_FIFOS(FIFOS),
      .AXI_DATA_WIDTH(32),
      .AXI_ADDR_WIDTH(32),
      .WORD_WIDTH(32)
  ) u_dma (
      .now(56'd0),
      .keep_notes(1'b0),
      .loaded(1'b0),
      .reg_cleared(1'b0),
      .reg_loaded(1'b0),
      .reg_configured(1'b0),
      .change_index(2'd0),
      .reg_done(),
      .reg_error(),
      .reg_rdata(),
      .snap_clear(),
      .load_word(),
      .write_first(),
      .write_data(),
      .irq(),
      .idle(),
      .*
  );
  sonde_bus_read #(
      .AXI_DATA_WIDTH(32),
      .AXI_ADDR_WIDTH(32),
      .BURST_BITS(3)
  ) u_read (
      .attributes(11'd0),
      .ar_attributes(),
      .fault(),
      .*
  );
  sonde_snapshot_rules #(.COUNTERS(COUNTERS)) u_snapshots (.*);
  sonde_transfer_rules u_transfers (
      .valid(write_valid),
      .ready(write_ready),
      .addr(write_addr),
      .more(write_more),
      .tag(write_tag),
      .legal(),
      .*
  );

  // ---- Where the packets are, by the registers and by the wires between the DMA's modules

  (* peek = "u_dma.g_fifo[].u_fifo.*" *) wire [FIFOS*16-1:0] doorbell_q, done_q, fetched;
  (* peek = "u_dma.g_fifo[].u_fifo.*" *) wire [FIFOS-1:0] enable_q;
  (* peek = "u_dma.*" *) wire [FIFOS-1:0] packet_fifo, job_fifo, complete;
  (* peek = "u_dma.*" *) wire fetch_valid, fetch_ready, packet_valid, packet_taken;
  (* peek = "u_dma.*" *) wire job_starts, job_sample, load_valid, load_reads_q;

  reg [FIFOS-1:0] held_q, running_q, answered_q;
  reg [FIFOS-1:0] overtaken_q, sampled_q;  // by the other FIFO while rung; ahead of the held packet
  reg [4:0] moved_q;  // beats of this job
  reg snapped_q, in_record_q;
  reg begun_q;  // the fetch still holds the fields of a packet that runs

  // A record's tag names its FIFO, and says whether it is a sampler's.
  function automatic [FIFOS-1:0] packet_of(input reg [4:0] tag);
    packet_of = FIFOS'(!tag[1]) << tag[2];
  endfunction

  wire begins = job_starts && !job_sample;
  wire offered = packet_valid && !begun_q && !begins;
  wire [FIFOS-1:0] rung, counted;
  wire [FIFOS-1:0] fetches = fetch_valid && fetch_ready ? packet_fifo : 0;
  wire [FIFOS-1:0] samples = job_starts && job_sample ? job_fifo : 0;
  wire [FIFOS-1:0] older = sent_q[0] ? packet_of(older_tag_q) : 0;
  wire [FIFOS-1:0] newer = sent_q[1] ? packet_of(newer_tag_q) : 0;
  wire [FIFOS-1:0] running = running_q & ~(complete & ~answered_q);
  wire [FIFOS-1:0] overtakes = {fetches[0], fetches[1]};
  wire moves = write_valid && write_ready || beat_valid && load_reads_q;
  wire snaps = snap_valid && snap_ready;

  for (genvar f = 0; f < FIFOS; f++) begin : g_fifo
    wire [2:0] under_way = $countones({held_q[f], running_q[f], older[f], newer[f], answered_q[f]});

    assign rung[f] = enable_q[f] && doorbell_q[16*f+:16] != fetched[16*f+:16];
    assign counted[f] = 16'(done_q[16*f+:16] + under_way) == fetched[16*f+:16];
  end

  // The arbiter sees a doorbell two cycles late, and a turn begins when the fetch leaves its rest.
  reg [FIFOS-1:0] rung_1_q, rung_2_q, in_line_q;

  always @(posedge clk) begin
    held_q <= begins ? 0 : held_q | fetches;
    begun_q <= (begins || begun_q) && !packet_taken;
    running_q <= begins ? held_q : sends ? 0 : running;
    answered_q <= answers ? older : 0;
    {rung_2_q, rung_1_q} <= {rung_1_q & rung, rung};
    in_line_q <= rung & ~fetches & (in_line_q | (fetch_valid ? 0 : rung_2_q));
    overtaken_q <= rung & ~fetches & (overtaken_q | in_line_q & overtakes);
    sampled_q <= offered ? sampled_q | samples : 0;
    moved_q <= job_starts ? 0 : moved_q + moves;
    snapped_q <= snaps || snapped_q && !job_starts;
    if (rst) {held_q, running_q, answered_q, rung_1_q, rung_2_q, in_line_q} <= 0;
    if (write_valid && write_ready) in_record_q <= !sends;
    if (rst) {overtaken_q, sampled_q, moved_q, begun_q, snapped_q, in_record_q} <= 0;
  end

  wire reading = m_axi_arvalid || beats_due_q != 0;
  // The write port may hold an answer back until the record that has begun is whole.
  wire job_waits = load_valid || reading && load_reads_q || write_valid ||
      sent_q[0] && !in_record_q || snap_valid || snapping;
  wire fetch_rests, engine_rests;

  sonde_watchdog #(
      .CYCLES(FETCH_CYCLES)
  ) u_fetch_rests (
      .stuck((rung | held_q) != 0 && !packet_valid && !fetch_valid && !(reading && !load_reads_q)),
      .counts(1'b1),
      .barks(fetch_rests),
      .*
  );
  sonde_watchdog #(
      .CYCLES(ENGINE_CYCLES)
  ) u_engine_rests (
      .stuck((packet_valid || running != 0 || in_record_q) && !job_starts && !job_waits),
      .counts(1'b1),
      .barks(engine_rests),
      .*
  );

  always @*
    if (!rst) begin
      assume (!m_axi_rvalid || beats_due_q != 0 && m_axi_rlast == (beats_due_q == 1));
      assume (bank_legal);
      // The search is led to a quick bus, and to the FIFOs' first registers.
      if (guided) assume (m_axi_arready && m_axi_rvalid == (beats_due_q != 0) && takes_beat);

      packet_is_in_one_place : assert (&counted);
      only_a_held_packet_is_offered : assert (!(offered || begins) || $onehot(held_q));
      answered_packet_completes : assert ((answered_q & ~complete) == 0);
      record_is_of_the_running_packet : assert (!write_valid || packet_of(write_tag) == running);
      nothing_overtakes_a_running_packet : assert (!job_starts || running == 0);
      fetch_is_freed_by_its_job : assert (!begun_q || running != 0);
      fetch_goes_on : assert (!fetch_rests);
      engine_goes_on : assert (!engine_rests);
      fetch_waits_only_for_a_load :
      assert (!fetch_valid || read_valid && (fetch_ready == (read_ready && !load_valid)));
      only_a_packet_loads : assert (!load_valid || running != 0);
      job_is_finite : assert (moved_q <= LONGEST && !(snaps && snapped_q && !job_starts));
      fifos_take_turns : assert ((overtaken_q & overtakes) == 0);
      samplers_take_turns : assert ((sampled_q & samples) == 0);
      bank_is_asked_legally : assert (dma_legal);

      copy_completes : cover (answered_q[1]);
      load_completes : cover (running_q[0] && complete[0] && snapped_q && moved_q != 0);
      packet_waits_for_a_sampler : cover (sampled_q != 0);
      fifo_waits_for_the_other : cover (overtaken_q[0]);
    end

  sonde_dma_invariants #(.COUNTERS(COUNTERS)) u_record_invariants (.*);
  sonde_doorbell_invariants #(.LONGEST(LONGEST)) u_invariants (.*);

endmodule

`resetall
