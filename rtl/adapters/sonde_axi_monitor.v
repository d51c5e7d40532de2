// Passive AXI4 monitor: event lines for the traffic of one port, each one cycle after the fact.
`default_nettype none

module sonde_axi_monitor #(
    // Of the watched port: 8 to 1024, a power of two
    parameter integer DATA_WIDTH = 64,
    // Most reads, and most writes, that the watched port ever has in flight: 1 to 256
    parameter integer MAX_OUTSTANDING = 15,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4
) (
    input wire aclk,
    input wire aresetn,

    input wire axi_awvalid,
    input wire axi_awready,
    input wire [DATA_WIDTH/8-1:0] axi_wstrb,
    input wire axi_wvalid,
    input wire axi_wready,
    input wire [1:0] axi_bresp,
    input wire axi_bvalid,
    input wire axi_bready,
    input wire [7:0] axi_arlen,
    input wire [2:0] axi_arsize,
    input wire axi_arvalid,
    input wire axi_arready,
    input wire [1:0] axi_rresp,
    input wire axi_rlast,
    input wire axi_rvalid,
    input wire axi_rready,

    output wire [INC_WIDTH-1:0] reads,
    output wire [INC_WIDTH-1:0] writes,
    output wire [INC_WIDTH-1:0] read_bytes,
    output wire [INC_WIDTH-1:0] write_bytes,
    output wire [INC_WIDTH-1:0] reads_outstanding,
    output wire [INC_WIDTH-1:0] writes_outstanding,
    output wire [INC_WIDTH-1:0] read_errors,
    output wire [INC_WIDTH-1:0] write_errors,
    output wire [INC_WIDTH-1:0] ar_stalls,
    output wire [INC_WIDTH-1:0] r_stalls,
    output wire [INC_WIDTH-1:0] aw_stalls,
    output wire [INC_WIDTH-1:0] w_stalls,
    output wire [INC_WIDTH-1:0] b_stalls
);
  generate
    if (DATA_WIDTH < 8 || DATA_WIDTH > 1024 ||
        (DATA_WIDTH & (DATA_WIDTH - 1)) != 0) begin : g_bad_data_width
      DATA_WIDTH_must_be_a_power_of_two_from_8_to_1024 unsupported ();
    end
    if (MAX_OUTSTANDING < 1 || MAX_OUTSTANDING > 256) begin : g_bad_max_outstanding
      MAX_OUTSTANDING_must_be_1_to_256 unsupported ();
    end
    if (INC_WIDTH < 1 || INC_WIDTH > 8) begin : g_bad_inc_width
      INC_WIDTH_must_be_1_to_8 unsupported ();
    end
  endgenerate

  localparam integer BEAT = DATA_WIDTH / 8;
  localparam integer BEAT_BITS = $clog2(BEAT + 1);
  localparam integer OPEN_BITS = $clog2(MAX_OUTSTANDING + 1);
  // Enough for all open reads to be bursts of 256 full beats
  localparam integer BYTES_BITS = BEAT_BITS + 8 + OPEN_BITS;

  wire read_begins = axi_arvalid && axi_arready;
  wire read_beat = axi_rvalid && axi_rready;
  wire read_ends = read_beat && axi_rlast;
  wire write_begins = axi_awvalid && axi_awready;
  wire write_ends = axi_bvalid && axi_bready;

  // Transactions between their address and their end. Summed over time, they give the latency.
  reg [OPEN_BITS-1:0] open_reads_q, open_writes_q;
  reg [BYTES_BITS-1:0] uncounted_bytes_q;

  // A read beat does not say how wide it is, so a burst's bytes are taken from its request, and
  // counted a full beat a cycle. The bus is never faster, so all are counted by the last beat.
  wire [BYTES_BITS-1:0] beats = {{BYTES_BITS - 8{1'b0}}, axi_arlen} + 1'b1;
  wire [BYTES_BITS-1:0] requested_bytes = read_begins ? beats << axi_arsize : 0;
  wire [BYTES_BITS-1:0] counted_bytes = uncounted_bytes_q < BEAT[BYTES_BITS-1:0] ?
      uncounted_bytes_q : BEAT[BYTES_BITS-1:0];

  function automatic [BEAT_BITS-1:0] count_ones(input reg [BEAT-1:0] bits);
    integer i;
    begin
      count_ones = 0;
      for (i = 0; i < BEAT; i = i + 1) count_ones = count_ones + {{BEAT_BITS - 1{1'b0}}, bits[i]};
    end
  endfunction

  wire [BEAT_BITS-1:0] written_bytes = axi_wvalid && axi_wready ? count_ones(axi_wstrb) : 0;

  always @(posedge aclk) begin
    uncounted_bytes_q <= uncounted_bytes_q - counted_bytes + requested_bytes;
    if (read_begins && !read_ends) open_reads_q <= open_reads_q + 1'b1;
    if (read_ends && !read_begins) open_reads_q <= open_reads_q - 1'b1;
    if (write_begins && !write_ends) open_writes_q <= open_writes_q + 1'b1;
    if (write_ends && !write_begins) open_writes_q <= open_writes_q - 1'b1;
    if (!aresetn) begin
      uncounted_bytes_q <= 0;
      open_reads_q <= 0;
      open_writes_q <= 0;
    end
  end

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(BEAT)
  ) byte_lines[1:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({counted_bytes[BEAT_BITS-1:0], written_bytes}),
      .line({read_bytes, write_bytes})
  );

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(MAX_OUTSTANDING)
  ) outstanding_lines[1:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({open_reads_q, open_writes_q}),
      .line({reads_outstanding, writes_outstanding})
  );

  // Bit 1 of a response is set in SLVERR and DECERR.
  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(1)
  ) transaction_lines[3:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({read_begins, write_begins, read_beat && axi_rresp[1], write_ends && axi_bresp[1]}),
      .line({reads, writes, read_errors, write_errors})
  );

  wire [4:0] valid = {axi_arvalid, axi_rvalid, axi_awvalid, axi_wvalid, axi_bvalid};
  wire [4:0] ready = {axi_arready, axi_rready, axi_awready, axi_wready, axi_bready};

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(1)
  ) stall_lines[4:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount(valid & ~ready),
      .line({ar_stalls, r_stalls, aw_stalls, w_stalls, b_stalls})
  );

  wire unused = &{1'b0, axi_bresp[0], axi_rresp[0]};
endmodule

`resetall
