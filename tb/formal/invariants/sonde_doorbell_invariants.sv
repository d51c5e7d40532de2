// What makes sonde_prove_doorbell inductive, beside sonde_dma_invariants: the states of the fetch and
// the engine agree with the packets' places, and a record's words are queued or still to come.
`default_nettype none

module sonde_doorbell_invariants #(
    parameter integer LONGEST = 16
) (
    input wire [11:0] write_more,
    input wire [8:0] beats_due_q,
    input wire [7:0] m_axi_arlen,
    input wire [4:0] words_left,
    input wire [4:0] moved_q,
    input wire [2:0] snap_count,
    input wire [1:0] sent_q,
    input wire [1:0] packet_fifo,
    input wire [1:0] job_fifo,
    input wire [1:0] held_q,
    input wire [1:0] running,
    input wire [1:0] overtaken_q,
    input wire [1:0] in_line_q,
    input wire [1:0] sampled_q,
    input wire [1:0] samples,
    input wire job_starts,
    input wire job_sample,
    input wire fetch_valid,
    input wire offered,
    input wire begins,
    input wire begun_q,
    input wire snap_load,
    input wire snap_waits,
    input wire snapping,
    input wire snapped_q,
    input wire in_record_q,
    input wire word_valid,
    input wire m_axi_arvalid
);

  localparam [2:0] IDLE = 0, SNAP = 1, SWEEP = 2, EMIT = 3;  // of the engine
  localparam [2:0] DRAIN = 4, READ = 5, RECEIVE = 6, APPLY = 7;
  localparam [2:0] REQUEST = 1, READY = 5;  // of the fetch

  (* peek = "u_dma.u_engine.state_q" *) wire [2:0] engine;
  (* peek = "u_dma.u_engine.*" *) wire [5:0] in_flight_q;
  (* peek = "u_dma.u_engine.u_arbiter.preferred_q" *) wire [2:0] preferred_job;
  (* peek = "u_dma.u_fetch.state_q" *) wire [2:0] fetch;
  (* peek = "u_dma.u_fetch.u_arbiter.preferred_q" *) wire [1:0] preferred_fifo;
  (* peek = "u_dma.u_record.*" *) wire [3:0] accepted_q;
  (* peek = "u_dma.u_record.*" *) wire [5:0] ending_q;
  (* peek = "u_dma.u_values.u_queue.*" *) wire [3:0] write_q, read_q;
  (* peek = "u_dma.u_values.u_queue.*" *) wire valid;

  // The steps that a one-hot sequence has left, with this one.
  function automatic [2:0] steps_left(input reg [5:0] step);
    steps_left = $countones(~(step - 1'b1)) & {3{step != 0}};
  endfunction

  // A record's words: those in the queue, and those still to come of its head and of the rest.
  wire [5:0] queued = 6'({write_q - read_q}) + valid;
  wire [5:0] of_head = steps_left({accepted_q, 2'b00});
  wire [5:0] of_ending = word_valid ? {1'b1, snap_count[0], 1'b0} : steps_left(ending_q);
  wire [5:0] of_rest = words_left + word_valid + of_ending;

  wire loading = engine == READ || engine == RECEIVE;
  wire has_job = engine != IDLE;
  wire before_the_bank = engine == SNAP || loading || engine == DRAIN && snap_load;
  wire before_the_beats = engine == SWEEP || engine == (snap_load ? DRAIN : SNAP);
  wire [1:0] sampled = offered ? sampled_q | samples : 0;

  always @* begin
    fetch_has_its_packet :
    assert (fetch <= READY && held_q == (fetch > REQUEST && !begun_q ? packet_fifo : 0) &&
            (fetch == IDLE || $onehot(
        packet_fifo
    ) && preferred_fifo[1] == packet_fifo[0]));
    engine_has_its_packet :
    assert (running == (has_job && !job_sample && !job_starts ? job_fifo : 0) &&
            (!has_job || $onehot(
        job_fifo
    )));
    fetch_holds_the_fields_until_they_are_read :
    assert (begun_q == (!job_sample && !job_starts && (engine == SNAP && !snap_load || accepted_q !=
                                                       0)) && (!begun_q || fetch == READY));
    load_is_a_packet :
    assert ((snap_load || !loading && engine != APPLY) &&
            !(has_job && job_sample && (snap_load || engine == DRAIN)));
    records_in_flight_are_counted :
    assert (sent_q != 2'b10 && in_flight_q == $countones({sent_q, engine == EMIT}));
    only_a_record_has_others_in_flight :
    assert (!(loading || engine == APPLY || engine == SNAP && snap_load) || sent_q == 0);

    engine_waits_for_the_bank :
    assert (engine == SWEEP ? snap_waits :
            engine == APPLY ? snapping : engine == EMIT ? !snap_waits : !snapping);
    words_are_counted : assert (words_left == 0 || word_valid && !snap_waits && words_left < 2 * 4);
    first_word_is_still_to_come : assert (!(snap_waits && word_valid));
    record_is_queued_or_coming :
    assert (engine == EMIT ? queued + of_rest == write_more + 1 && $onehot0(
        {word_valid, ending_q}
    ) : ending_q == 0 &&
        (engine == SWEEP ? queued + of_head == 4 : engine != SNAP || snap_load || queued == 0));
    load_reads_no_more_than_it_needs :
    assert (engine != RECEIVE ||
            beats_due_q <= write_more + 1 && (!m_axi_arvalid || m_axi_arlen <= write_more));

    only_a_record_has_begun : assert (!in_record_q || engine == EMIT);
    job_snaps_once : assert (job_starts || !before_the_bank || !snapped_q);
    job_has_beats_left :
    assert (job_starts || (before_the_beats ? moved_q == 0 :
                           !loading && engine != EMIT || moved_q + write_more < LONGEST));
    overtaken_fifo_is_next :
    assert ((overtaken_q & ~in_line_q) == 0 && preferred_fifo[0] == 0 &&
            (!overtaken_q[0] || (fetch_valid ? packet_fifo[0] : !preferred_fifo[1])) &&
            (!overtaken_q[1] || (fetch_valid ? packet_fifo[1] : preferred_fifo[1])));
    served_sampler_goes_last :
    assert ((sampled & preferred_job[2:1]) == 0 && (sampled_q == 0 || offered || begins) &&
            preferred_job[0] == 0 && preferred_job[1] <= preferred_job[2]);
  end

endmodule

`resetall
