// An address channel of the memory port: its handshake, the shape of its bursts, and the window.
`default_nettype none

module sonde_address_rules #(
    parameter integer AXI_DATA_WIDTH = 32,
    parameter integer AXI_ADDR_WIDTH = 32,
    parameter integer BURST_BITS = 4
) (
    input wire clk,
    input wire rst,
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire valid,
    input wire ready,
    input wire [AXI_ADDR_WIDTH-1:0] addr,
    input wire [7:0] len,
    input wire [10:0] attributes,
    output wire taken
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  wire legal, begins;

  sonde_channel_rules #(
      .WIDTH(AXI_ADDR_WIDTH + 19)
  ) u_channel (
      .payload({addr, len, attributes}),
      .*
  );

  // AXI forbids withdrawing an offer, so the window that counts is the one just before it.
  reg [AXI_ADDR_WIDTH-1:12] first_q = 0, last_q = 0;
  reg enable_q = 1'b0;
  always @(posedge clk) {enable_q, first_q, last_q} <= {window_enable, window_first, window_last};

  wire [AXI_ADDR_WIDTH-1:12] page = addr[AXI_ADDR_WIDTH-1:12];
  wire [8:0] last_beat = addr[BEAT_BITS+:BURST_BITS] + len;

  always @*
    if (!rst) begin
      address_stands_until_taken : assert (legal);
      // The boundary divides 4 KiB, so a burst also stays in the page of its first byte.
      burst_crosses_no_boundary : assert (!begins || last_beat < 1 << BURST_BITS);
      burst_is_aligned : assert (!begins || addr[BEAT_BITS-1:0] == 0);
      burst_is_in_the_window : assert (!begins || enable_q && page >= first_q && page <= last_q);

      longest_burst_in_the_last_page :
      cover (begins && len == (1 << BURST_BITS) - 1 && page == last_q && page != first_q);
    end

endmodule

`resetall
