// The registers that both halves share: identity, interrupts, time, the window and bus errors.
// This page also answers for every address that belongs to no block.
`default_nettype none

module sonde_shared_regs #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer CAN_COMPRESS = 0,
    parameter [31:0] ABSENT = 0,  // the bits of FEATURES that the parameters remove
    parameter [63:0] WINDOW_BASE = 0,  // of a fixed window, which has 2^AXI_ADDR_WIDTH bytes
    parameter [17*16-1:0] PARAMETERS = 0  // what the PARAMETER registers read
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    input wire [55:0] now,  // what TIME reads
    // Settings
    output reg [31:0] run_id,
    output wire format_2,
    output reg compress,
    output reg keep_notes,  // as format_2, but low for a cycle whenever that is selected anew
    output wire window_enable,
    output wire [AXI_ADDR_WIDTH-1:12] window_first,  // pages, both included
    output wire [AXI_ADDR_WIDTH-1:12] window_last,
    output wire [10:0] dma_attributes,  // QOS, PROT, CACHE
    output wire [10:0] trace_attributes,
    // Failed bursts
    input wire [1:0] read_fault,  // a cause of BUS_ERROR, or 0
    input wire [AXI_ADDR_WIDTH-1:0] read_fault_addr,
    input wire [1:0] write_fault,
    input wire [AXI_ADDR_WIDTH-1:0] write_fault_addr,
    input wire write_fault_trace,  // the write was the trace's
    // Interrupts
    input wire counter_irq,
    input wire trace_irq,
    input wire [INJECTION_FIFOS-1:0] fifo_irq,
    output reg irq
);

  `include "sonde_regs.vh"

  localparam [31:0] OPTIONAL = SONDE_FEATURES_FORMAT_1_MASK | SONDE_FEATURES_RECORDER_MASK |
      SONDE_FEATURES_ALL_MODES_MASK | SONDE_FEATURES_THRESHOLDS_MASK | SONDE_FEATURES_LOADS_MASK |
      SONDE_FEATURES_SET_WINDOW_MASK;
  localparam [31:0] FEATURES = OPTIONAL & ~ABSENT | SONDE_FEATURES_FORMAT_2_MASK |
      CAN_COMPRESS << SONDE_FEATURES_COMPRESS_LSB;
  localparam HAS_FORMAT_1 = FEATURES[SONDE_FEATURES_FORMAT_1_LSB];
  localparam SET_WINDOW = FEATURES[SONDE_FEATURES_SET_WINDOW_LSB];
  // A driver that cannot ask for FEATURES must refuse a build that lacks one.
  localparam [31:0] VERSION = SONDE_VERSION_RESET +
      (ABSENT != 0 ? 1 << SONDE_VERSION_MAJOR_LSB : 0);

  wire [31:0] named, written;

  // ---- The run and its format. Firmware that knows only format 1 writes RUN_ID, and so gets it.

  reg chose_2_q;

  wire [1:0] new_format = reg_wdata[SONDE_FORMAT_VERSION_LSB+:SONDE_FORMAT_VERSION_WIDTH];
  wire known_format = new_format == 1 && HAS_FORMAT_1 || new_format == 2;
  wire set_format = written[SONDE_FORMAT_WORD] && known_format;

  assign format_2 = chose_2_q || !HAS_FORMAT_1;

  always @(posedge clk) begin
    if (written[SONDE_RUN_ID_WORD]) run_id <= reg_wdata;
    if (set_format) begin
      chose_2_q <= new_format == 2;
      compress <= new_format == 2 && reg_wdata[SONDE_FORMAT_COMPRESS_LSB] && CAN_COMPRESS != 0;
    end
    keep_notes <= format_2 && !set_format;
    if (rst || written[SONDE_RUN_ID_WORD]) {chose_2_q, compress, keep_notes} <= 0;
    if (rst) run_id <= 0;
  end

  // ---- The attributes of bursts. Both attribute registers have one layout.

  localparam integer QOS = SONDE_DMA_ATTRIBUTES_QOS_LSB;
  localparam integer PROT = SONDE_DMA_ATTRIBUTES_PROT_LSB;
  localparam integer CACHE = SONDE_DMA_ATTRIBUTES_CACHE_LSB;
  localparam [31:0] ATTRIBUTE_BITS = SONDE_DMA_ATTRIBUTES_QOS_MASK |
      SONDE_DMA_ATTRIBUTES_PROT_MASK | SONDE_DMA_ATTRIBUTES_CACHE_MASK;

  reg [31:0] dma_q, trace_q;

  assign dma_attributes = {dma_q[QOS+:4], dma_q[PROT+:3], dma_q[CACHE+:4]};
  assign trace_attributes = {trace_q[QOS+:4], trace_q[PROT+:3], trace_q[CACHE+:4]};

  always @(posedge clk) begin
    if (written[SONDE_DMA_ATTRIBUTES_WORD]) dma_q <= reg_wdata & ATTRIBUTE_BITS;
    if (written[SONDE_TRACE_ATTRIBUTES_WORD]) trace_q <= reg_wdata & ATTRIBUTE_BITS;
    if (rst || !SET_WINDOW)
      {dma_q, trace_q} <= {SONDE_DMA_ATTRIBUTES_RESET, SONDE_TRACE_ATTRIBUTES_RESET};
  end

  // ---- The window. A fixed one is all that the blocks can address, and is always locked.

  reg [AXI_ADDR_WIDTH-1:12] not_first_q, not_last_q;  // inverted for sonde_exceeds
  reg enable_q, lock_q;

  wire [63:0] first = WINDOW_BASE | {{64 - AXI_ADDR_WIDTH{1'b0}}, window_first, 12'd0};
  wire [63:0] last = WINDOW_BASE | {{64 - AXI_ADDR_WIDTH{1'b0}}, window_last, 12'd0};
  wire locked = lock_q || !SET_WINDOW;
  wire bounds_frozen = enable_q || locked;
  wire bound_named = |named[SONDE_WINDOW_LAST_HI_WORD:SONDE_WINDOW_FIRST_LO_WORD];
  wire refuse_window = bound_named && bounds_frozen || named[SONDE_WINDOW_CONTROL_WORD] && locked;

  assign window_enable = enable_q || !SET_WINDOW;
  assign window_first = SET_WINDOW ? ~not_first_q : {AXI_ADDR_WIDTH - 12{1'b0}};
  assign window_last = SET_WINDOW ? ~not_last_q : {AXI_ADDR_WIDTH - 12{1'b1}};

  integer b;
  always @(posedge clk) begin
    for (b = 12; b < AXI_ADDR_WIDTH; b = b + 1)
    if (!bounds_frozen) begin
      if (written[SONDE_WINDOW_FIRST_LO_WORD+b/32]) not_first_q[b] <= !reg_wdata[b%32];
      if (written[SONDE_WINDOW_LAST_LO_WORD+b/32]) not_last_q[b] <= !reg_wdata[b%32];
    end
    if (written[SONDE_WINDOW_CONTROL_WORD] && !lock_q) begin
      enable_q <= reg_wdata[SONDE_WINDOW_CONTROL_ENABLE_LSB];
      lock_q <= reg_wdata[SONDE_WINDOW_CONTROL_LOCK_LSB];
    end
    if (rst) begin
      {lock_q, enable_q} <= 0;
      {not_first_q, not_last_q} <= {2 * (AXI_ADDR_WIDTH - 12) {1'b1}};
    end
  end

  // ---- BUS_ERROR. The latch is open until it holds a fault, and in the cycle that clears it.

  reg [63:0] fault_addr_q;
  reg [1:0] cause_q, origin_q;
  reg more_q;

  wire faulted = cause_q != SONDE_FAULT_CAUSE_NONE;
  wire read_fails = read_fault != SONDE_FAULT_CAUSE_NONE;
  wire write_fails = write_fault != SONDE_FAULT_CAUSE_NONE;
  wire clear_fault = written[SONDE_BUS_ERROR_WORD] && reg_wdata[SONDE_BUS_ERROR_VALID_LSB];
  wire [1:0] write_origin = write_fault_trace ? SONDE_FAULT_ORIGIN_TRACE_WRITE :
      SONDE_FAULT_ORIGIN_DMA_WRITE;

  always @(posedge clk) begin
    if (!faulted || clear_fault) begin
      cause_q <= read_fails ? read_fault : write_fault;
      origin_q <= read_fails ? SONDE_FAULT_ORIGIN_DMA_READ : write_origin;
      fault_addr_q <= WINDOW_BASE;
      fault_addr_q[AXI_ADDR_WIDTH-1:0] <= read_fails ? read_fault_addr : write_fault_addr;
      more_q <= read_fails && write_fails;
    end else if (read_fails || write_fails) begin
      more_q <= 1'b1;
    end
    if (rst) cause_q <= SONDE_FAULT_CAUSE_NONE;
  end

  // ---- Interrupts

  localparam [31:0] IRQ_BITS = SONDE_IRQ_STATUS_BUS_ERROR_MASK | SONDE_IRQ_STATUS_COUNTER_MASK |
      SONDE_IRQ_STATUS_TRACE_MASK | (1 << INJECTION_FIFOS) - 1 << SONDE_IRQ_STATUS_FIFO_LSB;

  reg [31:0] irq_status, irq_enable_q;
  always @* begin
    irq_status = 0;
    irq_status[SONDE_IRQ_STATUS_BUS_ERROR_LSB] = faulted;
    irq_status[SONDE_IRQ_STATUS_COUNTER_LSB] = counter_irq;
    irq_status[SONDE_IRQ_STATUS_TRACE_LSB] = trace_irq;
    irq_status[SONDE_IRQ_STATUS_FIFO_LSB+:INJECTION_FIFOS] = fifo_irq;
  end

  always @(posedge clk) begin
    if (written[SONDE_IRQ_ENABLE_WORD]) irq_enable_q <= reg_wdata & IRQ_BITS;
    irq <= |(irq_status & irq_enable_q);
    if (rst) {irq_enable_q, irq} <= 0;
  end

  // ---- Reading. The parameters follow the 32 words of sonde_reg_page.

  localparam integer COUNT = SONDE_PARAMETER_ELEMENTS;
  localparam [31:0] PARAMETERS_MAPPED = (1 << COUNT) - 1;
  localparam [31:0] PARAMETERS_READABLE = (1 << COUNT + COUNT % 2) - 1;  // as in sonde_reg_page
  localparam [32*16-1:0] PARAMETER_WORDS = {{(32 - COUNT) * 16{1'b0}}, PARAMETERS};

  reg is_parameter_q;

  wire [4:0] word = reg_addr[6:2];
  wire in_parameters = reg_addr[16:7] == SONDE_PARAMETER[16:7];

  always @(posedge clk)
    is_parameter_q <= in_parameters &&
        (reg_write ? PARAMETERS_MAPPED[word] : PARAMETERS_READABLE[word]);

  reg [31:0] value;
  always @* begin
    value = 0;
    (* parallel_case *)
    case (1'b1)
      named[SONDE_ID_WORD]: value = SONDE_ID_RESET;
      named[SONDE_VERSION_WORD]: value = VERSION;
      named[SONDE_RUN_ID_WORD]: value = run_id;
      named[SONDE_FORMAT_WORD]: begin
        value[SONDE_FORMAT_VERSION_LSB+:SONDE_FORMAT_VERSION_WIDTH] = format_2 ? 2'd2 : 2'd1;
        value[SONDE_FORMAT_COMPRESS_LSB] = compress;
      end
      named[SONDE_FEATURES_WORD]: value = FEATURES;
      named[SONDE_IRQ_STATUS_WORD]: value = irq_status;
      named[SONDE_IRQ_ENABLE_WORD]: value = irq_enable_q;
      named[SONDE_TIME_LO_WORD]: value = now[31:0];
      named[SONDE_TIME_HI_WORD]: value[23:0] = now[55:32];
      named[SONDE_WINDOW_FIRST_LO_WORD]: value = first[31:0];
      named[SONDE_WINDOW_FIRST_HI_WORD]: value = first[63:32];
      named[SONDE_WINDOW_LAST_LO_WORD]: value = last[31:0];
      named[SONDE_WINDOW_LAST_HI_WORD]: value = last[63:32];
      named[SONDE_WINDOW_CONTROL_WORD]: begin
        value[SONDE_WINDOW_CONTROL_ENABLE_LSB] = window_enable;
        value[SONDE_WINDOW_CONTROL_LOCK_LSB] = locked;
      end
      named[SONDE_DMA_ATTRIBUTES_WORD]: value = dma_q;
      named[SONDE_TRACE_ATTRIBUTES_WORD]: value = trace_q;
      named[SONDE_BUS_ERROR_WORD] && faulted: begin
        value[SONDE_BUS_ERROR_VALID_LSB] = 1'b1;
        value[SONDE_BUS_ERROR_MORE_LSB] = more_q;
        value[SONDE_BUS_ERROR_CAUSE_LSB+:SONDE_BUS_ERROR_CAUSE_WIDTH] = cause_q;
        value[SONDE_BUS_ERROR_ORIGIN_LSB+:SONDE_BUS_ERROR_ORIGIN_WIDTH] = origin_q;
      end
      named[SONDE_BUS_ERROR_ADDRESS_LO_WORD] && faulted: value = fault_addr_q[31:0];
      named[SONDE_BUS_ERROR_ADDRESS_HI_WORD] && faulted: value = fault_addr_q[63:32];
      is_parameter_q: value[15:0] = PARAMETER_WORDS[16*word+:16];
      default: ;
    endcase
  end

  wire page_error, unused_selected;

  sonde_reg_page #(
      .MAPPED(SONDE_SHARED_MAPPED)
  ) u_page (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start),
      .reg_write(reg_write),
      .reg_addr(reg_addr[11:2]),
      .exists(reg_addr[16:12] == 0),
      .reg_done(reg_done),
      .reg_error(page_error),
      .reg_rdata(reg_rdata),
      .named(named),
      .selected(unused_selected),
      .written(written),
      .value(value),
      .value_is_late(1'b0),
      .refuse(refuse_window || named[SONDE_FORMAT_WORD] && !known_format)
  );

  assign reg_error = page_error && !is_parameter_q;

endmodule

`resetall
