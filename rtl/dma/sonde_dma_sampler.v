// One FIFO's sampler: a timer, and the place and number of its next record.
`default_nettype none

module sonde_dma_sampler #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer INDEX_BITS = 6
) (
    input wire clk,
    input wire rst,
    // While it is idle, words 4 to 6 of each packet of its FIFO land here as they are fetched
    input wire [2:0] set_word,  // slots, records, period
    input wire [31:0] new_period,
    input wire [31:0] new_records,
    input wire [15:0] new_slots,
    output reg [15:0] slots,
    input wire arm,
    input wire [AXI_ADDR_WIDTH-1:4] packet_addr,
    input wire [15:0] packet_tag,
    input wire [INDEX_BITS-1:0] packet_first,
    input wire [INDEX_BITS:0] packet_count,
    input wire packet_clear,
    input wire packet_overwrite,
    input wire sample_stop,
    input wire set_tail,
    input wire [15:0] new_tail,
    // The next record
    output wire due,
    input wire take,
    output reg [AXI_ADDR_WIDTH-1:4] addr,
    output reg [15:0] tag,
    output reg [INDEX_BITS-1:0] first,
    output reg [INDEX_BITS:0] count,
    output reg clear,
    output reg [31:0] number,
    output reg [23:0] missed,
    input wire sent,  // the record has left, and ends at `end_addr`
    input wire [AXI_ADDR_WIDTH-1:4] end_addr,
    input wire answered,
    input wire answered_error,
    output reg sampling,
    output wire [2:0] sample_flags,  // pulses: error, end, record
    output reg [31:0] sample_head,
    output reg [15:0] sample_tail
);

  reg [AXI_ADDR_WIDTH-1:4] base_q;
  reg [31:0] period_q, records_q;
  reg [15:0] slot_q, unread_q;
  reg armed_q, overwrite_q, waiting_q, room_q, wrap_q, took_q, fresh_q, endless_q;

  wire tick;

  sonde_timer #(
      .WIDTH(32)
  ) u_timer (
      .clk(clk),
      .restart(!armed_q),
      .step(1'b1),
      .limit(period_q),
      .tick(tick)
  );

  // Fewer than 128 records are ever in flight, so the low bits tell.
  wire ending = sampling && !armed_q && !take && sample_head[6:0] == number[6:0];

  wire at_limit = number == records_q;

  assign due = armed_q && waiting_q && room_q;
  assign sample_flags = {answered && answered_error, ending, answered};

  always @(posedge clk) begin
    if (set_word[0]) period_q <= new_period;
    if (set_word[1]) records_q <= new_records;
    if (set_word[2]) slots <= new_slots;
    if (arm) begin
      {base_q, tag, first, count} <= {packet_addr, packet_tag, packet_first, packet_count};
      {clear, overwrite_q} <= {packet_clear, packet_overwrite};
    end

    // A record takes longer than these need to settle after `take`.
    unread_q <= number[15:0] - sample_tail;
    room_q <= overwrite_q || unread_q < slots;
    wrap_q <= slot_q == slots;
    took_q <= take;
    if (take) begin
      number <= number + 1'b1;
      slot_q <= slot_q + 1'b1;
    end
    if (fresh_q || sent) addr <= fresh_q || wrap_q ? base_q : end_addr;
    if (arm || sent && wrap_q) slot_q <= 0;

    // A tick is missed if the one before it still waits.
    waiting_q <= armed_q && (tick || waiting_q && !take);
    if (tick && waiting_q && !(&missed)) missed <= missed + 1'b1;
    if (arm || take) missed <= 0;

    if (answered) sample_head <= sample_head + 1'b1;
    if (set_tail) sample_tail <= new_tail;
    if (arm || rst) {number, sample_head, sample_tail} <= 0;

    // A sampler that is at its limit before its first record was asked for 0: no limit.
    fresh_q <= arm;
    if (fresh_q) endless_q <= at_limit;
    armed_q <= arm || armed_q && !sample_stop && !(took_q && at_limit && !endless_q);
    sampling <= arm || sampling && !ending;
    if (rst) {armed_q, sampling} <= 0;
  end

endmodule

`resetall
