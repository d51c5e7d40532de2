#include "riscv_table.h"

#include "tb_random.h"

enum { CALL_ON_RV32 = 128, SWAP = IS_RETURN | IS_CALL };

// The bits of `free` may have any value. Zcb, Zcmp and Zcmt are encoded from their specification,
// as are the rows that name bits or opcodes, uret and mnret; the rest by the GNU assembler.
static const struct {
    uint32_t bits, free;
    unsigned bytes, is;
} table[] = {
    {0x00000093, 0xFFFF8000, 4, 0},                  // addi ra, any, any
    {0x00008033, 0x01F00F80, 4, 0},                  // add any, ra, any
    {0x00000097, 0xFFFFF000, 4, 0},                  // auipc ra, any
    {0x00000037, 0xFFFFFF80, 4, 0},                  // lui
    {0x0000001B, 0xFFFFFFA0, 4, 0},                  // the opcodes OP-IMM-32 and OP-32
    {0x0000000F, 0xFFFFFF80, 4, 0},                  // MISC-MEM
    {0x00000043, 0xFFFFFF8C, 4, 0},                  // the four fused multiply-adds
    {0x00000053, 0xFFFFFF84, 4, 0},                  // OP-FP and OP-V
    {0x0000006B, 0xFFFFFF80, 4, 0},                  // a reserved opcode
    {0x00000077, 0xFFFFFF80, 4, 0},                  // OP-VE
    {0x00002027, 0xFFFF8F80, 4, IS_STORE},           // fsw
    {0x00002073, 0xFFFF8F80, 4, 0},                  // csrrs
    {0x10500073, 0, 4, 0},                           // wfi
    {0x00002003, 0xFFFF8F80, 4, IS_LOAD},            // lw
    {0x00002007, 0xFFFF8F80, 4, IS_LOAD},            // flw
    {0x68004073, 0x000F8F80, 4, IS_LOAD},            // hlv.w
    {0x1000202F, 0x000F8F80, 4, IS_LOAD},            // lr.w
    {0x00002023, 0xFFFF8F80, 4, IS_STORE},           // sw
    {0x1800202F, 0x01FF8F80, 4, IS_STORE},           // sc.w
    {0x0000202F, 0x01FF8F80, 4, IS_LOAD | IS_STORE}, // amoadd.w
    {0x00000063, 0xFFFF9F80, 4, IS_BRANCH},          // beq, bne
    {0x00004063, 0xFFFFBF80, 4, IS_BRANCH},          // blt, bge, bltu, bgeu
    {0x000000EF, 0xFFFFF000, 4, IS_CALL},            // jal ra
    {0x000002EF, 0xFFFFF000, 4, IS_CALL},            // jal t0
    {0x0000006F, 0xFFFFFF00, 4, IS_JUMP},            // jal to an even register
    {0x000001EF, 0xFFFFF000, 4, IS_JUMP},            // jal gp
    {0x000000E7, 0xFFFF0000, 4, IS_CALL},            // jalr ra, an even register
    {0x000080E7, 0xFFF00000, 4, IS_CALL},            // jalr ra, ra
    {0x000282E7, 0xFFF00000, 4, IS_CALL},            // jalr t0, t0
    {0x000082E7, 0xFFF00000, 4, SWAP},               // jalr t0, ra
    {0x000280E7, 0xFFF00000, 4, SWAP},               // jalr ra, t0
    {0x00008067, 0xFFF00F00, 4, IS_RETURN},          // jalr an even register, ra: ret
    {0x00028067, 0xFFF00000, 4, IS_RETURN},          // jr t0
    {0x00030067, 0xFFF00000, 4, IS_JUMP},            // jr t1: a tail call
    {0x0000046F, 0xFFFFFF80, 4, IS_JUMP},            // jal to a register with bit 3
    {0x0000086F, 0xFFFFFF80, 4, IS_JUMP},            // with bit 4
    {0x0000016F, 0xFFFFFF80, 4, IS_JUMP},            // with bit 1
    {0x00080867, 0xFFFF8F80, 4, IS_JUMP},            // jalr with bit 4 in both registers
    {0x00040467, 0xFFFF8F80, 4, IS_JUMP},            // with bit 3
    {0x00010167, 0xFFFF8F80, 4, IS_JUMP},            // with bit 1
    {0x0000100B, 0xFFFFFFA0, 4, IS_LOAD},            // custom-0 and custom-1
    {0x0000005B, 0xFFFFFFA0, 4, IS_LOAD},            // custom-2 and custom-3
    {0x00200073, 0, 4, IS_TRAP_RETURN},              // uret
    {0x70200073, 0, 4, IS_TRAP_RETURN},              // mnret
    {0x30200073, 0, 4, IS_TRAP_RETURN},              // mret
    {0x10200073, 0, 4, IS_TRAP_RETURN},              // sret
    {0x7B200073, 0, 4, IS_TRAP_RETURN},              // dret
    {0x0040, 0x1FBC, 2, 0},                          // c.addi4spn
    {0x4000, 0x1FFC, 2, IS_LOAD},                    // c.lw
    {0x6000, 0x1FFC, 2, IS_LOAD},                    // c.flw or c.ld
    {0x4082, 0x1F7C, 2, IS_LOAD},                    // c.lwsp
    {0x2002, 0x1FFC, 2, IS_LOAD},                    // c.fldsp
    {0x8000, 0x07FC, 2, IS_LOAD},                    // c.lbu, c.lhu, c.lh
    {0x8800, 0x03FC, 2, IS_STORE},                   // c.sb
    {0xC000, 0x1FFC, 2, IS_STORE},                   // c.sw
    {0xC002, 0x1FFC, 2, IS_STORE},                   // c.swsp
    {0xA002, 0x1FFC, 2, IS_STORE},                   // c.fsdsp, which covers all of Zcmp and Zcmt
    {0xC001, 0x3FFC, 2, IS_BRANCH},                  // c.beqz, c.bnez
    {0xA001, 0x1FFC, 2, IS_JUMP},                    // c.j
    {0x2081, 0x1F7C, 2, CALL_ON_RV32},               // c.jal, which is c.addiw on RV64
    {0x9082, 0, 2, IS_CALL},                         // c.jalr ra
    {0x9302, 0, 2, IS_CALL},                         // c.jalr t1
    {0x9282, 0, 2, SWAP},                            // c.jalr t0
    {0x8082, 0, 2, IS_RETURN},                       // c.jr ra
    {0x8282, 0, 2, IS_RETURN},                       // c.jr t0
    {0x8302, 0, 2, IS_JUMP},                         // c.jr t1
    {0x8802, 0x0780, 2, IS_JUMP},                    // c.jr through a register with bit 4
    {0x8402, 0x0B80, 2, IS_JUMP},                    // with bit 3
    {0x8102, 0x0E80, 2, IS_JUMP},                    // with bit 1
    {0x8086, 0x1078, 2, 0},                          // c.mv ra, c.add ra
    {0x9002, 0, 2, 0},                               // c.ebreak
    {0x0082, 0x107C, 2, 0},                          // c.slli ra
    {0xB842, 0x00BC, 2, IS_STORE},                   // cm.push
    {0xBA42, 0x00BC, 2, IS_LOAD},                    // cm.pop
    {0xBC42, 0x00BC, 2, IS_LOAD | IS_RETURN},        // cm.popretz
    {0xBE42, 0x00BC, 2, IS_LOAD | IS_RETURN},        // cm.popret
    {0xAC22, 0x03DC, 2, 0},                          // cm.mvsa01, cm.mva01s
    {0xA002, 0x007C, 2, IS_JUMP},                    // cm.jt
    {0xA082, 0x037C, 2, IS_CALL},                    // cm.jalt, from index 32
    {0xA102, 0x02FC, 2, IS_CALL},                    // cm.jalt, from index 64
};

enum { ROWS = sizeof table / sizeof *table };

static bool is_trap_return(uint32_t bits) {
    for (unsigned row = 0; row < ROWS; row++)
        if (table[row].is == IS_TRAP_RETURN && table[row].bits == bits)
            return true;
    return false;
}

// One bit away from a return from a trap, and none itself. The opcodes that it may get do not jump.
static uint32_t near_trap_return(void) {
    for (;;) {
        unsigned row = tb_below(ROWS), bit = tb_between(2, 31);
        uint32_t bits = table[row].bits ^ 1U << bit;
        if (table[row].is == IS_TRAP_RETURN && bit != 3 && bit != 4 && !is_trap_return(bits))
            return bits;
    }
}

struct instruction random_instruction(unsigned xlen) {
    if (tb_chance(1, 16))
        return (struct instruction){near_trap_return(), 4, 0};
    unsigned row = tb_below(ROWS), is = table[row].is;
    if (is == CALL_ON_RV32)
        is = xlen == 32 ? IS_CALL : 0;
    return (struct instruction){table[row].bits | ((uint32_t)tb_random() & table[row].free),
                                table[row].bytes, is};
}
