// The two register stages around a page of up to 32 plain registers: a one-hot address, and the
// answer. In the cycle between them the page's owner acts on `selected`, and says what that
// register reads and whether it refuses a write. The stages keep the address decoder, the read
// multiplexer and the OR of all blocks' answers in separate cycles.
`default_nettype none

module sonde_reg_page #(
    parameter [31:0] MAPPED = 32'hFFFF_FFFF  // a bit for each word that is a register
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [6:2] reg_addr,
    input wire beyond,  // with reg_start: the address is past these 32 words
    output reg reg_done,
    output reg reg_error,
    output reg [31:0] reg_rdata,
    // To the page's owner
    output reg [31:0] selected,  // one-hot: the register that is read or written in this cycle
    input wire [31:0] value,  // zero unless a readable register is selected
    input wire refuse  // a write to the selected register is not allowed now
);

  // A converter from a 64-bit bus reads both halves of 8 bytes, so the other half reads 0.
  localparam [31:0] EVEN_WORDS = 32'h5555_5555;
  localparam [31:0] READABLE = MAPPED | (MAPPED & EVEN_WORDS) << 1 | MAPPED >> 1 & EVEN_WORDS;

  reg active_q, known_q;

  always @(posedge clk) begin
    active_q <= reg_start;
    known_q <= !beyond && (reg_write ? MAPPED[reg_addr] : READABLE[reg_addr]);
    selected <= reg_start && !beyond ? MAPPED & 32'd1 << reg_addr : 32'd0;
    reg_done <= active_q;
    reg_error <= active_q && !known_q || reg_write && refuse;
    reg_rdata <= value;
    if (rst) {active_q, selected, reg_done, reg_error, reg_rdata} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* only_an_access_selects : assert (selected == 0 || active_q);
`endif

endmodule

`resetall
