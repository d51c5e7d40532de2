// The one memory of Sonde. Replace this file to use a technology's own macros.
`default_nettype none

module sonde_ram #(
    parameter integer WIDTH = 32,
    parameter integer DEPTH = 256  // at least 2
) (
    input wire clk,
    input wire write,
    input wire [$clog2(DEPTH)-1:0] write_addr,
    input wire [WIDTH-1:0] write_data,
    input wire read,
    input wire [$clog2(DEPTH)-1:0] read_addr,
    output reg [WIDTH-1:0] read_data  // from the next cycle until the next read
);

  (* no_rw_check *) reg [WIDTH-1:0] memory[0:DEPTH-1];

  always @(posedge clk) begin
    if (write) memory[write_addr] <= write_data;
    if (read) read_data <= memory[read_addr];
`ifdef SONDE_RAM_COLLISIONS
    // Sonde's own simulations and proofs ask for this, to show that nothing depends on the value.
    if (read && write && read_addr == write_addr) read_data <= {WIDTH{1'bx}};
`endif
  end

endmodule

`resetall
