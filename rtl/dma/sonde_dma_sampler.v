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
    output wire [15:0] sample_tail
);

  reg [AXI_ADDR_WIDTH-1:4] base_q;
  reg [31:0] period_q;
  reg [15:0] slot_q, unread_q, not_tail_q;
  reg armed_q, overwrite_q, waiting_q, room_q, wrap_q, some_left_q, fresh_q, endless_q, saturated_q;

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

  wire none_left;

  sonde_countdown #(
      .WIDTH(32)
  ) u_left (
      .clk(clk),
      .enable(set_word[1] || take),
      .counting(sampling),
      .value(new_records),
      .zero(none_left)
  );

  wire [24:0] missed_more = {1'b0, missed} + 1'b1;

  assign sample_tail = ~not_tail_q;
  assign due = armed_q && waiting_q && room_q;
  assign sample_flags = {answered && answered_error, ending, answered};

  always @(posedge clk) begin
    if (set_word[0]) period_q <= new_period;
    if (set_word[2]) slots <= new_slots;
    if (arm) begin
      {base_q, tag, first, count} <= {packet_addr, packet_tag, packet_first, packet_count};
      {clear, overwrite_q} <= {packet_clear, packet_overwrite};
    end

    // A record takes longer than these need to settle after `take`.
    unread_q <= number[15:0] - sample_tail;
    room_q <= overwrite_q || unread_q != slots;
    wrap_q <= slot_q == slots;

    if (take) begin
      number <= number + 1'b1;
      slot_q <= slot_q + 1'b1;
    end
    if (fresh_q || sent) addr <= fresh_q || wrap_q ? base_q : end_addr;
    if (arm || sent && wrap_q) slot_q <= 0;

    // A tick is missed if the one before it still waits.
    waiting_q <= armed_q && (tick || waiting_q && !take);
    if (tick && waiting_q && !saturated_q) missed <= missed_more[23:0];
    saturated_q <= missed_more[24] && !take;  // in time, as ticks are two cycles apart or more
    if (arm || take) missed <= 0;

    if (answered) sample_head <= sample_head + 1'b1;
    if (set_tail) not_tail_q <= ~new_tail;
    if (arm || rst) {number, sample_head, not_tail_q} <= {64'd0, 16'hFFFF};

    // A sampler that has none left before its first record has no limit.
    fresh_q <= arm;
    some_left_q <= !none_left;
    if (fresh_q) endless_q <= none_left;
    armed_q <= arm || armed_q && !sample_stop && (fresh_q || some_left_q || endless_q);
    sampling <= arm || sampling && !ending;
    if (rst) {armed_q, sampling} <= 0;
  end

endmodule

`resetall
