// An event's time is that of its handshake, part 3. The pool writes any word of any order to its
// place, with every bit as docs/format.md defines it: time entry, header and payload.
`default_nettype none

module sonde_prove_entries #(
    parameter integer LANES = 1
) (
    input wire clk,
    input wire coming_event,
    input wire coming_timed,
    input wire coming_length,
    input wire [13:0] coming_fields,
    input wire [119:0] coming_data,
    input wire [31:0] any_report_word,
    input wire [3:0] any_report_addr,
    input wire wants_report,
    input wire watch,
    input wire [1:0] which
);

  localparam integer POOL_WORDS = 48, LANE_BITS = $clog2(LANES), ROW_BITS = 6 - LANE_BITS;
  localparam integer LATENCY = LANES > 1 ? 3 : 2;  // from an order's last cycle

  // ---- Orders, as the packer holds them, and a report that takes at most every second cycle

  reg [63:0] payloads;
  reg [55:0] event_time;
  reg [7:0] place_id;
  reg [3:0] place_word;
  reg place_buffer, source, place_length, place_event, timed, is_new, reporting;

  wire rst, place_ready;
  wire report_claim = wants_report && !reporting;

  always @(posedge clk) begin
    if (place_ready) begin
      {place_event, timed, place_length} <= {coming_event, coming_timed, coming_length};
      {place_id, place_word, place_buffer, source} <= coming_fields;
      {payloads, event_time} <= coming_data;
    end
    {is_new, reporting} <= {place_ready, report_claim};
    if (rst) {place_event, reporting} <= 0;
  end

  sonde_first_cycle u_reset (.*);
  sonde_trace_pool #(
      .TRACE_SOURCES(2),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_BUFFERS(2),
      .LENGTH_BITS(1),
      .WORD_BITS(4),
      .AXI_DATA_WIDTH(32 * LANES),
      .LANES(LANES),
      .POOL_WORDS(POOL_WORDS)
  ) u_pool (
      .place_source({source, !source}),
      .report_addr({2'b10, any_report_addr}),
      .report_word(reporting ? any_report_word : 32'd0),
      .pool_read(1'b0),
      .pool_addr(ROW_BITS'(0)),
      .pool_data(),
      .*
  );

  (* peek = "u_pool.g_lane[].u_ram.*" *) wire [LANES*32-1:0] write_data;
  (* peek = "u_pool.g_lane[].u_ram.*" *) wire [LANES*ROW_BITS-1:0] write_addr;
  (* peek = "u_pool.g_lane[].u_ram.*" *) wire [LANES-1:0] write;

  // ---- The watched word

  localparam [1:0] TIME_LO = 0, TIME_HI = 1, HEADER = 2, PAYLOAD = 3;

  reg [31:0] word, word_q;
  reg [5:0] addr_q;
  reg [LATENCY:0] progress_q;  // bit 0 while its order lasts, and then one for each cycle
  reg [3:0] age_q;  // of the order
  reg [1:0] which_q;
  reg stored_q;

  always @*
    case (which)
      TIME_LO: word = {4'hF, 4'd0, event_time[39:16]};
      TIME_HI: word = {16'd0, event_time[55:40]};
      HEADER: word = {3'd0, place_length, 3'd0, source, place_id, event_time[15:0]};
      default: word = source ? payloads[63:32] : payloads[31:0];
    endcase

  wire exists = which < HEADER ? timed : which == HEADER || place_length;
  wire [3:0] place = place_word + which - (timed ? TIME_LO : HEADER);
  wire marks = watch && is_new && place_event && exists && progress_q == 0;
  wire in_order = marks || progress_q[0];

  always @(posedge clk) begin
    progress_q <= {progress_q[LATENCY-1:1], in_order && place_ready, in_order && !place_ready};
    age_q <= place_ready ? 0 : age_q + 1'b1;
    for (int l = 0; l < LANES; l++)
    if (write[l] && (6'(write_addr[l*ROW_BITS+:ROW_BITS]) << LANE_BITS | l) == addr_q)
      stored_q <= write_data[32*l+:32] == word_q;
    if (marks)
      {word_q, addr_q, which_q, stored_q} <= {word, 1'b0, place_buffer, place, which, 1'b0};
    if (rst) {progress_q, age_q} <= 0;
  end

  always @*
    if (!rst) begin
      assume (!place_event || place_word <= 11);  // `epochs` proves that an event fits

      word_is_written_to_its_place : assert (!progress_q[LATENCY] || stored_q);
      order_ends : assert (age_q <= 8);

      time_entry_is_written : cover (progress_q[LATENCY] && which_q == TIME_HI);
      payload_waits_for_a_report : cover (marks && reporting && which == PAYLOAD);
    end

endmodule

`resetall
