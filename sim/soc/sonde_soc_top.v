// Runs the example SoC until its cores have ended, then dumps the shared memory as a debugger would.
//
//   +core0=FILE +core1=FILE   the programs, for $readmemh
//   +dump=FILE                receives the shared memory
//   +options=N                the word that the cores can read; firmware/soc.h has its bits
//   +truth=FILE               receives what the cores did, not by way of Sonde: a line for each
//                             instruction, `TIME CORE PC CYCLES LOADS WAITS`, with the PC in hex.
//                             It retired at Sonde's TIME, and took CYCLES since the one before
//   +fault=CYCLE              raises an output of Sonde from then on, to test the lockstep
//
// It prints what happened, one `name value` a line.
`timescale 1ns / 1ps
`default_nettype none

module sonde_soc_top;
  localparam integer MAX_CYCLES = 2000000;
  // Long enough for a trap to reach Sonde and lower `idle`.
  localparam integer QUIET_CYCLES = 64;

  reg aclk = 1'b0, aresetn = 1'b0;
  reg [31:0] options = 0;
  wire [1:0] trapped, exited;
  wire [63:0] exit_codes;
  wire idle;

  sonde_soc soc (
      .aclk(aclk),
      .aresetn(aresetn),
      .options(options),
      .trapped(trapped),
      .exited(exited),
      .exit_codes(exit_codes),
      .idle(idle)
  );

  initial forever #5 aclk = !aclk;

  reg [8*1024-1:0] path;
  integer word, dump, fault, truth;

  initial begin
    for (word = 0; word < soc.core0.RAM_WORDS; word = word + 1) begin
      soc.core0.ram[word] = 0;
      soc.core1.ram[word] = 0;
    end
    if ($value$plusargs("core0=%s", path)) $readmemh(path, soc.core0.ram);
    if ($value$plusargs("core1=%s", path)) $readmemh(path, soc.core1.ram);
    if (!$value$plusargs("options=%d", options)) options = 0;
    if (!$value$plusargs("fault=%d", fault)) fault = -1;
    truth = 0;
    if ($value$plusargs("truth=%s", path)) begin
      truth = $fopen(path, "w");
      if (truth == 0) $fatal(1, "+truth=FILE must name a file that can be written");
    end
    dump = 0;
    if ($value$plusargs("dump=%s", path)) dump = $fopen(path, "wb");
    if (dump == 0) $fatal(1, "+dump=FILE must name a file that can be written");
  end

  integer cycles = 0, core0_cycles = 0, quiet_cycles = 0;
  wire [1:0] ended = exited | trapped;
  wire core0_busy = soc.core0_runs_q && !ended[0];

  // Sonde's time is 0 in the first cycle after reset.
  wire [1:0] runs = {aresetn, soc.core0_runs_q && aresetn};
  wire [1:0] retires = {soc.core1.rvfi_valid, soc.core0.rvfi_valid};
  wire [1:0] loads = {soc.core1.rvfi_insn[6:0] == 7'd3, soc.core0.rvfi_insn[6:0] == 7'd3};
  wire [1:0] waits = {soc.core1.waits, soc.core0.waits};
  wire [63:0] pcs = {soc.core1.rvfi_pc_rdata, soc.core0.rvfi_pc_rdata};

  for (genvar core = 0; core < 2; core = core + 1) begin : g_truth
    integer spent = 0, waited = 0;
    always @(posedge aclk) begin
      if (runs[core] && retires[core] && truth != 0) begin
        $fdisplay(truth, "%0d %0d %h %0d %0d %0d", cycles - 1, core, pcs[32*core+:32], spent + 1,
                  loads[core], waited + {31'd0, waits[core]});
      end
      spent <= runs[core] && !retires[core] ? spent + 1 : 0;
      waited <= runs[core] && !retires[core] ? waited + {31'd0, waits[core]} : 0;
    end
  end

  always @(posedge aclk) begin
    aresetn <= 1'b1;
    cycles <= cycles + 1;
    if (aresetn && core0_busy) core0_cycles <= core0_cycles + 1;
    quiet_cycles <= aresetn && ended[1] && !core0_busy && idle ? quiet_cycles + 1 : 0;
    if (cycles + 1 == fault) force soc.sonde.trigger_out = 1'b1;
    if (cycles == MAX_CYCLES) begin
      $fatal(1, "no end: the cores access %h and %h, with exit codes %0d and %0d, and idle is %b",
             soc.core0.bus_address, soc.bus_address, exit_codes[0+:32], exit_codes[32+:32], idle);
    end
    if (quiet_cycles == QUIET_CYCLES) begin
      for (word = 0; word < soc.memory.WORDS; word = word + 1) begin
        $fwrite(dump, "%u", soc.memory.ram[word]);
      end
      $fclose(dump);
      if (truth != 0) $fclose(truth);
      $display("cycles %0d", cycles);
      $display("core0_cycles %0d", core0_cycles);
      $display("core0_trapped %0d", trapped[0]);
      $display("core1_trapped %0d", trapped[1]);
      $display("core0_exit_code %0d", exit_codes[0+:32]);
      $display("core1_exit_code %0d", exit_codes[32+:32]);
      $display("memory_bytes_read %0d", soc.memory.bytes_read_q);
      $display("memory_bytes_written %0d", soc.memory.bytes_written_q);
      $finish;
    end
  end
endmodule

`resetall
