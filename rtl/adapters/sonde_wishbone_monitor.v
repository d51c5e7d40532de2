// Passive Wishbone B4 monitor: event lines for the traffic of one bus, each one cycle after the fact.
// sonde_wishbone_watch says what a transaction is.
`default_nettype none

module sonde_wishbone_monitor #(
    // Of the watched bus: 8 to 1024, a power of two
    parameter integer DATA_WIDTH = 32,
    // 1 for a pipelined bus, 0 for a classic one
    parameter integer PIPELINED = 0,
    // Most requests that a pipelined bus ever has unanswered: 1 to 64
    parameter integer MAX_OUTSTANDING = 4,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4
) (
    input wire aclk,
    input wire aresetn,

    input wire wb_cyc,
    input wire wb_stb,
    input wire wb_we,
    input wire [DATA_WIDTH/8-1:0] wb_sel,
    input wire [2:0] wb_cti,  // ignored if PIPELINED
    input wire wb_stall,  // ignored unless PIPELINED
    input wire wb_ack,
    input wire wb_err,

    output wire [INC_WIDTH-1:0] reads,
    output wire [INC_WIDTH-1:0] writes,
    output wire [INC_WIDTH-1:0] read_bytes,
    output wire [INC_WIDTH-1:0] write_bytes,
    output wire [INC_WIDTH-1:0] reads_outstanding,
    output wire [INC_WIDTH-1:0] writes_outstanding,
    output wire [INC_WIDTH-1:0] read_errors,
    output wire [INC_WIDTH-1:0] write_errors,
    output wire [INC_WIDTH-1:0] stalls,
    output wire [INC_WIDTH-1:0] aborts,
    output wire [INC_WIDTH-1:0] busy
);
  generate
    if (DATA_WIDTH < 8 || DATA_WIDTH > 1024 ||
        (DATA_WIDTH & (DATA_WIDTH - 1)) != 0) begin : g_bad_data_width
      DATA_WIDTH_must_be_a_power_of_two_from_8_to_1024 unsupported ();
    end
    if (MAX_OUTSTANDING < 1 || MAX_OUTSTANDING > 64) begin : g_bad_max_outstanding
      MAX_OUTSTANDING_must_be_1_to_64 unsupported ();
    end
    if (INC_WIDTH < 1 || INC_WIDTH > 8) begin : g_bad_inc_width
      INC_WIDTH_must_be_1_to_8 unsupported ();
    end
  endgenerate

  localparam integer BEAT = DATA_WIDTH / 8;
  localparam integer BEAT_BITS = $clog2(BEAT + 1);
  localparam integer MOST = PIPELINED == 1 ? MAX_OUTSTANDING : 1;
  localparam integer OPEN_BITS = $clog2(MOST + 1);

  wire begins, stalled, moves, ends, ends_write, aborted;

  sonde_wishbone_watch #(
      .PIPELINED(PIPELINED),
      .MOST(MOST)
  ) watch (
      .aclk(aclk),
      .aresetn(aresetn),
      .wb_cyc(wb_cyc),
      .wb_stb(wb_stb),
      .wb_we(wb_we),
      .wb_cti(wb_cti),
      .wb_stall(wb_stall),
      .wb_ack(wb_ack),
      .wb_err(wb_err),
      .begins(begins),
      .stalls(stalled),
      .moves(moves),
      .ends(ends),
      .ends_write(ends_write),
      .aborts(aborted)
  );

  wire read_begins = begins && !wb_we;
  wire write_begins = begins && wb_we;
  wire read_ends = ends && !ends_write;
  wire write_ends = ends && ends_write;

  // Transactions between their beginning and their end. Summed over time, they give the latency.
  reg [OPEN_BITS-1:0] open_reads_q, open_writes_q;

  always @(posedge aclk) begin
    if (read_begins && !read_ends) open_reads_q <= open_reads_q + 1'b1;
    if (read_ends && !read_begins) open_reads_q <= open_reads_q - 1'b1;
    if (write_begins && !write_ends) open_writes_q <= open_writes_q + 1'b1;
    if (write_ends && !write_begins) open_writes_q <= open_writes_q - 1'b1;
    if (aborted || !aresetn) {open_reads_q, open_writes_q} <= 0;
  end

  integer lane;
  reg [BEAT_BITS-1:0] bytes;
  always @* begin
    bytes = 0;
    for (lane = 0; lane < BEAT; lane = lane + 1) begin
      bytes = bytes + {{BEAT_BITS - 1{1'b0}}, wb_sel[lane]};
    end
  end

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(BEAT)
  ) byte_lines[1:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({bytes & {BEAT_BITS{moves && !wb_we}}, bytes & {BEAT_BITS{moves && wb_we}}}),
      .line({read_bytes, write_bytes})
  );

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(MOST)
  ) outstanding_lines[1:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({open_reads_q, open_writes_q}),
      .line({reads_outstanding, writes_outstanding})
  );

  wire [3:0] transactions = {read_begins, write_begins, read_ends && wb_err, write_ends && wb_err};

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(1)
  ) single_lines[6:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({transactions, stalled, aborted, wb_cyc}),
      .line({reads, writes, read_errors, write_errors, stalls, aborts, busy})
  );
endmodule

`resetall
