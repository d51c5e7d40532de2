// The trace's register page.
`default_nettype none

module sonde_trace_regs #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BLOCK_BITS = 28
) (
    input wire clk,
    input wire rst,
    input wire reg_start,
    input wire reg_write,
    input wire [11:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    // Commands
    output reg clear,
    output reg start,
    output reg flush,
    output reg stop,
    output reg abort,
    output reg software_trigger,
    // Settings
    output reg recorder,
    output reg no_byte_limit,
    output reg no_cycle_limit,
    output reg [3:0] triggers,
    output reg [31:4] post_bytes,
    output reg [31:0] post_cycles,
    output wire [AXI_ADDR_WIDTH-1:12] base,
    output wire [BLOCK_BITS-1:0] blocks,
    output reg at_rest,  // the ring may be set up
    output wire set_index,
    output wire [BLOCK_BITS:0] tail,
    output wire [BLOCK_BITS-1:0] watermark,
    output reg [23:3] age,
    output wire set_age,
    output reg [TRACE_SOURCES-1:0] source_on,
    output reg [TRACE_SOURCES-1:0] source_drop,
    output reg [TRACE_CHANNELS-1:0] channel_enable,
    output reg [TRACE_CLASSES-1:0] class_enable,
    // Status
    input wire [1:0] state,
    input wire running,
    input wire flushing,
    input wire [3:0] trigger_causes,
    input wire [3:0] raised,  // pulses for TRACE_FLAGS
    input wire above_watermark,
    input wire [BLOCK_BITS-1:0] index,
    input wire [43:0] head,
    output wire tally_read,
    input wire tally_done,
    input wire total_valid,
    input wire [31:0] total,
    output reg irq
);

  `include "sonde_regs.vh"

  localparam [63:0] ADDRESS_BITS = ~(~64'd0 << AXI_ADDR_WIDTH);
  localparam [31:0] MAPPED = (2 << SONDE_TRACE_CLASS_ENABLE[6:2]) - 1 |
      32'hFF << SONDE_TRACE_CHANNEL_ENABLE[6:2];

  reg [63:12] base_q;
  reg [BLOCK_BITS-1:0] not_blocks_q, not_watermark_q;  // inverted, as they are only subtracted
  reg [BLOCK_BITS:0] not_tail_q;
  reg [TRACE_SOURCES-1:0] source_enable_q;
  reg [11:0] head_high_q;
  reg [4:0] irq_enable_q;
  reg [3:0] flags_q;
  reg has_blocks_q;

  wire [31:0] selected;
  wire [31:0] written = reg_write ? selected : 32'd0;
  wire [31:0] set_up = at_rest ? written : 32'd0;
  wire [5:0] command = written[SONDE_TRACE_COMMAND[6:2]] ? reg_wdata[5:0] : 6'd0;
  wire [4:0] flags = {above_watermark, flags_q};
  wire page_done;

  wire bad_command = command[1:0] != 0 && !at_rest || command[1] && !has_blocks_q;
  wire bad_setting = !at_rest &&
      (selected[SONDE_TRACE_MODE[6:2]] || |selected[SONDE_TRACE_POST_BYTES[6:2]+:6]);
  wire is_total = reg_addr[11:9] == SONDE_TRACE_TOTAL[11:9] &&
      {28'd0, reg_addr[8:5]} < TRACE_SOURCES;

  assign base = base_q[AXI_ADDR_WIDTH-1:12];
  assign {blocks, watermark, tail} = ~{not_blocks_q, not_watermark_q, not_tail_q};
  assign set_index = set_up[SONDE_TRACE_INDEX[6:2]];
  assign set_age = written[SONDE_TRACE_AGE[6:2]];
  assign tally_read = reg_start && is_total;
  assign reg_done = page_done && !clear || tally_done;

  reg [31:0] value;
  integer c;
  always @* begin
    value = 0;
    (* parallel_case *)
    case (1'b1)
      selected[SONDE_TRACE_STATUS[6:2]]: value[11:0] = {trigger_causes, 5'd0, flushing, state};
      selected[SONDE_TRACE_FLAGS[6:2]]: value[4:0] = flags;
      selected[SONDE_TRACE_IRQ_ENABLE[6:2]]: value[4:0] = irq_enable_q;
      selected[SONDE_TRACE_MODE[6:2]]: value[2:0] = {no_cycle_limit, no_byte_limit, recorder};
      selected[SONDE_TRACE_TRIGGERS[6:2]]: value[3:0] = triggers;
      selected[SONDE_TRACE_POST_BYTES[6:2]]: value[31:4] = post_bytes;
      selected[SONDE_TRACE_POST_CYCLES[6:2]]: value = post_cycles;
      selected[SONDE_TRACE_BASE_LO[6:2]]: value[31:12] = base_q[31:12];
      selected[SONDE_TRACE_BASE_HI[6:2]]: value = base_q[63:32];
      selected[SONDE_TRACE_BLOCKS[6:2]]: value[BLOCK_BITS-1:0] = blocks;
      selected[SONDE_TRACE_INDEX[6:2]]: value[BLOCK_BITS-1:0] = index;
      selected[SONDE_TRACE_HEAD_LO[6:2]]: value = head[31:0];
      selected[SONDE_TRACE_HEAD_HI[6:2]]: value[11:0] = head_high_q;
      selected[SONDE_TRACE_TAIL[6:2]]: value[BLOCK_BITS:0] = tail;
      selected[SONDE_TRACE_WATERMARK[6:2]]: value[BLOCK_BITS-1:0] = watermark;
      selected[SONDE_TRACE_AGE[6:2]]: value[23:3] = age;
      selected[SONDE_TRACE_SOURCE_ENABLE[6:2]]: value[TRACE_SOURCES-1:0] = source_enable_q;
      selected[SONDE_TRACE_SOURCE_DROP[6:2]]: value[TRACE_SOURCES-1:0] = source_drop;
      selected[SONDE_TRACE_CLASS_ENABLE[6:2]]: value[TRACE_CLASSES-1:0] = class_enable;
      total_valid: value = total;
      default: ;
    endcase
    for (c = 0; c < TRACE_CHANNELS; c = c + 1)
    value[c%32] = value[c%32] ||
        selected[SONDE_TRACE_CHANNEL_ENABLE%128/4+c/32] && channel_enable[c];
  end

  sonde_reg_page #(
      .MAPPED(MAPPED)
  ) u_page (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start && !is_total),
      .reg_write(reg_write),
      .reg_addr(reg_addr[6:2]),
      .beyond(reg_addr[11:7] != 0),
      .reg_done(page_done),
      .reg_error(reg_error),
      .reg_rdata(reg_rdata),
      .selected(selected),
      .value(value),
      .refuse(bad_command || bad_setting)
  );

  integer b;
  always @(posedge clk) begin
    // Nothing but a command ends a rest, and the next access comes later than this sees it.
    at_rest <= state == 0 && !flushing;
    has_blocks_q <= blocks != 0;

    // CLEAR is answered by the tally, and so cannot be combined with another command.
    {software_trigger, abort, stop, flush, start, clear} <= bad_command ? 6'd0 :
        command[0] ? 6'd1 : command & {3'b111, has_blocks_q, 2'b11};

    if (set_up[SONDE_TRACE_MODE[6:2]]) {no_cycle_limit, no_byte_limit, recorder} <= reg_wdata[2:0];
    if (set_up[SONDE_TRACE_POST_BYTES[6:2]]) post_bytes <= reg_wdata[31:4];
    if (set_up[SONDE_TRACE_POST_CYCLES[6:2]]) post_cycles <= reg_wdata;
    if (set_up[SONDE_TRACE_BASE_LO[6:2]]) base_q[31:12] <= reg_wdata[31:12];
    if (set_up[SONDE_TRACE_BASE_HI[6:2]]) base_q[63:32] <= reg_wdata & ADDRESS_BITS[63:32];
    if (set_up[SONDE_TRACE_BLOCKS[6:2]]) not_blocks_q <= ~reg_wdata[BLOCK_BITS-1:0];

    if (written[SONDE_TRACE_IRQ_ENABLE[6:2]]) irq_enable_q <= reg_wdata[4:0];
    if (written[SONDE_TRACE_TRIGGERS[6:2]]) triggers <= reg_wdata[3:0];
    if (written[SONDE_TRACE_TAIL[6:2]]) not_tail_q <= ~reg_wdata[BLOCK_BITS:0];
    if (written[SONDE_TRACE_WATERMARK[6:2]]) not_watermark_q <= ~reg_wdata[BLOCK_BITS-1:0];
    if (set_age) age <= reg_wdata[23:3];
    if (written[SONDE_TRACE_SOURCE_ENABLE[6:2]]) source_enable_q <= reg_wdata[TRACE_SOURCES-1:0];
    if (written[SONDE_TRACE_SOURCE_DROP[6:2]]) source_drop <= reg_wdata[TRACE_SOURCES-1:0];
    if (written[SONDE_TRACE_CLASS_ENABLE[6:2]]) class_enable <= reg_wdata[TRACE_CLASSES-1:0];
    for (b = 0; b < TRACE_CHANNELS; b = b + 1)
    if (written[SONDE_TRACE_CHANNEL_ENABLE%128/4+b/32]) channel_enable[b] <= reg_wdata[b%32];

    // Commands switch the sources a cycle ahead of the state, so that it is done by the response.
    source_on <= running && !stop && !abort || start ? source_enable_q : {TRACE_SOURCES{1'b0}};

    if (selected[SONDE_TRACE_HEAD_LO[6:2]] && !reg_write) head_high_q <= head[43:32];
    flags_q <= raised | flags_q & ~(written[SONDE_TRACE_FLAGS[6:2]] ? reg_wdata[3:0] : 4'd0);
    irq <= |(flags & irq_enable_q);

    if (rst || clear) {not_tail_q, head_high_q} <= {{BLOCK_BITS + 1{1'b1}}, 12'd0};
    if (rst) begin
      {software_trigger, abort, stop, flush, start, clear, flags_q, irq_enable_q, irq} <= 0;
      {no_cycle_limit, no_byte_limit, recorder, triggers, post_bytes, post_cycles} <= 0;
      {base_q, age} <= 0;
      {not_blocks_q, not_watermark_q} <= {2 * BLOCK_BITS{1'b1}};
      {source_enable_q, source_on, source_drop, channel_enable, class_enable} <= 0;
    end
  end

endmodule

`resetall
