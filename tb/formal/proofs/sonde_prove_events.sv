// Any accepted event leaves the trace exactly once, whatever the sources, software and memory do,
// and the trace's writes are what sonde_bus_write needs.
//
// One event of the solver's choice is dyed: it alone has a certain bit set in its id, and another in
// any of its payload words. No decision depends on those bits.
`default_nettype none

module sonde_prove_events #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire guided
);

  `include "sonde_regs.vh"
  `include "sonde_trace_sizes.vh"

  (* anyseq *) wire [32*PAYLOAD_WORDS*SOURCES-1:0] payloads;
  (* anyseq *) wire [8*SOURCES-1:0] ids;
  (* anyseq *) wire [55:0] now;
  (* anyseq *) wire [12:0] answer_end;
  (* anyseq *) wire wants_dye;

  wire [8*SOURCES-1:0] trace_channel;
  wire [4*SOURCES-1:0] trace_class, trace_length;
  wire [SOURCES-1:0] trace_valid;
  wire [31:0] reg_wdata;
  wire [11:2] reg_addr;
  wire reg_start, reg_write, new_epoch, error_in, trigger_in, counter_trigger;
  wire write_ready, write_settled, answer_valid, answer_final, answer_report;

  wire [32*PAYLOAD_WORDS*SOURCES-1:0] trace_payload;
  wire [8*SOURCES-1:0] trace_id;
  wire [SOURCES-1:0] trace_ready;
  wire [AXI_DATA_WIDTH-1:0] write_data;
  wire [31:0] reg_rdata, write_addr, write_place;
  wire [11:0] write_more;
  wire rst, reg_done, reg_error, accessing, request_legal, transfer_legal, trigger_out, irq, idle;
  wire write_valid, write_report, write_first, write_packet;
  wire format_2 = 1'b0, compress = 1'b0;

  sonde_first_cycle u_reset (.*);
  sonde_trace #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_CHANNELS(1 << CHANNEL_BITS),
      .TRACE_CLASSES(1),
      .TRACE_PAYLOAD_WORDS(PAYLOAD_WORDS),
      .TRACE_QUEUE_DEPTH(DEPTH),
      .TRACE_BUFFERS(BUFFERS),
      .TRACE_BUFFER_BYTES(4 * BUFFER_WORDS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(32)
  ) u_trace (
      .*
  );
  sonde_register_rules u_registers (
      .reg_addr(15'(reg_addr)),
      .answer_legal(),
      .*
  );
  sonde_transfer_rules #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_transfers (
      .valid(write_valid),
      .ready(write_ready),
      .addr(write_addr),
      .more(write_more),
      .tag(5'(write_report)),
      .legal(transfer_legal),
      .*
  );

  // What software sees of fates and flushes, and the packets on their way into the ring.
  (* peek = "u_trace.*" *) wire [AXI_DATA_WIDTH-1:0] packet_data;
  (* peek = "u_trace.*" *) wire [4*SOURCES-1:0] fates;
  (* peek = "u_trace.*" *) wire [SOURCES-1:0] source_drop;
  (* peek = "u_trace.*" *) wire flush, request_error, request_stop;
  (* peek = "u_trace.*" *)
  wire flushing, packet_valid, packet_ready, packet_first, packet_report;

  // ---- The dyed event goes in

  (* anyconst *) reg [$clog2(SOURCES)-1:0] dyed_source;
  (* anyconst *) reg [PAYLOAD_WORDS-1:0] dye_pattern;

  reg [7:0] dyed_channel = 0, dyed_words = 0;
  reg [3:0] dyed_length = 0;
  reg may_drop_q = 1'b0, offered_q = 1'b0, fate_due_q = 1'b0, accepted_q = 1'b0, owed_q = 1'b0;

  wire
      dye = !rst && wants_dye && !offered_q && trace_valid[dyed_source] && trace_ready[dyed_source];
  wire [3:0] length = trace_length[4*dyed_source+:4];
  wire [3:0] fate = fates[4*dyed_source+:4];
  // Its fate is to be offered, and not dropped, filtered or out of range.
  wire accepted = accepted_q || fate_due_q && fate == 4'b0001;

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    wire dyed = dye && dyed_source == s;

    assign trace_id[8*s+:8] = {dyed, ids[8*s+:7]};
    for (genvar w = 0; w < PAYLOAD_WORDS; w++) begin : g_word
      localparam integer AT = 32 * (PAYLOAD_WORDS * s + w);
      assign trace_payload[AT+:32] = payloads[AT+:32] & ~(1 << ID_DYE | 1 << PAYLOAD_DYE) |
          32'(dyed && dye_pattern[w]) << PAYLOAD_DYE;
    end
  end

  always @(posedge clk)
    if (!rst) begin
      if (dye) begin
        {offered_q, dyed_channel, dyed_length} <= {1'b1, trace_channel[8*dyed_source+:8], length};
        dyed_words <= dye_pattern & ~(8'hFF << length);
      end
      {fate_due_q, accepted_q, may_drop_q} <= {dye, accepted, source_drop[dyed_source]};
      if (accepted && (flush || request_error || request_stop)) owed_q <= 1'b1;
    end

  // ---- and comes out

  localparam [AXI_DATA_WIDTH-1:0] DYES = {BEAT_WORDS{32'd1 << ID_DYE | 32'd1 << PAYLOAD_DYE}};

  reg [AXI_DATA_WIDTH-1:0] beat_q = 0;
  reg [7:0] channel_q = 0, due_q = 0;
  reg left_q = 1'b0, beat_due_q = 1'b0, aborted_q = 1'b0, unanswered_q = 1'b0;

  wire [7:0] next_channel, next_due;
  wire [2:0] dyed_headers;
  wire payload_is_right;
  wire taken = packet_valid && packet_ready;
  wire aborts = reg_start && reg_write && reg_addr == SONDE_TRACE_COMMAND[11:2] &&
      reg_wdata[SONDE_TRACE_COMMAND_ABORT_LSB];
  wire report_answered = answer_valid && answer_final && answer_report;

  (* peek = "u_trace.u_ring.*" *) wire discarding_q;

  sonde_packet_reader #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_reader (
      .valid(packet_valid && !packet_report),
      .first(packet_first),
      .data(packet_data),
      .channel(channel_q),
      .due(due_q),
      .*
  );

  always @(posedge clk)
    if (!rst) begin
      if (taken)
        {channel_q, due_q, left_q} <= {next_channel, next_due, left_q || dyed_headers != 0};
      if (taken && !discarding_q) beat_q <= packet_data;
      beat_due_q <= taken && !discarding_q || beat_due_q && !write_ready;
      if (aborts) aborted_q <= 1'b1;
      unanswered_q <= write_valid && write_ready && write_report && write_more == 0 ||
          unanswered_q && !report_answered;
    end

  always @*
    if (!rst) begin
      assume (request_legal);
      assume (!report_answered || unanswered_q);

      meets_one_fate : assert (!fate_due_q || fate[0] && $onehot0(fate[3:1]));
      stalling_source_drops_nothing : assert (!(fate_due_q && fate[1]) || may_drop_q);
      leaves_at_most_once : assert (dyed_headers <= (accepted && !left_q));
      has_left_when_its_flush_is_done : assert (!owed_q || flushing || left_q && due_q == 0);
      leaves_with_its_payload : assert (payload_is_right);
      leaves_in_its_category : assert (dyed_headers == 0 || next_channel == dyed_channel);
      each_beat_is_written_once :
      assert ((write_valid && write_packet) == beat_due_q &&
              (!beat_due_q || ((write_data ^ beat_q) & DYES) == 0));
      only_an_abort_discards : assert (!discarding_q || aborted_q);
      transfers_are_legal : assert (transfer_legal);

      flushed_event : cover (owed_q && !flushing && dyed_words == 2);
      event_leaves_without_a_flush : cover (dyed_headers != 0 && !flushing && !owed_q);
      dropped_event : cover (fate_due_q && fate[1]);
    end

  sonde_trace_inputs u_inputs (.*);
  sonde_trace_invariants #(.AXI_DATA_WIDTH(AXI_DATA_WIDTH)) u_invariants (.*);

endmodule

`resetall
