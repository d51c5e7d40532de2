`default_nettype none

// Counts that no run is long enough to reach. Each is put just short of its carry, and goes on.
module sonde_far_counts;

  `include "sonde_regs.vh"

  reg clk = 1'b0, rst = 1'b1;
  always #1 clk = !clk;

  task automatic cycles(input integer count);
    repeat (count) @(negedge clk);
  endtask

  task automatic check(input reg [8*64-1:0] name, input reg [63:0] got, input reg [63:0] wanted);
    if (got === wanted) $display("PASS %0s", name);
    else $display("FAIL %0s: 0x%0h, not 0x%0h", name, got, wanted);
  endtask

  reg [11:2] reg_addr = 0;
  reg reg_start = 1'b0, trace_valid = 1'b0, answer_valid = 1'b0;
  wire [31:0] reg_rdata;
  wire reg_done;

  // Its one source is off, so each event counts as filtered. Each answer ends a block.
  sonde_trace #(
      .TRACE_SOURCES(1),
      .TRACE_BUFFERS(2)
  ) u_trace (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start),
      .reg_write(1'b0),
      .reg_addr(reg_addr),
      .reg_done(reg_done),
      .reg_rdata(reg_rdata),
      .trace_valid(trace_valid),
      .answer_valid(answer_valid),
      .answer_final(1'b0),
      .answer_end(13'h1000)
  );

  task automatic read(input integer offset, output reg [31:0] value);
    begin
      {reg_addr, reg_start} = {offset[11:2], 1'b1};
      cycles(1);
      reg_start = 1'b0;
      while (!reg_done) cycles(1);
      value = reg_rdata;
      cycles(1);
    end
  endtask

  // Ticks every other cycle, and is never served.
  reg [2:0] set_word = 3'b111;
  reg arm = 1'b0;
  wire [23:0] missed;

  sonde_dma_sampler u_sampler (
      .clk(clk),
      .rst(rst),
      .set_word(set_word),
      .new_period(32'd2),
      .new_records(32'd0),
      .arm(arm),
      .sample_stop(1'b0),
      .take(1'b0),
      .missed(missed)
  );

  wire [55:0] now;

  sonde_timebase u_timebase (
      .clk(clk),
      .rst(rst),
      .now(now)
  );

  integer carry_into;
  reg [55:0] wrong_bits = 0;
  reg [31:0] low, high;
  initial begin
    cycles(2);
    rst = 1'b0;
    cycles(40);

    u_trace.u_ring.head = 44'h5_FFFF_F800;
    read(SONDE_TRACE_HEAD_LO, low);
    answer_valid = 1'b1;
    cycles(1);
    answer_valid = 1'b0;
    read(SONDE_TRACE_HEAD_HI, high);
    check("head_is_read_whole_while_it_carries_across_bit_32", {high, low}, 64'h5_FFFF_F800);
    read(SONDE_TRACE_HEAD_LO, low);
    read(SONDE_TRACE_HEAD_HI, high);
    check("head_carries_across_bit_32", {high, low}, 64'h6_0000_0000);

    // The sweep must not be holding the words. Their low bits must equal the low part's zeros.
    while (u_trace.u_tally.word0_q != 2) cycles(1);
    u_trace.u_tally.u_totals.memory[4] = 32'hFFFF_FFF0;
    u_trace.u_tally.u_totals.memory[5] = 32'h7FFF_FFFF;
    trace_valid = 1'b1;
    cycles(21);
    trace_valid = 1'b0;
    read(SONDE_TRACE_TOTAL + SONDE_TRACE_TOTAL_FILTERED_LO, low);
    read(SONDE_TRACE_TOTAL + SONDE_TRACE_TOTAL_FILTERED_HI, high);
    check("trace_total_carries_through_all_64_bits", {high, low}, 64'h8000_0000_0000_0005);

    {set_word, arm} = 4'b0001;
    cycles(1);
    arm = 1'b0;
    cycles(10);
    u_sampler.missed = 24'hFF_FFF0;
    cycles(100);
    check("missed_ticks_saturate", {40'd0, missed}, 64'hFF_FFFF);

    for (carry_into = 16; carry_into <= 56; carry_into = carry_into + 1) begin
      u_timebase.time_out = (56'd1 << carry_into) - 56'd4;
      cycles(8);
      wrong_bits = wrong_bits | now ^ ((56'd1 << carry_into) + 56'd4);
    end
    check("time_carries_through_every_bit", {8'd0, wrong_bits}, 0);
    $finish;
  end

  initial begin
    cycles(10000);
    $display("FAIL far_counts_finish: a register read got no answer");
    $finish;
  end

endmodule

`resetall
