// Reset, interrupts and the switch of tasks. PicoRV32 has its own interrupt instructions, under
// opcode custom-0, and keeps the interrupted address in its register q0.
#define GET_Q0(to) .insn r CUSTOM_0, 0, 0, to, zero, zero
#define SET_Q0(from) .insn r CUSTOM_0, 0, 1, zero, from, zero
#define RETIRQ .insn r CUSTOM_0, 0, 2, zero, zero, zero
#define MASKIRQ(mask) .insn r CUSTOM_0, 0, 3, zero, mask, zero
#define TIMER(cycles) .insn r CUSTOM_0, 0, 5, zero, cycles, zero

// With a type and a size, a profile can name these.
#define BEGIN(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

// Stores or loads registers, from the top of the stack on.
.macro on_stack access, registers:vararg
    .set offset, 0
    .irp register, \registers
    \access \register, offset(sp)
    .set offset, offset + 4
    .endr
.endm
#define CALLER_SAVED ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
// struct soc_context, with q0 in t1
#define CONTEXT ra, t1, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11

    .section .vectors, "ax"
    .weak soc_interrupt
    .option norelax

BEGIN(reset)
    lui sp, %hi(stack_top)
    jal main
    j soc_exit
END(reset)

    .org 0x10
BEGIN(interrupt)
    addi sp, sp, -64
    on_stack sw, CALLER_SAVED
    call soc_interrupt
    on_stack lw, CALLER_SAVED
    addi sp, sp, 64
    RETIRQ
END(interrupt)

BEGIN(soc_exit)
    li t1, -1
    MASKIRQ(t1)
    lui t1, %hi(soc_core)
    sw a0, 0(t1)
1:  j 1b
END(soc_exit)

BEGIN(soc_interrupts_allow)
    not a0, a0
    MASKIRQ(a0)
    ret
END(soc_interrupts_allow)

BEGIN(soc_timer_set)
    TIMER(a0)
    ret
END(soc_timer_set)

BEGIN(soc_switch)
    addi sp, sp, -64
    GET_Q0(t1)
    on_stack sw, CONTEXT
    sw sp, 0(a0)
    mv sp, a1
    on_stack lw, CONTEXT
    SET_Q0(t1)
    addi sp, sp, 64
    ret
END(soc_switch)

BEGIN(soc_first_resume)
    RETIRQ
END(soc_first_resume)
