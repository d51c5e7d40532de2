// RVFI probe: event lines and call, return and trap events for a RISC-V core that retires at most
// one instruction a cycle. Everything appears one cycle after `rvfi_valid`.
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
    parameter integer CLASS = 0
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
  generate
    if (XLEN != 32 && XLEN != 64) begin : g_bad_xlen
      XLEN_must_be_32_or_64 unsupported ();
    end
    if (INC_WIDTH < 1 || INC_WIDTH > 8) begin : g_bad_inc_width
      INC_WIDTH_must_be_1_to_8 unsupported ();
    end
    if (TRACE_PAYLOAD_WORDS < 1 || TRACE_PAYLOAD_WORDS > 8) begin : g_bad_payload_words
      TRACE_PAYLOAD_WORDS_must_be_1_to_8 unsupported ();
    end
    if (CHANNEL < 0 || CHANNEL > 255) begin : g_bad_channel
      CHANNEL_must_be_0_to_255 unsupported ();
    end
    if (CLASS < 0 || CLASS > 15) begin : g_bad_class
      CLASS_must_be_0_to_15 unsupported ();
    end
  endgenerate

  localparam integer WORDS = TRACE_PAYLOAD_WORDS < 2 ? 1 : 2;
  localparam [1:0] CALL = 2'd0, RETURN = 2'd1, TRAP = 2'd2;
  localparam [6:0] BRANCH = 7'b1100011, JALR = 7'b1100111, JAL = 7'b1101111;

  // The ISA names x1 and x5 as the link registers by which calls and returns are told from jumps.
  function automatic is_link(input reg [4:0] register);
    is_link = register == 5'd1 || register == 5'd5;
  endfunction

  wire [6:0] opcode = rvfi_insn[6:0];
  wire rd_links = is_link(rvfi_insn[11:7]);
  wire compressed = rvfi_insn[1:0] != 2'b11;
  wire c_branch = rvfi_insn[1:0] == 2'b01 && rvfi_insn[15:14] == 2'b11;
  wire c_jal = rvfi_insn[1:0] == 2'b01 && rvfi_insn[15:13] == 3'b001 && XLEN == 32;
  // C.JR, or with bit 12 C.JALR. Their rs1 is where rd is in the long forms.
  wire c_jump = opcode == 7'b0000010 && rvfi_insn[15:13] == 3'b100 && rvfi_insn[11:7] != 5'd0;

  wire calls = (opcode == JAL || opcode == JALR) && rd_links || c_jal || c_jump && rvfi_insn[12];
  wire returns = opcode == JALR && is_link(rvfi_insn[19:15]) || c_jump && rd_links;

  wire retired = rvfi_valid && !rvfi_trap;
  wire trapped = rvfi_valid && rvfi_trap;
  wire branched = retired && (opcode == BRANCH || c_branch);
  wire [XLEN-1:0] next_in_line = rvfi_pc_rdata + (compressed ? 2 : 4);

  reg valid_q;
  reg [1:0] id_q;
  reg [WORDS*32-1:0] payload_q;

  // The core cannot wait, so an event is on offer for one cycle only.
  wire [63:0] payload = rvfi_trap ?
      {rvfi_insn, rvfi_pc_rdata[31:0]} : {rvfi_pc_rdata[31:0], rvfi_pc_wdata[31:0]};
  always @(posedge aclk) begin
    valid_q <= aresetn && (trapped || retired && (calls || returns));
    id_q <= rvfi_trap ? TRAP : calls ? CALL : RETURN;
    payload_q <= payload[WORDS*32-1:0];
  end

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(1)
  ) lines[6:0] (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount({
        retired,
        retired && rvfi_mem_rmask != 0,
        retired && rvfi_mem_wmask != 0,
        branched,
        branched && rvfi_pc_wdata != next_in_line,
        trapped,
        valid_q && !trace_ready
      }),
      .line({instructions, loads, stores, branches, taken_branches, traps, missed_events})
  );

  assign trace_valid = valid_q;
  assign trace_channel = CHANNEL[7:0];
  assign trace_class = CLASS[3:0];
  assign trace_id = {6'd0, id_q};
  assign trace_length = WORDS[3:0];
  assign trace_payload = {{(TRACE_PAYLOAD_WORDS - WORDS) * 32{1'b0}}, payload_q};

  // The second word has no room in a one-word payload.
  wire unused = &{1'b0, payload[63:32]};
endmodule

`resetall
