// Runs the Ibex SoC until its firmware exits, then dumps Sonde's memory as a debugger would.
//
//   +program=FILE   for $readmemh
//   +dump=FILE      receives the upper half of the RAM
//   +truth=FILE     receives what the core did while its counters ran, not by way of Sonde:
//                     window FIRST LAST     Sonde's times of the first and the last cycle
//                     pc PC COUNT CYCLES    an instruction, in hex, with the cycles since the one before
//                     latency CYCLES COUNT  accesses to the RAM, from their request to their grant
`timescale 1ns / 1ps
`default_nettype none

module sonde_ibex_top;
  localparam integer MAX_CYCLES = 5000000;
  localparam integer PROGRAM_BYTES = 1 << 17, LATENCIES = 256;

  reg aclk = 1'b0, aresetn = 1'b1;
  wire prints, exits;
  wire [31:0] word;

  sonde_ibex_soc soc (
      .aclk,
      .aresetn,
      .prints,
      .exits,
      .word
  );

  initial forever #5 aclk = !aclk;

  // Ibex's clock is gated, so its asynchronous reset needs an edge.
  initial begin
    #1 aresetn = 1'b0;
    #29 aresetn = 1'b1;
  end

  function automatic integer create(input string name);
    string path;
    create = 0;
    if ($value$plusargs({name, "=%s"}, path)) create = $fopen(path, "wb");
    if (create == 0) $fatal(1, "+%s=FILE must name a file that can be written", name);
  endfunction

  integer dump, truth;
  integer retired[0:PROGRAM_BYTES/2-1], spent[0:PROGRAM_BYTES/2-1], latencies[0:LATENCIES-1];

  initial begin
    string path;
    for (integer i = 0; i < PROGRAM_BYTES / 4; i++) soc.ram[i] = 0;
    for (integer i = 0; i < PROGRAM_BYTES / 2; i++) {retired[i], spent[i]} = 0;
    for (integer i = 0; i < LATENCIES; i++) latencies[i] = 0;
    if ($value$plusargs("program=%s", path)) $readmemh(path, soc.ram);
    dump = create("dump");
    truth = create("truth");
  end

  // Sonde's time is 0 in the first cycle after reset.
  integer now = 0, latest = 0, first = 0, last = 0, waited = 0;
  reg counted_q = 1'b0;
  wire counts = !soc.core.u_ibex_core.cs_registers_i.mcountinhibit[0];
  wire [15:0] at = soc.rvfi_pc_rdata[16:1];

  always @(posedge aclk) begin
    if (aresetn) begin
      now <= now + 1;
      counted_q <= counts;
      // Ibex counts from reset, until the firmware's first instructions stop it.
      if (counts && !counted_q && now > 0) first <= now + 1;
      if (soc.rvfi_valid) latest <= now;
      if (soc.rvfi_valid && counted_q && first != 0) begin
        retired[at] <= retired[at] + 1;
        spent[at] <= spent[at] + now - latest;
        last <= now;
      end
      waited <= soc.core_cyc && !soc.core_ack ? waited + 1 : 0;
      if (soc.core_ack && soc.to_ram && counts && first != 0) begin
        latencies[waited] <= latencies[waited] + 1;
      end

      if (prints) $write("%c", word[7:0]);
      if (now == MAX_CYCLES) $fatal(1, "no end: the core is at %h", soc.rvfi_pc_rdata);
      if (exits && word != 0) $fatal(1, "the firmware failed, with the code %0d", word);
      if (exits) finish();
    end
  end

  task automatic finish;
    for (integer i = soc.RAM_WORDS / 2; i < soc.RAM_WORDS; i++) $fwrite(dump, "%u", soc.ram[i]);
    $fdisplay(truth, "window %0d %0d", first, last);
    for (integer i = 0; i < PROGRAM_BYTES / 2; i++) begin
      if (retired[i] != 0) $fdisplay(truth, "pc %0h %0d %0d", 2 * i, retired[i], spent[i]);
    end
    for (integer i = 0; i < LATENCIES; i++) begin
      if (latencies[i] != 0) $fdisplay(truth, "latency %0d %0d", i, latencies[i]);
    end
    $fclose(dump);
    $fclose(truth);
    $finish;
  endtask
endmodule

`resetall
