// The DMA's reads and writes are what sonde_bus_read and sonde_bus_write need, whatever packets it
// fetches from a legal slave.
`default_nettype none

module sonde_prove_records #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk
);

  localparam integer COUNTERS = 8, INDEX_BITS = $clog2(COUNTERS), AXI_ADDR_WIDTH = 32;
  localparam integer WORD_WIDTH = AXI_DATA_WIDTH == 32 ? 32 : 64;

  (* anyseq *) wire [AXI_DATA_WIDTH-1:0] m_axi_rdata;
  (* anyseq *) wire [WORD_WIDTH-1:0] word;
  (* anyseq *) wire [55:0] now;
  (* anyseq *) wire [31:0] reg_wdata;
  (* anyseq *) wire [31:12] window_first, window_last;
  (* anyseq *) wire [14:2] reg_addr;
  (* anyseq *) wire [10:0] attributes;
  (* anyseq *) wire [4:0] answer_tag;
  (* anyseq *) wire [1:0] m_axi_rresp;
  (* anyseq *) wire reg_start, reg_write, window_enable, m_axi_arready, m_axi_rlast, m_axi_rvalid;
  (* anyseq *) wire snap_ready, snap_taken, word_next, word_valid, loaded;
  (* anyseq *) wire keep_notes, reg_cleared, reg_loaded, reg_configured;
  (* anyseq *) wire [INDEX_BITS-1:0] change_index;
  (* anyseq *) wire write_ready, answer_valid, answer_error, answer_final;

  wire [AXI_DATA_WIDTH-1:0] beat_data, write_data;
  wire [WORD_WIDTH-1:0] load_word;
  wire [31:0] reg_rdata, read_addr, write_addr, m_axi_araddr;
  wire [11:0] read_more, write_more;
  wire [10:0] ar_attributes;
  wire [7:0] m_axi_arlen;
  wire [4:0] write_tag;
  wire [INDEX_BITS:0] snap_count;
  wire [INDEX_BITS-1:0] snap_first;
  wire [1:0] fault, irq;
  wire rst, reg_done, reg_error, snap_valid, snap_clear, snap_load, idle, m_axi_arvalid;
  wire read_valid, read_ready, beat_valid, beat_last, beat_error, write_valid, write_first, legal;

  sonde_first_cycle u_reset (.*);
  sonde_dma #(
      .COUNTERS(COUNTERS),
      .INJECTION_FIFOS(2),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .WORD_WIDTH(WORD_WIDTH)
  ) u_dma (
      .*
  );
  sonde_bus_read #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .BURST_BITS(4)
  ) u_read (
      .*
  );
  sonde_transfer_rules #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_transfers (
      .valid(write_valid),
      .ready(write_ready),
      .addr(write_addr),
      .more(write_more),
      .tag(write_tag),
      .*
  );

  reg [8:0] beats_due_q = 0;

  always @(posedge clk)
    if (!rst)
      beats_due_q <= m_axi_arvalid && m_axi_arready ? m_axi_arlen + 1'b1 :
          beats_due_q - m_axi_rvalid;

  wire ends = write_valid && write_ready && write_more == 0;

  always @*
    if (!rst) begin
      assume (!m_axi_rvalid || beats_due_q != 0 && m_axi_rlast == (beats_due_q == 1));

      transfers_are_legal : assert (legal);
      reads_are_aligned : assert (!read_valid || read_addr[$clog2(AXI_DATA_WIDTH/8)-1:0] == 0);

      copy_of_all_counters : cover (ends && !write_tag[1] && snap_count == COUNTERS);
      sample_of_an_odd_range : cover (ends && write_tag[1] && snap_count == 3);
    end

  sonde_dma_invariants #(
      .COUNTERS(COUNTERS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_invariants (
      .*
  );

endmodule

`resetall
