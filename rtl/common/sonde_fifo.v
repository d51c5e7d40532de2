// A queue whose head is the RAM's output register. An entry shows two cycles after its push.
// There is no full flag: each user bounds its entries by construction.
`default_nettype none

module sonde_fifo #(
    parameter integer WIDTH = 32,
    parameter integer ENTRIES = 16,  // the most that it ever holds; at least 2
    parameter integer WRAPS = 1  // 0 if no more are pushed between resets, which may save RAM
) (
    input wire clk,
    input wire rst,
    input wire push,
    input wire [WIDTH-1:0] push_data,
    input wire pop,  // ignored unless valid
    output reg valid,  // `data` is the oldest entry
    output wire [WIDTH-1:0] data,
    output wire empty  // nothing in the head, or on its way there
);

  // One entry sits in the head, so equal pointers always mean an empty RAM.
  localparam integer BITS = $clog2(ENTRIES);

  reg [BITS-1:0] write_q, read_q;

  wire stored = write_q != read_q;  // the RAM has an entry behind the head
  wire refill = !valid || pop;

  assign empty = !valid && !stored;

  sonde_ram #(
      .WIDTH(WIDTH),
      .DEPTH(WRAPS != 0 ? 1 << BITS : ENTRIES)
  ) u_ram (
      .clk(clk),
      .write(push),
      .write_addr(write_q),
      .write_data(push_data),
      .read(refill),
      .read_addr(read_q),
      .read_data(data)
  );

  always @(posedge clk) begin
    if (push) write_q <= write_q + 1'b1;
    if (refill && stored) read_q <= read_q + 1'b1;
    if (refill) valid <= stored;
    if (rst) begin
      write_q <= 0;
      read_q <= 0;
      valid <= 1'b0;
    end
  end

endmodule

`resetall
