// A queue from a source's clock to aclk, with pointers in Gray code.
//
// Only aresetn empties it, since a pointer that jumps would show the other side entries that are
// not there. The reading side asks the writing side to start again, and stays shut until that
// request has been echoed and withdrawn. So the source's clock may stand still meanwhile.
`default_nettype none

module sonde_crossing_queue #(
    parameter integer WIDTH = 8,
    parameter integer DEPTH = 8  // a power of two, from 2
) (
    input wire source_clk,
    input wire write,  // ignored while full or restarting
    input wire [WIDTH-1:0] write_data,
    output wire full,
    output wire restarting,  // aresetn was low; it ends by itself

    input wire aclk,
    input wire aresetn,
    output wire readable,
    input wire read,  // ignored unless readable
    output wire [WIDTH-1:0] read_data  // while readable
);

  localparam integer BITS = $clog2(DEPTH);
  localparam [BITS:0] GRAY_LAP = 3 << BITS - 1;  // what a lap changes in a Gray pointer

  function automatic [BITS:0] gray(input reg [BITS:0] count);
    gray = count ^ count >> 1;
  endfunction

  reg [WIDTH-1:0] entry_q[0:DEPTH-1];
  reg [BITS:0] written_q, written_gray_q, taken_q, taken_gray_q;
  reg restart_q, shut_q;

  wire [BITS:0] written_seen, taken_seen;
  wire restart_echo;

  // ---- On source_clk

  sonde_synchronizer #(
      .WIDTH(BITS + 2)
  ) u_to_source (
      .clk(source_clk),
      .foreign({restart_q, taken_gray_q}),
      .settled({restarting, taken_seen})
  );

  assign full = !restarting && written_gray_q == (taken_seen ^ GRAY_LAP);

  always @(posedge source_clk) begin
    if (write && !full) begin
      entry_q[written_q[BITS-1:0]] <= write_data;
      written_q <= written_q + 1'b1;
      written_gray_q <= gray(written_q + 1'b1);
    end
    if (restarting) {written_q, written_gray_q} <= 0;
  end

  // ---- On aclk

  sonde_synchronizer #(
      .WIDTH(BITS + 2)
  ) u_from_source (
      .clk(aclk),
      .foreign({restarting, written_gray_q}),
      .settled({restart_echo, written_seen})
  );

  assign readable = !shut_q && written_seen != taken_gray_q;
  assign read_data = entry_q[taken_q[BITS-1:0]];

  always @(posedge aclk) begin
    if (read && readable) begin
      taken_q <= taken_q + 1'b1;
      taken_gray_q <= gray(taken_q + 1'b1);
    end
    if (restart_echo) restart_q <= 1'b0;
    else if (!restart_q) shut_q <= 1'b0;
    if (!aresetn) begin
      {taken_q, taken_gray_q} <= 0;
      {restart_q, shut_q} <= 2'b11;
    end
  end

endmodule

`resetall
