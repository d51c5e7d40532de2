// Plants a fault in one block of a running simulation: +fault=NAME. From cycle 200 on it waits until
// an output of that block means something, says in which cycle, and corrupts it.
// With +power_up, it also shows a register and a word of RAM before the first edge.
`default_nettype none
`timescale 1ns / 1ps

module sonde_faults;

  tb_top tb_top ();

  reg [8*8-1:0] fault;
  reg [63:0] cycle = 0;
  reg [31:0] wrong;
  reg planted = 0;

  initial if (!$value$plusargs("fault=%s", fault)) fault = 0;

  initial begin
    #1;
    if (fault == "power_up") begin
      $display("register %h", tb_top.dut.u_timebase.time_out);
      $display("RAM %h", tb_top.dut.g_counters.u_bank.u_values.u_values.memory[1]);
    end
  end

  task automatic announce;
    begin
      $display("planted in cycle %0d", cycle);
      planted = 1;
    end
  endtask

  always @(posedge tb_top.aclk) begin
    #1 cycle = cycle + 1;
    if (cycle >= 200 && !planted) begin
      if (fault == "bank" && tb_top.dut.g_counters.u_bank.word_valid) begin
        announce;
        wrong = tb_top.dut.g_counters.u_bank.word ^ 32'h100;
        force tb_top.dut.g_counters.u_bank.word = wrong;
      end
      if (fault == "dma" && tb_top.dut.g_counters.u_dma.write_valid) begin
        announce;
        wrong = tb_top.dut.g_counters.u_dma.write_addr + 32'h10;
        force tb_top.dut.g_counters.u_dma.write_addr = wrong;
      end
      if ((fault == "trace" || fault == "unknown") && tb_top.dut.g_trace.u_trace.write_valid) begin
        announce;
        wrong = tb_top.dut.g_trace.u_trace.write_data ^ {fault == "trace" ? 1'b1 : 1'bx, 31'd0};
        force tb_top.dut.g_trace.u_trace.write_data = wrong;
      end
    end
  end

endmodule

`resetall
