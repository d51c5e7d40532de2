// The two register stages around the first 32 words of a page: a one-hot address, and the answer.
// In the cycle between them the page's owner acts on `written`, and says what the named register
// reads and whether it refuses a write. The stages keep the address decoder, the read multiplexer
// and the OR of all blocks' answers in separate cycles.
//
// `named` follows every address, so it is the same in all pages, and synthesis keeps only one.
`default_nettype none

module sonde_reg_page #(
    parameter [31:0] MAPPED = 32'hFFFF_FFFF  // a bit for each word that is a register
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [11:2] reg_addr,
    input wire exists,  // with reg_start: the higher bits of the address name a page
    output reg reg_done,
    output reg reg_error,
    output reg [31:0] reg_rdata,
    // To the page's owner
    output reg [31:0] named,  // one-hot, or zero past the 32 words
    output reg selected,  // that word of this page is read or written in this cycle
    output wire [31:0] written,  // `named`, if it is written
    input wire [31:0] value,  // what it reads
    input wire value_is_late,  // the owner answers an earlier read with `value` now
    input wire refuse  // it may not be written now
);

  // A converter from a 64-bit bus reads both halves of 8 bytes, so the other half reads 0.
  localparam [31:0] EVEN_WORDS = 32'h5555_5555;
  localparam [31:0] READABLE = MAPPED | (MAPPED & EVEN_WORDS) << 1 | MAPPED >> 1 & EVEN_WORDS;

  reg active_q, writing_q;

  wire in_reach = reg_addr[11:7] == 0;
  wire known = selected && |(named & (reg_write ? MAPPED : READABLE));

  assign written = named & {32{writing_q}};

  integer w;
  always @(posedge clk) begin
    for (w = 0; w < 32; w = w + 1) named[w] <= in_reach && reg_addr[6:2] == w[4:0];
    active_q <= reg_start;
    selected <= reg_start && exists;
    writing_q <= reg_start && exists && reg_write;
    reg_done <= active_q;
    reg_error <= active_q && !known || writing_q && refuse;
    reg_rdata <= selected || value_is_late ? value : 32'd0;
    if (rst) {active_q, selected, writing_q, reg_done, reg_error, reg_rdata} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* only_an_access_selects : assert (writing_q <= selected && selected <= active_q);
`endif

endmodule

`resetall
