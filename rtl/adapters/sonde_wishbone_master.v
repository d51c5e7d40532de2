// Puts Sonde's memory port on a Wishbone B4 bus, as a classic or pipelined master.
//
// An AXI burst is cut into pieces of up to BURST_BEATS aligned beats, and each piece is one
// Wishbone cycle. A piece passes through a RAM as a whole, so the bus never waits for Sonde: a
// write's beats are gathered before CYC rises, and a read's are handed on after it has fallen.
//
// The AXI side takes what Sonde issues: aligned, full-width INCR bursts with all strobes set, none
// of which crosses a multiple of 256 beats.
`default_nettype none

module sonde_wishbone_master #(
    // As Sonde's AXI_DATA_WIDTH: 32, 64 or 128
    parameter integer DATA_WIDTH = 32,
    // As Sonde's AXI_ADDR_WIDTH: 32 to 64
    parameter integer ADDR_WIDTH = 32,
    // 1 for a pipelined bus, 0 for a classic one
    parameter integer PIPELINED = 0,
    // Most beats of one Wishbone cycle: 1 to 256, a power of two
    parameter integer BURST_BEATS = 8,
    // Fewest cycles for which CYC stays low: 0 to 65535
    parameter integer PAUSE = 0,
    // Cycles without an answer after which the burst fails: 1 to 2^24 - 1, or 0 for no limit
    parameter integer TIMEOUT = 65535
) (
    input wire aclk,
    input wire aresetn,

    input wire [ADDR_WIDTH-1:0] s_axi_awaddr,
    input wire s_axi_awvalid,
    output wire s_axi_awready,
    input wire [DATA_WIDTH-1:0] s_axi_wdata,
    input wire s_axi_wlast,
    input wire s_axi_wvalid,
    output wire s_axi_wready,
    output wire [1:0] s_axi_bresp,
    output wire s_axi_bvalid,
    input wire s_axi_bready,
    input wire [ADDR_WIDTH-1:0] s_axi_araddr,
    input wire [7:0] s_axi_arlen,
    input wire s_axi_arvalid,
    output wire s_axi_arready,
    output wire [DATA_WIDTH-1:0] s_axi_rdata,
    output wire [1:0] s_axi_rresp,
    output wire s_axi_rlast,
    output wire s_axi_rvalid,
    input wire s_axi_rready,

    output wire m_wb_cyc,
    output wire m_wb_stb,
    output wire m_wb_we,
    output wire [ADDR_WIDTH-1:0] m_wb_adr,  // in bytes
    output wire [DATA_WIDTH-1:0] m_wb_dat_w,
    output wire [DATA_WIDTH/8-1:0] m_wb_sel,
    output wire [2:0] m_wb_cti,
    output wire [1:0] m_wb_bte,
    input wire m_wb_stall,  // ignored unless PIPELINED
    input wire m_wb_ack,
    input wire m_wb_err,
    input wire [DATA_WIDTH-1:0] m_wb_dat_r
);
  generate
    if (DATA_WIDTH != 32 && DATA_WIDTH != 64 && DATA_WIDTH != 128) begin : g_bad_data_width
      DATA_WIDTH_must_be_32_64_or_128 unsupported ();
    end
    if (ADDR_WIDTH < 32 || ADDR_WIDTH > 64) begin : g_bad_addr_width
      ADDR_WIDTH_must_be_32_to_64 unsupported ();
    end
    if (PIPELINED != 0 && PIPELINED != 1) begin : g_bad_pipelined
      PIPELINED_must_be_0_or_1 unsupported ();
    end
    if (BURST_BEATS < 1 || BURST_BEATS > 256 ||
        (BURST_BEATS & (BURST_BEATS - 1)) != 0) begin : g_bad_burst_beats
      BURST_BEATS_must_be_a_power_of_two_from_1_to_256 unsupported ();
    end
    if (PAUSE < 0 || PAUSE > 65535) begin : g_bad_pause
      PAUSE_must_be_0_to_65535 unsupported ();
    end
    if (TIMEOUT < 0 || TIMEOUT > 16777215) begin : g_bad_timeout
      TIMEOUT_must_be_0_to_16777215 unsupported ();
    end
  endgenerate

  localparam integer BYTE_BITS = $clog2(DATA_WIDTH / 8);
  // A beat's place in its piece, and in the RAM, is the low bits of its number.
  localparam integer PLACE_BITS = BURST_BEATS < 2 ? 1 : $clog2(BURST_BEATS);
  localparam integer HIGHEST_PLACE = BURST_BEATS - 1;
  localparam [PLACE_BITS-1:0] PLACES = HIGHEST_PLACE[PLACE_BITS-1:0];
  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10, DECERR = 2'b11;
  localparam [2:0] INCREMENTING = 3'b010, END_OF_BURST = 3'b111;

  // A write repeats GATHER, PLAN and BUS for each piece, and a read PLAN, BUS, FETCH and HAND_ON.
  localparam [2:0] IDLE = 3'd0;
  localparam [2:0] ACCEPT = 3'd1;  // takes the address
  localparam [2:0] GATHER = 3'd2;  // from W into the RAM
  localparam [2:0] PLAN = 3'd3;  // until the pause is over
  localparam [2:0] BUS = 3'd4;  // until each beat is answered, or skipped after a failure
  localparam [2:0] FETCH = 3'd5;  // reads the RAM's first beat
  localparam [2:0] HAND_ON = 3'd6;  // from the RAM to R
  localparam [2:0] RESPOND = 3'd7;  // on B

  function automatic [PLACE_BITS-1:0] after(input reg [PLACE_BITS-1:0] place);
    after = (place + 1'b1) & PLACES;
  endfunction

  reg [2:0] state_q, state_d;
  reg writing_q, cyc_q;
  reg requesting_q;  // the piece has beats that the slave has not taken
  reg final_q;  // the piece ends its burst
  reg [1:0] response_q;
  reg [ADDR_WIDTH-1:BYTE_BITS+8] page_q;
  reg [7:0] beat_q;  // with page_q, the address of the next request
  reg [7:0] last_read_beat_q;
  reg [PLACE_BITS-1:0] end_q;  // of the piece's last beat
  reg [PLACE_BITS-1:0] arrival_q;  // of the next beat that is gathered, or answered
  reg [PLACE_BITS-1:0] fetch_q;  // of the next beat that is read from the RAM
  wire rested, timed_out;

  wire gathers = state_q == GATHER && s_axi_wvalid;
  wire gathered = gathers && (s_axi_wlast || arrival_q == PLACES);
  wire starts = state_q == PLAN && rested;

  // After a failure the rest of the burst stays off the bus, and passes at a beat a cycle.
  wire skips = state_q == BUS && !cyc_q;
  wire answered = skips || (cyc_q && m_wb_ack);
  wire taken = requesting_q && (skips || (PIPELINED == 1 ? !m_wb_stall : m_wb_ack));
  wire fails = cyc_q && (m_wb_err || (timed_out && !m_wb_ack));
  wire last_request = (beat_q[PLACE_BITS-1:0] & PLACES) == end_q;
  wire all_answered = answered && arrival_q == end_q;

  wire hands_on = state_q == HAND_ON && s_axi_rready;
  wire all_fetched = fetch_q == after(end_q);
  wire fetches = writing_q ? starts || (taken && !last_request) :
      state_q == FETCH || (hands_on && !all_fetched);

  always @* begin
    state_d = state_q;
    case (state_q)
      IDLE: if (s_axi_awvalid || s_axi_arvalid) state_d = ACCEPT;
      ACCEPT: state_d = writing_q ? GATHER : PLAN;
      GATHER: if (gathered) state_d = PLAN;
      PLAN: if (rested) state_d = BUS;
      BUS: if (all_answered) state_d = !writing_q ? FETCH : final_q ? RESPOND : GATHER;
      FETCH: state_d = HAND_ON;
      HAND_ON: if (hands_on && all_fetched) state_d = final_q ? IDLE : PLAN;
      default: if (s_axi_bready) state_d = IDLE;
    endcase
  end

  always @(posedge aclk) begin
    state_q <= state_d;
    // Reads and writes take turns.
    if (state_q == IDLE && (s_axi_awvalid || s_axi_arvalid))
      writing_q <= s_axi_awvalid && !(s_axi_arvalid && writing_q);
    cyc_q <= starts ? response_q == OKAY : cyc_q && !all_answered && !fails;
    requesting_q <= starts || (requesting_q && !(taken && last_request));
    if (!aresetn) {state_q, writing_q, cyc_q, requesting_q} <= {IDLE, 3'b000};
  end

  // ---- The burst and its pieces

  wire [ADDR_WIDTH-1:0] address = writing_q ? s_axi_awaddr : s_axi_araddr;
  wire [PLACE_BITS-1:0] first_place = address[BYTE_BITS+:PLACE_BITS] & PLACES;
  wire read_ends_here = (beat_q | HIGHEST_PLACE[7:0]) == (last_read_beat_q | HIGHEST_PLACE[7:0]);

  always @(posedge aclk) begin
    if (gathers || answered) arrival_q <= after(arrival_q);
    if (fetches) fetch_q <= after(fetch_q);
    if (taken) beat_q <= beat_q + 1'b1;
    if (fails) response_q <= m_wb_err ? SLVERR : DECERR;

    if (state_q == ACCEPT) begin
      {page_q, beat_q} <= address[ADDR_WIDTH-1:BYTE_BITS];
      last_read_beat_q <= s_axi_araddr[BYTE_BITS+:8] + s_axi_arlen;
      {arrival_q, fetch_q} <= {first_place, first_place};
      response_q <= OKAY;
    end
    if (state_q == GATHER) {final_q, end_q} <= {s_axi_wlast, arrival_q};
    if (state_q == PLAN) arrival_q <= beat_q[PLACE_BITS-1:0] & PLACES;
    if (state_q == PLAN && !writing_q) begin
      final_q <= read_ends_here;
      end_q <= read_ends_here ? last_read_beat_q[PLACE_BITS-1:0] & PLACES : PLACES;
    end
  end

  wire [DATA_WIDTH-1:0] fetched;

  sonde_ram #(
      .WIDTH(DATA_WIDTH),
      .DEPTH(1 << PLACE_BITS)
  ) piece (
      .clk(aclk),
      .write(writing_q ? gathers : answered),
      .write_addr(arrival_q),
      .write_data(writing_q ? s_axi_wdata : cyc_q ? m_wb_dat_r : {DATA_WIDTH{1'b0}}),
      .read(fetches),
      .read_addr(fetch_q),
      .read_data(fetched)
  );

  // ---- Leaving the bus to others

  generate
    if (PAUSE < 2) begin : g_no_pause
      assign rested = 1'b1;
    end else begin : g_pause
      localparam integer BITS = $clog2(PAUSE);
      localparam integer MORE = PAUSE - 1;
      reg [BITS-1:0] left_q;

      assign rested = left_q == 0;

      always @(posedge aclk) begin
        if (!rested) left_q <= left_q - 1'b1;
        if (cyc_q) left_q <= MORE[BITS-1:0];
        if (!aresetn) left_q <= 0;
      end
    end

    if (TIMEOUT == 0) begin : g_patient
      assign timed_out = 1'b0;
    end else begin : g_timeout
      localparam integer BITS = $clog2(TIMEOUT + 1);
      reg [BITS-1:0] silent_q;  // cycles without an answer, this one included

      assign timed_out = silent_q == TIMEOUT[BITS-1:0];

      always @(posedge aclk) silent_q <= cyc_q && !m_wb_ack ? silent_q + 1'b1 : 1;
    end
  endgenerate

  assign s_axi_awready = state_q == ACCEPT && writing_q;
  assign s_axi_wready = state_q == GATHER;
  assign s_axi_bvalid = state_q == RESPOND;
  assign s_axi_bresp = response_q;
  assign s_axi_arready = state_q == ACCEPT && !writing_q;
  assign s_axi_rvalid = state_q == HAND_ON;
  assign s_axi_rdata = fetched;
  assign s_axi_rresp = response_q;
  assign s_axi_rlast = final_q && all_fetched;

  assign m_wb_cyc = cyc_q;
  assign m_wb_stb = cyc_q && requesting_q;
  assign m_wb_we = writing_q;
  assign m_wb_adr = {page_q, beat_q, {BYTE_BITS{1'b0}}};
  assign m_wb_dat_w = fetched;
  assign m_wb_sel = {DATA_WIDTH / 8{1'b1}};
  assign m_wb_cti = last_request ? END_OF_BURST : INCREMENTING;
  assign m_wb_bte = 2'b00;

  wire unused = &{1'b0, address[BYTE_BITS-1:0]};
endmodule

`resetall
