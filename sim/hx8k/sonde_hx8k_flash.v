// Reads words from an SPI flash, at half the clock rate. The flash stays selected after a word, so
// the next one needs no command: it takes 64 cycles, and any other 128.
`default_nettype none

module sonde_hx8k_flash #(
    // Of word 0 in the flash, a multiple of 256 KiB. The bitstream lies below.
    parameter [23:0] OFFSET = 24'h10_0000
) (
    input wire clk,
    input wire resetn,

    input wire valid,
    input wire [15:0] word,
    output reg ready,
    output wire [31:0] rdata,
    // A pulse for each word that needs a command
    output wire seeks,

    output reg flash_cs_n,
    output reg flash_clk,
    output wire flash_mosi,
    input wire flash_miso
);
  localparam [7:0] READ = 8'h03;

  reg busy_q;
  reg [5:0] bits_q;  // still to move, less one
  reg [15:0] next_word_q;
  reg [31:0] shift_q;

  wire asked = valid && !busy_q && !ready;
  wire follows = !flash_cs_n && word == next_word_q;
  wire ends = flash_clk && bits_q == 0;

  assign seeks = asked && flash_cs_n;
  assign flash_mosi = shift_q[31];
  assign rdata = {shift_q[7:0], shift_q[15:8], shift_q[23:16], shift_q[31:24]};

  // Both sides change their data as flash_clk falls, so a bit is taken just before that.
  always @(posedge clk) begin
    if (asked) begin
      flash_cs_n <= !flash_cs_n && !follows;
      busy_q <= flash_cs_n || follows;
      bits_q <= flash_cs_n ? 6'd63 : 6'd31;
      shift_q <= {READ, OFFSET[23:18], word, 2'b00};
    end
    if (flash_clk) begin
      bits_q <= bits_q - 1'b1;
      shift_q <= {shift_q[30:0], flash_miso};
    end
    if (ends) busy_q <= 1'b0;
    if (ready) next_word_q <= word + 1'b1;
    flash_clk <= busy_q && !flash_clk;
    ready <= ends;
    if (!resetn) {flash_cs_n, flash_clk, busy_q, ready} <= 4'b1000;
  end
endmodule

`resetall
