// What stands for a RAM in the proofs of prove.sh. A small one is registers. A large one may answer
// anything, and what it is asked must be the same with and without the mutant. The first cycle does
// not count, since a RAM may hold anything after it in any case.
`default_nettype none

module sonde_ram #(
    parameter integer WIDTH = 32,
    parameter integer DEPTH = 256
) (
    input wire clk,
    input wire write,
    input wire [$clog2(DEPTH)-1:0] write_addr,
    input wire [WIDTH-1:0] write_data,
    input wire read,
    input wire [$clog2(DEPTH)-1:0] read_addr,
    output reg [WIDTH-1:0] read_data
);

  localparam SMALL = WIDTH * DEPTH <= 128;

  reg started_q = 1'b0;

  wire writes = write && started_q;
  wire reads = read && started_q;
  wire collides = writes && read_addr == write_addr;
  wire [WIDTH-1:0] stored;

  // These become ports.
  (* keep *) wire [WIDTH-1:0] proof_input;
  (* keep *) wire [WIDTH+2*$clog2(DEPTH)+1:0] proof_output;

  if (SMALL) begin : g_small
    reg [WIDTH-1:0] memory[0:DEPTH-1];

    assign stored = memory[read_addr];
    assign proof_output = 0;

    always @(posedge clk) if (writes) memory[write_addr] <= write_data;
  end else begin : g_large
    assign stored = proof_input;
    assign proof_output = {
      writes ? {1'b1, write_addr, write_data} : 1'b0, reads ? {1'b1, read_addr} : 1'b0
    };
  end

  always @(posedge clk) begin
    started_q <= 1'b1;
    if (reads) read_data <= collides ? proof_input : stored;
  end

endmodule

`resetall
