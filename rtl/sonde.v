// Sonde: a counter bank, an injection DMA and a trace packer behind one AXI4-Lite control port and
// one AXI4 master. docs/integration.md describes the parameters and ports.
`default_nettype none

module sonde #(
    parameter integer COUNTERS = 64,  // 0 removes the counters and the DMA
    parameter integer EVENTS_PER_COUNTER = 4,  // lines that each counter chooses from
    parameter integer INC_WIDTH = 4,  // bits of each line
    parameter integer INJECTION_FIFOS = 2,  // each with a page, a sampler and an interrupt
    parameter integer TRACE_SOURCES = 8,  // 0 removes the trace
    parameter integer TRACE_CHANNELS = 16,  // a category is a channel and a class
    parameter integer TRACE_CLASSES = 8,  // of each channel
    parameter integer TRACE_PAYLOAD_WORDS = 4,  // 32-bit words of the longest event
    parameter integer TRACE_QUEUE_DEPTH = 16,  // events that each source can have waiting
    parameter integer TRACE_BUFFERS = 16,  // shared by all categories
    parameter integer TRACE_BUFFER_BYTES = 256,  // with a packet's header and checksum
    parameter integer AXI_DATA_WIDTH = 64,  // of the master
    parameter integer AXI_ADDR_WIDTH = 40,  // of the master
    parameter integer AXI_ID_WIDTH = 1,  // all IDs are 0
    parameter integer AXI_MAX_BURST = 256,  // beats
    parameter integer AXI_MAX_OUTSTANDING = 32,  // write bursts
    parameter integer EXTERNAL_TIME = 0,  // 1 takes the time from time_in
    parameter integer TRACE_COMPRESS = 0,  // 1 adds the compressor of format 2
    parameter integer NO_FORMAT_1 = 0,  // 1 leaves only format 2
    parameter integer NO_RECORDER = 0,  // 1 removes the flight recorder and the triggers
    parameter integer PLAIN_COUNTERS = 0,  // 1 removes thresholds, loads, LOW, RISE and FALL
    parameter integer FIXED_WINDOW_PAGES = 0,  // of 4 KiB; 0 lets software set the window
    parameter integer FIXED_WINDOW_FIRST = 0  // its first page: the address >> 12
) (
    input wire aclk,
    input wire aresetn,

    // Control port
    input wire [16:0] s_axil_awaddr,
    input wire [2:0] s_axil_awprot,
    input wire s_axil_awvalid,
    output wire s_axil_awready,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_wvalid,
    output wire s_axil_wready,
    output wire [1:0] s_axil_bresp,
    output wire s_axil_bvalid,
    input wire s_axil_bready,
    input wire [16:0] s_axil_araddr,
    input wire [2:0] s_axil_arprot,
    input wire s_axil_arvalid,
    output wire s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output wire s_axil_rvalid,
    input wire s_axil_rready,

    // Memory port
    output wire [AXI_ID_WIDTH-1:0] m_axi_awid,
    output wire [AXI_ADDR_WIDTH-1:0] m_axi_awaddr,
    output wire [7:0] m_axi_awlen,
    output wire [2:0] m_axi_awsize,
    output wire [1:0] m_axi_awburst,
    output wire m_axi_awlock,
    output wire [3:0] m_axi_awcache,
    output wire [2:0] m_axi_awprot,
    output wire [3:0] m_axi_awqos,
    output wire m_axi_awvalid,
    input wire m_axi_awready,
    output wire [AXI_DATA_WIDTH-1:0] m_axi_wdata,
    output wire [AXI_DATA_WIDTH/8-1:0] m_axi_wstrb,
    output wire m_axi_wlast,
    output wire m_axi_wvalid,
    input wire m_axi_wready,
    input wire [AXI_ID_WIDTH-1:0] m_axi_bid,
    input wire [1:0] m_axi_bresp,
    input wire m_axi_bvalid,
    output wire m_axi_bready,
    output wire [AXI_ID_WIDTH-1:0] m_axi_arid,
    output wire [AXI_ADDR_WIDTH-1:0] m_axi_araddr,
    output wire [7:0] m_axi_arlen,
    output wire [2:0] m_axi_arsize,
    output wire [1:0] m_axi_arburst,
    output wire m_axi_arlock,
    output wire [3:0] m_axi_arcache,
    output wire [2:0] m_axi_arprot,
    output wire [3:0] m_axi_arqos,
    output wire m_axi_arvalid,
    input wire m_axi_arready,
    input wire [AXI_ID_WIDTH-1:0] m_axi_rid,
    input wire [AXI_DATA_WIDTH-1:0] m_axi_rdata,
    input wire [1:0] m_axi_rresp,
    input wire m_axi_rlast,
    input wire m_axi_rvalid,
    output wire m_axi_rready,

    // Counters. A removed half keeps the ports of one counter or source
    input wire [(COUNTERS > 0 ? COUNTERS : 1)*EVENTS_PER_COUNTER*INC_WIDTH-1:0] event_lines,
    input wire freeze,

    // Trace
    input wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)-1:0] trace_valid,
    output wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)-1:0] trace_ready,
    input wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)*8-1:0] trace_channel,
    input wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)*4-1:0] trace_class,
    input wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)*8-1:0] trace_id,
    input wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)*4-1:0] trace_length,
    input wire [(TRACE_SOURCES > 0 ? TRACE_SOURCES : 1)*TRACE_PAYLOAD_WORDS*32-1:0] trace_payload,
    input wire error_in,
    input wire trigger_in,
    output wire trigger_out,
    input wire [55:0] time_in,
    output wire [55:0] time_out,
    output reg idle,
    output wire irq,
    output wire [INJECTION_FIFOS-1:0] fifo_irq
);

  `include "sonde_regs.vh"
  `include "sonde_format.vh"

  // Inside a fixed window, the blocks keep only the low bits of each address.
  localparam FIXED_WINDOW = FIXED_WINDOW_PAGES != 0;
  localparam integer ADDR_BITS = FIXED_WINDOW ? 12 + $clog2(FIXED_WINDOW_PAGES) : AXI_ADDR_WIDTH;
  localparam [63:0] WINDOW_BASE = {21'd0, FIXED_WINDOW_FIRST[30:0], 12'd0};

  localparam [31:0] ABSENT = (NO_FORMAT_1 != 0 ? SONDE_FEATURES_FORMAT_1_MASK : 0) |
      (NO_RECORDER != 0 ? SONDE_FEATURES_RECORDER_MASK : 0) |
      (PLAIN_COUNTERS != 0 ? SONDE_FEATURES_ALL_MODES_MASK | SONDE_FEATURES_THRESHOLDS_MASK |
       SONDE_FEATURES_LOADS_MASK : 0) | (FIXED_WINDOW ? SONDE_FEATURES_SET_WINDOW_MASK : 0);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam integer BURST_BITS = $clog2(AXI_MAX_BURST);  // at most 4 KiB, even with 128 bits
  localparam
      integer LONGEST_RECORD = SONDE_RECORD_HEAD_BYTES + 8 * COUNTERS + SONDE_RECORD_TAIL_BYTES;
  // Records that are longer than a burst must not keep the trace waiting.
  localparam integer SPLIT_RECORDS = LONGEST_RECORD > AXI_MAX_BURST << BEAT_BITS ? 1 : 0;
  localparam integer WORD_WIDTH = AXI_DATA_WIDTH == 32 ? 32 : 64;  // of the bank's RAMs
  localparam [17*16-1:0] PARAMETERS = {
    EXTERNAL_TIME[15:0],
    AXI_MAX_OUTSTANDING[15:0],
    AXI_MAX_BURST[15:0],
    AXI_ID_WIDTH[15:0],
    AXI_ADDR_WIDTH[15:0],
    AXI_DATA_WIDTH[15:0],
    TRACE_BUFFER_BYTES[15:0],
    TRACE_BUFFERS[15:0],
    TRACE_QUEUE_DEPTH[15:0],
    TRACE_PAYLOAD_WORDS[15:0],
    TRACE_CLASSES[15:0],
    TRACE_CHANNELS[15:0],
    TRACE_SOURCES[15:0],
    INJECTION_FIFOS[15:0],
    INC_WIDTH[15:0],
    EVENTS_PER_COUNTER[15:0],
    COUNTERS[15:0]
  };

  sonde_check #(
      .COUNTERS(COUNTERS),
      .EVENTS_PER_COUNTER(EVENTS_PER_COUNTER),
      .INC_WIDTH(INC_WIDTH),
      .INJECTION_FIFOS(INJECTION_FIFOS),
      .TRACE_SOURCES(TRACE_SOURCES),
      .TRACE_CHANNELS(TRACE_CHANNELS),
      .TRACE_CLASSES(TRACE_CLASSES),
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
      .TRACE_BUFFERS(TRACE_BUFFERS),
      .TRACE_BUFFER_BYTES(TRACE_BUFFER_BYTES),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH),
      .AXI_ID_WIDTH(AXI_ID_WIDTH),
      .AXI_MAX_BURST(AXI_MAX_BURST),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .EXTERNAL_TIME(EXTERNAL_TIME),
      .TRACE_COMPRESS(TRACE_COMPRESS),
      .NO_FORMAT_1(NO_FORMAT_1),
      .NO_RECORDER(NO_RECORDER),
      .PLAIN_COUNTERS(PLAIN_COUNTERS),
      .FIXED_WINDOW_PAGES(FIXED_WINDOW_PAGES),
      .FIXED_WINDOW_FIRST(FIXED_WINDOW_FIRST)
  ) u_check ();

  wire clk = aclk;
  wire rst = !aresetn;

  // ---- Registers and time. Index 0 is the shared page, 1 the bank, 2 the DMA and 3 the trace.

  wire [ADDR_BITS-1:12] window_first, window_last;
  wire [ADDR_BITS-1:0] aw_addr, ar_addr, write_fault_addr;
  wire [55:0] now;
  wire [31:0] reg_wdata, run_id;
  wire [31:0] shared_rdata, bank_rdata, dma_rdata, trace_rdata;
  wire [16:2] reg_addr;
  wire [10:0] dma_attributes, trace_attributes;
  wire [3:0] reg_done, reg_error;
  wire [1:0] read_fault, write_fault;
  wire reg_start, reg_write, new_epoch, window_enable, write_fault_trace, counter_irq, trace_irq;
  wire format_2, compress, keep_notes;

  wire names_counter = reg_addr[16] == SONDE_COUNTER[16];
  wire
      for_bank = COUNTERS > 0 && (names_counter || reg_addr[15:12] == SONDE_COUNTER_CONTROL[15:12]);
  wire for_dma = COUNTERS > 0 && reg_addr[16:15] == SONDE_FIFO[16:15];
  wire for_trace = TRACE_SOURCES > 0 && reg_addr[16:12] == SONDE_TRACE_COMMAND[16:12];

  sonde_control_port u_control_port (
      .clk(clk),
      .rst(rst),
      .s_axil_awaddr(s_axil_awaddr[16:2]),
      .s_axil_awvalid(s_axil_awvalid),
      .s_axil_awready(s_axil_awready),
      .s_axil_wdata(s_axil_wdata),
      .s_axil_wstrb(s_axil_wstrb),
      .s_axil_wvalid(s_axil_wvalid),
      .s_axil_wready(s_axil_wready),
      .s_axil_bresp(s_axil_bresp),
      .s_axil_bvalid(s_axil_bvalid),
      .s_axil_bready(s_axil_bready),
      .s_axil_araddr(s_axil_araddr[16:2]),
      .s_axil_arvalid(s_axil_arvalid),
      .s_axil_arready(s_axil_arready),
      .s_axil_rdata(s_axil_rdata),
      .s_axil_rresp(s_axil_rresp),
      .s_axil_rvalid(s_axil_rvalid),
      .s_axil_rready(s_axil_rready),
      .reg_start(reg_start),
      .reg_write(reg_write),
      .reg_addr(reg_addr),
      .reg_wdata(reg_wdata),
      .reg_done(reg_done != 0),
      .reg_error(reg_error != 0),
      .reg_rdata(shared_rdata | bank_rdata | dma_rdata | trace_rdata)
  );

  sonde_shared_regs #(
      .AXI_ADDR_WIDTH(ADDR_BITS),
      .INJECTION_FIFOS(INJECTION_FIFOS),
      .CAN_COMPRESS(TRACE_SOURCES > 0 ? TRACE_COMPRESS : 0),
      .ABSENT(ABSENT),
      .WINDOW_BASE(WINDOW_BASE),
      .PARAMETERS(PARAMETERS)
  ) u_shared_regs (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start && !for_bank && !for_dma && !for_trace),
      .reg_write(reg_write),
      .reg_addr(reg_addr),
      .reg_wdata(reg_wdata),
      .reg_done(reg_done[0]),
      .reg_error(reg_error[0]),
      .reg_rdata(shared_rdata),
      .now(time_out),
      .run_id(run_id),
      .format_2(format_2),
      .compress(compress),
      .keep_notes(keep_notes),
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .dma_attributes(dma_attributes),
      .trace_attributes(trace_attributes),
      .read_fault(read_fault),
      .read_fault_addr(ar_addr),
      .write_fault(write_fault),
      .write_fault_addr(write_fault_addr),
      .write_fault_trace(write_fault_trace),
      .counter_irq(counter_irq),
      .trace_irq(trace_irq),
      .fifo_irq(fifo_irq),
      .irq(irq)
  );

  sonde_timebase #(
      .EXTERNAL_TIME(EXTERNAL_TIME)
  ) u_timebase (
      .clk(clk),
      .rst(rst),
      .time_in(time_in),
      .now(now),
      .time_out(time_out),
      .new_epoch(new_epoch)
  );

  // ---- The master. Index 0 is the DMA, and 1 the trace.

  wire [2*ADDR_BITS-1:0] write_addr;
  wire [2*AXI_DATA_WIDTH-1:0] write_data;
  wire [2*12-1:0] write_more;
  wire [31:0] write_place;
  wire [12:0] answer_end;
  wire [4:0] dma_tag, answer_tag;
  wire [1:0] write_first, write_valid, write_ready, answer_valid, half_idle;
  wire write_packet, write_settled;
  wire trace_tag, answer_error, answer_final, bus_idle, counter_trigger;

  wire [63:0] whole_aw_addr = WINDOW_BASE | {{64 - ADDR_BITS{1'b0}}, aw_addr};
  wire [63:0] whole_ar_addr = WINDOW_BASE | {{64 - ADDR_BITS{1'b0}}, ar_addr};
  wire unused_addr_bits = |{whole_aw_addr, whole_ar_addr};

  assign m_axi_awaddr = whole_aw_addr[AXI_ADDR_WIDTH-1:0];
  assign m_axi_araddr = whole_ar_addr[AXI_ADDR_WIDTH-1:0];
  assign {m_axi_awid, m_axi_arid, m_axi_awlock, m_axi_arlock} = 0;
  assign {m_axi_awsize, m_axi_arsize} = {2{BEAT_BITS[2:0]}};
  assign {m_axi_awburst, m_axi_arburst} = {2{2'b01}};  // INCR
  assign m_axi_wstrb = {AXI_DATA_WIDTH / 8{1'b1}};
  assign m_axi_rready = 1'b1;

  wire unused_inputs =
      |{s_axil_awaddr[1:0], s_axil_araddr[1:0], s_axil_awprot, s_axil_arprot, m_axi_bid, m_axi_rid};

  sonde_bus_write #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .AXI_ADDR_WIDTH(ADDR_BITS),
      .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
      .BURST_BITS(BURST_BITS),
      .SPLIT_RECORDS(SPLIT_RECORDS)
  ) u_bus_write (
      .clk(clk),
      .rst(rst),
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .attributes({trace_attributes, dma_attributes}),
      .run_id(run_id),
      .format_2(format_2),
      .write_valid(write_valid),
      .write_ready(write_ready),
      .write_addr(write_addr),
      .write_more(write_more),
      .write_tag({4'd0, trace_tag, dma_tag}),
      .write_first(write_first),
      .write_packet(write_packet),
      .write_place(write_place),
      .write_settled(write_settled),
      .write_data(write_data),
      .answer_valid(answer_valid),
      .answer_error(answer_error),
      .answer_final(answer_final),
      .answer_tag(answer_tag),
      .answer_end(answer_end),
      .fault(write_fault),
      .fault_addr(write_fault_addr),
      .fault_client(write_fault_trace),
      .idle(bus_idle),
      .m_axi_awaddr(aw_addr),
      .m_axi_awlen(m_axi_awlen),
      .aw_attributes({m_axi_awqos, m_axi_awprot, m_axi_awcache}),
      .m_axi_awvalid(m_axi_awvalid),
      .m_axi_awready(m_axi_awready),
      .m_axi_wdata(m_axi_wdata),
      .m_axi_wlast(m_axi_wlast),
      .m_axi_wvalid(m_axi_wvalid),
      .m_axi_wready(m_axi_wready),
      .m_axi_bresp(m_axi_bresp),
      .m_axi_bvalid(m_axi_bvalid),
      .m_axi_bready(m_axi_bready)
  );

  reg bus_was_idle_q;  // in step with `half_idle`, so that no beat slips between the two
  always @(posedge clk) begin
    bus_was_idle_q <= rst || bus_idle;
    idle <= rst || bus_was_idle_q && &half_idle;
  end

  // ---- The two halves

  generate
    if (COUNTERS > 0) begin : g_counters
      wire [$clog2(COUNTERS)-1:0] snap_first, change_index;
      wire [$clog2(COUNTERS):0] snap_count;
      wire [WORD_WIDTH-1:0] word, load_word;
      wire [ADDR_BITS-1:0] read_addr;
      wire [AXI_DATA_WIDTH-1:0] beat_data;
      wire [11:0] read_more;
      wire snap_valid, snap_ready, snap_clear, snap_load, snap_taken, word_next, word_valid, loaded;
      wire reg_cleared, reg_loaded, reg_configured;
      wire read_valid, read_ready, beat_valid, beat_last, beat_error;

      sonde_counter_bank #(
          .COUNTERS(COUNTERS),
          .EVENTS_PER_COUNTER(EVENTS_PER_COUNTER),
          .INC_WIDTH(INC_WIDTH),
          .WORD_WIDTH(WORD_WIDTH),
          .PLAIN_COUNTERS(PLAIN_COUNTERS)
      ) u_bank (
          .clk(clk),
          .rst(rst),
          .reg_start(reg_start && for_bank),
          .reg_write(reg_write),
          .reg_addr(reg_addr),
          .reg_wdata(reg_wdata),
          .reg_done(reg_done[1]),
          .reg_error(reg_error[1]),
          .reg_rdata(bank_rdata),
          .event_lines(event_lines),
          .freeze(freeze),
          .snap_valid(snap_valid),
          .snap_ready(snap_ready),
          .snap_first(snap_first),
          .snap_count(snap_count),
          .snap_clear(snap_clear),
          .snap_load(snap_load),
          .snap_taken(snap_taken),
          .word_next(word_next),
          .word_valid(word_valid),
          .word(word),
          .load_word(load_word),
          .loaded(loaded),
          .reg_cleared(reg_cleared),
          .reg_loaded(reg_loaded),
          .reg_configured(reg_configured),
          .change_index(change_index),
          .irq(counter_irq),
          .trigger(counter_trigger)
      );

      sonde_dma #(
          .COUNTERS(COUNTERS),
          .INJECTION_FIFOS(INJECTION_FIFOS),
          .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
          .AXI_ADDR_WIDTH(ADDR_BITS),
          .AXI_MAX_OUTSTANDING(AXI_MAX_OUTSTANDING),
          .WORD_WIDTH(WORD_WIDTH),
          .PLAIN_COUNTERS(PLAIN_COUNTERS),
          .WINDOW_BASE(WINDOW_BASE)
      ) u_dma (
          .clk(clk),
          .rst(rst),
          .reg_start(reg_start && for_dma),
          .reg_write(reg_write),
          .reg_addr(reg_addr[14:2]),
          .reg_wdata(reg_wdata),
          .reg_done(reg_done[2]),
          .reg_error(reg_error[2]),
          .reg_rdata(dma_rdata),
          .now(now),
          .keep_notes(keep_notes),
          .window_enable(window_enable),
          .window_first(window_first),
          .window_last(window_last),
          .snap_valid(snap_valid),
          .snap_ready(snap_ready),
          .snap_first(snap_first),
          .snap_count(snap_count),
          .snap_clear(snap_clear),
          .snap_load(snap_load),
          .snap_taken(snap_taken),
          .word_next(word_next),
          .word_valid(word_valid),
          .word(word),
          .load_word(load_word),
          .loaded(loaded),
          .reg_cleared(reg_cleared),
          .reg_loaded(reg_loaded),
          .reg_configured(reg_configured),
          .change_index(change_index),
          .read_valid(read_valid),
          .read_ready(read_ready),
          .read_addr(read_addr),
          .read_more(read_more),
          .beat_valid(beat_valid),
          .beat_data(beat_data),
          .beat_last(beat_last),
          .beat_error(beat_error),
          .write_valid(write_valid[0]),
          .write_ready(write_ready[0]),
          .write_addr(write_addr[0+:ADDR_BITS]),
          .write_more(write_more[0+:12]),
          .write_tag(dma_tag),
          .write_first(write_first[0]),
          .write_data(write_data[0+:AXI_DATA_WIDTH]),
          .answer_valid(answer_valid[0]),
          .answer_error(answer_error),
          .answer_final(answer_final),
          .answer_tag(answer_tag),
          .irq(fifo_irq),
          .idle(half_idle[0])
      );

      sonde_bus_read #(
          .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
          .AXI_ADDR_WIDTH(ADDR_BITS),
          .BURST_BITS(BURST_BITS)
      ) u_bus_read (
          .clk(clk),
          .rst(rst),
          .window_enable(window_enable),
          .window_first(window_first),
          .window_last(window_last),
          .attributes(dma_attributes),
          .read_valid(read_valid),
          .read_ready(read_ready),
          .read_addr(read_addr),
          .read_more(read_more),
          .beat_valid(beat_valid),
          .beat_data(beat_data),
          .beat_last(beat_last),
          .beat_error(beat_error),
          .fault(read_fault),
          .m_axi_araddr(ar_addr),
          .m_axi_arlen(m_axi_arlen),
          .ar_attributes({m_axi_arqos, m_axi_arprot, m_axi_arcache}),
          .m_axi_arvalid(m_axi_arvalid),
          .m_axi_arready(m_axi_arready),
          .m_axi_rdata(m_axi_rdata),
          .m_axi_rresp(m_axi_rresp),
          .m_axi_rlast(m_axi_rlast),
          .m_axi_rvalid(m_axi_rvalid)
      );
    end else begin : g_no_counters
      assign {reg_done[2:1], reg_error[2:1], bank_rdata, dma_rdata} = 0;
      assign {counter_irq, counter_trigger, fifo_irq, read_fault, write_valid[0], dma_tag} = 0;
      assign {write_addr[0+:ADDR_BITS], write_more[0+:12], write_data[0+:AXI_DATA_WIDTH]} = 0;
      assign {ar_addr, m_axi_arlen, m_axi_arqos, m_axi_arprot, m_axi_arcache} = 0;
      assign {write_first[0], m_axi_arvalid, half_idle[0]} = 3'b001;

      wire unused_events = |{event_lines, freeze, now, keep_notes};
      wire unused_reads = |{m_axi_arready, m_axi_rdata, m_axi_rresp, m_axi_rlast, m_axi_rvalid};
      wire unused_writes =
          |{write_ready[0], answer_valid[0], answer_error, answer_final, answer_tag};
    end

    if (TRACE_SOURCES > 0) begin : g_trace
      sonde_trace #(
          .TRACE_SOURCES(TRACE_SOURCES),
          .TRACE_CHANNELS(TRACE_CHANNELS),
          .TRACE_CLASSES(TRACE_CLASSES),
          .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
          .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
          .TRACE_BUFFERS(TRACE_BUFFERS),
          .TRACE_BUFFER_BYTES(TRACE_BUFFER_BYTES),
          .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
          .AXI_ADDR_WIDTH(ADDR_BITS),
          .TRACE_COMPRESS(TRACE_COMPRESS),
          .EXTERNAL_TIME(EXTERNAL_TIME),
          .NO_FORMAT_1(NO_FORMAT_1),
          .NO_RECORDER(NO_RECORDER),
          .WINDOW_BASE(WINDOW_BASE)
      ) u_trace (
          .clk(clk),
          .rst(rst),
          .reg_start(reg_start && for_trace),
          .reg_write(reg_write),
          .reg_addr(reg_addr[11:2]),
          .reg_wdata(reg_wdata),
          .reg_done(reg_done[3]),
          .reg_error(reg_error[3]),
          .reg_rdata(trace_rdata),
          .now(now),
          .new_epoch(new_epoch),
          .format_2(format_2),
          .compress(compress),
          .trace_valid(trace_valid),
          .trace_ready(trace_ready),
          .trace_channel(trace_channel),
          .trace_class(trace_class),
          .trace_id(trace_id),
          .trace_length(trace_length),
          .trace_payload(trace_payload),
          .error_in(error_in),
          .trigger_in(trigger_in),
          .counter_trigger(counter_trigger),
          .trigger_out(trigger_out),
          .write_valid(write_valid[1]),
          .write_ready(write_ready[1]),
          .write_addr(write_addr[ADDR_BITS+:ADDR_BITS]),
          .write_more(write_more[12+:12]),
          .write_report(trace_tag),
          .write_first(write_first[1]),
          .write_packet(write_packet),
          .write_place(write_place),
          .write_settled(write_settled),
          .write_data(write_data[AXI_DATA_WIDTH+:AXI_DATA_WIDTH]),
          .answer_valid(answer_valid[1]),
          .answer_final(answer_final),
          .answer_report(answer_tag[0]),
          .answer_end(answer_end),
          .irq(trace_irq),
          .idle(half_idle[1])
      );
    end else begin : g_no_trace
      assign {reg_done[3], reg_error[3], trace_rdata, trace_irq, trigger_out} = 0;
      assign {write_valid[1], trace_tag, write_addr[ADDR_BITS+:ADDR_BITS]} = 0;
      assign {write_more[12+:12], write_data[AXI_DATA_WIDTH+:AXI_DATA_WIDTH]} = 0;
      assign {write_first[1], write_packet, write_place} = 0;
      assign {trace_ready, half_idle[1]} = 2'b11;

      wire unused_events = |{trace_valid, trace_channel, trace_class, trace_id, trace_length};
      wire unused_signals = |{trace_payload, error_in, trigger_in, counter_trigger, new_epoch};
      wire unused_writes = |{write_ready[1], write_settled, answer_valid[1], answer_end, compress};
    end
  endgenerate

endmodule

`resetall
