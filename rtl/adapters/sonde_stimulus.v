// Stimulus port: turns one core's stores into the events of one trace source.
//
// Address: channel [25:18], class [17:14], id [13:6], length [5:2]. Length 15 stages the stored
// word on a stack. Any other length emits an event, whose last word is the stored one and whose
// earlier words come off the stack. An interrupt handler pops exactly what it pushed, so the event
// that it interrupted finds its own words on top again.
`default_nettype none

module sonde_stimulus #(
    // As Sonde's: 1 to 8
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    // Words that all unfinished events may have staged together: 8 to 256, a power of two
    parameter integer STACK_WORDS = 32,
    // Cycles that a store may wait for a stalling source: 1 to 65535, or 0 for no limit
    parameter integer TIMEOUT = 0
) (
    input wire aclk,
    input wire aresetn,

    input wire [25:0] s_axil_awaddr,
    input wire [2:0] s_axil_awprot,
    input wire s_axil_awvalid,
    output wire s_axil_awready,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_wvalid,
    output wire s_axil_wready,
    output wire [1:0] s_axil_bresp,
    output wire s_axil_bvalid,
    input wire s_axil_bready,
    input wire [25:0] s_axil_araddr,
    input wire [2:0] s_axil_arprot,
    input wire s_axil_arvalid,
    output wire s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output wire s_axil_rvalid,
    input wire s_axil_rready,

    output wire trace_valid,
    input wire trace_ready,
    output wire [7:0] trace_channel,
    output wire [3:0] trace_class,
    output wire [7:0] trace_id,
    output wire [3:0] trace_length,
    output wire [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload
);
  generate
    if (TRACE_PAYLOAD_WORDS < 1 || TRACE_PAYLOAD_WORDS > 8) begin : g_bad_payload_words
      TRACE_PAYLOAD_WORDS_must_be_1_to_8 unsupported ();
    end
    if (STACK_WORDS < 8 || STACK_WORDS > 256 ||
        (STACK_WORDS & (STACK_WORDS - 1)) != 0) begin : g_bad_stack_words
      STACK_WORDS_must_be_a_power_of_two_from_8_to_256 unsupported ();
    end
    if (TIMEOUT < 0 || TIMEOUT > 65535) begin : g_bad_timeout
      TIMEOUT_must_be_0_to_65535 unsupported ();
    end
  endgenerate

  localparam integer STACK_BITS = $clog2(STACK_WORDS);
  localparam [3:0] LONGEST = 4'd8, STAGE = 4'd15;
  // No Sonde accepts this length, so it counts the event as out of range.
  localparam [3:0] BROKEN = 4'd15;
  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  // A store passes these in order, and skips those that it does not need.
  localparam [2:0] IDLE = 3'd0;  // until address and data are both there
  localparam [2:0] ACCEPT = 3'd1;  // takes them
  localparam [2:0] POP = 3'd2;  // a cycle for each staged word of the event
  localparam [2:0] OFFER = 3'd3;  // until Sonde takes the event
  localparam [2:0] RESPOND = 3'd4;  // last, so that a flush after the store covers its event

  reg [2:0] state_q, state_d;
  reg [2:0] pops_left_q;
  reg refused_q, rvalid_q;
  wire gives_up, offers_stand_in;

  wire [3:0] length = s_axil_awaddr[5:2];
  wire whole_word = &s_axil_wstrb;
  // A store without strobes is the other half of a narrowed 64-bit access, and no mistake.
  wire part_of_word = s_axil_wstrb != 0 && !whole_word;
  wire emits = whole_word && length != STAGE;
  wire has_staged_words = length > 4'd1 && length <= LONGEST;

  always @* begin
    state_d = state_q;
    case (state_q)
      IDLE: if (s_axil_awvalid && s_axil_wvalid) state_d = ACCEPT;
      ACCEPT: state_d = !emits ? RESPOND : has_staged_words ? POP : OFFER;
      POP: if (pops_left_q == 3'd1) state_d = OFFER;
      OFFER: if (trace_ready || gives_up) state_d = RESPOND;
      default: if (s_axil_bready) state_d = IDLE;
    endcase
  end

  always @(posedge aclk) begin
    state_q <= aresetn ? state_d : IDLE;
    rvalid_q <= aresetn && (rvalid_q ? !s_axil_rready : s_axil_arvalid);
  end

  // ---- The stack of staged words. It is a ring: an overflow loses the oldest words, and so do the
  // words of an event that was never finished, which therefore need no cleaning up.

  reg [STACK_BITS-1:0] top_q;  // where the next word goes
  reg [STACK_BITS:0] staged_q;  // how many words below that are intact
  wire [STACK_BITS-1:0] below_top = top_q - 1'b1;
  wire stack_full = staged_q[STACK_BITS];
  wire stack_empty = staged_q == 0;
  wire push = state_q == ACCEPT && whole_word && length == STAGE;
  // The RAM is read a cycle ahead of the POP that takes the word.
  wire wants_word = state_d == POP;
  wire pop = wants_word && !stack_empty;
  wire [31:0] popped;

  sonde_ram #(
      .WIDTH(32),
      .DEPTH(STACK_WORDS)
  ) stack (
      .clk(aclk),
      .write(push),
      .write_addr(top_q),
      .write_data(s_axil_wdata),
      .read(pop),
      .read_addr(below_top),
      .read_data(popped)
  );

  always @(posedge aclk) begin
    if (push) begin
      top_q <= top_q + 1'b1;
      if (!stack_full) staged_q <= staged_q + 1'b1;
    end else if (pop) begin
      top_q <= below_top;
      staged_q <= staged_q - 1'b1;
    end
    if (!aresetn) begin
      top_q <= 0;
      staged_q <= 0;
    end
  end

  // ---- The event. Its words arrive last first, and each moves the later ones up.

  reg [7:0] channel_q, id_q;
  reg [3:0] class_q, length_q;
  reg [TRACE_PAYLOAD_WORDS*32-1:0] payload_q;

  always @(posedge aclk) begin
    if (state_q == ACCEPT) begin
      {channel_q, class_q, id_q} <= s_axil_awaddr[25:6];
      length_q <= length;
      refused_q <= part_of_word;
      pops_left_q <= length[2:0] - 3'd1;
      payload_q <= 0;
      payload_q[31:0] <= s_axil_wdata;
    end else if (state_q == POP) begin
      pops_left_q <= pops_left_q - 3'd1;
      payload_q <= payload_q << 32;
      payload_q[31:0] <= length_q == BROKEN ? 32'd0 : popped;
    end
    if (wants_word && stack_empty) length_q <= BROKEN;
  end

  // ---- Giving up. A stalled store may hold the very bus that Sonde needs to make room. Sonde can
  // count only what it takes, so a broken event later stands in for each one that was given up.
  // Software can read their number at address 0.

  generate
    if (TIMEOUT == 0) begin : g_patient
      assign gives_up = 1'b0;
      assign offers_stand_in = 1'b0;
      assign s_axil_rdata = 32'd0;
      assign s_axil_rresp = SLVERR;
    end else begin : g_timeout
      localparam integer WAIT_BITS = $clog2(TIMEOUT + 1);
      reg [WAIT_BITS-1:0] waited_q;
      reg [31:0] given_up_q, stood_in_q, rdata_q;
      reg read_refused_q;

      assign gives_up = state_q == OFFER && !trace_ready && waited_q == TIMEOUT[WAIT_BITS-1:0];
      assign offers_stand_in = stood_in_q != given_up_q && state_q != OFFER;

      always @(posedge aclk) begin
        waited_q <= state_q == OFFER ? waited_q + 1'b1 : 0;
        if (gives_up) given_up_q <= given_up_q + 1'b1;
        if (offers_stand_in && trace_ready) stood_in_q <= stood_in_q + 1'b1;
        if (!aresetn) {given_up_q, stood_in_q} <= 0;
      end

      always @(posedge aclk) begin
        if (!rvalid_q) begin
          rdata_q <= s_axil_araddr[25:2] == 0 ? given_up_q : 32'd0;
          read_refused_q <= s_axil_araddr[25:3] != 0;
        end
      end

      assign s_axil_rdata = rdata_q;
      assign s_axil_rresp = read_refused_q ? SLVERR : OKAY;
    end
  endgenerate

  assign s_axil_awready = state_q == ACCEPT;
  assign s_axil_wready = state_q == ACCEPT;
  assign s_axil_bvalid = state_q == RESPOND;
  assign s_axil_bresp = refused_q ? SLVERR : OKAY;
  assign s_axil_arready = !rvalid_q;
  assign s_axil_rvalid = rvalid_q;

  assign trace_valid = state_q == OFFER || offers_stand_in;
  assign trace_channel = channel_q;
  assign trace_class = class_q;
  assign trace_id = id_q;
  assign trace_length = offers_stand_in ? BROKEN : length_q;
  assign trace_payload = payload_q;

  wire unused = &{1'b0, s_axil_awaddr[1:0], s_axil_awprot, s_axil_araddr, s_axil_arprot};
endmodule

`resetall
