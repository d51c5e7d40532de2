// The trace's register page. The totals and the wide settings are words of the sweep's RAM, so an
// access to one of those is passed on, and answered by the sweep.
`default_nettype none

module sonde_trace_regs #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BLOCK_BITS = 28,
    parameter integer NO_FORMAT_1 = 0,
    parameter integer NO_RECORDER = 0,
    parameter [63:0] WINDOW_BASE = 0  // the address bits beyond AXI_ADDR_WIDTH
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [11:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    input wire format_2,  // is selected
    // The commands of TRACE_COMMAND, as pulses. A refused one gives none
    output wire clear,
    output wire start,
    output wire flush,
    output wire stop,
    output wire abort,
    output wire software_trigger,
    // Settings: the registers and fields of these names
    output wire recorder,
    output wire no_byte_limit,
    output wire no_cycle_limit,
    output wire final_report,
    output reg [3:0] triggers,
    output wire [AXI_ADDR_WIDTH-1:12] base,
    output reg [23:3] age,
    output reg has_age,  // it is not 0
    output reg has_watermark,
    output reg [TRACE_SOURCES-1:0] source_on,  // TRACE_SOURCE_ENABLE while the trace runs
    output reg [TRACE_SOURCES-1:0] source_drop,
    output reg [TRACE_CHANNELS-1:0] channel_enable,
    output reg [TRACE_CLASSES-1:0] class_enable,
    output reg at_rest,  // stopped and not flushing, so the ring may be set up
    output wire set_index,  // TRACE_INDEX is being written
    output wire set_age,  // likewise TRACE_AGE
    // Status, as on sonde_trace_control, sonde_trace_report and sonde_trace_room
    input wire [1:0] state,
    input wire running,
    input wire flushing,
    input wire [3:0] trigger_causes,
    input wire [BLOCK_BITS-1:0] index,
    input wire [43:0] head,
    // What sets TRACE_FLAGS
    input wire flush_done,
    input wire trigger_out,
    input wire has_stopped,
    input wire dropped,
    input wire above_watermark,
    // As on sonde_trace_sweep
    output wire reads_total,
    output reg accesses_setting,
    output reg [31:0] setting_bits,
    input wire [31:0] sum,
    input wire is_answer,
    input wire sweep_done,
    output reg irq  // some flag is set and enabled
);

  `include "sonde_regs.vh"

  localparam [63:0] ADDRESS_BITS = ~(~64'd0 << AXI_ADDR_WIDTH);
  localparam integer COMMANDS = SONDE_TRACE_COMMAND_TRIGGER_LSB + 1;
  localparam integer MODES = SONDE_TRACE_MODE_FINAL_REPORT_LSB + 1;
  localparam integer FLAGS = SONDE_TRACE_IRQ_ENABLE_MASK_WIDTH;
  localparam integer CHANNEL_WORD = SONDE_TRACE_CHANNEL_ENABLE_WORD;
  // The registers that can be written only at rest.
  localparam [31:0] SET_UP = 1 << SONDE_TRACE_MODE_WORD | 1 << SONDE_TRACE_POST_BYTES_WORD |
      1 << SONDE_TRACE_POST_CYCLES_WORD | 1 << SONDE_TRACE_BASE_LO_WORD |
      1 << SONDE_TRACE_BASE_HI_WORD | 1 << SONDE_TRACE_BLOCKS_WORD | 1 << SONDE_TRACE_INDEX_WORD;

  localparam [31:0] SWEPT = 1 << SONDE_TRACE_POST_BYTES_WORD | 1 << SONDE_TRACE_POST_CYCLES_WORD |
      1 << SONDE_TRACE_BLOCKS_WORD | 1 << SONDE_TRACE_TAIL_WORD | 1 << SONDE_TRACE_WATERMARK_WORD |
      1 << SONDE_TRACE_AGE_WORD;
  localparam [31:0] RECORDER_BITS = NO_RECORDER != 0 ? 32'd0 : ~32'd0;
  localparam [31:0] MODE_BITS = RECORDER_BITS | SONDE_TRACE_MODE_FINAL_REPORT_MASK;
  localparam [31:0] BLOCK_COUNT_BITS = ~(~32'd0 << BLOCK_BITS);

  wire [31:0] named, addressed;
  wire selected;
  wire [31:0] locked = at_rest ? 32'd0 : SET_UP;
  wire [31:0] written = addressed & ~locked;

  // ---- Commands

  reg [COMMANDS-1:0] command_q;
  reg has_blocks_q;

  wire [COMMANDS-1:0] command = written[SONDE_TRACE_COMMAND_WORD] ? reg_wdata[COMMANDS-1:0] : 0;
  wire clears = command[SONDE_TRACE_COMMAND_CLEAR_LSB];
  wire starts = command[SONDE_TRACE_COMMAND_START_LSB];
  wire bad_command = (clears || starts) && !at_rest || starts && !has_blocks_q;

  assign clear = command_q[SONDE_TRACE_COMMAND_CLEAR_LSB];
  assign start = command_q[SONDE_TRACE_COMMAND_START_LSB];
  assign flush = command_q[SONDE_TRACE_COMMAND_FLUSH_LSB];
  assign stop = command_q[SONDE_TRACE_COMMAND_STOP_LSB];
  assign abort = command_q[SONDE_TRACE_COMMAND_ABORT_LSB];
  assign software_trigger = command_q[SONDE_TRACE_COMMAND_TRIGGER_LSB];

  always @(posedge clk) begin
    // Nothing but a command ends a rest, and the next access comes later than this sees it.
    at_rest <= state == SONDE_TRACE_STATE_STOPPED && !flushing;

    // CLEAR is answered by the sweep, and so cannot be combined with another command.
    command_q <= clears ? SONDE_TRACE_COMMAND_CLEAR_MASK[COMMANDS-1:0] : command;
    if (!has_blocks_q) command_q[SONDE_TRACE_COMMAND_FLUSH_LSB] <= 1'b0;
    if (rst || bad_command) command_q <= 0;
  end

  // ---- Settings

  reg [MODES-1:0] mode_q;
  reg [63:12] base_q;
  reg [TRACE_SOURCES-1:0] source_enable_q;
  reg [FLAGS-1:0] irq_enable_q;

  wire [63:0] whole_base = WINDOW_BASE | {base_q, 12'd0};
  wire counts_blocks = reg_wdata[BLOCK_BITS-1:0] != 0;
  // Commands switch the sources a cycle ahead of the state, so that it is done by the response.
  wire sources_run = start || running && !stop && !abort;

  assign recorder = mode_q[SONDE_TRACE_MODE_RECORDER_LSB];
  assign no_byte_limit = mode_q[SONDE_TRACE_MODE_NO_BYTE_LIMIT_LSB];
  assign no_cycle_limit = mode_q[SONDE_TRACE_MODE_NO_CYCLE_LIMIT_LSB];
  assign final_report = mode_q[SONDE_TRACE_MODE_FINAL_REPORT_LSB];
  assign base = base_q[AXI_ADDR_WIDTH-1:12];
  assign set_index = written[SONDE_TRACE_INDEX_WORD];
  assign set_age = written[SONDE_TRACE_AGE_WORD];

  // Four bits of the address tell the swept settings apart.
  always @*
    case (reg_addr[5:2])
      SONDE_TRACE_POST_BYTES[5:2]: setting_bits = SONDE_TRACE_POST_BYTES_VALUE_MASK & RECORDER_BITS;
      SONDE_TRACE_POST_CYCLES[5:2]: setting_bits = RECORDER_BITS;
      SONDE_TRACE_TAIL[5:2]: setting_bits = {BLOCK_COUNT_BITS[30:0], 1'b1};
      SONDE_TRACE_AGE[5:2]: setting_bits = SONDE_TRACE_AGE_VALUE_MASK;
      default: setting_bits = BLOCK_COUNT_BITS;
    endcase

  integer b;
  always @(posedge clk) begin
    if (written[SONDE_TRACE_IRQ_ENABLE_WORD]) irq_enable_q <= reg_wdata[FLAGS-1:0];
    if (written[SONDE_TRACE_MODE_WORD]) mode_q <= reg_wdata[MODES-1:0] & MODE_BITS[MODES-1:0];
    if (written[SONDE_TRACE_TRIGGERS_WORD]) triggers <= reg_wdata[3:0] & RECORDER_BITS[3:0];
    if (written[SONDE_TRACE_BASE_LO_WORD]) base_q[31:12] <= reg_wdata[31:12] & ADDRESS_BITS[31:12];
    if (written[SONDE_TRACE_BASE_HI_WORD]) base_q[63:32] <= reg_wdata & ADDRESS_BITS[63:32];
    if (written[SONDE_TRACE_BLOCKS_WORD]) has_blocks_q <= counts_blocks;
    if (written[SONDE_TRACE_WATERMARK_WORD]) has_watermark <= counts_blocks;
    if (set_age) {age, has_age} <= {reg_wdata[23:3], reg_wdata[23:3] != 0};
    if (written[SONDE_TRACE_SOURCE_ENABLE_WORD]) source_enable_q <= reg_wdata[TRACE_SOURCES-1:0];
    if (written[SONDE_TRACE_SOURCE_DROP_WORD]) source_drop <= reg_wdata[TRACE_SOURCES-1:0];
    if (written[SONDE_TRACE_CLASS_ENABLE_WORD]) class_enable <= reg_wdata[TRACE_CLASSES-1:0];
    for (b = 0; b < TRACE_CHANNELS; b = b + 1) begin
      if (written[CHANNEL_WORD+b/32]) channel_enable[b] <= reg_wdata[b%32];
    end
    source_on <= sources_run ? source_enable_q : {TRACE_SOURCES{1'b0}};

    if (rst) begin
      {irq_enable_q, mode_q, triggers, base_q, has_blocks_q, has_watermark, has_age} <= 0;
      {source_enable_q, source_on, source_drop, channel_enable, class_enable} <= 0;
    end
  end

  // ---- Status

  reg [FLAGS-1:0] raised, sticky_q, flags;
  reg [11:0] head_high_q;
  reg [31:0] status;

  wire [FLAGS-1:0] lowered = written[SONDE_TRACE_FLAGS_WORD] ? reg_wdata[FLAGS-1:0] : 0;
  wire reads_head = selected && named[SONDE_TRACE_HEAD_LO_WORD] && !reg_write;
  wire [11:0] head_high = NO_FORMAT_1 != 0 ? head[43:32] : head_high_q;

  always @* begin
    raised = 0;
    raised[SONDE_TRACE_FLAGS_FLUSHED_LSB] = flush_done;
    raised[SONDE_TRACE_FLAGS_TRIGGERED_LSB] = trigger_out;
    raised[SONDE_TRACE_FLAGS_STOPPED_LSB] = has_stopped;
    raised[SONDE_TRACE_FLAGS_DROPPED_LSB] = dropped;
    flags = sticky_q;
    flags[SONDE_TRACE_FLAGS_WATERMARK_LSB] = above_watermark;

    status = 0;
    status[SONDE_TRACE_STATUS_STATE_LSB+:SONDE_TRACE_STATUS_STATE_WIDTH] = state;
    status[SONDE_TRACE_STATUS_FLUSHING_LSB] = flushing;
    status[SONDE_TRACE_STATUS_TRIGGER_LSB+:SONDE_TRACE_STATUS_TRIGGER_WIDTH] = trigger_causes;
  end

  always @(posedge clk) begin
    sticky_q <= raised | sticky_q & ~lowered;
    irq <= |(flags & irq_enable_q);
    if (format_2 || reads_head) head_high_q <= head[43:32];  // format 1 latches it
    if (rst || clear) head_high_q <= 0;
    if (rst) {sticky_q, irq} <= 0;
  end

  // ---- Reads, and the answer

  wire page_done;
  wire bad_setting = |(named & locked);
  wire is_total = reg_addr[11:9] == SONDE_TRACE_TOTAL[11:9] &&
      {28'd0, reg_addr[8:5]} < TRACE_SOURCES;

  assign reads_total = reg_start && is_total;
  assign reg_done = page_done && !clear && !accesses_setting || sweep_done;

  always @(posedge clk)
    accesses_setting <= !rst && selected && |(named & SWEPT) && !(reg_write && bad_setting);

  reg [31:0] value;
  integer c;
  always @* begin
    value = 0;
    (* parallel_case *)
    case (1'b1)
      named[SONDE_TRACE_STATUS_WORD]: value = status;
      named[SONDE_TRACE_FLAGS_WORD]: value[FLAGS-1:0] = flags;
      named[SONDE_TRACE_IRQ_ENABLE_WORD]: value[FLAGS-1:0] = irq_enable_q;
      named[SONDE_TRACE_MODE_WORD]: value[MODES-1:0] = mode_q;
      named[SONDE_TRACE_TRIGGERS_WORD]: value[3:0] = triggers;
      named[SONDE_TRACE_BASE_LO_WORD]: value = whole_base[31:0];
      named[SONDE_TRACE_BASE_HI_WORD]: value = whole_base[63:32];
      named[SONDE_TRACE_INDEX_WORD]: value[BLOCK_BITS-1:0] = index;
      named[SONDE_TRACE_HEAD_LO_WORD]: value = head[31:0];
      named[SONDE_TRACE_HEAD_HI_WORD]: value[11:0] = head_high;
      named[SONDE_TRACE_SOURCE_ENABLE_WORD]: value[TRACE_SOURCES-1:0] = source_enable_q;
      named[SONDE_TRACE_SOURCE_DROP_WORD]: value[TRACE_SOURCES-1:0] = source_drop;
      named[SONDE_TRACE_CLASS_ENABLE_WORD]: value[TRACE_CLASSES-1:0] = class_enable;
      is_answer: value = sum;
      default: ;
    endcase
    for (c = 0; c < TRACE_CHANNELS; c = c + 1) begin
      value[c%32] = value[c%32] || named[CHANNEL_WORD+c/32] && channel_enable[c];
    end
  end

  sonde_reg_page #(
      .MAPPED(SONDE_TRACE_MAPPED)
  ) u_page (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start && !is_total),
      .reg_write(reg_write),
      .reg_addr(reg_addr),
      .exists(1'b1),
      .reg_done(page_done),
      .reg_error(reg_error),
      .reg_rdata(reg_rdata),
      .named(named),
      .selected(selected),
      .written(addressed),
      .value(value),
      .value_is_late(is_answer),
      .refuse(bad_command || bad_setting)
  );

endmodule

`resetall
