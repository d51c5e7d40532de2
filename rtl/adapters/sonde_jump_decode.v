// Tells what a RISC-V instruction does to the call stack, by the ISA's return-address hints.
`default_nettype none

module sonde_jump_decode #(
    // Of the core: 32 or 64
    parameter integer XLEN = 32
) (
    input wire [31:0] insn,
    // The next instruction is not the one 2 bytes on
    input wire leaves_line,
    // A swap of coroutines does both
    output wire pops,
    output wire pushes,
    // Any unconditional jump, whether it does either or not
    output wire jumps,
    output wire returns_from_trap
);
  localparam [6:0] JALR = 7'b1100111, JAL = 7'b1101111;
  localparam [4:0] ZERO = 5'd0, RA = 5'd1, T0 = 5'd5;
  localparam [31:0] URET = 32'h0020_0073, SRET = 32'h1020_0073, MRET = 32'h3020_0073;
  localparam [31:0] MNRET = 32'h7020_0073, DRET = 32'h7B20_0073;

  wire jal = insn[6:0] == JAL;
  wire jalr = insn[6:0] == JALR;

  wire [1:0] quadrant = insn[1:0];
  wire [2:0] funct3 = insn[15:13];
  wire c_j = quadrant == 2'b01 && funct3 == 3'b101;
  wire c_jal = quadrant == 2'b01 && funct3 == 3'b001 && XLEN == 32;
  wire c_through_register = quadrant == 2'b10 && funct3 == 3'b100 && insn[6:2] == ZERO &&
      insn[11:7] != ZERO;
  wire c_jalr = c_through_register && insn[12];

  // Zcmp and Zcmt take over the encodings of C.FSDSP, which never jumps.
  wire zcm_jump = quadrant == 2'b10 && funct3 == 3'b101 && leaves_line;
  wire cm_popret = zcm_jump && insn[12:10] == 3'b111 && !insn[8];  // or CM.POPRETZ
  wire cm_table = zcm_jump && insn[12:10] == 3'b000;
  wire cm_jalt = cm_table && insn[9:2] >= 8'd32;

  // Every form, as the registers of the JALR that would do the same
  wire links_to_ra = c_jal || c_jalr || cm_jalt;
  wire [4:0] rd = jal || jalr ? insn[11:7] : links_to_ra ? RA : ZERO;
  wire [4:0] rs1 = jalr ? insn[19:15] : c_through_register ? insn[11:7] : cm_popret ? RA : ZERO;

  assign pushes = rd == RA || rd == T0;
  assign pops = (rs1 == RA || rs1 == T0) && rs1 != rd;
  assign jumps = jal || jalr || c_j || c_jal || c_through_register || cm_popret || cm_table;
  assign returns_from_trap = insn == URET || insn == SRET || insn == MRET || insn == MNRET ||
      insn == DRET;
endmodule

`resetall
