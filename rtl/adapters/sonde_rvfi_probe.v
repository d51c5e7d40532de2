// RVFI probe: event lines and a call trace for a RISC-V core that retires at most one instruction
// a cycle. Lines appear one cycle after `rvfi_valid`.
`default_nettype none

module sonde_rvfi_probe #(
    // Of the core: 32 or 64
    parameter integer XLEN = 32,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4,
    // As Sonde's: 1 to 8
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    // Of the events: 0 to 255
    parameter integer CHANNEL = 0,
    // Of the events: 0 to 15
    parameter integer CLASS = 0,
    // A bit for each id to emit: 1 to 'h3FF. These are calls, returns and traps.
    parameter integer EVENTS = 'h007
) (
    input wire aclk,
    input wire aresetn,

    input wire rvfi_valid,
    input wire [31:0] rvfi_insn,
    input wire rvfi_trap,
    input wire [XLEN-1:0] rvfi_pc_rdata,
    input wire [XLEN-1:0] rvfi_pc_wdata,
    input wire [XLEN/8-1:0] rvfi_mem_rmask,
    input wire [XLEN/8-1:0] rvfi_mem_wmask,

    output wire [INC_WIDTH-1:0] instructions,
    output wire [INC_WIDTH-1:0] loads,
    output wire [INC_WIDTH-1:0] stores,
    output wire [INC_WIDTH-1:0] branches,
    output wire [INC_WIDTH-1:0] taken_branches,
    output wire [INC_WIDTH-1:0] traps,
    output wire [INC_WIDTH-1:0] missed_events,

    output wire trace_valid,
    input wire trace_ready,
    output wire [7:0] trace_channel,
    output wire [3:0] trace_class,
    output wire [7:0] trace_id,
    output wire [3:0] trace_length,
    output wire [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload
);
  // ---- What kind of instruction it is

  localparam [6:0] LOAD = 7'b0000011, LOAD_FP = 7'b0000111, AMO = 7'b0101111;
  localparam [6:0] BRANCH = 7'b1100011, SYSTEM = 7'b1110011;
  localparam [6:0] CUSTOM_0 = 7'b0001011, CUSTOM_1 = 7'b0101011;
  localparam [6:0] CUSTOM_2 = 7'b1011011, CUSTOM_3 = 7'b1111011;
  localparam [4:0] STORE_CONDITIONAL = 5'b00011;

  wire [6:0] opcode = rvfi_insn[6:0];
  wire [1:0] quadrant = rvfi_insn[1:0];
  wire [2:0] c_funct3 = rvfi_insn[15:13];
  wire compressed = quadrant != 2'b11;
  wire is_branch = opcode == BRANCH || (quadrant == 2'b01 && c_funct3[2:1] == 2'b11);

  // RVFI lets a core report reads that an instruction did not need, and Ibex does so on nearly all.
  // So the mask counts only in an instruction that can load.
  wire is_atomic_load = opcode == AMO && rvfi_insn[31:27] != STORE_CONDITIONAL;
  wire is_hypervisor_load = opcode == SYSTEM && rvfi_insn[14:12] == 3'b100 &&
      rvfi_insn[31:28] == 4'b0110 && !rvfi_insn[25];
  wire is_custom = opcode == CUSTOM_0 || opcode == CUSTOM_1 || opcode == CUSTOM_2 ||
      opcode == CUSTOM_3;
  wire is_c_load = !quadrant[0] && c_funct3 >= 3'd1 && c_funct3 <= 3'd3;
  wire is_zcb_load = quadrant == 2'b00 && rvfi_insn[15:11] == 5'b10000;
  // CM.POP, CM.POPRET and CM.POPRETZ. C.FSDSP has the same encodings, but writes.
  wire is_zcmp_pop = quadrant == 2'b10 && rvfi_insn[15:11] == 5'b10111 &&
      rvfi_insn[10:9] != 2'b00 && rvfi_mem_wmask == 0;
  wire can_load = opcode == LOAD || opcode == LOAD_FP || is_atomic_load || is_hypervisor_load ||
      is_custom || is_c_load || is_zcb_load || is_zcmp_pop;

  // ---- Event lines

  wire retired = rvfi_valid && !rvfi_trap;
  wire [XLEN-1:0] next_in_line = rvfi_pc_rdata + (compressed ? 2 : 4);

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(1)
  ) lines[5:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({
        retired,
        retired && can_load && rvfi_mem_rmask != 0,
        retired && rvfi_mem_wmask != 0,
        retired && is_branch,
        retired && is_branch && rvfi_pc_wdata != next_in_line,
        rvfi_valid && rvfi_trap
      }),
      .line({instructions, loads, stores, branches, taken_branches, traps})
  );

  // ---- Events. An interrupt shows as an instruction that is not where the last one pointed.

  reg has_retired_q;
  reg [31:0] expected_pc_q;
  always @(posedge aclk) begin
    has_retired_q <= aresetn && (has_retired_q || rvfi_valid);
    if (rvfi_valid) expected_pc_q <= rvfi_pc_wdata[31:0];
  end

  wire unused_trigger;

  // It checks the parameters too.
  sonde_call_trace #(
      .XLEN(XLEN),
      .INC_WIDTH(INC_WIDTH),
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .CHANNEL(CHANNEL),
      .CLASS(CLASS),
      .EVENTS(EVENTS)
  ) calls (
      .aclk(aclk),
      .aresetn(aresetn),
      .retire_valid(rvfi_valid),
      .retire_trap(rvfi_trap),
      .retire_interrupt(has_retired_q && rvfi_pc_rdata[31:0] != expected_pc_q),
      .retire_insn(rvfi_insn),
      .retire_pc(rvfi_pc_rdata),
      .retire_next_pc(rvfi_pc_wdata),
      .cause_valid(1'b0),
      .cause_code(6'd0),
      .cause_address({XLEN{1'b0}}),
      .trigger(unused_trigger),
      .missed_events(missed_events),
      .trace_valid(trace_valid),
      .trace_ready(trace_ready),
      .trace_channel(trace_channel),
      .trace_class(trace_class),
      .trace_id(trace_id),
      .trace_length(trace_length),
      .trace_payload(trace_payload)
  );
endmodule

`resetall
