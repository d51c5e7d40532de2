// The two register stages around a page of up to 32 plain registers: a one-hot address, and the
// answer. In the cycle between them the page acts on `at`, and says what it reads and refuses.
`default_nettype none

module sonde_reg_page #(
    parameter [31:0] MAPPED = 32'hFFFF_FFFF  // a bit for each word that is a register
) (
    input wire clk,
    input wire rst,
    input wire reg_start,
    input wire reg_write,
    input wire [6:2] reg_addr,
    input wire beyond,  // with reg_start: the address is past these 32 words
    output reg reg_done,
    output reg reg_error,
    output reg [31:0] reg_rdata,
    output reg [31:0] at,  // the word that is read or written in this cycle
    input wire [31:0] value,  // zero unless `at` names a readable register
    input wire refuse  // a write to `at` is not allowed now
);

  reg active_q, mapped_q;

  always @(posedge clk) begin
    active_q <= reg_start;
    mapped_q <= !beyond && MAPPED[reg_addr];
    at <= reg_start && !beyond ? MAPPED & 32'd1 << reg_addr : 32'd0;
    reg_done <= active_q;
    reg_error <= active_q && !mapped_q || reg_write && refuse;
    reg_rdata <= value;
    if (rst) {active_q, at, reg_done, reg_error, reg_rdata} <= 0;
  end

endmodule

`resetall
