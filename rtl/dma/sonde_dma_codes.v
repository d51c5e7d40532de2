// The FIFO_CODE registers: the completion codes of each FIFO's last 128 packets.
`default_nettype none

module sonde_dma_codes #(
    parameter integer INJECTION_FIFOS = 2
) (
    input wire clk,
    input wire rst,
    input wire reg_start,
    input wire [2:0] reg_fifo,
    input wire [6:0] reg_entry,
    output reg reg_done,
    output reg [3:0] reg_code,
    input wire [INJECTION_FIFOS-1:0] complete,
    input wire [3:0] complete_code,
    input wire [7*INJECTION_FIFOS-1:0] next_entry,
    input wire [INJECTION_FIFOS-1:0] lapped
);

  localparam integer ADDR_BITS = $clog2(128 * INJECTION_FIFOS);

  reg waiting_q, read_q, known_q;

  wire [9:0] write_addr;
  wire [9:0] read_addr = {reg_fifo, reg_entry};
  wire [3:0] code;
  wire write = complete != 0;
  wire read = waiting_q && !write;
  wire unused_addr = |{write_addr, read_addr};

  sonde_encode #(
      .COUNT(INJECTION_FIFOS),
      .BITS(3)
  ) u_fifo (
      .one_hot(complete),
      .index(write_addr[9:7])
  );

  sonde_select #(
      .COUNT(INJECTION_FIFOS),
      .WIDTH(7)
  ) u_entry (
      .select(complete),
      .elements(next_entry),
      .element(write_addr[6:0])
  );

  sonde_ram #(
      .WIDTH(4),
      .DEPTH(128 * INJECTION_FIFOS)
  ) u_codes (
      .clk(clk),
      .write(write),
      .write_addr(write_addr[ADDR_BITS-1:0]),
      .write_data(complete_code),
      .read(read),
      .read_addr(read_addr[ADDR_BITS-1:0]),
      .read_data(code)
  );

  integer f;
  always @(posedge clk) begin
    waiting_q <= reg_start || waiting_q && write;
    read_q <= read;
    known_q <= 1'b0;
    for (f = 0; f < INJECTION_FIFOS; f = f + 1)
    if (read && reg_fifo == f[2:0]) known_q <= lapped[f] || reg_entry < next_entry[7*f+:7];
    reg_done <= read_q;
    reg_code <= known_q ? code : 4'd0;
    if (rst) {waiting_q, read_q, known_q, reg_done, reg_code} <= 0;
  end

endmodule

`resetall
