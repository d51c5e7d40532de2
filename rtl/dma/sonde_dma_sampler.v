// One FIFO's sampler: a timer, and the place and number of its next record.
`default_nettype none

module sonde_dma_sampler #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer INDEX_BITS = 6
) (
    input wire clk,
    input wire rst,
    // While it is idle, these words of each injection packet of its FIFO land here as they pass
    input wire set_period,
    input wire set_records,
    input wire set_slots,
    input wire [31:0] new_period,
    input wire [31:0] new_records,
    input wire [15:0] new_slots,
    output reg [15:0] slots,
    // That packet starts the sampler, and these are its other fields
    input wire arm,
    input wire [AXI_ADDR_WIDTH-1:4] packet_addr,
    input wire [15:0] packet_tag,
    input wire [INDEX_BITS-1:0] packet_first,
    input wire [INDEX_BITS:0] packet_count,
    input wire packet_clear,
    input wire packet_overwrite,
    // The next record, with the fields of docs/format.md
    output wire due,  // a tick waits, and the ring has room
    input wire in_job,  // the engine works on it
    input wire take,  // it has read `missed`
    input wire numbered,  // and, later, `number`
    output reg [AXI_ADDR_WIDTH-1:4] addr,
    output reg [15:0] tag,
    output reg [INDEX_BITS-1:0] first,
    output reg [INDEX_BITS:0] count,
    output reg clear,
    output reg [31:0] number,
    output reg [23:0] missed,
    input wire sent,  // the record has left, and ends at `end_addr`
    input wire [AXI_ADDR_WIDTH-1:4] end_addr,
    input wire answered,  // memory has answered the oldest record in flight
    // The FIFO's registers
    input wire sample_stop,
    input wire set_tail,
    input wire [15:0] new_tail,
    output reg sampling,  // it ticks, or has records in flight
    output wire sample_ends,  // the last cycle of that
    output reg [31:0] sample_head,
    output wire [15:0] sample_tail
);

  // ---- From arming to the end

  reg armed_q;  // the timer runs
  reg just_armed_q, some_left_q, endless_q;

  wire none_left;

  sonde_countdown #(
      .WIDTH(32)
  ) u_left (
      .clk(clk),
      .enable(set_records || take),
      .counting(sampling),
      .value(new_records),
      .zero(none_left)
  );

  // Fewer than 128 records are ever in flight, so the low bits tell.
  wire all_answered = sample_head[6:0] == number[6:0];
  wire wants_records = just_armed_q || some_left_q || endless_q;

  assign sample_ends = sampling && !armed_q && !in_job && all_answered;

  always @(posedge clk) begin
    if (arm) {tag, first, count, clear} <= {packet_tag, packet_first, packet_count, packet_clear};
    just_armed_q <= arm;
    some_left_q <= !none_left;
    // A sampler that has none left before its first record has no limit.
    if (just_armed_q) endless_q <= none_left;
    armed_q <= arm || armed_q && !sample_stop && wants_records;
    sampling <= arm || sampling && !sample_ends;
    if (rst) {armed_q, sampling} <= 0;
  end

  // ---- The ring. `room_q` and `in_lap_q` follow a record before its last beat can leave.

  reg [AXI_ADDR_WIDTH-1:4] base_q;
  reg [15:0] not_tail_q;  // inverted, as it is only subtracted
  reg overwrite_q, room_q;
  reg in_lap_q;  // low before the first lap, and while a lap's last record is under way

  wire [15:0] unread = number[15:0] + not_tail_q + 1'b1;
  wire no_slot_left;

  sonde_countdown #(
      .WIDTH(16)
  ) u_slots_left (
      .clk(clk),
      .enable(!in_lap_q || take),
      .counting(in_lap_q),
      .value(slots),
      .zero(no_slot_left)
  );

  assign sample_tail = ~not_tail_q;

  always @(posedge clk) begin
    if (set_slots) slots <= new_slots;
    if (arm) {base_q, overwrite_q} <= {packet_addr, packet_overwrite};

    room_q <= overwrite_q || unread != slots;

    if (numbered) number <= number + 1'b1;
    if (just_armed_q || sent) addr <= in_lap_q ? end_addr : base_q;
    in_lap_q <= !arm && (just_armed_q || sent || in_lap_q && !no_slot_left);

    if (answered) sample_head <= sample_head + 1'b1;
    if (set_tail) not_tail_q <= ~new_tail;
    if (arm || rst) {number, sample_head, not_tail_q} <= {64'd0, 16'hFFFF};
  end

  // ---- Ticks. One is missed if the one before it still waits.

  reg [31:0] period_q;
  reg waiting_q, saturated_q;

  wire [24:0] missed_more = {1'b0, missed} + 1'b1;
  wire tick;

  sonde_timer #(
      .WIDTH(32)
  ) u_timer (
      .clk(clk),
      .restart(!armed_q),
      .period(period_q),
      .tick(tick)
  );

  assign due = armed_q && waiting_q && room_q;

  always @(posedge clk) begin
    if (set_period) period_q <= new_period;
    waiting_q <= armed_q && (tick || waiting_q && !take);
    if (tick && waiting_q && !saturated_q) missed <= missed_more[23:0];
    saturated_q <= missed_more[24] && !take;  // in time, as ticks are two cycles apart or more
    if (arm || take) missed <= 0;
  end

`ifdef SONDE_FORMAL
  always @* armed_sampler_is_busy : assert (!armed_q || sampling);
`endif

endmodule

`resetall
