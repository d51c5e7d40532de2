// The queue between the bank, which cannot wait, and the bus, which may. It holds a whole record on
// its way out, or a whole load on its way in, as bus beats.
`default_nettype none

module sonde_dma_values #(
    parameter integer COUNTERS = 64,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer WORD_WIDTH = 64
) (
    input wire clk,
    input wire discard,  // empties the queue, as each job needs
    // A record's words, from sonde_dma_record, and its beats
    input wire record_valid,
    input wire [WORD_WIDTH-1:0] record_word,  // zero unless valid
    output wire oldest_valid,
    output wire [AXI_DATA_WIDTH-1:0] oldest,
    input wire beat_written,
    // A load's beats, from sonde_bus_read, and its words for sonde_counter_bank
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    output wire [WORD_WIDTH-1:0] load_word,
    input wire word_loaded
);

  `include "sonde_format.vh"

  localparam
      integer RECORD_BYTES = SONDE_RECORD_HEAD_BYTES + 8 * COUNTERS + SONDE_RECORD_TAIL_BYTES;

  wire [AXI_DATA_WIDTH-1:0] gathered, head;
  wire whole_beat;  // this cycle's word is the last of its beat
  wire head_valid, pops_head, unused_empty;
  wire pops = beat_written || word_loaded && whole_beat;

  generate
    if (AXI_DATA_WIDTH == WORD_WIDTH) begin : g_single
      assign whole_beat = 1'b1;
      assign gathered = record_word;
      assign load_word = oldest;
    end else begin : g_pairs
      reg [WORD_WIDTH-1:0] lower_q;
      reg upper_q;

      assign whole_beat = upper_q;
      assign gathered = {record_word, lower_q};
      assign load_word = oldest[upper_q*WORD_WIDTH+:WORD_WIDTH];

      always @(posedge clk) begin
        lower_q <= record_word;
        upper_q <= (record_valid || word_loaded) && !upper_q;
      end
    end

    // A wide RAM's data comes too late in the cycle for the multiplexers that follow.
    if (AXI_DATA_WIDTH == 32) begin : g_direct
      assign {oldest_valid, oldest, pops_head} = {head_valid, head, pops};
    end else begin : g_registered
      reg [AXI_DATA_WIDTH-1:0] oldest_q;
      reg valid_q;

      assign {oldest_valid, oldest, pops_head} = {valid_q, oldest_q, !valid_q || pops};

      always @(posedge clk) begin
        if (pops_head) {valid_q, oldest_q} <= {head_valid, head};
        if (discard) valid_q <= 1'b0;
      end
    end
  endgenerate

  sonde_fifo #(
      .WIDTH(AXI_DATA_WIDTH),
      .ENTRIES(8 * RECORD_BYTES / AXI_DATA_WIDTH),
      .WRAPS(0)
  ) u_queue (
      .clk(clk),
      .rst(discard),
      .push(beat_valid || record_valid && whole_beat),
      .push_data(beat_data & {AXI_DATA_WIDTH{beat_valid}} | gathered),
      .pop(pops_head),
      .valid(head_valid),
      .data(head),
      .empty(unused_empty)
  );

endmodule

`resetall
