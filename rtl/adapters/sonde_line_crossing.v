// Brings event lines from another clock to Sonde's. The source's side sums each line, and sends the
// sums across as a batch whenever there is room. Sonde's side pays a batch out as fast as its lines
// can carry it.
`default_nettype none

module sonde_line_crossing #(
    // 1 to 64
    parameter integer LINES = 1,
    // Bits of each line on source_clk: 1 to 8
    parameter integer SOURCE_WIDTH = 1,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4,
    // Of a line's sum: at least both widths, and at most 16
    parameter integer SUM_BITS = 8
) (
    input wire source_clk,
    input wire source_resetn,  // while it is low the lines are not counted
    input wire [LINES*SOURCE_WIDTH-1:0] source_lines,

    input wire aclk,
    input wire aresetn,
    output reg [LINES*INC_WIDTH-1:0] lines,
    output reg [INC_WIDTH-1:0] overflows  // 1 for each batch in which some count was lost
);

  generate
    if (LINES < 1 || LINES > 64) begin : g_bad_lines
      LINES_must_be_1_to_64 unsupported ();
    end
    if (SOURCE_WIDTH < 1 || SOURCE_WIDTH > 8) begin : g_bad_source_width
      SOURCE_WIDTH_must_be_1_to_8 unsupported ();
    end
    if (INC_WIDTH < 1 || INC_WIDTH > 8) begin : g_bad_inc_width
      INC_WIDTH_must_be_1_to_8 unsupported ();
    end
    if (SUM_BITS < SOURCE_WIDTH || SUM_BITS < INC_WIDTH || SUM_BITS > 16) begin : g_bad_sum_bits
      SUM_BITS_must_be_from_the_wider_line_to_16 unsupported ();
    end
  endgenerate

  localparam [SUM_BITS-1:0] MOST = (1 << INC_WIDTH) - 1;  // that a line carries in a cycle

  reg [LINES*SUM_BITS-1:0] sums_q, owed_q;
  reg has_counts_q, overflowed_q;

  wire [LINES*SUM_BITS-1:0] batch;
  wire [LINES-1:0] overflowing, owes_more;
  wire full, restarting, readable, batch_overflowed;

  wire send = has_counts_q && !full;
  wire receive = readable && owes_more == 0;

  sonde_crossing_queue #(
      .WIDTH(LINES * SUM_BITS + 1),
      .DEPTH(2)
  ) u_queue (
      .source_clk(source_clk),
      .write(send),
      .write_data({overflowed_q, sums_q}),
      .full(full),
      .restarting(restarting),
      .aclk(aclk),
      .aresetn(aresetn),
      .readable(readable),
      .read(receive),
      .read_data({batch_overflowed, batch})
  );

  genvar l;
  generate
    for (l = 0; l < LINES; l = l + 1) begin : g_line
      wire [SOURCE_WIDTH-1:0]
          amount = source_resetn ? source_lines[l*SOURCE_WIDTH+:SOURCE_WIDTH] : 0;
      wire [SUM_BITS-1:0] kept = send ? 0 : sums_q[l*SUM_BITS+:SUM_BITS];
      wire [SUM_BITS:0] sum = {1'b0, kept} + {{SUM_BITS + 1 - SOURCE_WIDTH{1'b0}}, amount};
      wire [SUM_BITS-1:0] owed = owed_q[l*SUM_BITS+:SUM_BITS];
      wire [SUM_BITS-1:0] paid = owes_more[l] ? MOST : owed;

      assign overflowing[l] = sum[SUM_BITS];
      assign owes_more[l] = owed >> INC_WIDTH != 0;

      always @(posedge source_clk) begin
        sums_q[l*SUM_BITS+:SUM_BITS] <= overflowing[l] ? {SUM_BITS{1'b1}} : sum[SUM_BITS-1:0];
        if (restarting) sums_q[l*SUM_BITS+:SUM_BITS] <= 0;
      end

      always @(posedge aclk) begin
        lines[l*INC_WIDTH+:INC_WIDTH] <= paid[INC_WIDTH-1:0];
        owed_q[l*SUM_BITS+:SUM_BITS] <= receive ? batch[l*SUM_BITS+:SUM_BITS] : owed - paid;
        if (!aresetn) lines[l*INC_WIDTH+:INC_WIDTH] <= 0;
        if (!aresetn) owed_q[l*SUM_BITS+:SUM_BITS] <= 0;
      end
    end
  endgenerate

  always @(posedge source_clk) begin
    has_counts_q <= has_counts_q && !send || source_resetn && source_lines != 0;
    overflowed_q <= overflowed_q && !send || overflowing != 0;
    if (restarting) {has_counts_q, overflowed_q} <= 0;
  end

  always @(posedge aclk) overflows <= aresetn && receive && batch_overflowed ? 1 : 0;

endmodule

`resetall
