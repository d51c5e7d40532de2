// Finds the transactions on a Wishbone B4 bus, for its monitors. Outputs are of this very cycle.
//
// On a classic bus a transaction is a transfer, or a whole burst as CTI marks it, and it begins
// with its first strobe. On a pipelined bus it is one request, and begins when that is taken.
// Either ends with its last answer, which may come in the cycle in which it begins.
`default_nettype none

module sonde_wishbone_watch #(
    parameter integer PIPELINED = 0,
    // Most transactions that are open in one cycle: 1 on a classic bus
    parameter integer MOST = 1
) (
    input wire aclk,
    input wire aresetn,

    input wire wb_cyc,
    input wire wb_stb,
    input wire wb_we,
    input wire [2:0] wb_cti,
    input wire wb_stall,
    input wire wb_ack,
    input wire wb_err,

    output wire begins,
    output wire stalls,  // a request waits: for its answer on a classic bus, else to be taken
    output wire moves,  // the bytes of wb_sel count now
    output wire ends,  // the oldest transaction
    output wire ends_write,  // and that is a write
    output wire aborts  // the master gives up all open transactions
);
  generate
    if (PIPELINED != 0 && PIPELINED != 1) begin : g_bad_pipelined
      PIPELINED_must_be_0_or_1 unsupported ();
    end
  endgenerate

  localparam [2:0] CONSTANT = 3'b001, INCREMENTING = 3'b010;

  wire requests = wb_cyc && wb_stb;
  wire answer = wb_ack || wb_err;

  generate
    if (PIPELINED == 0) begin : g_classic
      reg open_q, in_burst_q, writing_q;
      wire continues = (wb_cti == CONSTANT || wb_cti == INCREMENTING) && !wb_err;

      assign begins = requests && !open_q;
      assign stalls = requests && !answer;
      assign moves = requests && answer;
      assign ends = moves && !continues;
      assign ends_write = open_q ? writing_q : wb_we;
      // Within a burst, a low STB is the master's wait state.
      assign aborts = open_q && !(wb_cyc && (wb_stb || in_burst_q));

      always @(posedge aclk) begin
        open_q <= aresetn && (open_q || begins) && !ends && !aborts;
        in_burst_q <= moves || (in_burst_q && open_q);
        if (begins) writing_q <= wb_we;
      end

      wire unused = &{1'b0, wb_stall};
    end else begin : g_pipelined
      reg [$clog2(MOST+1)-1:0] open_q;
      // WE of the latest requests, the newest in bit 0
      reg [MOST-1:0] writes_q;
      wire [MOST:0] writes = {writes_q, wb_we};

      assign begins = requests && !wb_stall;
      assign stalls = requests && wb_stall;
      assign moves = begins;
      assign ends = wb_cyc && answer && (open_q != 0 || begins);
      assign ends_write = writes[open_q];
      assign aborts = open_q != 0 && !wb_cyc;

      always @(posedge aclk) begin
        if (begins) writes_q <= writes[MOST-1:0];
        if (begins && !ends) open_q <= open_q + 1'b1;
        if (ends && !begins) open_q <= open_q - 1'b1;
        if (!aresetn || !wb_cyc) open_q <= 0;
      end

      wire unused = &{1'b0, wb_cti};
    end
  endgenerate
endmodule

`resetall
