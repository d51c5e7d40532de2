// Runs the SoC until it is killed, with pins.c at its pins.
//
//   +firmware=FILE   the program, for $readmemh
//   +jtag=PATH       the Unix socket on which OpenOCD's remote_bitbang finds the JTAG port
//   +uart=N          the open file descriptor that receives the UART's bytes
`timescale 1ns / 1ps
`default_nettype none

module sonde_jtag_top;
  localparam integer CYCLES_PER_UART_BYTE = 40;

  import "DPI-C" function void pins_listen(input string path);
  import "DPI-C" function int pins_jtag(input bit tdo);
  import "DPI-C" function void pins_uart(
    input int file,
    input byte data
  );

  reg aclk = 1'b0, aresetn = 1'b1;
  // One variable, since Verilator would repeat the call for each part of a concatenation.
  reg [2:0] jtag = 3'b010;
  wire tdo, uart_valid;
  wire [7:0] uart_data;
  integer uart = 1, uart_busy = 0;

  sonde_jtag_soc soc (
      .aclk(aclk),
      .aresetn(aresetn),
      .tck(jtag[2]),
      .tms(jtag[1]),
      .tdi(jtag[0]),
      .tdo(tdo),
      .uart_valid(uart_valid),
      .uart_ready(uart_busy == 0),
      .uart_data(uart_data)
  );

  initial forever #5 aclk = !aclk;

  // The core's reset is asynchronous, so it needs an edge.
  initial begin
    string path;
    for (int word = 0; word < soc.core.RAM_WORDS; word++) soc.core.ram[word] = 0;
    if (!$value$plusargs("firmware=%s", path)) $fatal(1, "+firmware=FILE is missing");
    $readmemh(path, soc.core.ram);
    if (!$value$plusargs("jtag=%s", path)) $fatal(1, "+jtag=PATH is missing");
    pins_listen(path);
    void'($value$plusargs("uart=%d", uart));
    #2 aresetn = 1'b0;
    #40 aresetn = 1'b1;
  end

  always @(posedge aclk) begin
    jtag <= 3'(pins_jtag(tdo));
    if (uart_busy != 0) begin
      uart_busy <= uart_busy - 1;
    end else if (uart_valid && $time > 50) begin
      pins_uart(uart, uart_data);
      uart_busy <= CYCLES_PER_UART_BYTE - 1;
    end
  end
endmodule

`resetall
