// Remembers each write burst until its response, and tells its client. All bursts have one ID, so
// responses come in order.
`default_nettype none

module sonde_bus_answer #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer AXI_MAX_OUTSTANDING = 32,
    parameter integer BEAT_BITS = 3  // address bits within a beat
) (
    input wire clk,
    input wire rst,
    // A new burst, from sonde_bus_write
    input wire burst_valid,  // at most every third cycle
    input wire [AXI_ADDR_WIDTH-1:BEAT_BITS] burst_addr,
    input wire [7:0] burst_length,  // as AWLEN
    input wire burst_client,
    input wire [4:0] burst_tag,
    input wire burst_final,  // it ends its transfer
    input wire burst_refused,  // it is outside the window, and gets no response from the bus
    input wire swallowing,  // a refused burst has beats to come
    output wire room,  // for one more burst after this cycle's
    output wire idle,
    // The answer to each burst
    output reg [1:0] answer_valid,  // a pulse for its client
    output reg answer_error,
    output reg answer_final,
    output reg [4:0] answer_tag,
    output reg [12:0] answer_end,  // offset in its page of the byte after it
    // With that answer, for BUS_ERROR
    output reg [1:0] fault,  // a cause, or 0
    output wire [AXI_ADDR_WIDTH-1:0] fault_addr,
    output wire fault_client,
    // AXI4
    input wire [1:0] m_axi_bresp,
    input wire m_axi_bvalid,
    output wire m_axi_bready
);

  `include "sonde_regs.vh"

  localparam integer COUNT_BITS = $clog2(AXI_MAX_OUTSTANDING + 1);
  localparam integer ENTRY_BITS = AXI_ADDR_WIDTH - BEAT_BITS + 16;
  localparam integer OFFSET_BITS = 12 - BEAT_BITS;
  localparam [COUNT_BITS-1:0] LIMIT = AXI_MAX_OUTSTANDING[COUNT_BITS-1:0];

  reg [COUNT_BITS-1:0] count_q;  // bursts in the queue
  reg [1:0] response_q;
  reg responded_q;  // `response_q` waits for its burst to reach the head
  reg pop_q;

  // The oldest burst
  wire [AXI_ADDR_WIDTH-1:BEAT_BITS] addr;
  wire [7:0] length;
  wire [4:0] tag;
  wire valid, client, is_final, refused;

  wire [ENTRY_BITS-1:0] oldest;
  wire [ENTRY_BITS-1:0] newest = {
    burst_addr, burst_length, burst_client, burst_tag, burst_final, burst_refused
  };

  assign {addr, length, client, tag, is_final, refused} = oldest;

  generate
    if (AXI_MAX_OUTSTANDING == 1) begin : g_single
      // Until there is room, sonde_bus_write holds the burst, so it needs no queue.
      reg valid_q;
      always @(posedge clk) valid_q <= !rst && count_q != 0 && !pop_q;
      assign {valid, oldest} = {valid_q, newest};
    end else begin : g_queue
      wire unused_empty;

      sonde_fifo #(
          .WIDTH(ENTRY_BITS),
          .ENTRIES(AXI_MAX_OUTSTANDING < 8 ? 8 : AXI_MAX_OUTSTANDING)  // fewer become flip-flops
      ) u_bursts (
          .clk(clk),
          .rst(rst),
          .push(burst_valid),
          .push_data(newest),
          .pop(pop_q),
          .valid(valid),
          .data(oldest),
          .empty(unused_empty)
      );
    end
  endgenerate

  // The head is settled in one cycle and popped in the next, in which `fault` names its address.
  wire outcome_known = refused ? !swallowing : responded_q;
  wire settle = valid && !pop_q && outcome_known;
  wire [1:0] cause = refused ? SONDE_FAULT_CAUSE_WINDOW :
      response_q[1] ? response_q : SONDE_FAULT_CAUSE_NONE;
  wire [OFFSET_BITS:0]
      end_beat = {1'b0, addr[11:BEAT_BITS]} + {{OFFSET_BITS - 7{1'b0}}, length} + 1'b1;
  wire [COUNT_BITS-1:0] plus_or_minus_1 = {{COUNT_BITS - 1{pop_q}}, 1'b1};

  assign room = burst_valid ? count_q != LIMIT - 1'b1 : count_q != LIMIT;
  assign idle = count_q == 0 && !burst_valid;
  assign {fault_addr, fault_client} = {addr, {BEAT_BITS{1'b0}}, client};
  assign m_axi_bready = !responded_q;

  always @(posedge clk) begin
    if (!responded_q) {responded_q, response_q} <= {m_axi_bvalid, m_axi_bresp};
    else if (settle && !refused) responded_q <= 1'b0;
    pop_q <= settle;
    if (burst_valid != pop_q) count_q <= count_q + plus_or_minus_1;

    fault <= settle ? cause : SONDE_FAULT_CAUSE_NONE;
    answer_valid <= {settle && client, settle && !client};
    answer_error <= cause != SONDE_FAULT_CAUSE_NONE;
    {answer_final, answer_tag, answer_end} <= {is_final, tag, end_beat, {BEAT_BITS{1'b0}}};

    if (rst) {count_q, responded_q, pop_q, fault, answer_valid} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* only_an_entry_is_popped : assert (!pop_q || valid);
`endif

endmodule

`resetall
