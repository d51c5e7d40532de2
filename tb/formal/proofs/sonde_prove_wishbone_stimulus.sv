// The Wishbone stimulus port answers every access in bounded time, however long its source stalls.
`default_nettype none

module sonde_prove_wishbone_stimulus (
    input wire clk,
    input wire s_wb_cyc,
    input wire s_wb_stb,
    input wire s_wb_we,
    input wire [25:0] s_wb_adr,
    input wire [31:0] s_wb_dat_w,
    input wire [3:0] s_wb_sel,
    input wire trace_ready
);

  localparam integer TIMEOUT = 3, LONGEST_STALL = 12 + TIMEOUT;

  wire [31:0] s_wb_dat_r, trace_payload;
  wire [7:0] trace_channel, trace_id;
  wire [3:0] trace_class, trace_length;
  wire rst, s_wb_stall, s_wb_ack, s_wb_err, trace_valid;

  sonde_first_cycle u_reset (.*);
  sonde_wishbone_stimulus #(
      .TRACE_PAYLOAD_WORDS(1),
      .STACK_WORDS(8),
      .TIMEOUT(TIMEOUT)
  ) u_port (
      .aclk(clk),
      .aresetn(!rst),
      .*
  );

  reg [4:0] stalled_q;
  reg wanted_q;  // a master has held its strobe since the access began

  wire holds = s_wb_cyc && s_wb_stb;
  wire answers = s_wb_ack || s_wb_err;

  always @(posedge clk) begin
    stalled_q <= !rst && s_wb_stall ? stalled_q + 1'b1 : 0;
    wanted_q <= !rst && holds && !answers && (wanted_q || !s_wb_stall);
  end

  always @*
    if (!rst) begin
      bus_is_never_held_for_long : assert (stalled_q <= LONGEST_STALL);
      stall_ends_with_the_answer : assert (!wanted_q || s_wb_stall);
      answer_has_an_access : assert (!answers || s_wb_stall && !(s_wb_ack && s_wb_err));

      access_stalls_longest : cover (stalled_q == LONGEST_STALL);
    end

endmodule

`resetall
