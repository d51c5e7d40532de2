// The queue of counter values between the bank, which cannot wait, and the bus, which may. It holds
// a whole snapshot on its way out, or a whole load on its way in, as bus beats.
`default_nettype none

module sonde_dma_values #(
    parameter integer COUNTERS = 64,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer WORD_WIDTH = 64
) (
    input wire clk,
    input wire rst,
    // The job
    input wire discard,  // empties the queue, of a load's padding or of a load that failed
    input wire snap_load,  // the values go from the bus to the bank
    input wire odd_count,  // there is an odd number of them
    // To sonde_counter_bank
    input wire word_next,
    input wire word_valid,
    input wire [WORD_WIDTH-1:0] word,
    output wire [WORD_WIDTH-1:0] load_word,
    // A load's beats, from sonde_bus_read
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    // The oldest beat of a snapshot, for sonde_dma_record
    output wire values_valid,
    input wire values_pop,
    output wire [AXI_DATA_WIDTH-1:0] values
);

  // An odd number of values is followed by 64 bits of padding, which sonde_dma_record zeroes.
  reg [1:0] pad_q;  // a bit for each such word to come

  wire snapshot_word = word_valid && !snap_load;
  wire needs_padding = snapshot_word && !word_next && odd_count;

  always @(posedge clk) begin
    pad_q <= needs_padding ? {WORD_WIDTH == 32, 1'b1} : pad_q >> 1;
    if (rst) pad_q <= 0;
  end

  wire [AXI_DATA_WIDTH-1:0] gathered;
  wire whole_beat;  // this cycle's word is the last of its beat
  wire unused_empty;

  generate
    if (AXI_DATA_WIDTH == WORD_WIDTH) begin : g_single
      assign whole_beat = 1'b1;
      assign gathered = word;
      assign load_word = values;
    end else begin : g_pairs
      reg [WORD_WIDTH-1:0] lower_q;
      reg upper_q;

      assign whole_beat = upper_q;
      assign gathered = {word, lower_q};
      assign load_word = values[upper_q*WORD_WIDTH+:WORD_WIDTH];

      always @(posedge clk) begin
        lower_q <= word;
        upper_q <= word_valid && !upper_q;
      end
    end
  endgenerate

  sonde_fifo #(
      .WIDTH(AXI_DATA_WIDTH),
      .ENTRIES(COUNTERS * 64 / AXI_DATA_WIDTH)
  ) u_queue (
      .clk(clk),
      .rst(rst || discard),
      .push(beat_valid || (snapshot_word || pad_q[0]) && whole_beat),
      .push_data(snap_load ? beat_data : gathered),
      .pop(values_pop || word_valid && snap_load && whole_beat),
      .valid(values_valid),
      .data(values),
      .empty(unused_empty)
  );

endmodule

`resetall
