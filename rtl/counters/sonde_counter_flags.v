// Each counter's sticky flags, their enables and its generation, in RAM. Only a sweep writes them,
// so a write by software and a new crossing meet in one place, where the crossing wins.
`default_nettype none

module sonde_counter_flags #(
    parameter integer COUNTERS = 64
) (
    input wire clk,
    input wire rst,
    input wire wiping,
    input wire [$clog2(COUNTERS)-1:0] index3,
    input wire [$clog2(COUNTERS)-1:0] index4,
    input wire visit4,
    input wire crossed4,
    input wire wrapped4,
    input wire upper_changed4,
    input wire reg_flags4,  // software writes FLAGS
    input wire [3:0] reg_wdata,
    output wire [31:0] flags_register4,
    input wire clear_alert,
    output reg alert,
    output reg [$clog2(COUNTERS)-1:0] alert_index,
    output reg trigger
);

  wire [11:0] generation;
  wire [1:0] old_enables, old_flags;
  reg [$clog2(COUNTERS)-1:0] index5_q;
  reg alerting5_q;

  wire [1:0] raised = {wrapped4, crossed4};
  wire [1:0] flags = raised | old_flags & ~(reg_flags4 ? reg_wdata[1:0] : 2'd0);
  wire [1:0] enables = reg_flags4 ? reg_wdata[3:2] : old_enables;

  assign flags_register4 = {4'd0, generation, 12'd0, old_enables, old_flags | raised};

  sonde_ram #(
      .WIDTH(16),
      .DEPTH(COUNTERS)
  ) u_flags (
      .clk(clk),
      .write(visit4),
      .write_addr(index4),
      .write_data(wiping ? 16'd0 : {generation + {11'd0, upper_changed4}, enables, flags}),
      .read(1'b1),
      .read_addr(index3),
      .read_data({generation, old_enables, old_flags})
  );

  always @(posedge clk) begin
    trigger <= visit4 && !wiping && old_enables[1] && raised != 0;
    alerting5_q <= visit4 && !wiping && enables[0] && flags != 0;
    index5_q <= index4;
    alert <= alerting5_q || alert && !clear_alert;
    if (alerting5_q) alert_index <= index5_q;
    if (rst) {trigger, alerting5_q, alert, alert_index} <= 0;
  end

endmodule

`resetall
