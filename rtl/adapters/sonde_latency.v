// What the latency monitors of all buses share: the registers, a tracker for each of up to two
// channels, and the sorting of latencies into bins. docs/latency.md describes them.
`default_nettype none

module sonde_latency #(
    parameter integer ADDR_WIDTH = 32,
    parameter integer HAS_RANGE = 1,
    parameter integer BINS = 14,
    parameter integer LATENCY_BITS = 16,
    parameter integer INC_WIDTH = 4,
    // See sonde_latency_page. Only one channel's transactions may be chosen at a time.
    parameter [2:0] CAN_TIME = 3'b011,
    // Of each channel, or 0 for none
    parameter integer SLOTS_0 = 4,
    parameter integer SLOTS_1 = 4,
    // See sonde_latency_tracker
    parameter integer ID_WIDTH = 4,
    parameter integer UNTRACKED_BITS = 10,
    parameter integer ENDS_AT_ONCE = 0
) (
    input wire aclk,
    input wire aresetn,

    input wire [7:0] s_axil_awaddr,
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
    input wire [7:0] s_axil_araddr,
    input wire [2:0] s_axil_arprot,
    input wire s_axil_arvalid,
    output wire s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output wire s_axil_rvalid,
    input wire s_axil_rready,

    // An element for each channel
    input wire [1:0] begins,
    input wire [1:0] stalls,
    input wire [1:0] is_write,
    input wire [2*ADDR_WIDTH-1:0] address,
    input wire [2*ID_WIDTH-1:0] begin_id,
    input wire [1:0] ends,
    input wire [2*ID_WIDTH-1:0] end_id,
    input wire [1:0] aborts,

    output wire [(BINS+2)*INC_WIDTH-1:0] lines,
    output wire hang
);
  generate
    if (ADDR_WIDTH < 1 || ADDR_WIDTH > 64) begin : g_bad_addr_width
      ADDR_WIDTH_must_be_1_to_64 unsupported ();
    end
    if (HAS_RANGE != 0 && HAS_RANGE != 1) begin : g_bad_has_range
      HAS_RANGE_must_be_0_or_1 unsupported ();
    end
    if (BINS < 2 || BINS > 30) begin : g_bad_bins
      BINS_must_be_2_to_30 unsupported ();
    end
    if (LATENCY_BITS < 8 || LATENCY_BITS > 24) begin : g_bad_latency_bits
      LATENCY_BITS_must_be_8_to_24 unsupported ();
    end
    if (INC_WIDTH < 1 || INC_WIDTH > 8) begin : g_bad_inc_width
      INC_WIDTH_must_be_1_to_8 unsupported ();
    end
  endgenerate

  wire watching, linear;
  wire [1:0] directions;
  wire [2:0] shift;
  wire [7:0] offset;
  wire [LATENCY_BITS-1:0] hang_cycles;
  wire [ADDR_WIDTH-1:0] first_address, last_address;

  wire [1:0] timed, untimed, hangs;
  wire [LATENCY_BITS:0] latencies[0:1];
  wire [LATENCY_BITS:0] latency = timed[1] ? latencies[1] : latencies[0];

  sonde_latency_page #(
      .ADDR_WIDTH(ADDR_WIDTH),
      .HAS_RANGE(HAS_RANGE),
      .BINS(BINS),
      .LATENCY_BITS(LATENCY_BITS),
      .CAN_TIME(CAN_TIME)
  ) page (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(s_axil_awaddr),
      .s_axil_awprot(s_axil_awprot),
      .s_axil_awvalid(s_axil_awvalid),
      .s_axil_awready(s_axil_awready),
      .s_axil_wdata(s_axil_wdata),
      .s_axil_wstrb(s_axil_wstrb),
      .s_axil_wvalid(s_axil_wvalid),
      .s_axil_wready(s_axil_wready),
      .s_axil_bresp(s_axil_bresp),
      .s_axil_bvalid(s_axil_bvalid),
      .s_axil_bready(s_axil_bready),
      .s_axil_araddr(s_axil_araddr),
      .s_axil_arprot(s_axil_arprot),
      .s_axil_arvalid(s_axil_arvalid),
      .s_axil_arready(s_axil_arready),
      .s_axil_rdata(s_axil_rdata),
      .s_axil_rresp(s_axil_rresp),
      .s_axil_rvalid(s_axil_rvalid),
      .s_axil_rready(s_axil_rready),
      .watching(watching),
      .directions(directions),
      .linear(linear),
      .shift(shift),
      .offset(offset),
      .hang_cycles(hang_cycles),
      .first_address(first_address),
      .last_address(last_address),
      .timed(|timed),
      .latency(latency),
      .hang(|hangs)
  );

  genvar c;
  generate
    for (c = 0; c < 2; c = c + 1) begin : g_channel
      localparam integer SLOTS = c == 0 ? SLOTS_0 : SLOTS_1;
      wire [ADDR_WIDTH-1:0] its_address = address[c*ADDR_WIDTH+:ADDR_WIDTH];
      wire in_range = HAS_RANGE == 0 ||
          (its_address >= first_address && its_address <= last_address);

      if (SLOTS == 0) begin : g_none
        assign {timed[c], latencies[c], untimed[c], hangs[c]} = 0;

        wire unused = &{1'b0, in_range, begins, stalls, is_write, begin_id, ends, end_id, aborts};
      end else begin : g_tracker
        sonde_latency_tracker #(
            .SLOTS(SLOTS),
            .ID_WIDTH(ID_WIDTH),
            .LATENCY_BITS(LATENCY_BITS),
            .UNTRACKED_BITS(UNTRACKED_BITS),
            .ENDS_AT_ONCE(ENDS_AT_ONCE)
        ) tracker (
            .aclk(aclk),
            .aresetn(aresetn),
            .watching(watching),
            .hang_cycles(hang_cycles),
            .begins(begins[c]),
            .stalls(stalls[c]),
            .begin_id(begin_id[c*ID_WIDTH+:ID_WIDTH]),
            .in_range(in_range),
            .chosen(directions[is_write[c]]),
            .ends(ends[c]),
            .end_id(end_id[c*ID_WIDTH+:ID_WIDTH]),
            .aborts(aborts[c]),
            .timed(timed[c]),
            .latency(latencies[c]),
            .untimed(untimed[c]),
            .hang(hangs[c])
        );
      end
    end
  endgenerate

  // ---- The bins. A latency becomes steps beyond the offset, and those a bin's number.

  localparam integer LAST_BIN = BINS - 1;

  wire [LATENCY_BITS+1:0]
      difference = {1'b0, latency >> shift} - {{LATENCY_BITS - 6{1'b0}}, offset};
  reg [LATENCY_BITS:0] steps_q;
  reg sorting_q;

  // Two bins for each power of two: the place of the leading 1, and the bit after it.
  integer place;
  reg [5:0] bin;
  always @* begin
    bin = {5'd0, steps_q[0]};
    for (place = 1; place <= LATENCY_BITS; place = place + 1) begin
      if (steps_q[place]) bin = {place[4:0], steps_q[place-1]};
    end
    if (linear) bin = {steps_q >> 5 != 0, steps_q[4:0]};
  end

  integer b;
  reg [BINS+1:0] lines_q;
  always @(posedge aclk) begin
    steps_q <= difference[LATENCY_BITS+1] ? 0 : difference[LATENCY_BITS:0];
    sorting_q <= |timed;
    for (b = 0; b < LAST_BIN; b = b + 1) lines_q[b] <= sorting_q && bin == b[5:0];
    lines_q[BINS+1:LAST_BIN] <= {|hangs, |untimed, sorting_q && bin >= LAST_BIN[5:0]};
    if (!aresetn) {sorting_q, lines_q} <= 0;
  end

  genvar line;
  generate
    for (line = 0; line < BINS + 2; line = line + 1) begin : g_line
      assign lines[line*INC_WIDTH+:INC_WIDTH] = {{INC_WIDTH - 1{1'b0}}, lines_q[line]};
    end
  endgenerate

  assign hang = lines_q[BINS+1];
endmodule

`resetall
