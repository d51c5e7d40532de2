// Reset and interrupt entry. PicoRV32 has its own interrupt instructions, under opcode custom-0.
#define RETIRQ .insn r CUSTOM_0, 0, 2, zero, zero, zero
#define MASKIRQ(mask) .insn r CUSTOM_0, 0, 3, zero, mask, zero
#define SONDE_IRQ 3

// Stores or loads the registers that a C function may change.
.macro caller_saved access
    .set offset, 0
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \access \register, offset(sp)
    .set offset, offset + 4
    .endr
.endm

    .section .vectors, "ax"
    .globl reset, soc_exit, soc_interrupt_unmask
    .weak soc_interrupt
    .option norelax

reset:
    lui sp, %hi(stack_top)
    jal main
    j soc_exit

    .org 0x10
interrupt:
    addi sp, sp, -64
    caller_saved sw
    call soc_interrupt
    caller_saved lw
    addi sp, sp, 64
    RETIRQ

soc_exit:
    lui t0, %hi(soc_core)
    sw a0, 0(t0)
1:  j 1b

// The other interrupts stay masked, so a fault halts the core and raises `trap`.
soc_interrupt_unmask:
    li t1, ~(1 << SONDE_IRQ)
    MASKIRQ(t1)
    ret
