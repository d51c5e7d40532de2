// The entries of a sonde_fifo in their order, the head first.
`default_nettype none

module sonde_fifo_view #(
    parameter integer WIDTH = 4,
    parameter integer BITS = 2
) (
    input wire [(WIDTH<<BITS)-1:0] ram,
    input wire [BITS-1:0] write_q,
    input wire [BITS-1:0] read_q,
    input wire [WIDTH-1:0] data,
    input wire valid,
    output wire [(WIDTH<<BITS)-1:0] entries,
    output wire [(1<<BITS)-1:0] present
);

  wire [BITS-1:0] stored = write_q - read_q;

  assign entries = {{ram, ram} >> WIDTH * read_q, data};
  assign present = {~({1 << BITS{1'b1}} << stored), valid};

endmodule

`resetall
