// Ibex's vectors, and the access to its own counters.

// With a type and a size, a profile can name these.
#define BEGIN(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

.macro on_stack access
    .set offset, 0
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \access \register, offset(sp)
    .set offset, offset + 4
    .endr
.endm

    .section .vectors, "ax"
    .option norelax
    .option arch, +zicsr

// The code is 1000 plus the cause.
BEGIN(exception)
    csrr a0, mcause
    addi a0, a0, 1000
    j board_exit
END(exception)

    .org 0x1C
BEGIN(timer_vector)
    addi sp, sp, -64
    on_stack sw
    call timer_interrupt
    on_stack lw
    addi sp, sp, 64
    mret
END(timer_vector)

    .org 0x80
BEGIN(reset)
    li t0, -1
    csrw mcountinhibit, t0
    lui sp, %hi(stack_top)
    li t0, 1 << 7 // the timer
    csrw mie, t0
    call main
BEGIN(board_exit)
    lui t0, %hi(board)
    sw a0, 4(t0)
1:  j 1b
END(board_exit)
    .size reset, board_exit - reset

// The pauses keep every access to the bus clear of the edge, since the monitors' lines come late.
BEGIN(board_inhibit_counters)
    .rept 4
    nop
    .endr
    csrw mcountinhibit, a0
    .rept 4
    nop
    .endr
    ret
END(board_inhibit_counters)

BEGIN(board_allow_interrupts)
    slli a0, a0, 3
    csrw mstatus, a0
    ret
END(board_allow_interrupts)

BEGIN(board_take_counters)
    .irp counter, mcycle, minstret, mhpmcounter3, mhpmcounter5, mhpmcounter6, mhpmcounter7, \
        mhpmcounter8, mhpmcounter9, mhpmcounter10
    csrrw t0, \counter, zero
    sw t0, 0(a0)
    addi a0, a0, 4
    .endr
    ret
END(board_take_counters)
