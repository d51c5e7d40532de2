// The board around sonde_hx8k: its flash, and a terminal on its UART. It ends with the firmware.
//
//   +firmware=FILE   the bytes at 1 MiB in the flash
//   +capture=FILE    receives what the UART sends
//   +truth=FILE      receives `PC CYCLES` for each instruction that retires while the firmware's
//                    status is MEASURING, not by way of Sonde
`timescale 1ns / 1ps
`default_nettype none

module sonde_hx8k_bench;
  localparam integer MAX_CYCLES = 20000000;
  localparam integer CYCLES_PER_BIT = 12;  // 1,000,000 baud
  localparam integer FIRMWARE_OFFSET = 'h10_0000, FIRMWARE_BYTES = 'h4_0000;
  // As in firmware/main.c and firmware/link.ld
  localparam [7:0] MEASURING = 8'd1, DONE = 8'd4, FAILED = 8'h40;
  localparam [31:0] RAM_START = 'h0980, RAM_END = 'h2180;

  reg clk = 1'b0, flash_miso;
  wire flash_cs_n, flash_clk, flash_mosi, uart_tx;
  wire [7:0] leds;

  sonde_hx8k board (
      .clk(clk),
      .flash_cs_n(flash_cs_n),
      .flash_clk(flash_clk),
      .flash_mosi(flash_mosi),
      .flash_miso(flash_miso),
      .uart_tx(uart_tx),
      .leds(leds)
  );

  initial forever #42 clk = !clk;

  reg [7:0] flash[0:FIRMWARE_BYTES-1];
  reg [8*1024-1:0] path;
  integer firmware = 0, capture = 0, truth = 0;

  initial begin
    if ($value$plusargs("firmware=%s", path)) firmware = $fopen(path, "rb");
    if ($value$plusargs("capture=%s", path)) capture = $fopen(path, "wb");
    if ($value$plusargs("truth=%s", path)) truth = $fopen(path, "w");
    if (firmware == 0 || capture == 0 || truth == 0 || $fread(flash, firmware) == 0) begin
      $fatal(1, "+firmware must name a file to read, and +capture and +truth files to write");
    end
  end

  // ---- The flash knows only READ, in SPI mode 0.

  integer flash_bits = 0;
  reg [31:0] command;
  wire [31:0] flash_byte = {8'd0, command[23:0]} - FIRMWARE_OFFSET + (flash_bits - 32) / 8;

  always @(posedge flash_clk or posedge flash_cs_n) begin
    flash_bits <= flash_cs_n || !board.resetn ? 0 : flash_bits + 1;
    if (flash_bits < 32) command <= {command[30:0], flash_mosi};
  end

  always @(negedge flash_clk) begin
    if (flash_bits >= 32) begin
      if (command[31:24] != 8'h03 || flash_byte >= FIRMWARE_BYTES) begin
        $fatal(1, "the flash got the command %h", command);
      end
      flash_miso <= flash[flash_byte][7-flash_bits%8];
    end
  end

  // ---- The terminal looks at the middle of each bit.

  localparam integer STOP_BIT = 9 * CYCLES_PER_BIT + CYCLES_PER_BIT / 2;
  integer frame_cycle = 0, bytes = 0;
  reg [7:0] received;

  always @(posedge clk) begin
    if (board.resetn && (frame_cycle != 0 || !uart_tx)) frame_cycle <= frame_cycle + 1;
    if (frame_cycle % CYCLES_PER_BIT == CYCLES_PER_BIT / 2) received <= {uart_tx, received[7:1]};
    if (frame_cycle == STOP_BIT) begin
      if (!uart_tx) $fatal(1, "byte %0d has no stop bit", bytes);
      $fwrite(capture, "%c", received);
      bytes <= bytes + 1;
      frame_cycle <= 0;
    end
  end

  // ---- The truth, and the end

  integer cycles = 0, spent = 0;

  always @(posedge clk) begin
    cycles <= cycles + 1;
    spent <= board.retires ? 0 : spent + 1;
    if (board.resetn) begin
      if (leds == MEASURING && board.retires)
        $fdisplay(truth, "%h %0d", board.retired_pc, spent + 1);
      // The stack lies lowest, so this also finds it overflowing.
      if (board.to_ram_q && (board.address < RAM_START || board.address >= RAM_END)) begin
        $fatal(1, "the core went outside the RAM, to %h", board.address);
      end
      if (leds >= FAILED || cycles == MAX_CYCLES) begin
        $fatal(1, "the LEDs show %b in cycle %0d, at %h", leds, cycles, board.retired_pc);
      end
      if (leds == DONE && frame_cycle == 0) begin
        $fclose(capture);
        $fclose(truth);
        $display("In %0d cycles, the firmware sent %0d bytes through the UART.", cycles, bytes);
        $finish;
      end
    end
  end
endmodule

`resetall
