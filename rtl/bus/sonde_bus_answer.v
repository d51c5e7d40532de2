// Remembers each write burst until its response, and tells its client. All bursts have one ID, so
// responses come in order.
`default_nettype none

module sonde_bus_answer #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer BEAT_BITS = 3
) (
    input wire clk,
    input wire rst,
    input wire burst_valid,  // at most every third cycle
    input wire [AXI_ADDR_WIDTH-1:BEAT_BITS] burst_addr,
    input wire [7:0] burst_length,
    input wire burst_client,
    input wire [4:0] burst_tag,
    input wire burst_final,
    input wire burst_refused,  // it gets no response from the bus
    input wire swallowing,  // a refused burst has beats to come
    output wire room,  // for one more burst after this cycle's
    output wire idle,
    output reg [1:0] answer_valid,
    output reg answer_error,
    output reg answer_final,
    output reg [4:0] answer_tag,
    output reg [12:0] answer_end,
    output reg [1:0] fault,
    output wire [AXI_ADDR_WIDTH-1:0] fault_addr,
    output wire fault_client,
    input wire [1:0] m_axi_bresp,
    input wire m_axi_bvalid,
    output wire m_axi_bready
);

  localparam integer COUNT_BITS = $clog2(AXI_MAX_OUTSTANDING + 1);
  localparam integer OFFSET_BITS = 12 - BEAT_BITS;
  localparam [1:0] OUTSIDE_WINDOW = 2'd1;

  reg [COUNT_BITS-1:0] count_q;
  reg [1:0] response_q;
  reg responded_q, pop_q;

  wire [AXI_ADDR_WIDTH-1:BEAT_BITS] addr;
  wire [7:0] length;
  wire [4:0] tag;
  wire valid, is_final, refused, unused_empty;

  sonde_fifo #(
      .WIDTH(AXI_ADDR_WIDTH - BEAT_BITS + 16),
      .ENTRIES(AXI_MAX_OUTSTANDING < 8 ? 8 : AXI_MAX_OUTSTANDING)  // fewer would become flip-flops
  ) u_bursts (
      .clk(clk),
      .rst(rst),
      .push(burst_valid),
      .push_data({burst_addr, burst_length, burst_client, burst_tag, burst_final, burst_refused}),
      .pop(pop_q),
      .valid(valid),
      .data({addr, length, fault_client, tag, is_final, refused}),
      .empty(unused_empty)
  );

  // The head is settled in one cycle and popped in the next, in which `fault` names its address.
  wire settle = valid && !pop_q && (refused ? !swallowing : responded_q);
  wire [1:0] cause = refused ? OUTSIDE_WINDOW : response_q & {2{response_q[1]}};
  wire [COUNT_BITS-1:0] limit = AXI_MAX_OUTSTANDING[COUNT_BITS-1:0];

  assign room = burst_valid ? count_q != limit - 1'b1 : count_q != limit;
  assign idle = count_q == 0 && !burst_valid;
  assign fault_addr = {addr, {BEAT_BITS{1'b0}}};
  assign m_axi_bready = !responded_q;

  always @(posedge clk) begin
    if (!responded_q) response_q <= m_axi_bresp;
    responded_q <= responded_q ? !(settle && !refused) : m_axi_bvalid;
    pop_q <= settle;
    fault <= settle ? cause : 2'd0;
    if (burst_valid != pop_q) count_q <= count_q + {{COUNT_BITS - 1{pop_q}}, 1'b1};

    answer_valid <= {2{settle}} & {fault_client, !fault_client};
    answer_error <= cause != 0;
    answer_final <= is_final;
    answer_tag <= tag;
    answer_end <= {
      {1'b0, addr[11:BEAT_BITS]} + {{OFFSET_BITS - 7{1'b0}}, length} + 1'b1, {BEAT_BITS{1'b0}}
    };

    if (rst) {count_q, responded_q, pop_q, fault, answer_valid} <= 0;
  end

endmodule

`resetall
